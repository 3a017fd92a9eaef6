//! A table with the states across the top, and a row over or under them for their outputs.

use itertools::Itertools;

use super::cells::is_undefined;
use super::grid::{Cell, Grid, Row, cell_at};
use super::keywords::{Keyword, heads_remarks};
use super::signs::{Heads, filled, is_ours};

const ACCEPTING: &str = "accepting";

#[derive(Clone, Copy)]
pub(super) struct Across {
    /// Which of the first two rows holds the states. The other says what each shows.
    states: usize,
    heading: &'static str,
}

impl Across {
    pub fn at_top_of(table: &[Row<'_, '_>]) -> Option<Self> {
        let [first, second, body @ ..] = table else {
            return None;
        };
        let is_outputs = |corner: Cell<'_>| {
            corner.is_empty()
                || corner.0 == "λ"
                || Keyword::of(&corner.value()) == Some(Keyword::Output)
        };
        // Under a labelled second row, the first is more likely the states, with an input below.
        let over = (is_outputs(first[0]) || second[0].is_empty()).then_some((1, first, second));
        let under = is_outputs(second[0])
            .then_some((0, second, first))
            .filter(|_| !is_ours(table));
        let fits = |(states, shown, names): (usize, &Row<'_, '_>, &Row<'_, '_>)| {
            let (shown, names) = (&shown[1..], &names[1..]);
            let count = filled(shown).count();
            // A single cell over a wider row is a title.
            let heading = match filled(shown).all(|cell| cell.0 == "F") {
                true => ACCEPTING,
                false => (count >= names.len().min(2)).then_some("output")?,
            };
            let is_own_row = states == 0
                || second[0].is_empty()
                || Keyword::of(&second[0].value()) == Some(Keyword::Source);
            if !is_own_row
                || shown.len() > names.len()
                || filled(names).count() < names.len()
                || !names.iter().map(|cell| cell.0).all_unique()
            {
                return None;
            }
            let heads = Heads::of(filled(names));
            let cells = body.iter().take(100).flat_map(|row| filled(&row[1..]));
            let cells = cells.filter(|cell| !is_undefined(&cell.value()));
            let (named, others): (Vec<_>, Vec<_>) =
                cells.partition(|&cell| heads.are_in(cell) && !cell.0.contains('/'));
            // Heads that these cells name too are the states of a table with two rows of header.
            let side = Heads::down(body);
            let is_down = named.iter().all(|&cell| side.are_in(cell))
                && !(first[0].is_empty() && second[0].is_empty());
            let is_block = |cell| Keyword::of(&Cell::value(cell)).is_some();
            (named.len() > others.len() && !is_down && !filled(shown).all(is_block))
                .then_some(Self { states, heading })
        };
        over.and_then(fits).or_else(|| under.and_then(fits))
    }

    /// The table with a row for each state.
    pub fn turned<'a>(
        self,
        grid: &Grid<'a>,
        table: &[Row<'_, 'a>],
        notes: &mut Vec<String>,
    ) -> Grid<'a> {
        let (states, shown) = (table[self.states], table[1 - self.states]);
        let cells = (1..states.len()).map(|column| match cell_at(shown, column) {
            mark if self.heading == ACCEPTING && !mark.is_empty() => Cell("yes"),
            cell => cell,
        });
        let shown = std::iter::once(Cell(self.heading))
            .chain(cells)
            .collect_vec();
        let rows = [&[states], &table[2..], &[&shown[..]]].concat();
        let last = states.len() - 1;
        let is_entered = || {
            let state = Heads::of(std::iter::once(states[last]));
            table[2..]
                .iter()
                .flat_map(|row| row.iter().take(last))
                .any(|&cell| state.are_in(cell))
        };
        let heading = cell_at(table[0], last).value();
        if heads_remarks(&heading) && !is_entered() {
            notes.push(format!("the column `{heading}` is not used"));
            return grid.transposed(
                &rows
                    .iter()
                    .map(|row| &row[..row.len().min(last)])
                    .collect_vec(),
            );
        }
        grid.transposed(&rows)
    }
}
