//! Groups of states that keep their numerals.

use std::ops::Deref;

use itertools::Itertools;

use crate::draw::numeral;
use crate::engine::model::{Partition, StateId};

/// A partition whose classes have numbers, which give them their numerals and colours.
#[derive(Clone, Debug)]
pub struct Groups {
    partition: Partition,
    /// By class.
    numbers: Vec<usize>,
}

impl Deref for Groups {
    type Target = Partition;

    fn deref(&self) -> &Partition {
        &self.partition
    }
}

impl Groups {
    pub fn single(states: usize) -> Self {
        Self::numbered(&vec![0; states])
    }

    /// The groups that these numbers make, one number for each state.
    pub fn numbered(by_state: &[usize]) -> Self {
        let partition = Partition::by_key(by_state);
        let numbers = partition
            .first_states()
            .iter()
            .map(|state| by_state[state.index()])
            .collect();
        Self { partition, numbers }
    }

    /// The groups of a finer partition. In each old group the part of its first state keeps the
    /// number, and the other parts get new ones, group by group.
    pub fn split_into(&self, finer: Partition) -> Self {
        let firsts = finer.first_states();
        let mut numbers = firsts.iter().map(|&state| self.number(state)).collect_vec();
        let new =
            (0..firsts.len()).filter(|&class| self.first_with(firsts[class]) != firsts[class]);
        let free = self.numbers.iter().max().map_or(0, |last| last + 1);
        for (class, number) in new.sorted_by_key(|&class| numbers[class]).zip(free..) {
            numbers[class] = number;
        }
        Self {
            partition: finer,
            numbers,
        }
    }

    pub fn number(&self, state: StateId) -> usize {
        self.numbers[self.class_of(state).index()]
    }

    pub fn numeral(&self, state: StateId) -> String {
        numeral(self.number(state))
    }

    /// The members of each group, in the order of the numbers.
    pub fn lists(&self) -> Vec<Vec<StateId>> {
        let classes = self.classes().into_iter();
        classes
            .sorted_by_key(|members| self.number(members[0]))
            .collect()
    }
}

/// The columns of the longest numeral among so many groups, or among the first few dozen.
pub fn numeral_width(groups: usize) -> usize {
    (0..groups.clamp(1, 40))
        .map(|group| numeral(group).len())
        .max()
        .unwrap_or(0)
}
