//! A division of the states into classes.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{ClassId, StateId, ids};

/// Classes are numbered by their first state, so equal divisions are equal values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    class_of: Vec<ClassId>,
    first_states: Vec<StateId>,
}

impl Partition {
    /// All states in one class.
    pub fn single(states: usize) -> Self {
        Self::by_label(std::iter::repeat_n(0, states), 1)
    }

    /// States share a class if their keys, given in the order of the states, are equal.
    pub fn by_key<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Self {
        let mut labels = FxHashMap::default();
        let labelled: Vec<_> = keys
            .into_iter()
            .map(|key| {
                let next = labels.len();
                *labels.entry(key).or_insert(next)
            })
            .collect();
        Self::by_label(labelled, labels.len())
    }

    /// As [`Partition::by_key`], for keys that are numbers below `bound`.
    pub fn by_label(labels: impl IntoIterator<Item = usize>, bound: usize) -> Self {
        let mut class_of_label = vec![None; bound];
        let mut first_states = Vec::new();
        let classify = |(state, label): (usize, usize)| {
            *class_of_label[label].get_or_insert_with(|| {
                first_states.push(StateId::new(state));
                ClassId::new(first_states.len() - 1)
            })
        };
        let class_of = labels.into_iter().enumerate().map(classify).collect();
        Self {
            class_of,
            first_states,
        }
    }

    /// The class that a state is in.
    #[inline]
    pub fn class_of(&self, state: StateId) -> ClassId {
        self.class_of[state.index()]
    }

    /// Whether two states are in one class.
    pub fn together(&self, one: StateId, other: StateId) -> bool {
        self.class_of(one) == self.class_of(other)
    }

    /// How many classes there are.
    pub fn class_count(&self) -> usize {
        self.first_states.len()
    }

    /// How many states there are in all classes.
    pub fn state_count(&self) -> usize {
        self.class_of.len()
    }

    /// Whether every state is alone in its class.
    pub fn is_discrete(&self) -> bool {
        self.class_count() == self.state_count()
    }

    /// The first state of each class, by class.
    pub fn first_states(&self) -> &[StateId] {
        &self.first_states
    }

    /// The first state of the class that holds `state`.
    pub fn first_with(&self, state: StateId) -> StateId {
        self.first_states[self.class_of(state).index()]
    }

    /// The states of each class, by class.
    pub fn classes(&self) -> Vec<Vec<StateId>> {
        let mut classes = vec![Vec::new(); self.class_count()];
        for state in ids(self.state_count()) {
            classes[self.class_of(state).index()].push(state);
        }
        classes
    }

    /// Two states that are together here and apart in `other`.
    pub fn pair_split_by(&self, other: &Partition) -> Option<(StateId, StateId)> {
        ids(self.state_count())
            .map(|state| (self.first_with(state), state))
            .find(|&(first, state)| !other.together(first, state))
    }
}
