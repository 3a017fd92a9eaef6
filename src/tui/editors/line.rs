//! A word, a number or an expression, typed on one line.

use ratatui::layout::{Rect, Size};

use super::{Edited, Editor};
use crate::draw::{Charset, Role};
use crate::tui::canvas::{Canvas, cells, padded, span, split_left, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::Marked;
use crate::tui::widgets::field::Field;
use crate::tui::widgets::prose;

pub(super) const WIDTH: u16 = 36;

pub struct LineEditor {
    field: Field,
    legend: String,
}

impl LineEditor {
    pub fn new(legend: String) -> Self {
        let field = Field::default();
        Self { field, legend }
    }
}

impl Editor for LineEditor {
    fn text(&self) -> String {
        self.field.text().to_owned()
    }

    fn set_text(&mut self, text: &str) {
        self.field = Field::new(&text.trim_start().trim_end_matches('\n').replace('\n', " "));
    }

    fn offers(&self) -> Vec<Offer> {
        vec![Offer::new(Action::Confirm, "check")]
    }

    fn typing(&self) -> bool {
        true
    }

    fn update(&mut self, action: &Action) -> Edited {
        self.field.update(action);
        Edited::submit_if(*action == Action::Confirm)
    }

    fn size(&self, charset: Charset) -> Size {
        let legend = prose::wrap_text(&self.legend, WIDTH - 2, charset).len();
        Size::new(WIDTH, 1 + cells(legend).min(4))
    }

    fn draw(&self, area: Rect, _: &Marked, canvas: &mut Canvas) {
        let (line, rest) = split_top(padded(area), 1);
        canvas.put(line, (0, 0), ">", Role::Key);
        self.field.draw(split_left(line, 2).1, Role::Code, canvas);
        prose::draw(rest, &[span(&self.legend, Role::Dim)], canvas);
    }

    #[cfg(test)]
    fn keys_for(&self, text: &str) -> Vec<Action> {
        let erase = self.field.text().chars().map(|_| Action::Backspace);
        erase.chain(text.trim().chars().map(Action::Text)).collect()
    }
}
