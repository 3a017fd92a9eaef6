//! Successor trees, decision trees, and the reasons behind sequences, as text.

mod answers;
mod decisions;
mod legend;
mod outline;
pub mod reasons;
mod successors;
mod vectors;

pub use answers::{answer_rows, answer_table};
pub use decisions::DecisionOutline;
pub use legend::Legend;
pub use outline::{Detailed, Details, Ending, FirstNodes, Outline, branch, rows, write_outline};
pub use successors::SuccessorOutline;
pub use vectors::{listed, read_vector, write_vector};
