//! Extended machines as text: expressions, actions, declarations and the machine file.

mod actions;
mod declarations;
mod expression;
mod file;
mod picture;
mod print;
mod python;
mod scope;
mod stimuli;
#[cfg(test)]
mod tests;
mod unfolded;

pub use actions::{action, guard, read_label, trigger};
pub use declarations::{Inputs, Variables, vocabulary, write_vocabulary};
pub use expression::expression;
pub use file::add_line;
pub(super) use file::{is_meant, read, write};
pub use picture::{HEADINGS, brief_diagram, cells, diagram, ranges};
pub(super) use picture::{write_dot, write_mermaid};
pub use print::{label, write_transition};
pub use python::{python, python_of_transition};
pub use scope::Scope;
pub use stimuli::{argument, read_over, read_stimuli, stimulus};
pub use unfolded::write_unfolded;
