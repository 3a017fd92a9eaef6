//! A table cut out of a page, whose cells may show other text than the file has.

use super::grid::Grid;
use super::markup::shown;
use crate::format::error::span_of;
use crate::format::{ReadError, Span};

/// The cells of a table as the file has them, row by row.
pub(super) type Cuts<'a> = Vec<Vec<&'a str>>;

pub(super) struct Sheet {
    /// What the cells show, each followed by a tab or, at the end of its row, a line break.
    text: String,
    /// Where each cell is in `text`, and in the file.
    places: Vec<(Span, Span)>,
}

impl Sheet {
    pub fn of(rows: &Cuts<'_>, file: &str) -> Self {
        let (mut text, mut places) = (String::new(), Vec::new());
        for row in rows {
            for (column, cell) in row.iter().enumerate() {
                let start = text.len();
                text += &shown(cell);
                places.push((start..text.len(), span_of(cell, file)));
                text.push(if column + 1 == row.len() { '\n' } else { '\t' });
            }
        }
        Self { text, places }
    }

    pub fn grid(&self) -> Grid<'_> {
        let ends_row = |place: &Span| self.text.as_bytes()[place.end] == b'\n';
        let cells =
            (self.places.iter()).map(|(place, _)| (&self.text[place.clone()], ends_row(place)));
        Grid::of(&self.text, cells)
    }

    /// Where the table starts in the file.
    pub fn start(&self) -> usize {
        self.places.first().map_or(0, |(_, in_file)| in_file.start)
    }

    pub fn end(&self) -> usize {
        self.places.last().map_or(0, |(_, in_file)| in_file.end)
    }

    /// Problems that were found in the grid, at the places of their cells in the file.
    pub fn in_file(&self, mut error: ReadError) -> ReadError {
        for problem in &mut error.problems {
            let at = self
                .places
                .partition_point(|(place, _)| place.end < problem.span.start);
            let cell = self.places.get(at).or(self.places.first());
            problem.span = cell.map(|(_, in_file)| in_file.clone()).unwrap_or_default();
        }
        error
    }
}
