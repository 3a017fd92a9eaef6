//! Tasks on extended machines.

mod classes;
mod classify;
mod count;
mod feasible;
mod fire;
mod fsm_slice;
mod kill;
mod predict;
mod program;
mod r_slice;
mod raise_score;
mod random_machine;
mod separate;
mod slice_suite;
mod sliced;
mod subject;
#[cfg(test)]
mod tests;
mod unfolding;
mod x_machine;

pub(super) use subject::Subject;

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[
    predict::KIND,
    fire::KIND,
    feasible::KIND,
    count::KIND,
    r_slice::KIND,
    fsm_slice::KIND,
    classify::KIND,
    kill::KIND,
    unfolding::KIND,
    separate::KIND,
    slice_suite::KIND,
    classes::KIND,
    raise_score::KIND,
    program::KIND,
    x_machine::KIND,
];
