//! Rows of text in columns that line up.

use super::printable;
use std::iter::repeat_n;

/// A wider cell pushes the rest of its own row along, and leaves the other rows alone.
const MAX_COLUMN_WIDTH: usize = 120;

const GUTTER: usize = 2;

/// Rows of cells as lines of [`printable`] text, in columns that line up on the left.
pub fn aligned<S: AsRef<str>>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = S>>,
) -> String {
    let (mut cells, mut row_lengths, mut widths) = (String::new(), Vec::new(), Vec::new());
    for row in rows {
        let mut length = 0;
        for cell in row {
            let cell = printable(cell.as_ref());
            widths.resize(widths.len().max(length + 1), 0);
            widths[length] = super::width(&cell)
                .min(MAX_COLUMN_WIDTH)
                .max(widths[length]);
            // Printable text holds no tab, so one string can keep all the cells.
            cells.extend([&cell, "\t"]);
            length += 1;
        }
        row_lengths.push(length);
    }
    let (mut text, mut cells) = (String::new(), cells.split('\t'));
    for length in row_lengths {
        for (width, cell) in widths[..length].iter().zip(&mut cells) {
            text.push_str(cell);
            text.extend(repeat_n(
                ' ',
                width.saturating_sub(super::width(cell)) + GUTTER,
            ));
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}
