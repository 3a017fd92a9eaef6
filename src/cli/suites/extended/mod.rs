//! What `suite`, `judge` and `run` do with extended machines and mutation machines.

mod methods;
mod score;
mod tests_of;

pub use methods::{ExtendedMethod, Options, top_up};
pub use score::Score;
pub use tests_of::{InterpreterOracle, read_tests};
