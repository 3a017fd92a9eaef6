//! The driver for each kind of machine.

mod chart;
mod extended;

use std::sync::Arc;

use super::driver::Driver;
use super::plain::PlainDriver;
use crate::engine::model::{Machine, StateId};
use chart::ChartDriver;
use extended::ExtendedDriver;

/// Without `start`, the machine starts in its initial state.
pub fn driver(machine: &Arc<Machine>, start: Option<StateId>) -> Box<dyn Driver> {
    match &**machine {
        Machine::Plain(plain) => Box::new(PlainDriver::new(Arc::new(plain.clone()), start)),
        Machine::Efsm(machine) => Box::new(ExtendedDriver::new(Arc::new(machine.clone()), start)),
        Machine::Chart(chart) => Box::new(ChartDriver::new(chart)),
    }
}
