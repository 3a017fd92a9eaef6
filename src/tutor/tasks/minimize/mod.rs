//! Tasks on equivalence and minimization.

mod equivalent_states;
mod minimal_table;
mod pair_table;
mod round_table;
mod rounds;
mod tell_apart;

pub(super) use minimal_table::FROM_TABLE;
pub(in crate::tutor) use minimal_table::check_minimal;

use crate::analysis::walkthrough::minimization::Subject;
use crate::tutor::{Instance, TaskKind, Unfit};

pub(super) const TASKS: &[TaskKind] = &[
    rounds::KIND,
    round_table::KIND,
    pair_table::KIND,
    equivalent_states::KIND,
    minimal_table::KIND,
    tell_apart::KIND,
];

fn subject(instance: &Instance) -> Result<Subject, Unfit> {
    Ok(Subject::of(instance.automaton(0)?.clone())?)
}

#[cfg(test)]
mod tests;
