//! A conversion row by row, ending with both machines driven side by side.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::tool::Tool;
use crate::draw::Columns;
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, Kind, Machine, StateId};
use crate::tui::canvas::{Canvas, padded, span, split_bottom, split_left};
use crate::tui::keys::{Action, Offer};
use crate::tui::screens::drive::Drive;
use crate::tui::screens::drive::driver::Driver;
use crate::tui::screens::drive::plain::PlainDriver;
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::grid::{Cells, Grid, Place};
use crate::tui::widgets::prose;
use crate::tutor::tasks::kinds::Conversion;

pub fn tools(machine: &Arc<Machine>) -> Vec<Tool> {
    let name = match machine.as_plain().map(|plain| (plain.kind(), plain)) {
        Some((Kind::Mealy, _)) => "As Moore",
        Some((Kind::Moore, _)) => "As Mealy",
        Some((Kind::Acceptor, plain)) if !plain.is_deterministic() => "Subsets",
        _ => return Vec::new(),
    };
    let prepare = |given, budget: &mut Budget| {
        let conversion = Conversion::of(given, budget).map_err(anyhow::Error::msg)?;
        let columns = [&conversion.given, &conversion.result].map(|machine| Columns::of(machine));
        Ok((conversion, columns))
    };
    let open = move |(conversion, columns)| Convert {
        name,
        conversion,
        columns,
        row: 0,
        grids: Default::default(),
        pair: None,
    };
    vec![Tool::prepared(name, machine, prepare, open)]
}

struct Convert {
    name: &'static str,
    conversion: Conversion,
    /// Like `grids`, of the given machine and of the result.
    columns: [Columns; 2],
    /// The last row of the result that is shown.
    row: usize,
    grids: [Grid; 2],
    /// After the last row.
    pair: Option<Drive>,
}

/// The first rows of a machine's table.
struct Table<'a> {
    machine: &'a Automaton,
    columns: Columns,
    rows: usize,
    /// Sorted.
    picked: &'a [StateId],
}

impl Cells for Table<'_> {
    fn shape(&self) -> Place {
        (self.rows + 1, self.columns.len() + 1)
    }

    fn text(&self, (row, column): Place) -> String {
        let machine = self.machine;
        match (row.checked_sub(1).map(StateId::new), column.checked_sub(1)) {
            (None, None) => String::new(),
            (None, Some(column)) => self.columns.heading(machine, column).to_owned(),
            (Some(state), Some(column)) => self.columns.cell(machine, state, column),
            (Some(state), None) => {
                let mark = if machine.initial_states().contains(&state) {
                    '►'
                } else {
                    ' '
                };
                format!("{mark}{}", &machine.states()[state])
            }
        }
    }

    fn role(&self, (row, column): Place) -> Role {
        let is_picked = |row| self.picked.binary_search(&StateId::new(row)).is_ok();
        match column == 0 && row.checked_sub(1).is_some_and(is_picked) {
            true => Role::Marked,
            false => Role::Text,
        }
    }
}

impl Convert {
    fn last_row(&self) -> usize {
        self.conversion.origins.len() - 1
    }

    fn drive_both(&self) -> Drive {
        let seat = |label: &str, machine: &Arc<Automaton>| {
            let driver: Box<dyn Driver> = Box::new(PlainDriver::new(machine.clone(), None));
            (label.to_owned(), driver)
        };
        let Conversion { given, result, .. } = &self.conversion;
        let title = format!("{} › Before and after", self.name);
        Drive::new(&title, [seat("before", given), seat("after", result)])
    }
}

impl View for Convert {
    fn title(&self) -> String {
        self.pair
            .as_ref()
            .map_or_else(|| self.name.to_owned(), Drive::title)
    }

    fn status(&self) -> String {
        format!("row {} of {}", self.row + 1, self.last_row() + 1)
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(pair) = &self.pair {
            let back = (!pair.is_asking()).then(|| Offer::new(Action::Backspace, "steps"));
            return pair.offers().into_iter().chain(back).collect();
        }
        let next = if self.row == self.last_row() {
            "drive both"
        } else {
            "next row"
        };
        let mut offers = vec![Offer::new(Action::Right, next)];
        offers.extend((self.row > 0).then(|| Offer::new(Action::Left, "back")));
        offers.push(Offer::all(
            [Action::Home, Action::End],
            "first and last row",
        ));
        offers.extend(self.grids.iter().any(Grid::overflows).then(Offer::pan));
        offers
    }

    fn typing(&self) -> bool {
        self.pair.as_ref().is_some_and(Drive::typing)
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        let last = self.last_row();
        match (&mut self.pair, action) {
            (Some(pair), Action::Backspace) if !pair.is_asking() => self.pair = None,
            (Some(pair), action) => pair.update(action, context),
            (None, Action::Right) if self.row == last => self.pair = Some(self.drive_both()),
            (None, Action::Right) => self.row += 1,
            (None, Action::Left) => self.row = self.row.saturating_sub(1),
            (None, Action::Home) => self.row = 0,
            (None, Action::End) => self.row = last,
            (None, action) => self.grids.iter().for_each(|grid| grid.update(&action)),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        if let Some(pair) = &self.pair {
            return pair.draw(area, canvas);
        }
        let Conversion {
            given,
            result,
            origins,
        } = &self.conversion;
        let state = [StateId::new(self.row)];
        let (tables, why) = split_bottom(area, (area.height / 2).min(6));
        let (left, right) = split_left(tables, tables.width * 2 / 5);
        let sides = [
            (
                left,
                "Given",
                given,
                given.states().len(),
                &origins[self.row][..],
            ),
            (right, self.name, result, self.row + 1, &state[..]),
        ];
        for (side, (area, title, machine, rows, picked)) in sides.into_iter().enumerate() {
            let table = Table {
                machine,
                columns: self.columns[side],
                rows,
                picked,
            };
            let focus = picked.first().map(|state| (state.index() + 1, 0));
            self.grids[side].draw(canvas.pane(area, title), &table, focus, canvas);
        }
        let text = [
            span(format!("{}\n", self.conversion.rule()), Role::Dim),
            span(self.conversion.why(state[0]), Role::Text),
        ];
        prose::draw(padded(canvas.pane(why, "Why")), &text, canvas);
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Tutor;

    #[test]
    fn the_subsets_come_row_by_row_and_end_side_by_side() {
        let mut tutor = Tutor::workbench("ends-with-ab");
        tutor.press("<tab>").expect("row 1 of 3");
        insta::assert_snapshot!(tutor.press("→").screen());
        tutor.press("<end>→").expect("Before and after");
    }
}
