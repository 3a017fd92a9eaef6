//! Characterization sets: a separating word for every pair that has one.

use rustc_hash::FxHashMap;

use super::pairs::all_pairs;
use super::separated_after;
use super::separating::{Index, Separators};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Mealy, StateId, Word};

/// Sorts the words and drops each that begins another.
pub fn drop_prefixes(words: &mut Vec<Word>) {
    words.sort_unstable_by(|a, b| b.cmp(a));
    words.dedup_by(|shorter, kept| kept.starts_with(shorter));
    words.reverse();
}

impl Separators<'_> {
    /// A reduced characterization set, shortest words first. No word begins another, and for a
    /// complete machine there are at most n - 1. If no pair can be separated it is {ε}.
    pub fn characterization_set(&self, budget: &mut Budget) -> Result<Vec<Word>, GaveUp> {
        let mut words = Vec::new();
        match &self.index {
            Index::Tree(tree) => {
                let mut symbols = 0;
                for word in tree.words() {
                    symbols += word.len();
                    budget.spend(word.len())?;
                    budget.hold(symbols * size_of::<InputId>())?;
                    words.push(word);
                }
                drop_prefixes(&mut words);
                words.sort_by_key(|word| std::cmp::Reverse(word.len()));
                // Each pass can only drop words, so the set stays valid if one is cut short.
                for _longest_then_shortest_first in 0..2 {
                    keep_those_that_split(self.machine, &mut words);
                    words.reverse();
                }
            }
            Index::Table(table) => {
                for (one, other) in all_pairs(self.machine) {
                    let Some(distance) = table.distance(one, other) else {
                        continue;
                    };
                    let parts = |w: &Word| separated_after(self.machine, w, one, other).is_some();
                    let found = words.iter().position(parts);
                    budget.spend(found.unwrap_or(words.len()) + distance as usize)?;
                    if found.is_none() {
                        words.extend(table.word(one, other));
                    }
                }
                drop_prefixes(&mut words);
            }
            Index::Parting(parting) => {
                words.clone_from(&parting.words);
                drop_prefixes(&mut words);
            }
        }
        Ok(in_order(words))
    }
}

/// Shortest first, and {ε} for no words at all.
pub(super) fn in_order(mut words: Vec<Word>) -> Vec<Word> {
    words.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    if words.is_empty() {
        words.push(Word::new());
    }
    words
}

/// Keeps each word that parts two states which the words before it do not.
fn keep_those_that_split(machine: &Mealy, words: &mut Vec<Word>) {
    /// Past this many steps the other words are kept unseen: the pass is cubic at worst.
    const MOST_STEPS: usize = 200_000_000;
    let mut steps = 0usize;
    let mut unresolved = Unresolved::all(machine);
    words.retain(|word| {
        steps = steps.saturating_add(unresolved.states.len() * word.len());
        steps > MOST_STEPS || unresolved.split(machine, word)
    });
}

/// The states that still share their answers with another, each with the number of its group.
struct Unresolved {
    states: Vec<(StateId, u32)>,
    groups: usize,
}

impl Unresolved {
    fn all(machine: &Mealy) -> Self {
        Self {
            states: machine.states().ids().map(|state| (state, 0)).collect(),
            groups: 1,
        }
    }

    /// Whether the word split any group. The machine is complete.
    fn split(&mut self, machine: &Mealy, word: &[InputId]) -> bool {
        let mut current: Vec<_> = self.states.iter().map(|&(state, _)| state).collect();
        let before = self.groups;
        let (outputs, mut table, mut hashed) =
            (machine.outputs().len(), Vec::new(), FxHashMap::default());
        for &input in word {
            // New numbers by group and output, in a table if that is small enough.
            let cells = self.groups.saturating_mul(outputs);
            table.clear();
            table.resize(
                if cells <= 8 * self.states.len() {
                    cells
                } else {
                    0
                },
                u32::MAX,
            );
            hashed.clear();
            let mut groups = 0;
            for ((_, group), state) in self.states.iter_mut().zip(&mut current) {
                let Some(step) = machine.step(*state, input) else {
                    continue;
                };
                let cell = *group as usize * outputs + step.output.index();
                let number = match table.get_mut(cell) {
                    Some(number) => number,
                    None => hashed.entry(cell).or_insert(u32::MAX),
                };
                *number = groups.min(*number);
                groups += u32::from(*number == groups);
                (*group, *state) = (*number, step.target);
            }
            self.groups = groups as usize;
        }
        let split = self.groups > before;
        if split {
            self.forget_resolved();
        }
        split
    }

    fn forget_resolved(&mut self) {
        let mut sizes = vec![0u32; self.groups];
        (self.states.iter()).for_each(|&(_, group)| sizes[group as usize] += 1);
        self.groups = 0;
        for size in &mut sizes {
            let is_shared = *size > 1;
            *size = if is_shared {
                self.groups as u32
            } else {
                u32::MAX
            };
            self.groups += usize::from(is_shared);
        }
        self.states.retain_mut(|(_, group)| {
            *group = sizes[*group as usize];
            *group != u32::MAX
        });
    }
}
