//! The views on statecharts.

mod flatten;
mod stages;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::preparing::Preparing;
use super::tool::Tool;
use crate::engine::budget::Budget;
use crate::engine::model::Machine;
use flatten::Flatten;
use stages::Stages;

pub fn tools(machine: &Arc<Machine>) -> Vec<Tool> {
    const NAME: &str = "Flatten";
    let Machine::Chart(chart) = &**machine else {
        return Vec::new();
    };
    let (chart, machine) = (chart.clone(), machine.clone());
    let work = move |budget: &mut Budget| Stages::of(*chart, budget);
    let open = move |stages| Flatten::new(machine, stages);
    vec![Tool::new(NAME, move || {
        Box::new(Preparing::new(NAME, Budget::default(), work, open))
    })]
}
