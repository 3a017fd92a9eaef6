//! The engine's results in words, for the reports, the screens and the tutor's feedback alike.

mod efsm;
pub mod faults;
pub mod nondet;
pub mod paths;
pub mod sequences;

pub use efsm::*;
