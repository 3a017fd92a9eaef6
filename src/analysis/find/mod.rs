//! Words that tell states apart, bring them together or visit them.

mod by_state;
mod pairs;
mod sequence;
mod sets;

pub use by_state::{ByStateReport, adaptive, uios};
pub use pairs::{SeparatingReport, separating};
pub use sequence::{SequenceOptions, SequenceReport, sequence};
pub use sets::{
    CharacterizingOptions, IdentifiersReport, WordsReport, characterizing, identifiers,
    state_cover, tour, transition_cover,
};

use super::model::no_table;
use super::{Error, Model, Result};
use crate::analysis::prose::sequences::reasons::why_none;
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{NoSubject, Obstacle, Subject};
use crate::engine::model::{Kind, Mealy};

/// The machine as an experiment sees it.
pub(crate) fn subject(model: &Model, budget: &mut Budget) -> Result<Subject> {
    let automaton = model.automaton(budget)?;
    let subject = Subject::of(automaton).map_err(|why| match why {
        NoSubject::NoTable(why) => no_table(automaton, why),
        NoSubject::Partial => {
            Error::Unsuitable(format!("{why}; add `--complete sink` or `--complete loop`"))
        }
    })?;
    if automaton.kind() != Kind::Mealy {
        model.note("a state's own output counts: a step from 0 to 1 is shown as 0>1");
    }
    Ok(subject)
}

/// Why a search has no result.
fn reason<T>(outcome: &Outcome<T, Obstacle>, machine: &Mealy) -> Option<String> {
    match outcome {
        Outcome::Found(_) => None,
        Outcome::Absent(obstacle) => Some(why_none(obstacle, machine)),
        Outcome::GaveUp(why) => Some(why.to_string()),
    }
}

/// Says that `wanted` was not found, if it was not.
fn not_found<T>(outcome: &Outcome<T, Obstacle>, wanted: &str, machine: &Mealy) -> Option<String> {
    match outcome {
        Outcome::Found(_) => None,
        Outcome::Absent(why) => Some(format!("no {wanted}: {}", why_none(why, machine))),
        Outcome::GaveUp(why) => Some(format!("{why}: there may still be a {wanted}")),
    }
}
