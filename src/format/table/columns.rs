//! What each column of a table with a row for each state holds.

use itertools::Itertools;

use super::cells::is_undefined;
use super::grid::{Cell, Grid, Row, cell_at};
use super::headings::{Heading, drop_variable, drop_wording, pair_up, take_keywords};
use super::keywords::{Keyword, flag, is_output_letter};
use super::signs::Heads;
use crate::engine::model::{InputId, Names};
use crate::format::ReadError;
use crate::format::label::is_acceptors_empty_move;
use crate::format::notation::unquoted;

#[derive(Clone, Copy, Debug)]
pub(super) struct InputColumns {
    pub input: Option<InputId>,
    pub target: usize,
    /// Where the outputs have a column of their own.
    pub output: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Columns {
    pub inputs: Vec<InputColumns>,
    pub own_output: Option<usize>,
    pub accepting: Option<usize>,
    pub initial: Option<usize>,
    /// Whether only the cells can tell which column of each pair holds the targets.
    pub order_is_open: bool,
}

impl Columns {
    /// `width` is that of the widest row. The states are in the column `first`.
    pub fn of(
        matrix: &Matrix<'_, '_>,
        (first, width): (usize, usize),
        remarks: &[usize],
        names: &mut Names<InputId>,
    ) -> Result<Self, ReadError> {
        let Matrix {
            grid,
            above,
            header,
            ..
        } = *matrix;
        let mut columns = Self::default();
        let mut headings = Vec::new();
        let mut block = None;
        let repeats = !header
            .iter()
            .skip(first + 1)
            .filter(|cell| !cell.is_empty())
            .map(|cell| cell.value())
            .all_unique();
        for column in first + 1..header.len().max(above.len()) {
            let cell = cell_at(header, column);
            let over = Keyword::loosely(&cell_at(above, column).value());
            block = over.or(block);
            let about_state = match block {
                Some(Keyword::Output) if !repeats => over,
                _ if cell.is_empty() => over,
                _ if repeats => None,
                _ => matrix.said_of_states(column),
            };
            match about_state {
                _ if remarks.contains(&column) => {}
                Some(Keyword::Output) if columns.own_output.is_some() => {
                    let cause = "this is a second column of the states' outputs; join the two";
                    return Err(grid.error(cell, cause));
                }
                Some(Keyword::Output) => columns.own_output = Some(column),
                Some(Keyword::Accepting) => columns.accepting = Some(column),
                Some(Keyword::Initial) => columns.initial = Some(column),
                _ if cell.is_empty() => {}
                _ => headings.push(Heading {
                    column,
                    cell,
                    input: cell.value().replace('\n', " "),
                    holds: block.filter(|block| {
                        repeats && matches!(block, Keyword::Target | Keyword::Output)
                    }),
                }),
            }
        }
        pair_up(&mut headings);
        if matrix.is_ours {
            take_keywords(&mut headings, Keyword::with_input);
        } else {
            take_keywords(&mut headings, Keyword::loosely_with_input);
        }
        drop_variable(&mut headings);
        if !matrix.is_ours {
            drop_wording(&mut headings);
        }

        let mut intern = |heading: &Heading<'_>| {
            let is_none = is_acceptors_empty_move(&heading.input);
            (!is_none).then(|| names.intern(&unquoted(&heading.input)))
        };
        // Two cells under each heading: the heading is merged, or `B,0` was typed without quotes.
        let is_doubled = !headings.is_empty() && width == first + 1 + 2 * headings.len();
        let is_paired = headings
            .iter()
            .map(|heading| &heading.input)
            .duplicates()
            .next()
            .is_some();
        if is_doubled
            && !is_paired
            && columns
                .own_output
                .or(columns.accepting)
                .or(columns.initial)
                .is_none()
        {
            columns.order_is_open = true;
            columns
                .inputs
                .extend(
                    headings
                        .iter()
                        .enumerate()
                        .map(|(place, heading)| InputColumns {
                            input: intern(heading),
                            target: first + 1 + 2 * place,
                            output: Some(first + 2 + 2 * place),
                        }),
                );
            return Ok(columns);
        }
        let groups = headings.iter().into_group_map_by(|heading| &heading.input);
        for input in headings.iter().map(|heading| &heading.input).unique() {
            let (target, output) = match groups[input][..] {
                [only] if !is_paired => (only, None),
                [one, other] if one.holds == Some(Keyword::Output) && other.holds != one.holds => {
                    (other, Some(one.column))
                }
                [one, other] => (one, Some(other.column)),
                _ => {
                    let cause = "every input needs one column, or every input two: one of next states and one of outputs";
                    return Err(grid.error(groups[input][0].cell, cause));
                }
            };
            columns.order_is_open |= is_paired && target.holds.is_none();
            columns.inputs.push(InputColumns {
                input: intern(target),
                target: target.column,
                output,
            });
        }
        Ok(columns)
    }

    /// By column, whether it is read.
    pub fn used(&self, width: usize) -> Vec<bool> {
        let mut used = vec![false; width];
        let of_inputs = self
            .inputs
            .iter()
            .flat_map(|columns| [Some(columns.target), columns.output]);
        let all = of_inputs
            .chain([self.own_output, self.accepting, self.initial])
            .flatten();
        all.filter(|&column| column < width)
            .for_each(|column| used[column] = true);
        used
    }
}

impl Matrix<'_, '_> {
    /// What a column says of each state, unless its cells show that its heading is an input's name.
    fn said_of_states(&self, column: usize) -> Option<Keyword> {
        let heading = cell_at(self.header, column).value();
        if !self.is_ours && self.is_lone_letter(column) {
            return Some(Keyword::Output);
        }
        let strictly = Keyword::of(&heading);
        let keyword = match self.is_ours {
            true => strictly?,
            false => Keyword::loosely(&heading)?,
        };
        let cells = || self.rows.iter().map(|row| cell_at(row, column));
        let filled = || cells().filter(|cell| !is_undefined(&cell.value()));
        let holds_states = || {
            let states = Heads::down(self.rows);
            filled().all(|cell| states.are_in(cell))
        };
        let is_input = match keyword {
            Keyword::Accepting | Keyword::Initial if strictly.is_some() => {
                cells().any(|cell| flag(cell).is_none()) && holds_states()
            }
            Keyword::Accepting | Keyword::Initial => {
                cells().any(|cell| flag(cell).is_none()) || holds_states()
            }
            Keyword::Output => {
                let has_steps =
                    filled().any(|cell| cell.0.contains('/') && !cell.0.starts_with('"'));
                // A state may well show its own name, or a number that is some state's.
                let has_words = !heading.to_lowercase().starts_with("output")
                    && filled().any(|cell| cell.0.parse::<u64>().is_err());
                (has_steps || has_words) && holds_states() || self.has_twin(&heading)
            }
            Keyword::Source | Keyword::Input | Keyword::Target => true,
        };
        (!is_input).then_some(keyword)
    }

    /// Whether a last column is headed `z` or `y`, after the values of an input signal.
    fn is_lone_letter(&self, column: usize) -> bool {
        let [_, inputs @ .., last] = self.header else {
            return false;
        };
        let is_value = |cell: &Cell<'_>| cell.0.contains('=') || cell.0.parse::<u64>().is_ok();
        column + 1 == self.header.len()
            && is_output_letter(last.0)
            && inputs.len() > 1
            && inputs.iter().all(is_value)
    }

    /// Whether a heading such as `output (a)` goes with another such as `next (a)`.
    fn has_twin(&self, heading: &str) -> bool {
        Keyword::with_input(heading).is_some_and(|(_, input)| {
            let names_it = |cell: &Cell<'_>| {
                let other = cell.value();
                other == input || Keyword::with_input(&other) == Some((Keyword::Target, input))
            };
            self.header.iter().take(100).any(names_it)
        })
    }
}

pub(super) struct Matrix<'r, 'a> {
    pub grid: &'r Grid<'a>,
    /// The row over the header, if it names blocks of columns.
    pub above: Row<'r, 'a>,
    pub header: Row<'r, 'a>,
    pub rows: &'r [Row<'r, 'a>],
    /// The rows of a second table, of the outputs, under the first.
    pub output_rows: &'r [Row<'r, 'a>],
    /// Whether it is laid out as we write tables, where a name without quotes is only a name.
    pub is_ours: bool,
}
