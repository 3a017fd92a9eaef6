//! A machine whose transitions have alternatives. Each choice among them is a mutant.

use crate::engine::model::{InputId, Mealy, StateId, Step};

/// A fault domain. Its mutants pick, for each transition, the machine's step or an alternative.
/// A mutant refuses an input that it has no step for, and that fails a test.
#[derive(Clone, Debug)]
pub struct MutationMachine {
    pub(super) machine: Mealy,
    /// By state and input. Sorted, and without the machine's own step.
    pub(super) alternatives: Vec<Vec<Step>>,
}

impl MutationMachine {
    /// With no alternatives yet.
    pub fn new(machine: Mealy) -> Self {
        Self {
            alternatives: vec![Vec::new(); machine.states().len() * machine.inputs().len()],
            machine,
        }
    }

    /// The specification that the mutants differ from.
    pub fn machine(&self) -> &Mealy {
        &self.machine
    }

    pub(super) fn cell(&self, state: StateId, input: InputId) -> usize {
        state.index() * self.machine.inputs().len() + input.index()
    }

    /// Adds an alternative to a transition that the machine has.
    pub fn allow(&mut self, state: StateId, input: InputId, step: Step) {
        let cell = self.cell(state, input);
        if self
            .machine
            .step(state, input)
            .is_some_and(|written| written != step)
            && let Err(place) = self.alternatives[cell].binary_search(&step)
        {
            self.alternatives[cell].insert(place, step);
        }
    }

    /// All that a transition may do, the machine's own step first.
    pub fn steps(&self, state: StateId, input: InputId) -> impl DoubleEndedIterator<Item = Step> {
        let alternatives = self.alternatives[self.cell(state, input)].iter().copied();
        (self.machine.step(state, input).into_iter()).chain(alternatives)
    }
}
