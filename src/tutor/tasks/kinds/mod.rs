//! Tasks on Moore machines and acceptors.

mod accepted;
mod build;
mod convert;
mod dealing;
mod descriptions;
mod moore_outputs;
mod sets;
mod state_sets;
mod subsets;

use crate::analysis::walkthrough::Conversion;

use crate::engine::budget::Budget;
use crate::engine::kinds::{NotCompared, difference};
use crate::engine::model::Automaton;
use crate::tutor::{Aid, Disclosure, Exhibit, Fail, Method, Mistake, TaskKind};

pub(super) const TASKS: &[TaskKind] = &[
    moore_outputs::KIND,
    convert::KIND,
    accepted::KIND,
    state_sets::KIND,
    subsets::KIND,
    build::KIND,
    // The questions of the chapter on minimization, dealt on machines whose states give outputs.
    TaskKind {
        name: "rounds-by-states",
        disclosure: Disclosure::Shown,
        settings: &[dealing::KIND.private(), dealing::ROUNDS.private()],
        aids: &[Aid::DRIVE, Aid::Solution(Method::Minimizing)],
        deal: dealing::machine_only,
        pose: |instance| (super::named("rounds")?.pose)(instance),
    },
    TaskKind {
        name: "minimal-table-by-states",
        disclosure: Disclosure::Shown,
        settings: &[
            dealing::KIND.private(),
            dealing::ROUNDS.private(),
            super::minimize::FROM_TABLE.stated(),
        ],
        aids: &[Aid::Rounds, Aid::DRIVE, Aid::Solution(Method::Minimizing)],
        deal: dealing::machine_only,
        pose: |instance| (super::named("minimal-table")?.pose)(instance),
    },
];

fn graph_first(machine: &Automaton) -> Vec<Exhibit> {
    Exhibit::machine(machine).into_iter().rev().collect()
}

/// A shortest word on which the student's machine differs from `wanted`.
fn separating_word(
    wanted: &Automaton,
    theirs: &Automaton,
    budget: &mut Budget,
) -> Result<Option<Vec<String>>, Fail> {
    match difference(wanted, theirs, budget) {
        Ok(found) => Ok(found.map(|found| {
            found
                .word
                .iter()
                .map(|&input| found.inputs[input].to_owned())
                .collect()
        })),
        Err(NotCompared::GaveUp(why)) => Err(why.into()),
        Err(NotCompared::NoTable(why)) => Mistake::too_large(why).fail(),
    }
}

/// Marks the cells of `machine` that `word` goes through.
fn marked_along(mistake: Mistake, machine: &Automaton, word: &[String]) -> Mistake {
    let steps = word.iter().scan(Some(machine.initial()), |place, input| {
        let state = (*place)?;
        let step = machine
            .on(state, Some(machine.inputs().find(input)?))
            .first();
        *place = step.map(|transition| transition.target);
        Some((state, input))
    });
    steps.fold(mistake, |mistake, (state, input)| {
        mistake.at_cell(&machine.states()[state], input)
    })
}

#[cfg(test)]
mod tests;
