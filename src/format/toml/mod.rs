//! Our own machine file. The pieces here serve every kind of machine.

mod document;
mod plain;
mod runs;
mod update;
mod write;

pub use document::{Declared, Document, Nothing, OneOrMany, Text};
pub(super) use update::update;
pub(super) use write::write;
pub use write::{declare, key, list, string, write_transitions};

use super::{ReadError, did_you_mean, draft};
use crate::engine::model::{Automaton, Machine};
use runs::Runs;

const KINDS: [&str; 5] = ["mealy", "moore", "acceptor", "efsm", "statechart"];

pub(super) fn read(document: Document<'_>, notes: &mut Vec<String>) -> Result<Machine, ReadError> {
    let Some((kind, span)) = document.kind() else {
        return plain::read(document, Runs::default(), None, notes).map(Machine::Plain);
    };
    let Some(kind) = draft::kind_named(&kind) else {
        let (hint, known) = (did_you_mean(&kind, KINDS), KINDS.join(", "));
        let cause = format!("unknown kind `{kind}`{hint} (known: {known})");
        return Err(ReadError::at(span, cause));
    };
    plain::read(document, Runs::default(), Some(kind), notes).map(Machine::Plain)
}

/// Reads a sound file of a plain kind, leaving to the TOML parser only what is not in its
/// [`Runs`]. For any other file, and for the place of an error, the whole must be parsed.
pub(super) fn read_lean(text: &str, notes: &mut Vec<String>) -> Option<Automaton> {
    let (runs, rest) = Runs::taken_from(text)?;
    let document = Document::parse(&rest)
        .ok()
        .filter(|document| runs.belong_to(document))?;
    let kind = draft::kind_named(&document.kind()?.0)?;
    plain::read(document, runs, Some(kind), notes).ok()
}
