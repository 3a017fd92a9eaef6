//! Tasks on learning a machine from a black box.

mod apart;
mod black_box;
mod find_counterexample;
mod frontier;
mod hidden;
mod hypothesis;
mod observations;
mod use_counterexample;

use crate::tutor::TaskKind;

pub(super) use black_box::KIND as BLACK_BOX;

pub(super) const TASKS: &[TaskKind] = &[
    apart::KIND,
    frontier::KIND,
    hypothesis::KIND,
    find_counterexample::KIND,
    use_counterexample::KIND,
    BLACK_BOX,
];
