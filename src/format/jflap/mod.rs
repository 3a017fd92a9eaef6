//! JFLAP's XML: finite automata, Mealy machines and Moore machines.

mod letters;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// The attribute by which our own files say that each symbol is meant as it stands.
const EXACT: &str = "symbols";
