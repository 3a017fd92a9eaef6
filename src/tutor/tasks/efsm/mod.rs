//! Tasks on extended machines.

mod classify;
mod count;
mod feasible;
mod fire;
mod fsm_slice;
mod kill;
mod predict;
mod r_slice;
mod random_machine;
mod subject;
#[cfg(test)]
mod tests;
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
    x_machine::KIND,
];
