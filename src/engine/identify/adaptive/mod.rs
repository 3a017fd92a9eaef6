//! Experiments whose next input depends on the outputs so far.

mod decision;
mod game;
mod splits;
mod strategy;

pub use decision::{Decision, DecisionTree};
pub use game::{Game, Position};
pub(super) use splits::SafeSplits;
pub use strategy::best_strategy;

use super::{Obstacle, Subject, settle};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::model::{Mealy, OutputId, Partition};

/// An adaptive distinguishing sequence. It is as shallow as any if a short search can tell.
pub fn adaptive(machine: &Mealy, budget: &mut Budget) -> Outcome<DecisionTree, Obstacle> {
    let at_sight = Partition::single(machine.states().len());
    settle(tree(machine, &at_sight, &[], budget))
}

impl Subject {
    /// As [`adaptive`], but the first input may depend on the state's own output.
    pub fn adaptive(&self, budget: &mut Budget) -> Outcome<DecisionTree, Obstacle> {
        settle(tree(&self.machine, &self.at_sight, &self.shown, budget))
    }
}

/// `shown` has the output by which each class of `at_sight` is known, if there are several.
fn tree(
    machine: &Mealy,
    at_sight: &Partition,
    shown: &[OutputId],
    budget: &mut Budget,
) -> Result<Result<DecisionTree, Obstacle>, GaveUp> {
    const SHORT_SEARCH: u64 = 2_000_000;
    let splits = match SafeSplits::of(machine, at_sight, budget)? {
        Ok(splits) => splits,
        Err(obstacle) => return Ok(Err(obstacle)),
    };
    let (game, mut trees) = (Game::NameStart, Vec::new());
    for class in at_sight.classes() {
        let share = SHORT_SEARCH * class.len() as u64 / machine.states().len() as u64;
        let start = Position::among(class);
        let best = budget.within(share.min(budget.remaining() / 2), |budget| {
            best_strategy(machine, game, &start, budget)
        });
        let plan = |states: &[_]| splits.word_among(states);
        let by_splits = || DecisionTree::grow(machine, game, &start, budget, plan);
        trees.push(best.found().map_or_else(by_splits, Ok)?);
    }
    Ok(Ok(match trees.len() {
        1 => trees.swap_remove(0),
        _ => DecisionTree::after_looking(shown.iter().copied().zip(trees).collect()),
    }))
}
