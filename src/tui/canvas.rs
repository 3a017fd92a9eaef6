//! What views draw on. All text passes through here, and is made safe for the terminal.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Margin, Position, Rect, Size};
use ratatui::symbols::border;
use ratatui::widgets::{Block, Widget};

use super::theme::Theme;
use crate::draw::{Charset, Role, clusters, width};

/// A piece of text with one look.
pub type Span = (String, Role);
pub type Line = Vec<Span>;

pub fn span(text: impl Into<String>, role: Role) -> Span {
    (text.into(), role)
}

/// A count of cells as the screen's own type, however large.
pub fn cells(count: usize) -> u16 {
    // Half the range is left for adding borders and gaps.
    count.min(usize::from(u16::MAX / 4)) as u16
}

/// The size of a pane round content of this size.
pub fn framed(content: Size) -> Size {
    Size::new(content.width + 2, content.height + 2)
}

/// The first `rows` of an area, and the rest.
pub fn split_top(area: Rect, rows: u16) -> (Rect, Rect) {
    let height = rows.min(area.height);
    let rest = Rect::new(area.x, area.y + height, area.width, area.height - height);
    (Rect { height, ..area }, rest)
}

/// The rest of an area, and its last `rows`.
pub fn split_bottom(area: Rect, rows: u16) -> (Rect, Rect) {
    split_top(area, area.height.saturating_sub(rows))
}

/// The first `columns` of an area, and the rest.
pub fn split_left(area: Rect, columns: u16) -> (Rect, Rect) {
    let width = columns.min(area.width);
    let rest = Rect::new(area.x + width, area.y, area.width - width, area.height);
    (Rect { width, ..area }, rest)
}

/// Shares a length out. Each part gets what it wants, and an equal share of what is over. If that
/// is too much, the largest give way.
pub fn shares(length: u16, wanted: impl IntoIterator<Item = u16>) -> Vec<u16> {
    let mut parts: Vec<u16> = wanted.into_iter().collect();
    let mut by_size: Vec<usize> = (0..parts.len()).collect();
    by_size.sort_by_key(|&part| parts[part]);
    let mut left = length;
    for (count, &part) in (1..=cells(parts.len())).rev().zip(&by_size) {
        parts[part] = parts[part].min(left / count);
        left -= parts[part];
    }
    for (count, part) in (1..=cells(parts.len())).rev().zip(&mut parts) {
        *part += left / count;
        left -= left / count;
    }
    parts
}

/// The area without a column on each side.
pub fn padded(area: Rect) -> Rect {
    area.inner(Margin::new(1, 0))
}

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    theme: &'a Theme,
    pub charset: Charset,
    /// Where the terminal's cursor shows, if anywhere.
    pub cursor: Option<Position>,
    /// Whether any pane has more to the left, above, below and to the right.
    pub out_of_sight: [bool; 4],
    /// Whether what is being drawn gets the keys. Otherwise its cursor does not stand out.
    has_keys: bool,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, theme: &'a Theme, charset: Charset) -> Self {
        let mut canvas = Self {
            buffer,
            theme,
            charset,
            cursor: None,
            out_of_sight: [false; 4],
            has_keys: true,
        };
        canvas.clear(canvas.buffer.area);
        canvas
    }

    pub fn with_keys(&mut self, has_keys: bool, draw: impl FnOnce(&mut Self)) {
        let cursor = self.cursor;
        self.has_keys = has_keys;
        draw(self);
        (self.has_keys, self.cursor) = (true, if has_keys { self.cursor } else { cursor });
    }

    /// The columns that `text` will take.
    pub fn width(&self, text: &str) -> usize {
        self.charset.width(text)
    }

    /// What has been drawn there, a line for each row.
    pub fn lines_in(&self, area: Rect) -> Vec<String> {
        let text = |row: Rect| {
            row.positions()
                .filter_map(|at| Some(self.buffer.cell(at)?.symbol()))
                .collect()
        };
        area.rows().map(text).collect()
    }

    pub fn clear(&mut self, area: Rect) {
        let style = self.theme.style(Role::Text);
        for position in area.intersection(self.buffer.area).positions() {
            self.buffer[position].set_symbol(" ").set_style(style);
        }
    }

    /// Writes at a column and row of `area`, and returns the column after the text. What does not
    /// fit ends in a mark that says so.
    pub fn put(
        &mut self,
        area: Rect,
        (column, row): (usize, usize),
        text: &str,
        role: Role,
    ) -> usize {
        let area = area.intersection(self.buffer.area);
        let text = self.charset.spell(text);
        let room = usize::from(area.width).saturating_sub(column);
        if row < usize::from(area.height) && room > 0 {
            let at = Position::new(area.x + cells(column), area.y + cells(row));
            if width(text.trim_end()) <= room {
                self.fill(at, &text, room, role);
            } else {
                let end = self.fill(at, &text, room - 1, role);
                self.fill(end, self.charset.pick("…", "~"), 1, role);
            }
        }
        column + width(&text)
    }

    /// Writes as much as fits in `room` cells, and returns the place after it. The buffer's own
    /// way to do so has another rule of width.
    fn fill(&mut self, mut at: Position, text: &str, room: usize, role: Role) -> Position {
        let role = if role == Role::Selected && !self.has_keys {
            Role::Text
        } else {
            role
        };
        let (end, style) = (at.x + cells(room), self.theme.style(role));
        for (cluster, width) in clusters(text) {
            let after = at.x + cells(width);
            if after > end {
                break;
            }
            for x in at.x..after {
                let symbol = if x == at.x { cluster } else { " " };
                self.buffer[(x, at.y)].set_symbol(symbol).set_style(style);
            }
            at.x = after;
        }
        at
    }

    pub fn line(&mut self, area: Rect, row: usize, spans: &[Span]) {
        let put = |column, (text, role): &Span| self.put(area, (column, row), text, *role);
        spans.iter().fold(0, put);
    }

    /// Writes so that the text ends at the right edge.
    pub fn put_right(&mut self, area: Rect, row: usize, text: &str, role: Role) {
        let column = usize::from(area.width).saturating_sub(self.width(text));
        self.put(area, (column, row), text, role);
    }

    /// Draws a frame with a title, and returns its inside.
    pub fn pane(&mut self, area: Rect, title: &str) -> Rect {
        self.pane_as(area, title, Role::Title)
    }

    pub fn pane_as(&mut self, area: Rect, title: &str, role: Role) -> Rect {
        let area = area.intersection(self.buffer.area);
        let frame = Block::bordered()
            .border_set(self.charset.pick(border::PLAIN, ASCII_BORDER))
            .border_style(self.theme.style(Role::Border));
        let inside = frame.inner(area);
        frame.render(area, self.buffer);
        if !title.is_empty() {
            self.put(padded(area), (0, 0), &format!(" {title} "), role);
        }
        inside
    }

    /// Draws a pane in the middle of `area`, over what is there, and returns its inside.
    pub fn popup(&mut self, area: Rect, title: &str, content: Size) -> Rect {
        let width = (content.width.max(cells(self.width(title) + 2)) + 2).min(area.width);
        let height = (content.height + 2).min(area.height);
        let (x, y) = (
            area.x + (area.width - width) / 2,
            area.y + (area.height - height) / 2,
        );
        let popup = Rect::new(x, y, width, height);
        self.clear(popup);
        self.cursor = None;
        self.pane(popup, title)
    }

    /// Marks on the lower border of the pane round `inside` in which directions there is more:
    /// left, up, down, right.
    pub fn more(&mut self, inside: Rect, more: [bool; 4]) {
        self.out_of_sight = std::array::from_fn(|side| self.out_of_sight[side] || more[side]);
        let arrows = self
            .charset
            .pick(['◄', '▲', '▼', '►'], ['<', '^', 'v', '>']);
        let arrows = arrows.into_iter().zip(more).filter(|&(_, more)| more);
        let arrows: String = arrows.map(|(arrow, _)| arrow).collect();
        if !arrows.is_empty() {
            let border = Rect::new(inside.x, inside.bottom(), inside.width, 1);
            self.put_right(border, 0, &format!(" more {arrows} "), Role::Key);
        }
    }
}

/// The cells of a row that no wide one covers, each with its column.
pub fn uncovered(row: &[Cell]) -> impl Iterator<Item = (u16, &Cell)> {
    let mut column = 0;
    std::iter::from_fn(move || {
        let (x, cell) = (cells(column), row.get(column)?);
        column += width(cell.symbol()).max(1);
        Some((x, cell))
    })
}

/// The rows of a screen, without the spaces at their ends.
pub fn lines_of(buffer: &Buffer) -> Vec<String> {
    let rows = buffer.content.chunks(usize::from(buffer.area.width).max(1));
    let lines = rows.map(|row| {
        let line: String = uncovered(row).map(|(_, cell)| cell.symbol()).collect();
        line.trim_end().to_owned()
    });
    lines.collect()
}
