//! Tasks on reading and running a machine.

mod complete;
mod degrees;
mod fill_table;
mod predict;
mod properties;
mod steer;
mod unreachable;

use itertools::Itertools;

use crate::engine::model::{InputId, Mealy, StateId};
use crate::tutor::{Deal, Exhibit, TaskKind, Unfit};

pub(super) use steer::follow;

pub(super) const TASKS: &[TaskKind] = &[
    predict::KIND,
    steer::KIND,
    fill_table::KIND,
    degrees::KIND,
    properties::KIND,
    unreachable::KIND,
    complete::KIND,
];

/// For a task that needs nothing but its machine.
pub(super) fn deal_machine(deal: &mut Deal) -> Result<(), Unfit> {
    deal.mealy().map(drop)
}

/// The graph first, where there is one.
pub(super) fn graph_then_table(machine: &Mealy) -> Vec<Exhibit> {
    let mut exhibits = Exhibit::machine(&machine.to_automaton());
    exhibits.reverse();
    exhibits
}

/// `A -a/0-> B -b/1-> A`.
pub(super) fn path(machine: &Mealy, start: StateId, word: &[InputId]) -> String {
    let steps = machine.walk(start, word).zip(word).map(|(step, &input)| {
        let (input, output) = (&machine.inputs()[input], &machine.outputs()[step.output]);
        format!(" ─{input}/{output}→ {}", &machine.states()[step.target])
    });
    format!("{}{}", &machine.states()[start], steps.format(""))
}
