//! A machine as a graph whose edges have numbers, and can be followed both ways.

use itertools::Itertools;

use crate::engine::model::{Automaton, StateId, Transition, Word, id_type, ids};

id_type!(
    /// A place in [`Automaton::transitions`].
    TransitionId
);

/// Transitions, each starting where the one before ends.
pub type Walk = Vec<TransitionId>;

/// An automaton's transitions, numbered, and indexed by source and by target.
#[derive(Clone, Debug)]
pub struct Graph<'a> {
    machine: &'a Automaton,
    /// Where each state's leaving transitions start, and last where they all end.
    leaving: Vec<u32>,
    /// The same for `by_target`.
    entering: Vec<u32>,
    by_target: Vec<TransitionId>,
}

impl<'a> Graph<'a> {
    /// Indexes the machine.
    pub fn of(machine: &'a Automaton) -> Self {
        let (mut leaving, mut entering) = (vec![0], vec![0]);
        for (state, degree) in machine.degrees().into_iter().enumerate() {
            leaving.push(leaving[state] + degree.outgoing as u32);
            entering.push(entering[state] + degree.incoming as u32);
        }
        let mut by_target = vec![TransitionId::default(); machine.transitions().len()];
        let mut free = entering.clone();
        for (place, transition) in machine.transitions().iter().enumerate() {
            let slot = &mut free[transition.target.index()];
            by_target[*slot as usize] = TransitionId::new(place);
            *slot += 1;
        }
        Self {
            machine,
            leaving,
            entering,
            by_target,
        }
    }

    /// The machine whose transitions these are.
    pub fn machine(&self) -> &'a Automaton {
        self.machine
    }

    /// How many states there are.
    pub fn state_count(&self) -> usize {
        self.machine.states().len()
    }

    /// The ids of all transitions.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = TransitionId> + Clone + use<> {
        ids(self.by_target.len())
    }

    /// One transition.
    #[inline]
    pub fn transition(&self, id: TransitionId) -> Transition {
        self.machine.transitions()[id.index()]
    }

    /// The transitions that leave a state.
    #[inline]
    pub fn leaving(&self, state: StateId) -> impl ExactSizeIterator<Item = TransitionId> + use<> {
        let places = self.leaving[state.index()]..self.leaving[state.index() + 1];
        places.map(|place| TransitionId::new(place as usize))
    }

    /// The transitions that enter a state.
    #[inline]
    pub fn entering(&self, state: StateId) -> &[TransitionId] {
        let (start, end) = (
            self.entering[state.index()],
            self.entering[state.index() + 1],
        );
        &self.by_target[start as usize..end as usize]
    }

    /// The inputs of a walk. An empty move has none.
    pub fn word(&self, walk: &[TransitionId]) -> Word {
        let inputs = walk.iter().filter_map(|&id| self.transition(id).input);
        inputs.collect()
    }

    /// The states of a walk from `start`, that one first.
    pub fn states(&self, start: StateId, walk: &[TransitionId]) -> Vec<StateId> {
        let targets = walk.iter().map(|&id| self.transition(id).target);
        [start].into_iter().chain(targets).collect()
    }

    /// Whether each transition has an input that no other has, so that the input names it.
    pub fn has_own_events(&self) -> bool {
        let inputs = self.machine.transitions().iter().map(|t| t.input);
        inputs.into_iter().all_unique()
    }
}
