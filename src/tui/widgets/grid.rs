//! A table that scrolls under its headings. Only the cells in sight are ever made.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ops::Range;

use ratatui::layout::{Position, Rect, Size};

use super::scroll::Scroll;
use crate::draw::{Cells, Charset, Place, Role};
use crate::tui::canvas::{Canvas, cells};
use crate::tui::keys::Action;

/// A column's width comes from this many rows at first, and grows if wider cells come into sight.
const ROWS_MEASURED: usize = 60;
/// The start of a column that does not fit is shown if there is this much room for it.
const LEAST_PART: usize = 10;
/// The brackets, or the spaces in their place.
const MARGINS: usize = 2;
/// The most that an airy table adds to a column.
const MOST_AIR: usize = 4;

#[derive(Debug, Default)]
pub struct Grid {
    rows: Scroll,
    first_column: Cell<usize>,
    followed_column: Cell<Option<usize>>,
    has_more_columns: Cell<bool>,
    /// Zero where a column is not measured yet.
    widths: RefCell<Vec<usize>>,
    drawn: RefCell<Vec<(Place, Rect)>>,
    /// For a table beside another that has the same rows.
    pub hides_labels: Cell<bool>,
    /// Whether a blank line parts the rows, and the columns spread out.
    pub is_airy: Cell<bool>,
}

impl Grid {
    fn width(
        &self,
        source: &dyn Cells,
        column: usize,
        rows: Range<usize>,
        charset: Charset,
    ) -> usize {
        if column == 0 && self.hides_labels.get() {
            return 0;
        }
        let mut widths = self.widths.borrow_mut();
        if widths.len() <= column {
            widths.resize(column + 1, 0);
        }
        let sample = if widths[column] == 0 {
            ROWS_MEASURED
        } else {
            0
        };
        let rows = (0..source.shape().0.min(sample)).chain(rows);
        let each = rows.map(|row| charset.width(&source.text((row, column))) + MARGINS);
        widths[column] = each.fold(widths[column].max(MARGINS), usize::max);
        widths[column]
    }

    /// The room that the whole table needs, measured no further than `widest`.
    pub fn size(&self, source: &dyn Cells, widest: u16, charset: Charset) -> Size {
        let (rows, columns) = source.shape();
        let mut width = 0;
        for column in 0..columns {
            if width > usize::from(widest) {
                break;
            }
            width += self.width(source, column, 0..0, charset);
        }
        Size::new(cells(width), cells(rows))
    }

    /// Scrolls by the pan and page keys.
    pub fn update(&self, action: &Action) {
        let first = self.first_column.get();
        match action {
            Action::PanUp => self.rows.by(-1),
            Action::PanDown => self.rows.by(1),
            Action::PageUp => self.rows.by(-self.rows.page()),
            Action::PageDown => self.rows.by(self.rows.page()),
            Action::PanLeft => self.first_column.set(first.saturating_sub(1)),
            Action::PanRight if self.has_more_columns.get() => self.first_column.set(first + 1),
            _ => {}
        }
    }

    /// How many rows a page key should move a cursor.
    pub fn page(&self) -> isize {
        self.rows.page()
    }

    /// Whether there is more to the left, above, below and to the right, as last drawn.
    pub fn more(&self) -> [bool; 4] {
        let (up, down) = self.rows.more();
        [
            self.first_column.get() > 1,
            up,
            down,
            self.has_more_columns.get(),
        ]
    }

    pub fn overflows(&self) -> bool {
        self.more().contains(&true)
    }

    pub fn place_at(&self, position: Position) -> Option<Place> {
        let drawn = self.drawn.borrow();
        let found = drawn.iter().find(|(_, area)| area.contains(position));
        found.map(|&(place, _)| place)
    }

    /// Where a cell was last drawn, with its margins.
    pub fn area_of(&self, place: Place) -> Option<Rect> {
        let drawn = self.drawn.borrow();
        drawn.iter().find(|cell| cell.0 == place).map(|cell| cell.1)
    }

    /// `area` is the inside of a pane. A new `focus` is brought into sight.
    pub fn draw(&self, area: Rect, source: &dyn Cells, focus: Option<Place>, canvas: &mut Canvas) {
        self.draw_unmarked(area, source, focus, canvas);
        canvas.more(area, self.more());
    }

    /// As [`Grid::draw`], for an area that has no border under it to say that there is more.
    pub fn draw_unmarked(
        &self,
        area: Rect,
        source: &dyn Cells,
        focus: Option<Place>,
        canvas: &mut Canvas,
    ) {
        let (rows, columns) = source.shape();
        let mut drawn = self.drawn.borrow_mut();
        drawn.clear();
        if rows == 0 || columns == 0 || area.is_empty() {
            return;
        }
        let follow = focus.and_then(|(row, _)| Some(row.checked_sub(1)?..row));
        let pitch = 1 + usize::from(self.is_airy.get());
        let body = self
            .rows
            .settle((usize::from(area.height) - 1) / pitch, rows - 1, follow);
        let (body, charset) = (body.start + 1..body.end + 1, canvas.charset);
        let room = usize::from(area.width);
        let labels = self.width(source, 0, body.clone(), charset);
        let labels = labels.min(if columns > 1 { room / 2 } else { room });
        let spare = self.is_airy.get().then(|| {
            area.width
                .saturating_sub(self.size(source, area.width, charset).width)
        });
        let air = (usize::from(spare.unwrap_or(0)) / columns).min(MOST_AIR);
        let labels = if self.hides_labels.get() {
            0
        } else {
            labels + air
        };
        let width = |column| match column {
            0 => labels,
            _ => (self.width(source, column, body.clone(), charset) + air).min(room - labels),
        };

        let mut first = self.first_column.get().min(columns - 1).max(1);
        let column = focus
            .map(|focus| focus.1)
            .filter(|c| (1..columns).contains(c));
        let is_new = self.followed_column.replace(column) != column;
        // The leftmost start from which a column is still seen whole.
        let start_showing = |last: usize| {
            let used = (1..=last).rev().scan(labels, |used, column| {
                *used += width(column);
                (*used <= room).then_some(column)
            });
            used.last().unwrap_or(last)
        };
        if let Some(column) = column.filter(|_| is_new) {
            first = first.min(column).max(start_showing(column));
        }
        if first > 1 {
            first = first.min(start_showing(columns - 1));
        }
        self.first_column.set(first);

        let mut x = 0;
        self.has_more_columns.set(false);
        for column in [0].into_iter().chain(first..columns) {
            self.has_more_columns.set(x + width(column) > room);
            let width = width(column).min(room - x);
            if self.has_more_columns.get() && width < LEAST_PART {
                break;
            }
            let rows = [0].into_iter().chain(body.clone());
            let texts: Vec<_> = rows.clone().map(|row| source.text((row, column))).collect();
            for (y, row) in rows.enumerate() {
                let cell = Rect::new(
                    area.x + cells(x),
                    area.y + cells(y * pitch),
                    cells(width),
                    1,
                );
                let text = telling_part(
                    &texts[y],
                    &texts[1..],
                    width.saturating_sub(MARGINS),
                    charset,
                );
                draw_cell(cell, source, (row, column), &text, canvas);
                drawn.push(((row, column), cell));
            }
            x += width;
        }
    }
}

/// A text that would be cut off before it differs from one of the others starts at the word that does.
fn telling_part<'a>(
    text: &'a str,
    others: &[String],
    room: usize,
    charset: Charset,
) -> Cow<'a, str> {
    if charset.width(text) <= room {
        return text.into();
    }
    let shared = |other: &String| {
        text.char_indices()
            .zip(other.chars())
            .find(|&((_, own), theirs)| own != theirs)
            .map(|((at, _), _)| at)
    };
    let Some(at) = others
        .iter()
        .filter_map(shared)
        .max()
        .filter(|&at| charset.width(&text[..at]) + 2 > room)
    else {
        return text.into();
    };
    let start = text[..at]
        .rfind([' ', '(', '_', '/'])
        .map(|before| before + 1)
        .filter(|&start| 2 * (at - start) < room)
        .unwrap_or(at);
    let head: String = text.chars().take(room / 4).collect();
    format!("{head}{}{}", charset.pick("…", "~"), &text[start..]).into()
}

fn draw_cell(area: Rect, source: &dyn Cells, place: Place, text: &str, canvas: &mut Canvas) {
    let role = match source.role(place) {
        Role::Text if place.0 == 0 => Role::Title,
        role => role,
    };
    let inside = Rect {
        width: area.width.saturating_sub(1),
        ..area
    };
    let colour = source
        .group(place)
        .filter(|_| !matches!(role, Role::Selected | Role::Bad | Role::Dim));
    let end = canvas.put(inside, (1, 0), text, colour.map_or(role, Role::of_group));
    let (open, close) = match role {
        Role::Marked | Role::Bad => ("[", "]"),
        Role::Selected => (">", " "),
        _ => return,
    };
    canvas.put(area, (0, 0), open, role);
    canvas.put(area, (end.min(inside.width.into()), 0), close, role);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_that_begin_alike_show_where_they_differ() {
        let names = [
            "Alert Fatal (Unexpected message)",
            "Alert Fatal (Handshake failure)",
            "ServerHello & Certificate",
        ]
        .map(String::from);
        let shown = |room| {
            names
                .each_ref()
                .map(|name| telling_part(name, &names, room, Charset::Unicode).into_owned())
        };
        assert_eq!(
            shown(12),
            [
                "Ale…Unexpected message)",
                "Ale…Handshake failure)",
                "ServerHello & Certificate"
            ]
        );
        assert_eq!(shown(20), names);
    }
}
