//! Rows with a cursor on one of them.

use std::cell::{Cell, RefCell};

use ratatui::layout::Rect;

use super::scroll::Scroll;
use crate::draw::Role;
use crate::tui::canvas::{Canvas, Line, span};
use crate::tui::keys::Action;

/// Where a vertical key takes a cursor among `length` rows; `None` for any other key.
pub fn moved(cursor: usize, length: usize, page: isize, action: &Action) -> Option<usize> {
    let steps = match action {
        Action::Up | Action::PanUp => -1,
        Action::Down | Action::PanDown => 1,
        Action::PageUp => -page,
        Action::PageDown => page,
        Action::Home => isize::MIN,
        Action::End => isize::MAX,
        _ => return None,
    };
    Some(
        cursor
            .saturating_add_signed(steps)
            .min(length.saturating_sub(1)),
    )
}

/// Only the rows in sight are made, so the list may be of any length.
#[derive(Debug, Default)]
pub struct List {
    pub cursor: usize,
    scroll: Scroll,
    area: Cell<Rect>,
    /// For each line in sight, the row that it belongs to.
    owners: RefCell<Vec<usize>>,
}

impl List {
    pub fn at(cursor: usize) -> Self {
        Self {
            cursor,
            ..Self::default()
        }
    }

    /// Moves by the vertical keys or a click, and says whether the action was one of those.
    pub fn update(&mut self, action: &Action, length: usize) -> bool {
        let area = self.area.get();
        let target = match action {
            Action::Click(at) if area.contains(*at) => self
                .owners
                .borrow()
                .get(usize::from(at.y - area.y))
                .copied()
                .filter(|&row| row < length),
            _ => moved(self.cursor, length, self.scroll.page(), action),
        };
        target.map(|row| self.cursor = row).is_some()
    }

    /// The row of the pane that the cursor was last drawn on.
    pub fn cursor_row(&self) -> usize {
        self.cursor.saturating_sub(self.scroll.offset())
    }

    /// `area` is the inside of a pane. The cursor takes its first column.
    pub fn draw(
        &self,
        area: Rect,
        length: usize,
        row: impl Fn(usize) -> Line,
        canvas: &mut Canvas,
    ) {
        let shown = self.scroll.settle(
            area.height.into(),
            length,
            Some(self.cursor..self.cursor + 1),
        );
        self.draw_lines(area, shown.map(|index| (index, true, row(index))), canvas);
    }

    /// For a short list, whose rows may have several lines.
    pub fn draw_tall(
        &self,
        area: Rect,
        length: usize,
        row: impl Fn(usize) -> Vec<Line>,
        canvas: &mut Canvas,
    ) {
        let lines = (0..length).flat_map(|index| {
            (0..)
                .zip(row(index))
                .map(move |(place, line)| (index, place == 0, line))
        });
        let lines: Vec<_> = lines.collect();
        let start = |index| lines.partition_point(|line| line.0 < index);
        let shown = self.scroll.settle(
            area.height.into(),
            lines.len(),
            Some(start(self.cursor)..start(self.cursor + 1)),
        );
        self.draw_lines(
            area,
            lines.into_iter().take(shown.end).skip(shown.start),
            canvas,
        );
    }

    /// Each line comes with its row, and whether it is the first of that.
    fn draw_lines(
        &self,
        area: Rect,
        lines: impl Iterator<Item = (usize, bool, Line)>,
        canvas: &mut Canvas,
    ) {
        self.area.set(area);
        self.owners.take();
        for (y, (index, is_first, mut line)) in lines.enumerate() {
            self.owners.borrow_mut().push(index);
            line.insert(
                0,
                span(
                    if is_first && index == self.cursor {
                        ">"
                    } else {
                        " "
                    },
                    Role::Key,
                ),
            );
            if is_first && index == self.cursor {
                let plain = line.iter_mut().filter(|(_, role)| *role == Role::Text);
                plain.for_each(|(_, role)| *role = Role::Selected);
            }
            canvas.line(area, y, &line);
        }
        let (up, down) = self.scroll.more();
        canvas.more(area, [false, up, down, false]);
    }
}
