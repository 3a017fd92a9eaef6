//! Shortest words that two states answer differently.

use super::pairs::{PairTable, all_pairs};
use super::parting::Parting;
use super::separated_after;
use super::splitting::SplittingTree;
use super::{Sequence, Successors, Tree, Vector, classes_by_answers};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{Mealy, StateId, Word};

/// A shortest word that separates two states. For one pair of a large partial machine this is
/// far cheaper than [`Separators`].
pub fn separating_word(
    machine: &Mealy,
    one: StateId,
    other: StateId,
    budget: &mut Budget,
) -> Result<Option<Word>, GaveUp> {
    if machine.is_complete() {
        return Ok(Separators::of(machine, budget)?.word(one, other));
    }
    let rule = Successors::new(machine, Sequence::Uio(one))
        .starting_from(Vector::of_blocks([[one], [other]]));
    Tree::first_word(&rule, budget)
}

/// A shortest separating word for every pair that has one.
///
/// A complete machine takes O(m log n) to prepare. In a partial one "cannot be told apart" is
/// not transitive, so a small one takes a table of all pairs, and a large one a search for some.
#[derive(Debug)]
pub struct Separators<'a> {
    pub(super) machine: &'a Mealy,
    pub(super) index: Index<'a>,
}

#[derive(Debug)]
pub(super) enum Index<'a> {
    Tree(SplittingTree),
    Table(PairTable<'a>),
    Parting(Parting),
}

/// The table of a partial machine of this many states takes about 6 MB.
const MOST_TABLED: usize = 1000;

impl<'a> Separators<'a> {
    /// Prepares to give a word for any two states that some word tells apart.
    pub fn of(machine: &'a Mealy, budget: &mut Budget) -> Result<Self, GaveUp> {
        Self::tabling(machine, MOST_TABLED, budget)
    }

    pub(super) fn tabling(
        machine: &'a Mealy,
        most_states: usize,
        budget: &mut Budget,
    ) -> Result<Self, GaveUp> {
        let index = if machine.is_complete() {
            Index::Tree(SplittingTree::of(machine))
        } else if machine.states().len() <= most_states {
            Index::Table(PairTable::of(machine, Sequence::Distinguishing, budget)?)
        } else {
            Index::Parting(Parting::of(machine, budget)?)
        };
        Ok(Self { machine, index })
    }

    /// It is defined in both states, and the same in either order.
    pub fn word(&self, one: StateId, other: StateId) -> Option<Word> {
        match &self.index {
            Index::Tree(tree) => tree.word_among([one, other].into_iter()),
            Index::Table(table) => table.word(one, other),
            Index::Parting(parting) => {
                let (one, other) = (one.min(other), one.max(other));
                let parts = |word: &Word| {
                    Some(word[..separated_after(self.machine, word, one, other)?].to_vec())
                };
                let known = parting.words.iter().find_map(parts)?;
                let shortest = separating_word(self.machine, one, other, &mut Budget::default());
                shortest.unwrap_or(Some(known))
            }
        }
    }

    /// A pair that can be separated, but not by `words`.
    pub fn missed_by(&self, words: &[Word]) -> Option<(StateId, StateId)> {
        match &self.index {
            Index::Tree(tree) => {
                classes_by_answers(self.machine, words).pair_split_by(&tree.classes())
            }
            _ => all_pairs(self.machine).find(|&(one, other)| {
                let parts = |w: &Word| separated_after(self.machine, w, one, other).is_some();
                !words.iter().any(parts) && self.word(one, other).is_some()
            }),
        }
    }

    /// Pairs that no word separates: in a partial machine all of them, in a complete one each
    /// state with the first that is equivalent to it.
    pub fn inseparable(&self) -> Vec<(StateId, StateId)> {
        match &self.index {
            Index::Tree(tree) => {
                let classes = tree.classes();
                let states = self.machine.states().ids();
                let pairs = states.map(|state| (classes.first_with(state), state));
                pairs.filter(|(first, state)| first != state).collect()
            }
            Index::Table(table) => all_pairs(self.machine)
                .filter(|&(one, other)| table.distance(one, other).is_none())
                .collect(),
            Index::Parting(parting) => parting.inseparable.clone(),
        }
    }
}
