//! Words and sets of words that tell states apart.
//!
//! Every state counts, reachable or not. In a partial machine a word separates two states only
//! by an output to a prefix that both define.

mod blocks;
mod characterizing;
mod identifiers;
mod pairs;
mod separating;
mod splitting;

pub use characterizing::drop_prefixes;
pub use identifiers::Identifiers;
pub use separating::{Separators, separated_after};

#[cfg(test)]
mod tests;
