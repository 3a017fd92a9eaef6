//! Our own machine file. The pieces here serve every kind of machine.

mod document;
mod plain;
mod update;
mod write;

pub use document::{Declared, Document, Nothing, OneOrMany, Text};
pub(super) use update::update;
pub(super) use write::write;
pub use write::{declare, key, list, string, write_transitions};

use super::{ReadError, did_you_mean, draft};
use crate::engine::model::Machine;

const KINDS: [&str; 5] = ["mealy", "moore", "acceptor", "efsm", "statechart"];

pub(super) fn read(document: Document<'_>, notes: &mut Vec<String>) -> Result<Machine, ReadError> {
    let Some((kind, span)) = document.kind() else {
        return plain::read(document, None, notes).map(Machine::Plain);
    };
    let Some(kind) = draft::kind_named(&kind) else {
        let (hint, known) = (did_you_mean(&kind, KINDS), KINDS.join(", "));
        let cause = format!("unknown kind `{kind}`{hint} (known: {known})");
        return Err(ReadError::at(span, cause));
    };
    plain::read(document, Some(kind), notes).map(Machine::Plain)
}
