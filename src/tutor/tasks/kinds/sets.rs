//! A set of states as a student types it, and what is wrong with one.

use itertools::Itertools;

use crate::engine::kinds::StateSets;
use crate::engine::model::{Automaton, InputId, StateId};
use crate::format::ReadError;
pub use crate::format::wording::braced;
use crate::format::words::{read_word, write_word};
use crate::tutor::shapes::grid::Entry;
use crate::tutor::{Code, Mistake};

pub const FORM: &str = "states, like AB or A B; - for none";

/// Reads `AB`, `A B` or `{A,B}`, in any order.
pub fn read(entry: &Entry, machine: &Automaton) -> Result<Vec<StateId>, ReadError> {
    let bare = entry
        .text
        .trim_start_matches(['{', '►', '→', '∅'])
        .trim_end_matches('}');
    let members =
        read_word(bare, machine.states()).map_err(|error| entry.error(error.to_string()))?;
    Ok(members.into_iter().sorted().dedup().collect())
}

pub fn write(set: &[StateId], machine: &Automaton) -> String {
    match set {
        [] if machine.states().find("-").is_none() => "-".to_owned(),
        _ => write_word(set, machine.states()),
    }
}

/// A set and an input; `None` is the start, before any input.
pub type Step<'a> = Option<(&'a [StateId], InputId)>;

/// The first state that `theirs` lacks or should not have, as the set after `step`.
pub fn mistake(theirs: &[StateId], step: Step, machine: &Automaton) -> Option<Mistake> {
    let mut sets = StateSets::of(machine);
    let right = match step {
        Some((from, input)) => sets.after(from, input),
        None => sets.start(),
    };
    let name = |state: StateId| &machine.states()[state];
    let place = step.map_or("At the start".to_owned(), |(from, input)| {
        format!(
            "From {} on {}",
            braced(from, machine),
            &machine.inputs()[input]
        )
    });
    let sources = step
        .into_iter()
        .flat_map(|(from, input)| from.iter().map(move |&state| (state, Some(input))));
    let empty_moves = theirs
        .iter()
        .filter(|state| right.contains(state))
        .map(|&state| (state, None));
    let mut ways = sources
        .chain(empty_moves)
        .flat_map(|(state, input)| machine.on(state, input));
    if let Some(missed) = ways.find(|transition| !theirs.contains(&transition.target)) {
        let (source, target) = (name(missed.source), name(missed.target));
        let (code, by, column) = match missed.input.map(|input| &machine.inputs()[input]) {
            Some(input) => (Code::StateMissing, input, input),
            None => (Code::EmptyMoveMissed, "an empty move", "ε"),
        };
        let reason = format!("{place} you left out {target}: {by} leads there from {source}.");
        return Some(Mistake::new(code, reason).at_cell(source, column));
    }
    if let Some(&initial) = right
        .iter()
        .find(|state| !theirs.contains(state) && machine.initial_states().contains(state))
    {
        return Some(Mistake::new(
            Code::StateMissing,
            format!("{place} the acceptor is in {}.", name(initial)),
        ));
    }
    let extra = *theirs.iter().find(|state| !right.contains(state))?;
    let reason = format!(
        "{place} the acceptor cannot be in {}: no arrow takes it there.",
        name(extra)
    );
    Some(Mistake::new(Code::StateTooMany, reason))
}
