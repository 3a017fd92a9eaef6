//! Finding the table under its titles, and telling its layout.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::cells::{RowHead, members};
use super::grid::{Cell, Grid, Row};
use super::keywords::Keyword;
use super::layout::{filled, names_blocks, read_matrix};
use super::list::List;
use crate::engine::model::{ACCEPT, Automaton, Builder, Kind};
use crate::format::error::span_of;
use crate::format::lines::folded;
use crate::format::notation::unquoted;
use crate::format::prague::{self, Title};
use crate::format::{ReadError, draft};

const MOST_TITLES: usize = 30;

/// What the rows above the header say.
struct Titles<'a> {
    builder: Builder,
    kind: Option<Kind>,
    entry: Option<Cell<'a>>,
    /// `initial` or `accepting`, with the states.
    marked: Vec<(Keyword, Cell<'a>)>,
}

pub(in crate::format) fn read(text: &str, notes: &mut Vec<String>) -> Result<Automaton, ReadError> {
    let grid = Grid::parse(text)?;
    let rows = grid.rows();
    let mut titles = Titles {
        builder: Builder::new(Kind::Mealy),
        kind: None,
        entry: None,
        marked: Vec::new(),
    };
    let (mut rest, mut above): (&[Row<'_, '_>], Row<'_, '_>) = (&rows, &[]);
    let mut skipped = None;
    while let [row, below @ ..] = rest
        && List::headed_by(row).is_none()
    {
        if names_blocks(row) && below.len() > 1 {
            above = row;
        } else if !titles.take(row, below, &grid)? {
            if !above.is_empty() && row.len() > 1
                || rows.len() - rest.len() > MOST_TITLES
                || !is_title(row, below)
            {
                break;
            }
            skipped = skipped.or(filled(row).next());
        }
        rest = below;
    }
    let [header, body @ ..] = rest else {
        return Err(ReadError::at(
            0..0,
            "there is no table: a header and a row for each state",
        ));
    };
    if body.is_empty() {
        return Err(grid.error(header[0], "this header has no rows under it"));
    }
    notes.extend(
        skipped.map(|title| format!("took `{}` as a title above the table", title.value())),
    );

    let Titles {
        builder,
        kind,
        entry,
        marked,
    } = titles;
    let list = List::headed_by(header);
    let mut builder = match &list {
        Some(list) => list.read(&grid, (header, body), builder, notes)?,
        None => read_matrix(&grid, (above, rest), &builder, kind, notes)?,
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
    builder.without_outputs =
        kind.is_none() && builder.kind == Kind::Acceptor && builder.state_outputs.is_empty();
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
    let head = |row: &Row<'_, '_>| Some(RowHead::of(&row.first()?.value()).name.to_owned());
    let states: FxHashSet<_> = below.iter().filter_map(head).collect();
    let names_state = |cell: Cell<'_>| {
        cell.value()
            .split(['/', ','])
            .any(|part| states.contains(part.trim()))
    };
    let has_corner = next[0].is_empty() || Keyword::of(&next[0].value()).is_some();
    let next_is_data = !has_corner && filled(next).skip(1).any(names_state);
    let heads_blocks = row[0].is_empty() && names_blocks(next) && filled(row).count() > 1;
    !next_is_data && !heads_blocks
}

impl<'a> Titles<'a> {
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
        match (Title::named(&name), keyword) {
            _ if below.len() < 2 || row[0].is_empty() && keyword.is_some() && !is_pair => {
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
