//! A table to fill in. Where the rows are the student's own, so are their labels.

use ratatui::layout::{Rect, Size};

use super::{Edited, Editor};
use crate::draw::{Cells, Charset, Place, Role};
use crate::tui::canvas::{Canvas, Line, cells, padded, span, split_bottom, split_left};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::{Marked, is_marked};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::grid::Grid;
use crate::tui::widgets::{list, prose};
use crate::tutor::Row;
use crate::tutor::shapes::grid;

/// What an empty cell shows, which is also the least room for typing.
const BLANK: &str = "_____";

/// Room for the line that says what a cell holds.
const LEAST_WIDTH: u16 = 24;

pub struct TableEditor {
    form: grid::Grid,
    rows: Vec<Row>,
    /// A row of `rows`, and a column where 0 is the label.
    cursor: Place,
    /// The cell under the cursor, once typing in it has begun. Until then a key replaces it.
    field: Option<Field>,
    grid: Grid,
}

struct Shown<'a>(&'a TableEditor, &'a Marked);

impl Cells for Shown<'_> {
    fn shape(&self) -> Place {
        (self.0.rows.len() + 1, self.0.form.columns.len() + 1)
    }

    fn text(&self, (row, column): Place) -> String {
        match (row, column) {
            (0, 0) => self.0.form.corner.clone(),
            (0, _) => self.0.form.columns[column - 1].clone(),
            _ => match self.0.cell((row - 1, column)) {
                "" => BLANK.to_owned(),
                text => format!("{text:0$}", BLANK.len()),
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
            _ if is_marked(self.1, &self.0.rows[row].label, heading) => Role::Marked,
            "" => Role::Dim,
            _ => Role::Text,
        }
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
            grid: Grid::default(),
        }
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
        let column = column.min(self.form.columns.len()).max(self.first_column());
        (self.cursor, self.field) = ((row.min(self.rows.len() - 1), column), None);
    }

    /// The next empty cell after the cursor, going round. The spare row is offered only once
    /// all the others are full.
    fn next_empty(&self) -> Option<Place> {
        let places = itertools::iproduct!(0..self.rows.len(), 0..=self.form.columns.len());
        let is_open =
            |&place: &Place| self.cell(place).trim().is_empty() && !is_blank(&self.rows[place.0]);
        let mut open = places.filter(is_open);
        let after = open.clone().find(|&place| place > self.cursor);
        let spare = (self.has_own_rows() && self.field.is_some()).then(|| (self.rows.len() - 1, 0));
        after.or_else(|| open.next()).or(spare)
    }

    fn legend(&self, width: u16, charset: Charset) -> Vec<Line> {
        let text = [span(format!("A cell: {}", self.form.cell), Role::Dim)];
        prose::wrap(&text, width.saturating_sub(2).into(), charset)
    }

    fn edit(&mut self, action: &Action) {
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
        self.rows = self.form.salvage(text);
        self.keep_a_spare_row();
        self.move_to(self.cursor);
        if is_first && !self.cell(self.cursor).is_empty() {
            self.move_to(self.next_empty().unwrap_or(self.cursor));
        }
    }

    fn offers(&self) -> Vec<Offer> {
        let enter = if self.next_empty().is_some() {
            "next cell"
        } else {
            "check"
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
            Action::Confirm => match self.next_empty() {
                Some(place) => self.move_to(place),
                None => {
                    self.field = None;
                    return Edited::Submit;
                }
            },
            Action::Left => self.move_to((row, column.saturating_sub(1))),
            Action::Right => self.move_to((row, column + 1)),
            Action::Remove if self.has_own_rows() => {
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

    fn size(&self, charset: Charset) -> Size {
        let size = self.grid.size(&Shown(self, &[]), 200, charset);
        let least_rows = if self.has_own_rows() { 6 } else { 0 };
        let width = size.width.max(LEAST_WIDTH);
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
        let mut keys = vec![Action::Home];
        if self.has_own_rows() {
            keys.extend(vec![Action::Remove; self.rows.len()]);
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
