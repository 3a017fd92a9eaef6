//! Successor trees: one breadth-first search, and a [`Rule`] for each kind of tree.

mod guided;
mod search;
mod successors;
mod vector;

pub use guided::guided_word;
pub use search::{End, NodeId, Rule, Tree};
pub use successors::Successors;
pub use vector::Vector;
