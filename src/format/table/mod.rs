//! Tables, as a spreadsheet, a Markdown page or a textbook has them.

mod across;
mod aligned;
mod cells;
mod columns;
mod find;
mod grid;
mod headings;
mod heads;
mod keywords;
mod layout;
mod list;
mod list_rows;
mod markup;
mod matrix;
mod matrix_cells;
mod read;
mod ruled;
mod sheet;
mod signs;
mod stated;
mod titles;
mod write;

pub(super) use find::{is_in_page, separator};
pub(super) use grid::after_corner;
pub use grid::spreadsheet_rows;
pub(super) use read::read;
pub(super) use write::write;
