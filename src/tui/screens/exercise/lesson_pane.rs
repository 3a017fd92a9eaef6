//! The lesson, beside its exercise where the screen is wide.

use std::cell::{Cell, RefCell};

use ratatui::layout::Rect;

use crate::tui::canvas::{Canvas, Line, padded, split_left};
use crate::tui::widgets::markdown;
use crate::tui::widgets::prose::Pager;

/// From this width on the lesson can stand beside the exercise, and from the next it does unasked.
const WIDE_ENOUGH: u16 = 120;
const WIDE: u16 = 160;

pub struct LessonPane {
    pub position: usize,
    markdown: String,
    pub pager: Pager,
    /// The lines for the last width.
    lines: RefCell<(u16, Vec<Line>)>,
    /// The width of the screen when it was last drawn.
    screen: Cell<u16>,
}

impl LessonPane {
    pub fn new(position: usize, markdown: &str) -> Self {
        Self {
            position,
            markdown: markdown.to_owned(),
            pager: Pager::default(),
            lines: RefCell::default(),
            screen: Cell::default(),
        }
    }

    pub fn has_room(&self) -> bool {
        self.screen.get() >= WIDE_ENOUGH
    }

    /// `wanted` is the student's choice, if they have made one.
    pub fn is_shown(&self, wanted: Option<bool>) -> bool {
        self.has_room() && wanted.unwrap_or(self.screen.get() >= WIDE)
    }

    /// Returns the room that is left.
    pub fn draw(&self, area: Rect, wanted: Option<bool>, canvas: &mut Canvas) -> Rect {
        self.screen.set(area.width);
        if !self.is_shown(wanted) {
            return area;
        }
        let (rest, own) = split_left(area, area.width - (area.width / 3).min(72));
        let (inside, mut lines) = (padded(canvas.pane(own, "Lesson")), self.lines.borrow_mut());
        if lines.0 != inside.width {
            *lines = (
                inside.width,
                markdown::render(&self.markdown, inside.width, canvas.charset),
            );
        }
        self.pager.draw(inside, &lines.1, canvas);
        rest
    }
}
