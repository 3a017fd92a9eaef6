//! Extended machines as text: expressions, actions, declarations and the machine file.

mod actions;
mod declarations;
mod expression;
mod file;
mod print;
pub mod report;
mod scope;

pub use actions::{action, guard, trigger};
pub use declarations::{Inputs, Variables, vocabulary, write_vocabulary};
pub use expression::expression;
pub(super) use file::{is_meant, read, write};
pub use print::{label, transition};
pub use scope::Scope;
