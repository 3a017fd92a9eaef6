//! Walks from the powers of the transition matrix, their covers, and the path expression.
//!
//! Only the graph counts here: outputs are ignored, and each transition is an event of its own.

mod column;
mod cover;
mod elimination;
mod expression;
mod flow;
mod graph;
mod layers;
mod power;
mod set_cover;
mod study;

pub use column::{Column, MAX_POWER};
pub use cover::{Cover, drop_redundant, missed, smallest_cover, trim_loops};
pub use elimination::{Arrow, Eliminated, path_expression, path_expression_in_steps};
pub use expression::{Expression, Form};
pub use flow::{Switches, cheapest_cover, switch_cover};
pub use graph::{Graph, TransitionId, Walk};
pub use power::{Endless, Lengths, Route, usual_goal};
pub use study::{Covers, Study};

#[cfg(test)]
mod tests;
