//! A table to fill in. Where the rows are the student's own, so are their labels.

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use super::{Edited, Editor};
use crate::draw::{Cells, Charset, Place, Role};
use crate::tui::canvas::{Canvas, Line, cells, padded, span, split_bottom, split_left};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::{Marked, is_marked};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::grid::Grid;
use crate::tui::widgets::{list, prose};
use crate::tutor::shapes::grid;
use crate::tutor::shapes::table::{Bookkeeping, Remark};
use crate::tutor::{Live, Row};

/// What an empty cell shows, which is also the least room for typing.
const BLANK: &str = "_____";
/// The same where a cell holds a numeral or little more.
const SHORT_BLANK: &str = "___";

/// Room for the line that says what a cell holds.
const LEAST_WIDTH: u16 = 24;
/// Room for a table that will grow.
const LEAST_GROWING_WIDTH: u16 = 46;

pub struct TableEditor {
    form: grid::Grid,
    rows: Vec<Row>,
    /// A row of `rows`, and a column where 0 is the label.
    cursor: Place,
    /// The cell under the cursor, once typing in it has begun. Until then a key replaces it.
    field: Option<Field>,
    /// Whether that cell was empty then.
    was_empty: bool,
    grid: Grid,
    /// What makes the table grow, and whether it may add rows too.
    keeper: Option<(Arc<dyn Bookkeeping>, bool)>,
    remarks: Vec<Remark>,
}

struct Shown<'a>(&'a TableEditor, &'a Marked);

impl Cells for Shown<'_> {
    fn shape(&self) -> Place {
        (self.0.rows.len() + 1, self.0.form.columns.len() + 1)
    }

    fn text(&self, (row, column): Place) -> String {
        match (row, column) {
            (0, 0) => self.0.form.corner.clone(),
            (0, _) => self.0.heading(column - 1).to_owned(),
            _ if !self.0.has_cell((row - 1, column)) => String::new(),
            _ => match self.0.cell((row - 1, column)) {
                "" => self.0.blank().to_owned(),
                text => format!("{text:0$}", self.0.blank().len()),
            },
        }
    }

    fn role(&self, (row, column): Place) -> Role {
        let Some(row) = row.checked_sub(1) else {
            return Role::Text;
        };
        let heading = column
            .checked_sub(1)
            .map_or("", |c| &self.0.form.columns[c]);
        match self.0.cell((row, column)) {
            _ if (row, column) == self.0.cursor => Role::Selected,
            _ if self
                .0
                .remark((row, column))
                .is_some_and(|remark| remark.error.is_some()) =>
            {
                Role::Bad
            }
            _ if is_marked(self.1, &self.0.rows[row].label, heading) => Role::Marked,
            "" => Role::Dim,
            _ => Role::Text,
        }
    }

    fn group(&self, (row, column): Place) -> Option<usize> {
        self.0.remark((row.checked_sub(1)?, column))?.group
    }
}

fn is_blank(row: &Row) -> bool {
    row.label.is_empty() && row.cells.iter().all(|cell| cell.trim().is_empty())
}

impl TableEditor {
    pub fn new(form: grid::Grid) -> Self {
        Self {
            form,
            rows: Vec::new(),
            cursor: (0, 0),
            field: None,
            was_empty: false,
            grid: Grid::default(),
            keeper: None,
            remarks: Vec::new(),
        }
    }

    pub fn kept_by(keeper: Arc<dyn Bookkeeping>, is_helped: bool) -> Self {
        Self {
            keeper: Some((keeper.clone(), is_helped)),
            ..Self::new(keeper.grid(""))
        }
    }

    fn blank(&self) -> &'static str {
        if self.form.is_triangle || !self.form.headings.is_empty() {
            SHORT_BLANK
        } else {
            BLANK
        }
    }

    fn heading(&self, column: usize) -> &str {
        self.form
            .headings
            .get(column)
            .unwrap_or(&self.form.columns[column])
    }

    fn has_cell(&self, (row, column): Place) -> bool {
        column
            .checked_sub(1)
            .is_none_or(|column| self.form.has_cell(row, column))
    }

    fn remark(&self, place: Place) -> Option<&Remark> {
        let found = self
            .remarks
            .binary_search_by_key(&place, |remark| remark.place);
        Some(&self.remarks[found.ok()?])
    }

    /// Ends the typing in a cell, which may give the table more rows or columns.
    fn close_field(&mut self) {
        if let (Some(_), Some((keeper, is_helped))) = (self.field.take(), self.keeper.clone()) {
            if is_helped {
                self.rows.retain(|row| !is_blank(row));
                keeper.tidy_up(&mut self.rows);
            }
            self.load(&self.text());
        }
    }

    fn load(&mut self, text: &str) {
        if let Some((keeper, _)) = &self.keeper {
            self.form = keeper.grid(text);
        }
        self.rows = self.form.salvage(text);
        self.keep_a_spare_row();
        self.cursor = (
            self.cursor.0.min(self.rows.len() - 1),
            self.cursor.1.min(self.form.columns.len()),
        );
    }

    fn has_own_rows(&self) -> bool {
        self.form.rows.is_empty()
    }

    fn first_column(&self) -> usize {
        usize::from(!self.has_own_rows() && !self.form.columns.is_empty())
    }

    fn cell(&self, (row, column): Place) -> &str {
        let row = &self.rows[row];
        column
            .checked_sub(1)
            .map_or(&row.label, |column| &row.cells[column])
    }

    fn write(&mut self, text: &str) {
        let (row, column) = (&mut self.rows[self.cursor.0], self.cursor.1);
        let cell = column
            .checked_sub(1)
            .map_or(&mut row.label, |c| &mut row.cells[c]);
        // The bar parts the cells of the text form.
        *cell = if text.contains('"') {
            text.to_owned()
        } else {
            text.replace('|', "")
        };
        self.keep_a_spare_row();
    }

    fn keep_a_spare_row(&mut self) {
        if self.has_own_rows() && !self.rows.last().is_some_and(is_blank) {
            let cells = self.form.columns.iter().map(|_| String::new());
            self.rows.push(Row::new("", cells));
        }
    }

    fn move_to(&mut self, (row, column): Place) {
        self.close_field();
        let (row, column) = (
            row.min(self.rows.len() - 1),
            column.min(self.form.columns.len()),
        );
        let column = (0..=column)
            .rfind(|&column| self.has_cell((row, column)))
            .unwrap_or(0);
        self.cursor = (row, column.max(self.first_column()));
    }

    fn places(&self) -> impl Iterator<Item = Place> + Clone {
        let all = itertools::iproduct!(
            0..self.rows.len(),
            self.first_column()..=self.form.columns.len()
        );
        all.filter(|&place| self.has_cell(place))
    }

    /// The first cell of the row or the columns that may stay empty, if they are.
    fn spare(&self) -> Option<Place> {
        if self.has_own_rows() {
            return Some((self.rows.len() - 1, 0));
        }
        let first = self.form.columns.len() + 1 - self.form.spare_columns;
        let mut spare = self.places().filter(|place| place.1 >= first);
        spare
            .clone()
            .next()
            .filter(|_| spare.all(|place| self.cell(place).is_empty()))
    }

    /// The next cell after the cursor that must be filled in, going round.
    fn next_empty(&self) -> Option<Place> {
        let spare = self.spare().filter(|_| !self.has_own_rows());
        let is_needed = |(row, column): Place| {
            !is_blank(&self.rows[row]) && spare.is_none_or(|spare| column < spare.1)
        };
        let mut open = self
            .places()
            .filter(|&place| self.cell(place).trim().is_empty() && is_needed(place));
        open.clone()
            .find(|&place| place > self.cursor)
            .or_else(|| open.next())
    }

    /// What is wrong with the cell under the cursor or else with any, or how to fill one in.
    fn legend(&self, width: u16, charset: Charset) -> Vec<Line> {
        let is_done = |remark: &&Remark| self.field.is_none() || remark.place != self.cursor;
        let mut remarks = self
            .remark(self.cursor)
            .into_iter()
            .chain(&self.remarks)
            .filter(is_done);
        let text = match remarks.find_map(|remark| remark.error.as_ref()) {
            Some(error) => span(error, Role::Bad),
            None => span(format!("A cell: {}", self.form.cell), Role::Dim),
        };
        prose::wrap(&[text], width.saturating_sub(2).into(), charset)
    }

    fn edit(&mut self, action: &Action) {
        if self.field.is_none() {
            self.was_empty = self.cell(self.cursor).is_empty();
        }
        let mut field = self.field.take().unwrap_or_else(|| match action {
            Action::Backspace => Field::new(self.cell(self.cursor)),
            _ => Field::default(),
        });
        field.update(action);
        self.write(field.text());
        self.field = Some(field);
    }
}

impl Editor for TableEditor {
    fn text(&self) -> String {
        let filled: Vec<_> = self
            .rows
            .iter()
            .filter(|row| !is_blank(row))
            .cloned()
            .collect();
        self.form.write(&filled)
    }

    fn set_text(&mut self, text: &str) {
        let is_first = self.rows.is_empty();
        self.field = None;
        self.load(text);
        self.move_to(self.cursor);
        if is_first && !self.cell(self.cursor).is_empty() {
            let spare = self.spare().filter(|_| !self.has_own_rows());
            self.move_to(self.next_empty().or(spare).unwrap_or(self.cursor));
        }
    }

    fn offers(&self) -> Vec<Offer> {
        let enter = match self.next_empty() {
            None if self.field.is_none() && self.form.spare_columns > 0 => "stop and check",
            None if self.field.is_none() => "check",
            _ => "next cell",
        };
        let mut offers = vec![Offer::new(Action::Confirm, enter), Offer::arrows("cell")];
        offers.extend((self.has_own_rows()).then(|| Offer::new(Action::Remove, "delete row")));
        offers
    }

    fn typing(&self) -> bool {
        true
    }

    fn update(&mut self, action: &Action) -> Edited {
        let (row, column) = self.cursor;
        match action {
            // Only an Enter that ends no typing checks, so that mending a full table never does.
            Action::Confirm if self.field.is_none() && self.next_empty().is_none() => {
                return Edited::Submit;
            }
            Action::Confirm => {
                let was_last = self.places().last() == Some(self.cursor) || self.was_empty;
                self.close_field();
                let after = self
                    .places()
                    .find(|&place| place > self.cursor)
                    .filter(|_| !was_last);
                self.move_to(
                    self.next_empty()
                        .or(after)
                        .or(self.spare())
                        .unwrap_or(self.cursor),
                );
            }
            Action::Next | Action::Previous => {
                self.close_field();
                let (places, here) = (self.places(), self.cursor);
                let place = match action {
                    Action::Next => places.filter(|&place| place > here).min(),
                    _ => places.filter(|&place| place < here).max(),
                };
                self.move_to(place.unwrap_or(here));
            }
            Action::Left => self.move_to((row, column.saturating_sub(1))),
            Action::Right => self.move_to((row, column + 1)),
            Action::Remove if self.has_own_rows() => {
                self.field = None;
                self.rows.remove(row);
                self.keep_a_spare_row();
                self.move_to(self.cursor);
            }
            Action::Click(at) => {
                if let Some((row @ 1.., column)) = self.grid.place_at(*at) {
                    self.move_to((row - 1, column));
                }
            }
            Action::Paste(text) if text.trim().contains('\n') => self.set_text(text),
            Action::Text(_) | Action::Paste(_) | Action::Backspace | Action::Delete => {
                self.edit(action)
            }
            _ => {
                if let Some(row) = list::moved(row, self.rows.len(), self.grid.page(), action) {
                    self.move_to((row, column));
                }
            }
        }
        Edited::GoOn
    }

    fn annotate(&mut self, live: Live) {
        self.remarks = live.cells;
    }

    fn size(&self, charset: Charset) -> Size {
        let size = self.grid.size(&Shown(self, &[]), 200, charset);
        let least_rows = if self.has_own_rows() { 6 } else { 0 };
        let width = size.width.max(if self.keeper.is_some() {
            LEAST_GROWING_WIDTH
        } else {
            LEAST_WIDTH
        });
        let legend = cells(self.legend(width, charset).len());
        Size::new(width, size.height.max(least_rows) + legend)
    }

    fn draw(&self, area: Rect, marked: &Marked, canvas: &mut Canvas) {
        let focus = (self.cursor.0 + 1, self.cursor.1);
        self.grid
            .draw(area, &Shown(self, marked), Some(focus), canvas);
        let legend = self.legend(area.width, canvas.charset);
        if usize::from(area.height) > self.rows.len() + legend.len() {
            let foot = padded(split_bottom(area, cells(legend.len())).1);
            legend
                .iter()
                .enumerate()
                .for_each(|(row, line)| canvas.line(foot, row, line));
        }
        if let (Some(field), Some(cell)) = (&self.field, self.grid.area_of(focus)) {
            field.draw(split_left(cell, 1).1, Role::Selected, canvas);
        }
    }

    #[cfg(test)]
    fn keys_for(&self, text: &str) -> Vec<Action> {
        use itertools::Itertools;
        if self.keeper.is_some() && self.has_own_rows() {
            let cells = self
                .form
                .salvage(text)
                .into_iter()
                .flat_map(|row| row.cells)
                .collect_vec();
            return cells
                .iter()
                .flat_map(|cell| cell.chars().map(Action::Text).chain([Action::Confirm]))
                .collect();
        }
        let mut keys = vec![Action::Home];
        if self.has_own_rows() {
            keys.extend(vec![Action::Remove; self.rows.len()]);
        }
        if let Some((keeper, _)) = &self.keeper {
            let form = keeper.grid(text);
            let rows = form.salvage(text);
            let given = self.rows[0]
                .cells
                .iter()
                .take_while(|cell| !cell.is_empty());
            let width = match form.spare_columns {
                0 => form.columns.len(),
                round => round,
            };
            let rounds =
                (given.count()..form.columns.len()).chunk_by(|&column| column.div_ceil(width));
            let cells = rounds.into_iter().flat_map(|(_, columns)| {
                itertools::iproduct!(&rows, columns.collect_vec())
                    .map(|(row, column)| &row.cells[column])
            });
            return cells
                .filter(|cell| !cell.is_empty())
                .flat_map(|cell| cell.chars().map(Action::Text).chain([Action::Confirm]))
                .collect();
        }
        for row in self.form.salvage(text) {
            keys.extend(vec![Action::Left; row.cells.len()]);
            for cell in [&row.label]
                .into_iter()
                .chain(&row.cells)
                .skip(self.first_column())
            {
                keys.extend(cell.chars().map(Action::Text).chain([Action::Right]));
            }
            keys.push(Action::Down);
        }
        keys
    }
}
