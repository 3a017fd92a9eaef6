//! Text cut into rows and cells.
//!
//! The `csv` crate, which writes our tables, is not used here: it tells no cell's place for the
//! caret, and it misreads the spaces that people type outside a cell's quotes.

use std::borrow::Cow;

use itertools::Itertools;

use crate::format::error::span_of;
use crate::format::lines::all_lines;
use crate::format::{ReadError, Span};

const SEPARATORS: [u8; 4] = *b",|;\t";

/// A trimmed slice of the file, with its quotes if it has any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell<'a>(pub &'a str);

impl<'a> Cell<'a> {
    #[inline]
    pub fn value(self) -> Cow<'a, str> {
        match self
            .0
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
        {
            Some(inside) if inside.contains('"') => inside.trim().replace("\"\"", "\"").into(),
            Some(inside) => inside.trim().into(),
            None => self.0.into(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty() || self.0.starts_with('"') && self.value().is_empty()
    }
}

pub(super) type Row<'r, 'a> = &'r [Cell<'a>];

/// The rows that hold something, each without its empty cells at the end.
pub(super) struct Grid<'a> {
    pub text: &'a str,
    cells: Vec<Cell<'a>>,
    ends: Vec<usize>,
}

/// The separator after the `state` that starts a header like our own.
pub(in crate::format) fn after_corner(text: &str) -> Option<u8> {
    let mark = |line: &str| line.strip_prefix("state")?.bytes().next();
    all_lines(text)
        .take(3)
        .filter_map(mark)
        .find(|mark| SEPARATORS.contains(mark))
}

/// The separator that cuts the most of the first rows into one same number of cells.
pub(super) fn best_mark(text: &str) -> Option<u8> {
    if let Some(mark) = after_corner(text) {
        return Some(mark);
    }
    let agreement = |&mark: &u8| {
        let cells = Scanner { text, mark, at: 0 }
            .take(100_000)
            .map_while(Result::ok);
        // A cell that holds quotes but does not stand in them was cut inside them.
        let cuts = cells
            .map(|(cell, ends_row)| (!cell.0.contains('"') || cell.value() != cell.0, ends_row));
        let widths = cuts.filter(|&(is_whole, ends_row)| is_whole || ends_row);
        let widths = widths.batching(|cells| cells.position(|(_, ends_row)| ends_row));
        let counts = widths.take(40).filter(|&cuts| cuts > 0).counts();
        counts.into_values().max().unwrap_or(0)
    };
    // The last of equals wins: a comma is the likeliest to be part of a cell.
    let best = SEPARATORS.into_iter().max_by_key(agreement);
    best.filter(|mark| agreement(mark) > 0)
}

/// Gives each cell, and whether it ends its row.
struct Scanner<'a> {
    text: &'a str,
    mark: u8,
    at: usize,
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Result<(Cell<'a>, bool), ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.text.get(self.at..)?;
        let bytes = rest.as_bytes();
        let mut end = bytes.iter().take_while(|&&byte| byte == b' ').count();
        let opening = self.at + end;
        while bytes.get(end) == Some(&b'"') {
            let Some(length) = memchr::memchr(b'"', &bytes[end + 1..]) else {
                self.at = usize::MAX;
                return Some(Err(ReadError::at(
                    opening..opening + 1,
                    "this quote is never closed",
                )));
            };
            end += length + 2;
        }
        let ends_cell = |&byte: &u8| byte == self.mark || byte == b'\n' || byte == b'\r';
        end += bytes[end..]
            .iter()
            .position(ends_cell)
            .unwrap_or(bytes.len() - end);
        self.at += end + 1;
        Some(Ok((
            Cell(rest[..end].trim()),
            bytes.get(end) != Some(&self.mark),
        )))
    }
}

impl<'a> Grid<'a> {
    pub fn parse(text: &'a str) -> Result<Self, ReadError> {
        let mark = best_mark(text).unwrap_or(b',');
        let mut grid = Self::empty(text);
        for cell in (Scanner { text, mark, at: 0 }) {
            let (cell, ends_row) = cell?;
            grid.cells.push(cell);
            if ends_row {
                grid.end_row();
            }
        }
        Ok(grid)
    }

    /// The rows in about the first `bytes` of the text, up to any quote that is never closed.
    pub fn sample(text: &'a str, mark: u8, bytes: usize) -> Self {
        let cells = Scanner { text, mark, at: 0 }.map_while(Result::ok);
        let cells = cells.take_while(|(cell, _)| span_of(cell.0, text).start < bytes);
        let last = (&text[text.len()..], true);
        Self::of(
            text,
            cells
                .map(|(cell, ends_row)| (cell.0, ends_row))
                .chain([last]),
        )
    }

    /// The grid of slices of `text`, each with whether it ends its row.
    pub fn of(text: &'a str, cells: impl Iterator<Item = (&'a str, bool)>) -> Self {
        let mut grid = Self::empty(text);
        for (cell, ends_row) in cells {
            grid.cells.push(Cell(cell));
            if ends_row {
                grid.end_row();
            }
        }
        grid
    }

    /// Whether a row is a line without a separator, and so perhaps no row at all.
    pub fn is_bare(&self, row: Row<'_, '_>) -> bool {
        let after = |cell: Cell<'_>| self.text.get(span_of(cell.0, self.text).end..);
        let ends_line = |rest: &str| {
            rest.trim_start_matches(' ')
                .bytes()
                .next()
                .is_none_or(|byte| b"\r\n".contains(&byte))
        };
        matches!(row, &[only] if after(only).is_some_and(ends_line))
    }

    fn empty(text: &'a str) -> Self {
        let (cells, ends) = (Vec::new(), Vec::new());
        Self { text, cells, ends }
    }

    /// Drops the row if it is empty, a comment, or the rule under a Markdown table's header.
    fn end_row(&mut self) {
        let start = self.ends.last().copied().unwrap_or(0);
        let row = &self.cells[start..];
        let is_rule = |cell: &Cell<'_>| {
            cell.is_empty() || cell.0.len() > 2 && cell.0.trim_matches(['-', ':', '=']).is_empty()
        };
        let is_comment = row.first().is_some_and(|first| {
            first.0.starts_with("# ")
                || first.0.starts_with("```")
                || first.0.starts_with('#') && row.len() == 1
        });
        let filled = row.iter().rposition(|cell| !cell.is_empty());
        match filled.filter(|_| !is_comment && !row.iter().all(is_rule)) {
            Some(last) => {
                self.cells.truncate(start + last + 1);
                self.ends.push(self.cells.len());
            }
            None => self.cells.truncate(start),
        }
    }

    pub fn rows(&self) -> Vec<&[Cell<'a>]> {
        let bounds = std::iter::once(&0).chain(&self.ends).tuple_windows();
        bounds
            .map(|(&start, &end)| &self.cells[start..end])
            .collect()
    }

    /// The grid of the columns of `rows`.
    pub fn transposed(&self, rows: &[&[Cell<'a>]]) -> Self {
        let mut grid = Self::empty(self.text);
        for column in 0..rows.iter().map(|row| row.len()).max().unwrap_or(0) {
            grid.cells
                .extend(rows.iter().map(|row| cell_at(row, column)));
            grid.end_row();
        }
        grid
    }

    /// The grid of `rows`, with one column moved to the front.
    pub fn led_by(&self, column: usize, rows: &[&[Cell<'a>]]) -> Self {
        let mut grid = Self::empty(self.text);
        for row in rows {
            let others = row.iter().enumerate().filter(|&(at, _)| at != column);
            grid.cells.push(cell_at(row, column));
            grid.cells.extend(others.map(|(_, &cell)| cell));
            grid.end_row();
        }
        grid
    }

    #[cold]
    pub fn error(&self, cell: Cell<'_>, cause: impl Into<String>) -> ReadError {
        ReadError::at(span_of(cell.0, self.text), cause)
    }
}

/// The cells of any spreadsheet's text with their places, without empty rows and comments.
pub fn spreadsheet_rows(text: &str) -> Result<Vec<Vec<(String, Span)>>, ReadError> {
    let grid = Grid::parse(text)?;
    let placed = |cell: &Cell<'_>| (cell.value().into_owned(), span_of(cell.0, text));
    Ok(grid
        .rows()
        .iter()
        .map(|row| row.iter().map(placed).collect())
        .collect())
}

/// A row's cell, or an empty one at its end.
#[inline]
pub(super) fn cell_at<'a>(row: &[Cell<'a>], column: usize) -> Cell<'a> {
    let past_end = || Cell(row.last().map_or("", |last| &last.0[last.0.len()..]));
    row.get(column).copied().unwrap_or_else(past_end)
}
