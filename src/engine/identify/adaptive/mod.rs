//! Experiments whose next input depends on the outputs so far.

mod decision;
mod game;
mod splits;
mod strategy;

pub use decision::{Decision, DecisionTree};
pub use game::{Game, Position};
pub(super) use splits::SafeSplits;
pub use strategy::best_strategy;

use super::{Obstacle, settle};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::model::Mealy;

/// An adaptive distinguishing sequence. It is as shallow as any if a short search can tell.
pub fn adaptive(machine: &Mealy, budget: &mut Budget) -> Outcome<DecisionTree, Obstacle> {
    const SHORT_SEARCH: u64 = 2_000_000;
    let mut build = || -> Result<_, GaveUp> {
        let splits = match SafeSplits::of(machine, budget)? {
            Ok(splits) => splits,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let start = Position::start(machine);
        let best = budget.within(SHORT_SEARCH.min(budget.remaining() / 2), |budget| {
            best_strategy(machine, Game::NameStart, &start, budget)
        });
        Ok(Ok(match best.found() {
            Some(tree) => tree,
            None => DecisionTree::grow(machine, Game::NameStart, &start, budget, |states| {
                splits.word_among(states)
            })?,
        }))
    };
    settle(build())
}
