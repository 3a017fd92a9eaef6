//! The titles that both formats of the Prague course begin with, and the course's rule for gaps.

use super::lines::folded;
use super::{ReadError, Span, draft};
use crate::engine::model::{Automaton, Builder, Completion};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Title {
    Entry,
    Exit,
    DefaultOutput,
}

impl Title {
    pub fn named(key: &str) -> Option<Self> {
        match folded(key).as_str() {
            "entry state" | "entry node" => Some(Title::Entry),
            "exit state" | "exit node" => Some(Title::Exit),
            "default output" => Some(Title::DefaultOutput),
            _ => None,
        }
    }
}

/// Finishes a machine that starts in `entry`. With an entry state and a default output the file
/// is the course's, where a missing transition is a loop that gives the default output.
pub(super) fn finish(
    mut builder: Builder,
    entry: Option<(&str, Span)>,
    notes: &mut Vec<String>,
) -> Result<Automaton, ReadError> {
    let Some((name, span)) = entry else {
        return draft::finish(builder, notes);
    };
    // The course's tables pad their numbers with zeros, and their titles do not.
    let unpadded = |name: &str| {
        let (letters, number) = name.split_at(name.find(char::is_numeric).unwrap_or(0));
        [letters, number.trim_start_matches('0')].concat()
    };
    let states = &builder.states;
    let padded = || {
        states
            .ids()
            .find(|&state| unpadded(&states[state]) == unpadded(name))
    };
    let state = draft::known_state(states, name, span).or_else(|error| padded().ok_or(error))?;
    builder.initial = vec![state];
    let machine = draft::finish(builder, notes)?;
    if machine.default_output().is_none() || machine.is_complete() {
        return Ok(machine);
    }
    let done = machine.completed(Completion::Loop, None);
    let done = done.map_err(|why| ReadError::at(0..0, why.to_string()))?;
    notes.push(format!(
        "as this format asks, each missing transition ({} in all) stays in its state and gives the default output",
        done.added.len()
    ));
    Ok(done.automaton)
}
