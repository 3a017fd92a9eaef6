//! A compiled machine with the configurations met so far: what every search runs on.

use super::code::{Code, Processor};
use super::store::Store;
use super::{Configuration, Defect};
use crate::engine::model::StateId;
use crate::engine::model::efsm::{Efsm, EfsmTransition, EfsmTransitionId, Value, Vocabulary};

/// It stands in one configuration at a time, where transitions can be tried.
#[derive(Clone, Debug)]
pub(super) struct Space {
    pub processor: Processor,
    /// The machine's own transitions come first, by [`EfsmTransitionId`].
    pub codes: Vec<Code>,
    pub store: Store,
    /// The configuration that it stands in, and that one's state.
    here: (StateId, StateId),
}

impl Space {
    /// The number of the initial configuration.
    pub const START: StateId = StateId::new(0);

    pub fn of(machine: &Efsm) -> Self {
        let mut space = Self {
            processor: Processor::new(&machine.vocabulary),
            codes: Vec::with_capacity(machine.transitions.len()),
            store: Store::new(machine),
            here: Default::default(),
        };
        for transition in &machine.transitions {
            space.compile(transition, &machine.vocabulary);
        }
        space.store.intern(&Configuration::initial(machine));
        space
    }

    /// Adds a transition to the codes.
    pub fn compile(&mut self, transition: &EfsmTransition, vocabulary: &Vocabulary) {
        self.codes
            .push(self.processor.compile(transition, vocabulary));
    }

    /// The work of trying one input on these transitions, and of looking up where it leads.
    pub fn work(&self, transitions: &[EfsmTransitionId]) -> usize {
        let each = transitions
            .iter()
            .map(|transition| self.codes[transition.index()].work());
        16 + each.sum::<usize>()
    }

    /// Goes to a configuration, and gives its state.
    #[inline]
    pub fn enter(&mut self, configuration: StateId) -> StateId {
        let state = (self.store).unpack(configuration, self.processor.values_mut());
        self.here = (configuration, state);
        state
    }

    /// Runs the one of `transitions` that is enabled, as a specification does.
    #[inline]
    pub fn fire(
        &mut self,
        transitions: &[EfsmTransitionId],
        arguments: &[Value],
    ) -> Result<Option<EfsmTransitionId>, Defect> {
        self.processor.set_arguments(arguments);
        let mut enabled = None;
        for &transition in transitions {
            let holds = self.processor.holds(&self.codes[transition.index()]);
            if holds.map_err(|error| Defect::Run(transition, error))?
                && let Some(first) = enabled.replace(transition)
            {
                return Err(Defect::Overlap(first, transition));
            }
        }
        if let Some(transition) = enabled {
            let done = self.processor.perform(&self.codes[transition.index()]);
            done.map_err(|error| Defect::Run(transition, error))?;
        }
        Ok(enabled)
    }

    /// Where the code that has just run leads, unless that is a new configuration past `bound`.
    #[inline]
    pub fn target_within(&mut self, code: usize, bound: usize) -> Option<StateId> {
        let (code, values) = (&self.codes[code], self.processor.values());
        let (from, source) = self.here;
        let updates = self.processor.updates(code);
        (self.store).successor(from, (source, code.target), values, updates, bound)
    }

    #[inline]
    pub fn target(&mut self, code: usize) -> StateId {
        self.target_within(code, usize::MAX).unwrap_or_default()
    }
}
