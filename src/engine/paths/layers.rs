//! The states at each number of steps from a state, or to it.

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Graph;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::StateId;

#[derive(Clone, Copy, Debug)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// Each layer fixes the next, so once one comes again they repeat for ever and no more are kept.
#[derive(Clone, Debug)]
pub(super) struct Layers {
    direction: Direction,
    sets: Vec<FixedBitSet>,
    lookup: HashTable<(u64, usize)>,
    /// The layer that follows the last, once that is known.
    repeats_from: Option<usize>,
}

impl Layers {
    pub fn new(graph: &Graph, state: StateId, direction: Direction) -> Self {
        let mut layers = Self {
            direction,
            sets: Vec::new(),
            lookup: HashTable::new(),
            repeats_from: None,
        };
        let mut first = FixedBitSet::with_capacity(graph.state_count());
        first.insert(state.index());
        layers.add(first);
        layers
    }

    fn add(&mut self, set: FixedBitSet) {
        let hash = FxBuildHasher.hash_one(set.as_slice());
        let earlier = self.lookup.find(hash, |&(_, at)| self.sets[at] == set);
        self.repeats_from = earlier.map(|&(_, at)| at);
        if self.repeats_from.is_none() {
            let entry = (hash, self.sets.len());
            self.lookup.insert_unique(hash, entry, |known| known.0);
            self.sets.push(set);
        }
    }

    /// Makes the layers up to `steps` known.
    pub fn extend(
        &mut self,
        graph: &Graph,
        steps: usize,
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        while self.repeats_from.is_none() && self.sets.len() <= steps {
            let last = &self.sets[self.sets.len() - 1];
            let mut next = FixedBitSet::with_capacity(last.len());
            let mut work = last.as_slice().len();
            let mut reach = |state: StateId| {
                next.insert(state.index());
                work += 1;
            };
            for state in last.ones().map(StateId::new) {
                match self.direction {
                    Direction::Forward => {
                        (graph.leaving(state)).for_each(|id| reach(graph.transition(id).target));
                    }
                    Direction::Backward => (graph.entering(state).iter())
                        .for_each(|&id| reach(graph.transition(id).source)),
                }
            }
            budget.spend(work)?;
            // A search holds the layers of both directions.
            let each = size_of::<FixedBitSet>() + size_of_val(next.as_slice());
            budget.hold(2 * (self.sets.len() * each + self.lookup.allocation_size()))?;
            self.add(next);
        }
        Ok(())
    }

    /// The layer, which [`Layers::extend`] has made known.
    #[inline]
    pub fn at(&self, steps: usize) -> &FixedBitSet {
        match self.period() {
            Some((first, period)) if steps >= self.sets.len() => {
                &self.sets[first + (steps - first) % period]
            }
            _ => &self.sets[steps],
        }
    }

    #[inline]
    pub fn has(&self, steps: usize, state: StateId) -> bool {
        self.at(steps).contains(state.index())
    }

    /// The first layer that comes again, and after how many steps.
    pub fn period(&self) -> Option<(usize, usize)> {
        (self.repeats_from).map(|first| (first, self.sets.len() - first))
    }
}
