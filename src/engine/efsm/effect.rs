//! What a compiled transition has just done, and numbers for the outputs that it gave.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::space::Space;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId, Emission, Value};
use crate::engine::model::{Names, OutputId, StateId};

/// What a transition has just done, as a search sees it.
#[derive(Clone, Copy, Debug)]
pub struct Effect<'a> {
    /// The transition that fired.
    pub transition: EfsmTransitionId,
    pub(super) space: &'a Space,
}

impl Effect<'_> {
    /// The variables' values before the step.
    pub fn source_values(&self) -> &[Value] {
        self.space.processor.values()
    }

    /// Writes the variables' values after the step, and gives the state.
    #[inline]
    pub fn target_values(&self, values: &mut [Value]) -> StateId {
        let (code, processor) = (
            &self.space.codes[self.transition.index()],
            &self.space.processor,
        );
        values.copy_from_slice(processor.values());
        for (variable, value) in processor.updates(code) {
            values[variable.index()] = value;
        }
        code.target
    }

    /// Those of all its outputs.
    #[inline]
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Value> + Clone {
        (self.space.processor).arguments(&self.space.codes[self.transition.index()])
    }

    fn emissions(&self) -> Vec<Emission> {
        let mut emissions = self.space.codes[self.transition.index()].outline.clone();
        let places = emissions
            .iter_mut()
            .flat_map(|emission| &mut emission.arguments);
        for (place, value) in places.zip(self.arguments()) {
            place.1 = value;
        }
        emissions
    }
}

/// Numbers the outputs of moves, and spells each only once.
#[derive(Debug, Default)]
pub(super) struct Answers {
    pub names: Names<OutputId>,
    /// A transition, and where the arguments that it gave start in `arguments`.
    known: HashTable<(EfsmTransitionId, u32, OutputId, u32)>,
    arguments: Vec<Value>,
    /// By transition, for those whose outputs have no arguments.
    fixed: Vec<Option<OutputId>>,
}

impl Answers {
    #[inline]
    pub fn of(&mut self, machine: &Efsm, step: &Effect<'_>) -> OutputId {
        let mut name = || (self.names).intern(&machine.vocabulary.answer_name(&step.emissions()));
        if step.arguments().len() == 0 {
            self.fixed.resize(machine.transitions.len(), None);
            return *self.fixed[step.transition.index()].get_or_insert_with(name);
        }
        let mix = |hash: u64, value| FxBuildHasher.hash_one(hash ^ value as u64);
        let short = (step.arguments()).fold(mix(0, step.transition.index() as Value), mix) as u32;
        let spread = |short: u32| FxBuildHasher.hash_one(short);
        let found = self.known.find(spread(short), |&(transition, start, ..)| {
            let mut pairs = step.arguments().zip(&self.arguments[start as usize..]);
            transition == step.transition && pairs.all(|(given, &known)| given == known)
        });
        if let Some(known) = found {
            return known.2;
        }
        let entry = (step.transition, self.arguments.len() as u32, name(), short);
        self.arguments.extend(step.arguments());
        (self.known).insert_unique(spread(short), entry, |known| spread(known.3));
        entry.2
    }
}
