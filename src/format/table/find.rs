//! Whether a text holds the table of a machine, and where.

use itertools::Itertools;

use super::cells::RowHead;
use super::grid::{Cell, Grid, Row, after_corner, best_mark};
use super::keywords::Keyword;
use super::list::has_list_header;
use super::sheet::Sheet;
use super::signs::{Heads, LEAST_SHARE, has_cells_of_states, has_corner, share_of_states};
use super::{aligned, ruled};
use crate::format::ReadError;
use crate::format::error::span_of;

/// So many bytes are looked at first, and at most, to tell a table from other text.
const SAMPLES: [usize; 2] = [1 << 14, 1 << 20];

/// What parts the cells, if `text` holds a table that may be a machine's.
pub(in crate::format) fn separator(text: &str) -> Option<u8> {
    if is_in_page(text) {
        return Some(b'|');
    }
    delimited(text).or_else(|| is_aligned(text).then_some(b' '))
}

/// Whether `text` has a table with bars and a rule, whatever stands round it.
pub(in crate::format) fn is_in_page(text: &str) -> bool {
    !page_tables(text).is_empty()
}

/// The lines of the tables with bars and a rule, unless the text starts as a spreadsheet of ours.
fn page_tables(text: &str) -> Vec<Vec<&str>> {
    match after_corner(text) {
        None | Some(b'|') => ruled::blocks(text),
        Some(_) => Vec::new(),
    }
}

/// The separator of a spreadsheet's text, if its first rows look like a machine's.
fn delimited(text: &str) -> Option<u8> {
    let mark = best_mark(text)?;
    let fits = |bytes| {
        let grid = Grid::sample(text, mark, bytes);
        let rows = grid.rows();
        // In a long table, most of the states that the first rows lead to have their rows far down.
        let least = if text.len() > SAMPLES[1] {
            f64::MIN_POSITIVE
        } else {
            LEAST_SHARE
        };
        let has_gaps = || {
            rows.iter()
                .copied()
                .flatten()
                .any(|cell| cell.0.contains("  "))
        };
        has_corner(&rows)
            || has_list_header(&rows)
            || share_of_states(&rows) >= least && !(has_gaps() && is_aligned(text))
    };
    (after_corner(text).is_some() || SAMPLES.into_iter().any(fits)).then_some(mark)
}

fn is_aligned(text: &str) -> bool {
    let fits = |text, test: fn(&[Row<'_, '_>]) -> bool| {
        aligned::tables(text).any(|cuts| test(&Sheet::of(&cuts, text).grid().rows()))
    };
    match text[..text.floor_char_boundary(SAMPLES[1])].rsplit_once('\n') {
        Some((top, _)) if text.len() > SAMPLES[1] => fits(top, |rows| {
            has_list_header(rows) || rows.len() > LONG && share_of_states(rows) > 0.0
        }),
        _ => text.len() <= SAMPLES[1] && fits(text, holds_machine),
    }
}

/// A table of more rows is not worth looking through before it is read.
const LONG: usize = 1000;

/// The table of the first machine in a page.
pub(super) struct Found {
    pub sheet: Sheet,
    /// Where the table of another machine starts.
    pub next: Option<usize>,
}

/// `None` if all of `text` is to be read as a spreadsheet's.
pub(super) fn cut_out(text: &str) -> Result<Option<Found>, ReadError> {
    let is_machine = |sheet: &Sheet| holds_machine(&sheet.grid().rows());
    let found = |sheet: Sheet, later: &mut dyn Iterator<Item = Sheet>| {
        let mut later = later.filter(|other| other.start() > sheet.end());
        let next = later.find(is_machine).map(|other| other.start());
        Found { sheet, next }
    };
    let blocks = page_tables(text);
    if blocks.is_empty() {
        let tables = (delimited(text).is_none() && is_aligned(text)).then(|| aligned::tables(text));
        let mut sheets = tables
            .into_iter()
            .flatten()
            .map(|cuts| Sheet::of(&cuts, text));
        return Ok(sheets
            .find(is_machine)
            .map(|sheet| found(sheet, &mut sheets)));
    }
    let tables: Vec<_> = blocks.iter().map(|block| ruled::cells(block)).collect();
    let sheets = || tables.iter().map(|cuts| Sheet::of(cuts, text));
    // With no other table to mistake it for, a slight sign is enough to try it.
    let is_worth_trying = |sheet: &Sheet| {
        if matches!(&tables[..], [only] if only.len() > LONG) {
            return true;
        }
        let grid = sheet.grid();
        let rows = grid.rows();
        tables.len() == 1 && (has_list_header(&rows) || share_of_states(&rows) > 0.0)
            || holds_machine(&rows)
    };
    let Some((place, mut sheet)) = sheets().find_position(is_worth_trying) else {
        let cause = "no table here is a machine's: that has a row for each state, with such states \
                     in its cells, or else columns such as `from`, `input` and `to`";
        return Err(ReadError::at(span_of(tables[0][0][0], text), cause));
    };
    if let Some(next) = tables.get(place + 1)
        && gives_outputs(&sheet, &Sheet::of(next, text))
    {
        sheet = Sheet::of(&[&tables[place][..], next].concat(), text);
    }
    let mut later = tables[place + 1..].iter().map(|cuts| Sheet::of(cuts, text));
    Ok(Some(found(sheet, &mut later)))
}

/// Whether `second` has the same states and inputs as `first`, with outputs in its cells.
fn gives_outputs(first: &Sheet, second: &Sheet) -> bool {
    let (first, second) = (first.grid(), second.grid());
    let (first, second) = (first.rows(), second.rows());
    let ([header, rows @ ..], [again, outputs @ ..]) = (&first[..], &second[..]) else {
        return false;
    };
    let states = Heads::down(rows);
    let says_so = Keyword::of(&again[0].value()) == Some(Keyword::Output) || again[0].0 == "λ";
    let mut cells = outputs.iter().flat_map(|row| &row[1..]);
    header[1..] == again[1..]
        && outputs.len() == rows.len()
        && outputs
            .iter()
            .all(|row| states.are_in(Cell(RowHead::of(row[0].0).with_words().name)))
        && (says_so || !cells.any(|&cell| states.are_in(cell)))
}

/// Whether a table in a page is that of a machine.
fn holds_machine(rows: &[Row<'_, '_>]) -> bool {
    has_list_header(rows) || has_cells_of_states(rows)
}
