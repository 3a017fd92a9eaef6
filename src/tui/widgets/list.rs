//! Rows with a cursor on one of them.

use std::cell::Cell;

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
            Action::Click(at) if area.contains(*at) => {
                Some(self.scroll.offset() + usize::from(at.y - area.y)).filter(|&row| row < length)
            }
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
        self.area.set(area);
        let follow = Some(self.cursor..self.cursor + 1);
        let shown = self.scroll.settle(area.height.into(), length, follow);
        for (y, index) in shown.enumerate() {
            let mut line = row(index);
            line.insert(
                0,
                span(if index == self.cursor { ">" } else { " " }, Role::Key),
            );
            if index == self.cursor {
                let plain = line.iter_mut().filter(|(_, role)| *role == Role::Text);
                plain.for_each(|(_, role)| *role = Role::Selected);
            }
            canvas.line(area, y, &line);
        }
        let (up, down) = self.scroll.more();
        canvas.more(area, [false, up, down, false]);
    }
}
