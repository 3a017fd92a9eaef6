//! The last steps that every reader shares.

use super::{ReadError, Span, did_you_mean};
use crate::engine::model::{Automaton, Builder, Kind, MAX_TRANSITIONS, Names, StateId, TooLarge};

/// How the note on a guessed initial state begins.
pub(super) const UNMARKED_INITIAL: &str = "no initial state is marked";

/// Builds the machine that was read, and notes each gap that has to be filled by a guess.
pub(super) fn finish(
    mut builder: Builder,
    notes: &mut Vec<String>,
) -> Result<Automaton, ReadError> {
    if builder.states.is_empty() {
        return Err(ReadError::at(0..0, "the file has no states"));
    }
    check_size(&builder, 0..0)?;
    if builder.initial.is_empty() {
        let (state, which) = match builder.transitions.first() {
            Some(first) => (first.source, "the source of the first transition"),
            None => (StateId::new(0), "the first state"),
        };
        let name = &builder.states[state];
        notes.push(format!("{UNMARKED_INITIAL}; took {name}, {which}"));
        builder.initial.push(state);
    }
    if builder.kind == Kind::Moore {
        let given = |state: &StateId| builder.state_outputs.get(state.index()).copied().flatten();
        if let Some(state) = builder.states.ids().find(|state| given(state).is_none()) {
            let name = &builder.states[state];
            notes.push(format!("states with no output, such as {name}, are silent"));
        }
    }
    Ok(builder.build())
}

/// Refuses a machine that has grown past the stated limit by the place `span`.
pub(super) fn check_size(builder: &Builder, span: Span) -> Result<(), ReadError> {
    if builder.transitions.len().max(builder.states.len()) > MAX_TRANSITIONS {
        return Err(ReadError::at(span, TooLarge.to_string()));
    }
    Ok(())
}

/// The state that the file names at `span`, which must exist already.
pub(super) fn known_state(
    states: &Names<StateId>,
    name: &str,
    span: Span,
) -> Result<StateId, ReadError> {
    states.find(name).ok_or_else(|| {
        let hint = did_you_mean(name, states.iter());
        ReadError::at(span, format!("there is no state `{name}`{hint}"))
    })
}
