//! Nondeterministic machines, and checking experiments for them (Kushik, 2015).
//!
//! An *answer* to a word is the outputs of one run that reads all of it. A word *separates* two
//! machines if they have no answer to it in common, and each of its inputs is defined in every
//! state that either may then be in.

mod answers;
mod experiment;
mod forcing;
mod hopeless;
mod judge;
mod mutant;
mod observable;
mod pair;
mod separation;
mod separator;
mod traces;
mod trees;
mod trial;

pub use answers::{Answer, Answers, states_after, undefined_at};
pub use experiment::{Experiment, Fate, Tally};
pub use judge::{Survivor, survivor};
pub use mutant::Mutant;
pub use observable::{hidden_choices, observable_form};
pub use pair::{EmptyMove, Pair, Side, direct_sum};
pub use separation::{Separation, Shortfall};
pub use separator::{Guess, MutantSeparator, Strategy, by_preamble, plain_search};
pub use traces::Trace;
pub use trees::{NoTree, TreeShape, random_machine, random_tree};
pub use trial::{Effort, Sample, Trial};

#[cfg(test)]
mod tests;
