//! A table as text: a heading line, then a row a line, with `|` between the cells.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{pieces, quoted, unquoted};
use crate::format::{ReadError, Span, did_you_mean};
use crate::tutor::{Code, Fail, Mistake, Row};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Grid {
    /// What the rows are, such as "state".
    pub corner: String,
    /// The rows' labels. With none, the student makes up the rows.
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// What goes in a cell, such as "target/output".
    pub cell: String,
    /// What the screen shows over the columns, where that is not their names.
    #[serde(skip)]
    pub headings: Vec<String>,
    /// The last so many columns may stay empty, if all of them do.
    #[serde(skip)]
    pub spare_columns: usize,
    /// Whether each row has cells only as far as the diagonal.
    #[serde(skip)]
    pub is_triangle: bool,
    /// The rows that have only their first cell.
    #[serde(skip)]
    pub closed_rows: Vec<usize>,
}

/// A cell's text without the space round it, and its place.
#[derive(Clone, Debug, Default)]
pub struct Entry<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// A row as written, with its cells in the order of the grid's columns.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    pub label: Entry<'a>,
    pub cells: Vec<Entry<'a>>,
}

impl<'a> Entry<'a> {
    fn new(start: usize, piece: &'a str) -> Self {
        let start = start + piece.len() - piece.trim_start().len();
        let text = piece.trim();
        let span = start..start + text.len();
        Self { text, span }
    }

    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.span.clone(), cause)
    }

    /// Runs a reader on the text, and places its error in the whole table.
    pub fn parse<T>(
        &self,
        reader: impl FnOnce(&'a str) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        reader(self.text).map_err(|error| error.shifted(self.span.start))
    }
}

/// The cells of each line that has any. The first separator that the text uses is the one.
fn split(text: &str) -> Vec<Vec<Entry<'_>>> {
    let is_rule = |line: &str| line.contains("---") && line.chars().all(|c| "-|+: \r".contains(c));
    let lines = text.split_inclusive('\n').scan(0, |offset, line| {
        let start = std::mem::replace(offset, *offset + line.len());
        Some((start, line.trim_end_matches(['\r', '\n'])))
    });
    let lines = lines.filter(|(_, line)| !is_rule(line) && !line.trim().is_empty());
    let splits = |separator, line: &str| pieces(line, &[separator]).len() > 1;
    let used = |&separator: &char| {
        let with = lines.clone().filter(|(_, line)| splits(separator, line));
        2 * with.count() > lines.clone().count()
    };
    let separator = ['|', '\t', ';', ','].into_iter().find(used).unwrap_or(' ');
    let cells = lines.map(|(start, line)| {
        let cells = pieces(line, &[separator]).into_iter();
        let mut cells = (cells.map(|(at, piece)| Entry::new(start + at, piece))).collect_vec();
        if separator == ' ' {
            cells.retain(|cell| !cell.text.is_empty());
        } else if line.trim().starts_with('|') && line.trim().ends_with('|') {
            cells.remove(0);
        }
        cells
    });
    cells
        .filter(|cells| cells.iter().any(|cell| !cell.text.is_empty()))
        .collect()
}

impl Grid {
    pub fn new<R: ToString, C: ToString>(
        corner: &str,
        rows: impl IntoIterator<Item = R>,
        columns: impl IntoIterator<Item = C>,
        cell: &str,
    ) -> Self {
        Self {
            corner: corner.to_owned(),
            rows: rows.into_iter().map(|row| row.to_string()).collect(),
            columns: columns.into_iter().map(|c| c.to_string()).collect(),
            cell: cell.to_owned(),
            ..Self::default()
        }
    }

    /// Whether anything is to be written in this row and column.
    pub fn has_cell(&self, row: usize, column: usize) -> bool {
        column == 0 || !(self.is_triangle && column > row || self.closed_rows.contains(&row))
    }

    /// If this is the heading line: the column that each of its headings names.
    fn heading_order(&self, line: &[Entry]) -> Option<Vec<usize>> {
        let filled = line.iter().rposition(|cell| !cell.text.is_empty())? + 1;
        let corner = filled.checked_sub(self.columns.len()).filter(|&n| n <= 1)?;
        let names_a_row = corner == 1 && self.rows.contains(&unquoted(line[0].text));
        let columns = line[corner..filled].iter().map(|heading| {
            let (heading, mut columns) = (unquoted(heading.text), self.columns.iter());
            let exact = columns.clone().position(|column| *column == heading);
            exact.or_else(|| columns.position(|column| column.eq_ignore_ascii_case(&heading)))
        });
        let order: Vec<_> = columns.collect::<Option<_>>()?;
        (!names_a_row && order.iter().all_unique()).then_some(order)
    }

    /// The rows as written. The heading line may be left out; what stands above it is a title.
    pub fn lines<'a>(&self, text: &'a str) -> Result<Vec<Line<'a>>, ReadError> {
        let all = split(text);
        let heading = (all.iter().zip(1..))
            .find_map(|(line, below)| Some((below, self.heading_order(line)?)));
        let (first, order) = heading.unwrap_or((0, (0..self.columns.len()).collect()));
        let rows = all[first..].iter().filter_map(|line| line.split_first());
        rows.map(|(label, given)| {
            let end = label.span.end..label.span.end;
            let mut cells = vec![
                Entry {
                    text: "",
                    span: end
                };
                order.len()
            ];
            for (&column, entry) in order.iter().zip(given) {
                cells[column] = entry.clone();
            }
            match given.iter().skip(order.len()).find(|e| !e.text.is_empty()) {
                Some(extra) => Err(extra.error(format!(
                    "this row has too many cells; the columns are {}",
                    self.columns.join(", ")
                ))),
                None => Ok(Line {
                    label: label.clone(),
                    cells,
                }),
            }
        })
        .collect()
    }

    /// Every cell, by row and column. An empty one is a mistake.
    pub fn read<'a>(&self, text: &'a str) -> Result<Vec<Vec<Entry<'a>>>, Fail> {
        let mut rows = vec![None; self.rows.len()];
        for line in self.lines(text)? {
            let label = unquoted(line.label.text);
            let unmarked = super::machine::without_initial_mark(&label);
            let known = |name| self.rows.iter().position(|row| row == name);
            let Some(row) = known(label.as_str()).or_else(|| known(unmarked)) else {
                let suggestion = did_you_mean(&label, self.rows.iter().map(String::as_str));
                let cause = format!("the table has no row `{label}`{suggestion}");
                return Err(line.label.error(cause).into());
            };
            if rows[row].replace(line.cells).is_some() {
                return Err(line.label.error("this row is given twice").into());
            }
        }
        let filled = rows
            .into_iter()
            .zip(&self.rows)
            .enumerate()
            .map(|(row, (cells, label))| {
                let cells = cells.unwrap_or_else(|| vec![Entry::default(); self.columns.len()]);
                match (0..cells.len())
                    .find(|&column| cells[column].text.is_empty() && self.has_cell(row, column))
                {
                    Some(column) => empty_cell(label, &self.columns[column]).fail(),
                    None => Ok(cells),
                }
            });
        filled.collect()
    }

    /// As much of a half-done table as can be read, with every fixed row in its place.
    pub fn salvage(&self, text: &str) -> Vec<Row> {
        let lines = self.lines(text).unwrap_or_default().into_iter();
        let written = lines.map(|line| {
            let cells = line.cells.iter().map(|cell| cell.text.to_owned());
            Row::new(unquoted(line.label.text), cells)
        });
        let written = written.collect_vec();
        if self.rows.is_empty() {
            return written;
        }
        let row = |label: &String| {
            let found = written.iter().find(|row| row.label == *label).cloned();
            found.unwrap_or_else(|| Row::new(label, vec![String::new(); self.columns.len()]))
        };
        self.rows.iter().map(row).collect()
    }

    pub fn write(&self, rows: &[Row]) -> String {
        let label = |text: &str| match text.contains(['|', '"']) || text.trim() != text {
            true => quoted(text),
            false => text.to_owned(),
        };
        let line = |first: &str, cells: Vec<String>| {
            let cells = cells.into_iter().map(|cell| format!("| {cell}"));
            // A line that starts and ends with the separator would be read as framed by it.
            let first = if first.is_empty() {
                "\"\"".to_owned()
            } else {
                label(first)
            };
            [first].into_iter().chain(cells).collect_vec()
        };
        let heading = line(
            &self.corner,
            self.columns.iter().map(|c| label(c)).collect(),
        );
        let body = rows.iter().map(|row| line(&row.label, row.cells.clone()));
        crate::draw::aligned([heading].into_iter().chain(body))
    }

    /// The table whose cells `cell` gives, by row and column.
    pub fn filled(&self, cell: impl Fn(usize, usize) -> String) -> String {
        let row = |(row, label)| Row::new(label, (0..self.columns.len()).map(|c| cell(row, c)));
        self.write(&self.rows.iter().enumerate().map(row).collect_vec())
    }
}

pub fn empty_cell(row: &str, column: &str) -> Mistake {
    let reason = format!("The cell in row {row}, column {column} is still empty.");
    Mistake::new(Code::EmptyCell, reason).at_cell(row, column)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_read_however_it_is_separated_or_ordered() {
        let grid = Grid::new("state", ["A", "B"], ["a", "b"], "target/output");
        let ours = grid.filled(|row, column| format!("{row}/{column}"));
        for text in [
            &ours,
            "A 0/0 0/1\nB 1/0 1/1",
            "My table\r\n;b;a\r\n\r\nB;1/1;1/0\r\n;;\r\n>A;0/1;0/0\r\n",
            "| | a | b |\n|---|---|---|\n| A | 0/0 | 0/1 |\n| B | 1/0 | 1/1 |",
            "a\tb\nA\t0/0\t0/1\nB\t1/0\t1/1",
        ] {
            let cells = grid.read(text).unwrap().concat();
            let texts = cells.iter().map(|cell| &text[cell.span.clone()]);
            assert_eq!(texts.collect_vec(), ["0/0", "0/1", "1/0", "1/1"], "{text}");
        }
    }

    #[test]
    fn a_half_done_table_comes_back_as_it_was() {
        let grid = Grid::new("state", [""; 0], ["a", "b c"], "");
        let cells = |one: &str, other: &str| [one.to_owned(), other.to_owned()];
        let rows = [
            Row::new("", cells("x y", "")),
            Row::new("p|q", cells("", "z")),
        ];
        assert_eq!(grid.salvage(&grid.write(&rows)), rows);
    }
}
