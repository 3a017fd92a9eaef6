//! The oracle of a nondeterministic specification.

use itertools::Itertools;

use super::Oracle;
use crate::engine::model::{Automaton, InputId, Names, StateId};
use crate::engine::nondet::states_after;

/// Allows any output that keeps the answer so far one of the machine's.
#[derive(Debug)]
pub struct AnswerOracle<'a> {
    machine: &'a Automaton,
    possible: Vec<StateId>,
}

impl<'a> AnswerOracle<'a> {
    pub fn new(machine: &'a Automaton) -> Self {
        let possible = machine.initial_states().to_vec();
        Self { machine, possible }
    }
}

impl Oracle for AnswerOracle<'_> {
    fn inputs(&self) -> &Names<InputId> {
        self.machine.inputs()
    }

    fn reset(&mut self) {
        *self = Self::new(self.machine);
    }

    fn allowed(&self, input: InputId) -> Vec<String> {
        let moves = (self.possible.iter()).flat_map(|&state| self.machine.on(state, Some(input)));
        let outputs = moves.map(|t| t.output).sorted().dedup();
        outputs
            .map(|output| self.machine.outputs()[output].to_owned())
            .collect()
    }

    fn advance(&mut self, input: InputId, output: &str) {
        if let Some(output) = self.machine.outputs().find(output) {
            self.possible = states_after(self.machine, &self.possible, input, output);
        }
    }
}
