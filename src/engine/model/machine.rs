//! Any machine that a file can hold.

use super::efsm::Efsm;
use super::{Automaton, Mealy};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Machine {
    /// One without variables or nesting.
    Plain(Automaton),
    Efsm(Efsm),
}

impl Machine {
    pub fn as_plain(&self) -> Option<&Automaton> {
        match self {
            Machine::Plain(automaton) => Some(automaton),
            _ => None,
        }
    }
}

impl From<&Mealy> for Machine {
    fn from(mealy: &Mealy) -> Self {
        Machine::Plain(mealy.to_automaton())
    }
}
