//! Filling the gaps of a machine of any kind.

use super::Result;
use crate::engine::efsm;
use crate::engine::model::{Completion, Machine};

/// The machine with a transition wherever it had none. Those give the machine's default output,
/// or else `output`.
pub fn completed(mut machine: Machine, how: Completion, output: Option<&str>) -> Result<Machine> {
    // One output of its own would hide the states of a machine that had none.
    if output.is_some() {
        machine = machine.observed();
    }
    let output = output.or(machine.lacks_outputs().then_some(""));
    Ok(match machine {
        Machine::Plain(plain) => Machine::Plain(plain.completed(how, output)?.automaton),
        Machine::Efsm(extended) => Machine::Efsm(efsm::completed(&extended, how, output)?),
        // A chart drops what it does not take, so it has no gaps.
        chart @ Machine::Chart(_) => chart,
    })
}
