//! Tasks on equivalence and minimization.

mod equivalent_states;
mod minimal_table;
mod rounds;
mod tell_apart;

use crate::analysis::walkthrough::minimization::Subject;
use crate::engine::compare::difference_between;
use crate::engine::model::StateId;
use crate::tutor::{Instance, TaskKind, Unfit, Witness};

pub(super) const TASKS: &[TaskKind] = &[
    rounds::KIND,
    equivalent_states::KIND,
    minimal_table::KIND,
    tell_apart::KIND,
];

fn subject(instance: &Instance) -> Result<Subject, Unfit> {
    Ok(Subject::of(instance.automaton(0)?.clone())?)
}

/// A shortest word that the two states answer differently, run from both.
fn separating_run(subject: &Subject, one: StateId, other: StateId) -> Option<Witness> {
    let machine = &*subject.table;
    let word = difference_between((machine, one), (machine, other))?.word;
    Some(Witness::of(machine.inputs().spell(&word)).from_states(machine, &[one, other]))
}

#[cfg(test)]
mod tests;
