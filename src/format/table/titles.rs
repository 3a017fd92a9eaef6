//! The rows above and below a table: titles, remarks, and rows such as `initial, s0`.

use itertools::Itertools;

use super::across::Across;
use super::cells::RowHead;
use super::grid::{Cell, Grid, Row};
use super::keywords::Keyword;
use super::layout::{names_blocks, names_halves};
use super::list::List;
use super::signs::{Heads, MOST_TITLES, filled, is_ours};
use crate::engine::model::{Builder, Kind};
use crate::format::error::span_of;
use crate::format::lines::folded;
use crate::format::prague::Title;
use crate::format::{ReadError, draft};

/// What the rows round the table say.
pub(super) struct Titles<'r, 'a> {
    pub builder: Builder,
    pub kind: Option<Kind>,
    pub entry: Option<Cell<'a>>,
    /// `initial` or `accepting`, with the states.
    pub marked: Vec<(Keyword, Cell<'a>)>,
    /// The row over the header, if it names blocks of columns.
    pub above: Row<'r, 'a>,
}

/// Takes them off `rows`, which then start with the header.
pub(super) fn take_titles<'r, 'a>(
    grid: &Grid<'a>,
    rows: &mut Vec<Row<'r, 'a>>,
    notes: &mut Vec<String>,
) -> Result<Titles<'r, 'a>, ReadError> {
    if let Some(remark) = drop_remarks_below(grid, rows) {
        notes.push(format!(
            "took `{}` as a remark under the table",
            remark.value()
        ));
    }
    let mut titles = Titles {
        builder: Builder::new(Kind::Mealy),
        kind: None,
        entry: None,
        marked: Vec::new(),
        above: &[],
    };
    while let [_, _, .., last] = rows[..]
        && is_footer(grid, last, rows)
        && titles.take(last, rows, grid)?
    {
        rows.pop();
    }
    let mut rest = &rows[..];
    let mut skipped = None;
    while let [row, below @ ..] = rest
        && List::at_top_of(rest).is_none()
        && !(titles.above.is_empty() && Across::at_top_of(rest).is_some())
    {
        let declares = matches!(row, [key, _] if draft::DECLARATIONS.contains(&key.0));
        if below.len() > 1 && !declares && names_blocks(row) && !starts_with_state(rest) {
            titles.above = row;
        } else if !titles.take(row, below, grid)? {
            if !titles.above.is_empty() && row.len() > 1
                || rows.len() - rest.len() > MOST_TITLES
                || !is_title(row, below)
            {
                break;
            }
            skipped = skipped.or(filled(row).next());
        }
        rest = below;
    }
    notes.extend(
        skipped.map(|title| format!("took `{}` as a title above the table", title.value())),
    );
    rows.drain(..rows.len() - rest.len());
    Ok(titles)
}

/// Drops the last lines if they have no cells and the table does not name them, and gives the first.
fn drop_remarks_below<'a>(grid: &Grid<'a>, rows: &mut Vec<Row<'_, 'a>>) -> Option<Cell<'a>> {
    let is_remark = |row: &Row<'_, '_>| {
        grid.is_bare(row) && {
            let (value, above) = (
                row[0].value(),
                &grid.text[..span_of(row[0].0, grid.text).start],
            );
            let name = RowHead::of(&value).with_words().name;
            (name == value || name.contains(' ')) && !above.contains(name)
        }
    };
    let count = rows
        .iter()
        .skip(2)
        .rev()
        .take(MOST_TITLES)
        .take_while(|row| is_remark(row))
        .count();
    rows.drain(rows.len() - count..).next().map(|row| row[0])
}

/// Whether the last row may be like `final, q2`, and no state's that is named so.
fn is_footer(grid: &Grid<'_>, last: Row<'_, '_>, rows: &[Row<'_, '_>]) -> bool {
    let fits = match Keyword::loosely(last[0].0) {
        Some(Keyword::Initial) => last.len() == 2 && rows.iter().any(|row| row.len() > 2),
        Some(Keyword::Accepting) => true,
        _ => false,
    };
    fits && !(0..rows.len().min(draft::DECLARATIONS.len())).any(|top| is_ours(&rows[top..]))
        && !grid.text[..span_of(last[0].0, grid.text).start].contains(last[0].0)
}

/// Whether the second row is a state's, so that the first holds inputs such as `next`.
fn starts_with_state(table: &[Row<'_, '_>]) -> bool {
    let (row, below) = (table[0], &table[1..]);
    let (head, cells) = (below[0][0], &below[0][1..]);
    // Under an empty corner, numbers are more likely the inputs.
    let may_be_inputs =
        row[0].is_empty() && filled(cells).all(|cell| cell.0.parse::<u64>().is_ok());
    !head.is_empty() && Keyword::of(&head.value()).is_none() && !may_be_inputs && {
        let states = Heads::down(below);
        is_ours(table) || filled(cells).any(|cell| states.are_in(cell))
    }
}

/// Whether a row is too narrow to be the header, with a better one under it.
fn is_title(row: Row<'_, '_>, below: &[Row<'_, '_>]) -> bool {
    let Some((next, sample)) = below[..below.len().min(40)].split_first() else {
        return false;
    };
    let widths = sample.iter().map(|row| row.len()).sorted().collect_vec();
    let usual = widths.get(widths.len() / 2).copied().unwrap_or(0);
    if row.len() == 1 || row.len() >= usual {
        return row.len() == 1;
    }
    let states = Heads::down(below);
    let has_corner = next[0].is_empty() || Keyword::of(&next[0].value()).is_some();
    let next_is_data = !has_corner && filled(next).skip(1).any(|cell| states.are_in(cell));
    let heads_blocks =
        filled(row).count() > 1 && (names_halves(next) || row[0].is_empty() && names_blocks(next));
    !next_is_data && !heads_blocks
}

impl<'a> Titles<'_, 'a> {
    /// Takes in a row such as `initial, s0`, if that is what it is.
    fn take(
        &mut self,
        row: Row<'_, 'a>,
        below: &[Row<'_, '_>],
        grid: &Grid<'_>,
    ) -> Result<bool, ReadError> {
        let mut cells = filled(row);
        let (Some(key), Some(value)) = (cells.next(), cells.clone().next()) else {
            return Ok(false);
        };
        let name = folded(&key.value()).replace(' ', "_");
        let keyword = Keyword::of(&name).or((name == "start").then_some(Keyword::Initial));
        let is_pair = cells.clone().count() == 1;
        let is_header = !is_pair
            && cells
                .clone()
                .any(|cell| Keyword::of(cell.0) == Some(Keyword::Source));
        match (Title::named(&name), keyword) {
            _ if is_header
                || below.len() < 2
                || row[0].is_empty() && keyword.is_some() && !is_pair =>
            {
                return Ok(false);
            }
            (Some(Title::Entry), _) => self.entry = Some(value),
            (Some(Title::Exit), _) => {}
            (_, Some(keyword @ (Keyword::Initial | Keyword::Accepting))) => {
                self.marked.extend(cells.map(|cell| (keyword, cell)))
            }
            _ if is_pair && draft::DECLARATIONS.contains(&name.as_str()) => {
                draft::declare(
                    &mut self.builder,
                    &name,
                    &value.value(),
                    span_of(value.0, grid.text),
                )?;
                self.kind = self.kind.or((name == "kind").then_some(self.builder.kind));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
