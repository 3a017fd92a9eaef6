//! Any machine that a file can hold.

use super::chart::Chart;
use super::efsm::Efsm;
use super::{Automaton, Mealy};

/// A machine of any kind, as a file describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Machine {
    /// One without variables or nesting.
    Plain(Automaton),
    /// An extended machine, with variables, guards and parameters.
    Efsm(Efsm),
    /// A statechart.
    Chart(Box<Chart>),
}

impl Machine {
    /// The automaton, if it is neither an extended machine nor a chart.
    pub fn as_plain(&self) -> Option<&Automaton> {
        match self {
            Machine::Plain(automaton) => Some(automaton),
            _ => None,
        }
    }
}

impl From<Chart> for Machine {
    fn from(chart: Chart) -> Self {
        Machine::Chart(Box::new(chart))
    }
}

impl From<&Mealy> for Machine {
    fn from(mealy: &Mealy) -> Self {
        Machine::Plain(mealy.to_automaton())
    }
}
