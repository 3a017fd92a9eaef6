//! Tables in CSV and TSV, as a spreadsheet or a textbook has them.

mod cells;
mod columns;
mod grid;
mod heads;
mod keywords;
mod layout;
mod list;
mod matrix;
mod read;
mod write;

pub use grid::spreadsheet_rows;
pub(super) use grid::{after_corner, separator};
pub(super) use read::read;
pub(super) use write::write;
