//! Faulty machines, and whether a suite catches them. `docs/reference/completeness.md` has the arguments.

mod certify;
pub(crate) mod chain;
mod graph;
mod hidden;
mod judge;
mod killing;
mod kills;
mod mutation;
mod mutation_machine;
mod nearby;
#[cfg(test)]
pub(crate) mod oracle;
mod reference;
mod search;
mod sieve;
mod single;
mod survivor;
mod suspects;
mod tree;
mod windows;

pub(crate) use certify::is_certified;
pub use judge::{Bound, Judgement, Proof, judge, judge_moore};
pub use killing::{kill_single_faults, surviving_faults};
pub use kills::{Coverage, Kills};
pub use mutation_machine::MutationMachine;
pub use single::{Change, Fault, single_faults};
pub use survivor::Survivor;
pub use suspects::Observation;
pub use tree::{Cost, NodeId, TestTree};

#[cfg(test)]
mod tests;
