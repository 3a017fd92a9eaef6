//! Machines and the algorithms on them. Nothing here reads a format, prints or touches a file.

mod arena;
pub mod budget;
pub mod chart;
pub mod compare;
pub mod cover;
pub mod dataflow;
pub mod efsm;
pub mod fault;
pub mod generate;
pub mod identify;
pub mod kinds;
pub mod learn;
pub mod minimize;
pub mod model;
pub mod nondet;
pub mod paths;
pub mod random;
pub mod suite;
#[cfg(test)]
pub(crate) mod testing;
