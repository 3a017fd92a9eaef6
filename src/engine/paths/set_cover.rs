//! The fewest walks that together take every transition, by branch and bound.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::Walk;
use crate::engine::budget::{Budget, GaveUp};

/// The places of a cover of fewer than `known` walks, the smallest that was found, and whether
/// the search ran to its end.
pub(super) fn fewest_sets(
    walks: &[Walk],
    transitions: usize,
    known: usize,
    budget: &mut Budget,
) -> (Option<Vec<usize>>, Result<(), GaveUp>) {
    let set = |walk: &Walk| {
        let mut set = FixedBitSet::with_capacity(transitions);
        set.extend(walk.iter().map(|id| id.index()));
        set
    };
    let sets = walks.iter().map(set).enumerate();
    let (places, sets): (Vec<_>, Vec<_>) = sets.unique_by(|(_, set)| set.clone()).unzip();
    let mut holders = vec![Vec::new(); transitions];
    for (number, set) in sets.iter().enumerate() {
        set.ones().for_each(|item| holders[item].push(number));
    }
    let mut search = Search {
        rarest_first: (0..transitions)
            .sorted_by_key(|&item| holders[item].len())
            .collect(),
        sets,
        holders,
        best: None,
    };
    let ended = search.run(known, budget);
    let best = search.best;
    (
        best.map(|best| best.iter().map(|&set| places[set]).collect()),
        ended,
    )
}

struct Search {
    sets: Vec<FixedBitSet>,
    /// By transition, the sets that hold it.
    holders: Vec<Vec<usize>>,
    rarest_first: Vec<usize>,
    best: Option<Vec<usize>>,
}

/// A choice that is being made.
struct Branching {
    open: FixedBitSet,
    /// The sets still to try, the most promising last.
    options: Vec<usize>,
    /// A lower bound on the sets that `open` takes.
    needed: usize,
}

impl Search {
    fn run(&mut self, mut known: usize, budget: &mut Budget) -> Result<(), GaveUp> {
        let mut all = FixedBitSet::with_capacity(self.holders.len());
        all.insert_range(..);
        let mut stack = vec![self.branching(all, budget)?];
        let mut chosen = Vec::new();
        while let Some(depth) = stack.len().checked_sub(1) {
            let top = &mut stack[depth];
            let Some(set) = top.options.pop().filter(|_| depth + top.needed < known) else {
                stack.pop();
                continue;
            };
            chosen.truncate(depth);
            chosen.push(set);
            let mut open = top.open.clone();
            open.difference_with(&self.sets[set]);
            if open.is_clear() {
                known = chosen.len();
                self.best = Some(chosen.clone());
            } else if chosen.len() + 1 < known {
                stack.push(self.branching(open, budget)?);
            }
        }
        Ok(())
    }

    fn branching(&self, open: FixedBitSet, budget: &mut Budget) -> Result<Branching, GaveUp> {
        let words = 1 + open.as_slice().len();
        let gain = |set: &FixedBitSet| set.intersection_count(&open);
        let most = self.sets.iter().map(gain).max().unwrap_or_default();
        budget.spend(self.sets.len() * words + self.holders.len())?;

        // Transitions that share no set take one each.
        let (mut apart, mut rest) = (Vec::new(), open.clone());
        for &item in &self.rarest_first {
            if rest[item] {
                budget.spend(self.holders[item].len() * words)?;
                (self.holders[item].iter()).for_each(|&set| rest.difference_with(&self.sets[set]));
                apart.push(item);
            }
        }
        let mut options = (apart.first()).map_or_else(Vec::new, |&item| self.holders[item].clone());
        options.sort_by_cached_key(|&set| (gain(&self.sets[set]), Reverse(set)));
        Ok(Branching {
            needed: apart.len().max(open.count_ones(..).div_ceil(most.max(1))),
            open,
            options,
        })
    }
}
