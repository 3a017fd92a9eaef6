//! What each column of a table with a row for each state holds.

use itertools::Itertools;

use super::grid::{Cell, Grid, cell_at};
use super::keywords::Keyword;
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

/// A heading that names an input, and says what of it the column holds if it does.
struct Heading<'a> {
    column: usize,
    cell: Cell<'a>,
    input: String,
    holds: Option<Keyword>,
}

impl Columns {
    /// `above` is the row over the header, which may name blocks of columns. `width` is that of
    /// the widest row. The states are in the column `first`.
    pub fn of(
        grid: &Grid<'_>,
        (above, header): (&[Cell<'_>], &[Cell<'_>]),
        (first, width): (usize, usize),
        remarks: &[usize],
        names: &mut Names<InputId>,
    ) -> Result<Self, ReadError> {
        let mut columns = Self::default();
        let mut headings = Vec::new();
        let mut block = None;
        let keyword_at = |row, column| Keyword::of(&cell_at(row, column).value());
        let repeats = !header
            .iter()
            .skip(first + 1)
            .filter(|cell| !cell.is_empty())
            .map(|cell| cell.value())
            .all_unique();
        for column in first + 1..header.len().max(above.len()) {
            let cell = cell_at(header, column);
            let over = keyword_at(above, column);
            block = over.or(block);
            let own = match block {
                Some(Keyword::Output) if !repeats => over,
                _ if cell.is_empty() => over,
                _ => keyword_at(header, column).filter(|_| !repeats),
            };
            match own {
                _ if remarks.contains(&column) => {}
                Some(Keyword::Output) => columns.own_output = Some(column),
                Some(Keyword::Accepting) => columns.accepting = Some(column),
                Some(Keyword::Initial) => columns.initial = Some(column),
                _ if cell.is_empty() => {}
                _ => headings.push(Heading {
                    column,
                    cell,
                    input: cell.value().into_owned(),
                    holds: block.filter(|block| {
                        repeats && matches!(block, Keyword::Target | Keyword::Output)
                    }),
                }),
            }
        }
        take_keywords(&mut headings);
        drop_variable(&mut headings);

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

/// Turns `next (a)` and `output (a)` into two headings `a`, if all headings are like that.
fn take_keywords(headings: &mut [Heading<'_>]) {
    let split = headings.iter().map(|heading| {
        Keyword::with_input(&heading.input).map(|(keyword, input)| (keyword, input.to_owned()))
    });
    let split: Vec<_> = split.collect::<Option<_>>().unwrap_or_default();
    if split.iter().any(|(keyword, _)| *keyword == Keyword::Target) {
        for (heading, (keyword, input)) in headings.iter_mut().zip(split) {
            (heading.holds, heading.input) = (Some(keyword), input);
        }
    }
}

/// Turns `x=0` and `x=1` into `0` and `1`.
fn drop_variable(headings: &mut [Heading<'_>]) {
    let variable = |heading: &Heading<'_>| {
        let (variable, _) = heading.input.split_once('=')?;
        (!variable.starts_with('"')).then(|| variable.trim().to_lowercase())
    };
    if matches!(headings.iter().map(variable).all_equal_value(), Ok(Some(_))) {
        for heading in headings {
            let (_, value) = heading.input.split_once('=').unwrap_or_default();
            heading.input = value.trim().to_owned();
        }
    }
}
