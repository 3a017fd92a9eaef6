//! Any machine that a file can hold.

use super::{Automaton, Mealy};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Machine {
    /// One without variables or nesting.
    Plain(Automaton),
}

impl Machine {
    pub fn as_plain(&self) -> Option<&Automaton> {
        match self {
            Machine::Plain(automaton) => Some(automaton),
        }
    }
}

impl From<&Mealy> for Machine {
    fn from(mealy: &Mealy) -> Self {
        Machine::Plain(mealy.to_automaton())
    }
}
