//! The ways in which a table of states and inputs can lie on the sheet.

use super::cells::RowHead;
use super::grid::{Cell, Grid, Row};
use super::keywords::Keyword;
use super::matrix::Matrix;
use crate::engine::model::{Builder, Kind, TooLarge};
use crate::format::ReadError;

pub(super) fn filled<'a>(row: Row<'_, 'a>) -> impl Iterator<Item = Cell<'a>> + Clone {
    row.iter().copied().filter(|cell| !cell.is_empty())
}

/// Whether a row holds only words such as `next state` and `output`, over or under the inputs.
pub(super) fn names_blocks(row: Row<'_, '_>) -> bool {
    let keywords = filled(row)
        .map(|cell| Keyword::of(&cell.value()))
        .collect::<Option<Vec<_>>>();
    let over_inputs = |keyword: &Keyword| matches!(keyword, Keyword::Target | Keyword::Input);
    keywords.is_some_and(|keywords| keywords.iter().any(over_inputs))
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
        if rows.len() > 1 && names_blocks(rows[0]) && rows[0].len() > 2 {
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
        };
        Ok((matrix.read(builder.clone(), kind, &mut notes)?, notes))
    };
    let size = TooLarge::check(table.len() - 1, table[0].len() / 2);
    size.map_err(|why| grid.error(table[0][0], why.to_string()))?;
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
        let is_full = table.len() * table[0].len() <= grid.text.len();
        let turned = grid.transposed(if is_full { table } else { &[] });
        let turned = attempt(&turned, &[], &turned.rows()).ok();
        let (builder, mut said) = turned
            .filter(|(builder, _)| !builder.transitions.is_empty())
            .ok_or(error)?;
        said.push("took the columns as the states and the rows as the inputs".into());
        Ok::<_, ReadError>((builder, said))
    })?;
    notes.extend(said);
    Ok(builder)
}

/// The rows of next states, and the rows of outputs if the header comes again above them.
fn stacked<'t, 'r, 'a>(
    header: Row<'_, '_>,
    rows: &'t [Row<'r, 'a>],
) -> (&'t [Row<'r, 'a>], &'t [Row<'r, 'a>]) {
    let state = |row: Row<'_, '_>| {
        row.first()
            .map(|cell| RowHead::of(&cell.value()).name.to_owned())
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
