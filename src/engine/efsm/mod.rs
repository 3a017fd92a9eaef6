//! Extended machines: running, unfolding and slicing them, their faults, and suites for them.
//!
//! The methods are those of Kolomeets, "Algorithms for deriving tests for control systems from
//! extended finite-state machines" (Tomsk, 2010).

mod alphabet;
mod checkup;
mod code;
mod complete;
mod distinguish;
mod effect;
pub mod experiments;
mod interpreter;
pub mod mutation;
mod reach;
mod rows;
mod slice;
mod solve;
mod space;
mod store;
pub mod suites;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod unfold;
mod weakest;

pub use alphabet::Alphabet;
pub use checkup::{Checkup, Size};
pub use complete::completed;
pub use distinguish::{Distinguishing, NoProduct, distinguishing};
pub use effect::Effect;
pub use interpreter::{Configuration, Defect, Firing, Interpreter, ModelError, holds};
pub use reach::{Goal, Miss, reach};
pub use slice::{Fate, FsmSlice, Need, ReachabilitySlice};
pub use solve::{Bounds, bounds, witness};
pub use unfold::{Stopped, UnfoldedTransition, Unfolder, Unfolding, unfold};
