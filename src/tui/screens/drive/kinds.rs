//! The driver for each kind of machine.

mod chart;

use std::sync::Arc;

use super::driver::Driver;
use super::plain::PlainDriver;
use crate::engine::model::{Builder, Kind, Machine, StateId};

/// Without `start`, the machine starts in its initial state.
pub fn driver(machine: &Arc<Machine>, start: Option<StateId>) -> Box<dyn Driver> {
    if let Machine::Chart(chart) = &**machine {
        return Box::new(chart::ChartDriver::new(chart));
    }
    let plain = machine.as_plain().cloned();
    let plain = plain.unwrap_or_else(|| Builder::new(Kind::Mealy).build());
    Box::new(PlainDriver::new(Arc::new(plain), start))
}
