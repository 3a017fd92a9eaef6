//! The signs that rows hold a machine, and are not prose, code or data of another sort.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::cells::{RowHead, inside, is_undefined};
use super::grid::{Cell, Row};
use super::keywords::Keyword;
use crate::format::notation::split_outer;

pub(super) const MOST_TITLES: usize = 30;
/// Outputs and remarks may fill most of the cells of a table, but no more than this leaves.
pub(super) const LEAST_SHARE: f64 = 0.2;

/// The states that some cells name, as the heads of rows or of columns.
pub(super) struct Heads(FxHashSet<String>);

impl Heads {
    pub fn of<'a>(cells: impl Iterator<Item = Cell<'a>>) -> Self {
        let mut names = FxHashSet::default();
        for value in cells.map(Cell::value) {
            // `A/0` and `A (start)` are mostly the state `A`, but may be whole names.
            let head = RowHead::of(&value);
            let whole = head.name;
            let short = head
                .with_words()
                .name
                .split('/')
                .next()
                .unwrap_or_default()
                .trim();
            let is_name = |name: &&str| name.contains(|c| !"{}()[];*".contains(c));
            names.extend(
                [whole, short]
                    .into_iter()
                    .dedup()
                    .filter(is_name)
                    .map(str::to_owned),
            );
        }
        Self(names)
    }

    /// Those at the start of each row, after any column of marks.
    pub fn down(rows: &[Row<'_, '_>]) -> Self {
        Self::of(rows.iter().filter_map(|row| head(row).map(|at| row[at])))
    }

    /// Whether a cell is one of the states, or has one among its parts.
    pub fn are_in(&self, cell: Cell<'_>) -> bool {
        let value = cell.value();
        let mut parts = split_outer(inside(&value), b"/,|;\n").map(str::trim);
        self.0.contains(&*value) || parts.any(|part| self.0.contains(part))
    }
}

/// The place of a row's first cell that is more than a mark.
fn head(row: Row<'_, '_>) -> Option<usize> {
    row.iter()
        .position(|cell| !RowHead::of(&cell.value()).name.is_empty())
}

/// Whether a row near the top starts as only the header of a table of states does.
pub(super) fn has_corner(rows: &[Row<'_, '_>]) -> bool {
    let is_corner = |cell: &Cell<'_>| Keyword::of(&cell.value()) == Some(Keyword::Source);
    let is_header =
        |pair: &[Row<'_, '_>]| pair.iter().all(|row| row.len() > 1) && is_corner(&pair[0][0]);
    matches!(rows, [[corner, _, ..], _, ..] if corner.is_empty())
        || rows.windows(2).take(MOST_TITLES + 1).any(is_header)
}

/// Which part of the cells name a state that heads a row, or else a column.
pub(super) fn share_of_states(rows: &[Row<'_, '_>]) -> f64 {
    // A line without cells counts against a table, as one cell.
    let bare = rows.iter().filter(|row| row.len() == 1).count();
    let share = |heads: Heads, rows: &[Row<'_, '_>]| {
        let cells = rows
            .iter()
            .flat_map(|row| filled(&row[head(row).map_or(row.len(), |at| at + 1)..]));
        let defined = cells.filter(|cell| !is_undefined(&cell.value()));
        let count = |(named, all), cell| (named + usize::from(heads.are_in(cell)), all + 1);
        let (named, all) = defined.fold((0, bare), count);
        named as f64 / all.max(1) as f64
    };
    let widest = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let top = rows
        .iter()
        .take(MOST_TITLES + 1)
        .position(|row| row.len() == widest);
    let across = top
        .into_iter()
        .flat_map(|top| top..rows.len().min(top + 2))
        .filter_map(|at| {
            let cells = || filled(&rows[at][1..]);
            (cells().unique_by(|cell| cell.0).count() + 1 == widest && widest > 2)
                .then(|| share(Heads::of(cells()), &rows[at + 1..]))
        });
    let body = rows.get(1..).unwrap_or_default();
    across.fold(share(Heads::down(body), body), f64::max)
}

/// Whether the cells of a table in a page name the states that head its rows.
pub(super) fn has_cells_of_states(rows: &[Row<'_, '_>]) -> bool {
    // In a table of truth values or of sums, too, the cells are like the heads of the rows.
    let is_sums = || {
        let heads = || rows.iter().skip(1).map(|row| row[0].0);
        let names_states = |corner: Cell<'_>| {
            corner.is_empty()
                || corner.0 == "δ"
                || corner.0.to_lowercase().contains("state")
                || Keyword::of(corner.0).is_some()
        };
        heads().all(|head| head.parse::<u64>().is_ok())
            && !(heads().all_unique() && rows.first().is_some_and(|header| names_states(header[0])))
    };
    share_of_states(rows) >= LEAST_SHARE && !is_sums()
}

pub(super) fn filled<'a>(row: Row<'_, 'a>) -> impl Iterator<Item = Cell<'a>> + Clone {
    row.iter().copied().filter(|cell| !cell.is_empty())
}

/// Whether a table has our corner and our mark on an initial state.
pub(super) fn is_ours(table: &[Row<'_, '_>]) -> bool {
    let is_marked = |row: &Row<'_, '_>| row[0].0.trim_start_matches('"').starts_with('>');
    table.first().is_some_and(|header| header[0].0 == "state") && table.iter().any(is_marked)
}
