//! Machines and trees as a grid of cells, or as SVG.

mod text;

pub use text::{printable, printable_lines};
