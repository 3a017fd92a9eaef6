//! What a machine is.
//!
//! An [`Automaton`] is a machine as a file gives it: any [`Kind`], deterministic or not. A
//! [`Mealy`] is the flat table that the algorithms run on. Both hold ids, with [`Names`] beside them.

mod automaton;
mod builder;
pub mod chart;
mod complete;
pub mod efsm;
mod ids;
mod limits;
mod machine;
mod mealy;
mod names;
mod observed;
mod partition;
mod properties;

pub use automaton::{ACCEPT, Automaton, Kind, NoTable, REJECT, Transition};
pub use builder::Builder;
pub use complete::{Completed, Completion};
pub use ids::{ClassId, Id, InputId, OutputId, StateId, Word, ids, traced_word};
pub use limits::{MAX_FILE_BYTES, MAX_NESTING, MAX_TRANSITIONS, TooLarge};
pub use machine::Machine;
pub use mealy::{Mealy, Run, Step};
pub use names::Names;
pub use partition::Partition;
pub use properties::Degree;

pub(crate) use ids::id_type;
