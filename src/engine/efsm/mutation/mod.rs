//! Faults of extended machines, the mutants that have them, and the tests that catch those.

mod classes;
mod domain;
mod faults;
mod flat;
mod mutants;
mod score;
mod trial;
mod unfolded;

pub use classes::{cut_off, transition_classes};
pub use faults::{Edit, FaultClass, Faults, Mutation, mutant};
pub use mutants::{Escape, Mutants};
pub use score::{Standing, Tally};
pub use trial::Trial;
pub use unfolded::{REFUSED, unfolded_mutant};
