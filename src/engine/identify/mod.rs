//! Words and sets of words that tell states apart.
//!
//! Every state counts, reachable or not. In a partial machine a word separates two states only
//! by an output to a prefix that both define.

mod adaptive;
mod characterizing;
mod identifiers;
mod pairs;
mod parting;
mod quick;
mod rounds;
mod separating;
mod sequence;
mod shortest;
mod splitting;
mod subject;
mod tree;

pub use adaptive::{Decision, DecisionTree, Game, Position, adaptive, best_strategy};
pub use characterizing::drop_prefixes;
pub use identifiers::Identifiers;
pub use pairs::all_pairs;
pub use quick::quick;
pub use rounds::RoundTables;
pub use separating::{Separators, separating_word};
pub use sequence::{Failure, Flaw, Obstacle, Sequence, classes_by_answers, separated_after};
pub use shortest::{cheapest_characterization_set, shortest, shortest_uios};
pub use subject::{NoSubject, Subject};
pub use tree::{End, NodeId, Rule, Successors, Tree, Vector, guided_word};

use super::budget::{GaveUp, Outcome};

/// Lets a search that gives reasons use `?` on its budget.
fn settle<T>(result: Result<Result<T, Obstacle>, GaveUp>) -> Outcome<T, Obstacle> {
    match result {
        Ok(Ok(found)) => Outcome::Found(found),
        Ok(Err(obstacle)) => Outcome::Absent(obstacle),
        Err(why) => Outcome::GaveUp(why),
    }
}

#[cfg(test)]
mod tests;
