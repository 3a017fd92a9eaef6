//! From the rows of a table, in any layout, to its machine.

use super::cells::members;
use super::find::{Found, cut_out};
use super::grid::Grid;
use super::keywords::Keyword;
use super::layout::read_matrix;
use super::list::List;
use super::stated::{add_outputs, mark_states};
use super::titles::{Titles, take_titles};
use crate::engine::model::{ACCEPT, Automaton, Kind};
use crate::format::error::span_of;
use crate::format::notation::unquoted;
use crate::format::{ReadError, draft, prague};

pub(in crate::format) fn read(text: &str, notes: &mut Vec<String>) -> Result<Automaton, ReadError> {
    let Some(Found { sheet, next }) = cut_out(text)? else {
        return read_grid(&Grid::parse(text)?, ["", text], notes);
    };
    let mut beside = [&text[..sheet.start()], &text[sheet.end()..]];
    if let Some(next) = next {
        let line = 1 + text[..next].matches('\n').count();
        notes.push(format!(
            "read the first table of a machine; another starts on line {line}"
        ));
        // What stands between two tables may be about either.
        beside[1] = "";
    }
    read_grid(&sheet.grid(), beside, notes).map_err(|error| sheet.in_file(error))
}

/// `beside` is the text before and after the table, which may say more about the states.
fn read_grid(
    grid: &Grid<'_>,
    beside: [&str; 2],
    notes: &mut Vec<String>,
) -> Result<Automaton, ReadError> {
    let text = grid.text;
    let mut rows = grid.rows();
    let Titles {
        builder,
        kind,
        entry,
        marked,
        above,
    } = take_titles(grid, &mut rows, notes)?;
    let rest = &rows[..];
    let [header, body @ ..] = rest else {
        return Err(ReadError::at(
            0..0,
            "there is no table: a header and a row for each state",
        ));
    };
    if body.is_empty() {
        return Err(grid.error(header[0], "this header has no rows under it"));
    }
    let list = List::at_top_of(rest);
    let mut builder = match &list {
        Some(list) => list.read(grid, (header, body), builder, notes)?,
        None => read_matrix(grid, (above, rest), &builder, kind, notes)?,
    };
    for (keyword, cell) in marked {
        for name in members(&cell.value()) {
            let state =
                draft::known_state(&builder.states, &unquoted(name), span_of(cell.0, text))?;
            match keyword {
                Keyword::Initial => builder.initial.push(state),
                _ if builder.kind == Kind::Acceptor => builder.set_state_output(state, ACCEPT),
                _ => {
                    return Err(
                        grid.error(cell, "only a machine without outputs has accepting states")
                    );
                }
            }
        }
    }
    mark_states(beside, &mut builder, notes);
    builder.without_outputs =
        kind.is_none() && builder.kind == Kind::Acceptor && builder.state_outputs.is_empty();
    if builder.without_outputs {
        add_outputs(beside, &mut builder, notes);
    }
    if builder.initial.is_empty() {
        draft::note_strays(&builder, notes);
    }
    if list.is_none() && builder.initial.is_empty() && entry.is_none() {
        builder.initial.extend(builder.states.ids().next());
        let name = builder.states.iter().next().unwrap_or_default();
        notes.push(format!(
            "{}; took {name}, the first in the table",
            draft::UNMARKED_INITIAL
        ));
    }
    let entry = entry.map(|cell| (cell.value(), span_of(cell.0, text)));
    prague::finish(
        builder,
        entry.as_ref().map(|(name, span)| (&**name, span.clone())),
        notes,
    )
}
