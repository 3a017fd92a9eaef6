//! Moving between the kinds of machine, and comparing machines of any kind.

mod convert;
mod equivalence;
mod subsets;

pub use convert::{Split, as_mealy, as_moore};
pub use equivalence::{NotCompared, difference};
pub use subsets::{Determinized, StateSets, determinize};

#[cfg(test)]
mod tests;
