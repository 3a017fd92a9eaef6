//! Random machines, and machines of known shape.

mod shapes;

pub use shapes::{letters, ring, uniform};
