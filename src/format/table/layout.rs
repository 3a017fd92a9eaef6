//! The ways in which a table of states and inputs can lie on the sheet.

use rustc_hash::FxHashSet;

use super::across::Across;
use super::cells::RowHead;
use super::columns::Matrix;
use super::grid::{Cell, Grid, Row};
use super::keywords::Keyword;
use super::signs::{filled, is_ours};
use crate::engine::model::{Builder, Kind, TooLarge};
use crate::format::ReadError;

/// Whether a row holds only words such as `next state` and `output`, over or under the inputs.
pub(super) fn names_blocks(row: Row<'_, '_>) -> bool {
    let keywords = filled(row).map(|cell| Keyword::loosely(&cell.value()));
    let over_inputs = |keyword: &Keyword| matches!(keyword, Keyword::Target | Keyword::Input);
    // `next (a), next (b)` are the inputs' own headings.
    let names_input = |cell: Cell<'_>| matches!(Keyword::with_input(cell.0), Some((Keyword::Target, input)) if Keyword::of(input).is_none());
    keywords
        .collect::<Option<Vec<_>>>()
        .is_some_and(|keywords| keywords.iter().any(over_inputs))
        && !filled(row).any(names_input)
}

/// Whether a row under the inputs says which column of each pair holds what.
pub(super) fn names_halves(row: Row<'_, '_>) -> bool {
    let is_keyword = |cell: Cell<'_>| Keyword::loosely(&cell.value()).is_some();
    row.len() > 2
        && filled(row).all(is_keyword)
        && (row[0].is_empty()
            || names_blocks(row) && Keyword::of(row[0].0) == Some(Keyword::Source))
}

/// Reads `table`, a header and its rows, with the states down the side or else across the top.
pub(super) fn read_matrix(
    grid: &Grid<'_>,
    (above, table): (Row<'_, '_>, &[Row<'_, '_>]),
    builder: &Builder,
    kind: Option<Kind>,
    notes: &mut Vec<String>,
) -> Result<Builder, ReadError> {
    let attempt = |grid: &Grid<'_>, above: Row<'_, '_>, table: &[Row<'_, '_>]| {
        let (header, mut rows) = table
            .split_first()
            .map_or((&[][..], table), |(&header, rows)| (header, rows));
        if rows.len() > 1 && names_halves(rows[0]) {
            rows = &rows[1..];
        }
        let (rows, output_rows) = stacked(header, rows);
        let mut notes = Vec::new();
        let matrix = Matrix {
            grid,
            above,
            header,
            rows,
            output_rows,
            is_ours: is_ours(table),
        };
        Ok((matrix.read(builder.clone(), kind, &mut notes)?, notes))
    };
    let size = TooLarge::check(table.len() - 1, table[0].len() / 2);
    size.map_err(|why| grid.error(table[0][0], why.to_string()))?;
    const TURNED: &str = "took the columns as the states and the rows as the inputs";
    let is_full =
        table.len() * table.iter().map(|row| row.len()).max().unwrap_or(0) <= grid.text.len();
    if let Some(across) = Across::at_top_of(table).filter(|_| above.is_empty() && is_full) {
        let turned = across.turned(grid, table, notes);
        let (builder, said) = attempt(&turned, &[], &turned.rows())?;
        notes.extend(said.into_iter().chain([TURNED.into()]));
        return Ok(builder);
    }
    let is_corner = |cell: &Cell<'_>| Keyword::of(&cell.value()) == Some(Keyword::Source);
    let corner = table[0]
        .iter()
        .position(is_corner)
        .filter(|_| above.is_empty() && !table[0][0].is_empty());
    let straight = match corner {
        None | Some(0) => attempt(grid, above, table),
        Some(column) => {
            let moved = grid.led_by(column, table);
            attempt(&moved, &[], &moved.rows()).or_else(|_| attempt(grid, above, table))
        }
    };
    let (builder, said) = straight.or_else(|error: ReadError| {
        let turned = grid.transposed(if is_full { table } else { &[] });
        let turned = attempt(&turned, &[], &turned.rows()).ok();
        let (builder, mut said) = turned
            .filter(|(builder, _)| !builder.transitions.is_empty())
            .ok_or(error)?;
        said.push(TURNED.into());
        Ok::<_, ReadError>((builder, said))
    })?;
    check_rows(grid, table, &builder)?;
    notes.extend(said);
    Ok(builder)
}

/// Refuses lines that were taken as states only because nothing in them spoke against it.
fn check_rows(grid: &Grid<'_>, table: &[Row<'_, '_>], builder: &Builder) -> Result<(), ReadError> {
    if builder.transitions.is_empty() && !is_ours(table) {
        let cause = "no cell under this header names a next state, so this is no machine's table";
        return Err(grid.error(table[0][0], cause));
    }
    let mut bare = table.iter().filter(|row| grid.is_bare(row)).peekable();
    if bare.peek().is_none() {
        return Ok(());
    }
    let entered: FxHashSet<_> = builder
        .transitions
        .iter()
        .map(|t| &builder.states[t.target])
        .collect();
    let is_stray = |row: &&Row<'_, '_>| {
        let value = row[0].value();
        builder.states.find(&value).is_some() && !entered.contains(&*value)
    };
    bare.find(is_stray).map_or(Ok(()), |row| {
        let cause = "this line is no row of the table; start a remark with `#`";
        Err(grid.error(row[0], cause))
    })
}

/// The rows of next states, and the rows of outputs if the header comes again above them.
fn stacked<'t, 'r, 'a>(
    header: Row<'_, '_>,
    rows: &'t [Row<'r, 'a>],
) -> (&'t [Row<'r, 'a>], &'t [Row<'r, 'a>]) {
    let state = |row: Row<'_, '_>| {
        row.first()
            .map(|cell| RowHead::of(&cell.value()).with_words().name.to_owned())
    };
    let is_again = |pair: &[Row<'_, '_>]| {
        pair[0].get(1..) == header.get(1..) && state(pair[1]) == state(rows[0])
    };
    let Some(again) = rows.windows(2).position(is_again) else {
        return (rows, &[]);
    };
    let outputs = &rows[again + 1..];
    // A title may stand between the two tables.
    let is_caption = |row: Row<'_, '_>| again > outputs.len() && filled(row).count() == 1;
    let captions = usize::from(rows[..again].last().is_some_and(|row| is_caption(row)));
    (&rows[..again - captions], outputs)
}
