//! Any machine that a file can hold.

use super::Automaton;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Machine {
    /// One without variables or nesting.
    Plain(Automaton),
}
