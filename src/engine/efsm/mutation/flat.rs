//! A mutation machine without variables, parameters or guards, as a table. The search on tables
//! reasons about which states the tests tell apart, and so copes with far more states.

use itertools::Itertools;

use super::{Edit, Escape, Mutants};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::table::table;
use crate::engine::fault::{MutationMachine, TestTree};
use crate::engine::model::{InputId, StateId, Step};

pub(super) struct Flat {
    domain: MutationMachine,
    /// Each mutation with its cell and its step.
    steps: Vec<(usize, StateId, InputId, Step)>,
}

impl Flat {
    pub fn of(mutants: &Mutants<'_>, mutations: &[usize]) -> Option<Self> {
        let (machine, alphabet) = (mutants.machine, &mutants.alphabet);
        let cells = machine
            .transitions
            .iter()
            .map(|transition| (transition.source, transition.event));
        if !(machine.is_plain() && cells.into_iter().all_unique()) {
            return None;
        }
        let mut flat = table(machine, alphabet, &alphabet.names().ids().collect_vec()).ok()?;
        let mut steps = Vec::new();
        for &index in mutations {
            let Edit::Transition(_, transition) = &mutants.mutations[index].edit else {
                return None;
            };
            let input = alphabet.of_event(transition.event).next();
            let input = input.filter(|_| transition.expressions().next().is_none())?;
            let outline = &mutants.space.codes[machine.transitions.len() + index].outline;
            let output = (flat.outputs_mut()).intern(&machine.vocabulary.answer_name(outline));
            let target = transition.target;
            steps.push((index, transition.source, input, Step { target, output }));
        }
        let mut domain = MutationMachine::new(flat);
        for &(_, state, input, step) in &steps {
            domain.allow(state, input, step);
        }
        Some(Self { domain, steps })
    }

    pub fn survivor(
        &self,
        tests: &TestTree,
        budget: &mut Budget,
    ) -> Result<Option<Escape>, GaveUp> {
        Ok(self.domain.survivor(tests, budget)?.map(|found| {
            let taken = self.steps.iter().filter(|&&(_, state, input, step)| {
                let written = self.domain.machine().step(state, input);
                written != Some(step) && found.machine.step(state, input) == Some(step)
            });
            Escape {
                mutations: taken.map(|&(mutation, ..)| mutation).collect(),
                word: found.word,
            }
        }))
    }
}
