//! Test suites that need no whole unfolding. Each tells what it could not cover.

mod by_mutation;
mod by_slices;
mod coverage;
mod partial;
mod top_up;

pub use by_mutation::{MutationSuite, TransitionClass, by_mutation};
pub use by_slices::{SliceSuite, by_slices};
pub use coverage::{Covering, covering};
pub use partial::{PartialSuite, from_partial_model};
pub use top_up::{MUTANT_WORK, top_up};
