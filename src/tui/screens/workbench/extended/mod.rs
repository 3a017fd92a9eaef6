//! The views on extended machines.

mod slices;
#[cfg(test)]
mod tests;
mod unfolding;

use std::sync::Arc;

use super::preparing::Preparing;
use super::tool::Tool;
use crate::engine::budget::Budget;
use crate::engine::model::Machine;
use crate::engine::model::efsm::Efsm;
use crate::tui::view::View;
use slices::{Entry, Slices};
use unfolding::{Steps, Unfolded};

pub fn tools(machine: &Arc<Machine>) -> Vec<Tool> {
    let Machine::Efsm(machine) = &**machine else {
        return Vec::new();
    };
    let machine = Arc::new(machine.clone());
    vec![
        tool("Unfold", &machine, Unfolded::of, Steps::new),
        tool(
            "Slices",
            &machine,
            |own, budget| Ok(Entry::both(&own, budget)),
            Slices::new,
        ),
    ]
}

/// A view whose work on the machine as written is done off the thread that draws.
fn tool<T: Send + 'static, V: View + 'static>(
    name: &'static str,
    machine: &Arc<Efsm>,
    prepare: fn(Arc<Efsm>, &mut Budget) -> anyhow::Result<T>,
    open: fn(T) -> V,
) -> Tool {
    let machine = machine.clone();
    let work = move |budget: &mut Budget| prepare(machine, budget);
    Tool::new(name, move || {
        Box::new(Preparing::new(name, Budget::default(), work, open))
    })
}
