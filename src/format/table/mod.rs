//! Tables in CSV and TSV, as a spreadsheet or a textbook has them.

mod cells;
mod columns;
mod grid;
mod keywords;
mod list;
mod matrix;
mod read;
mod write;

pub(super) use grid::{after_corner, separator};
pub(super) use read::read;
pub(super) use write::write;
