//! Several forms of one view, with a key that goes round them.

use std::time::Duration;

use ratatui::layout::Rect;

use super::tool::Tool;
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Stepped, View};

/// `forms` must not be empty. Each is made when it is first shown.
pub fn alternatives(
    name: &'static str,
    (key, label): (char, &'static str),
    forms: Vec<Tool>,
) -> Tool {
    Tool::new(name, move || Box::new(Alternatives { key, label, forms }))
}

struct Alternatives {
    key: char,
    label: &'static str,
    /// The one in sight comes first.
    forms: Vec<Tool>,
}

impl Alternatives {
    fn shown_form(&self) -> &dyn View {
        self.forms[0].view()
    }
}

impl View for Alternatives {
    fn title(&self) -> String {
        self.shown_form().title()
    }

    fn status(&self) -> String {
        self.shown_form().status()
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = self.shown_form().offers();
        offers.insert(offers.len().min(2), Offer::letter(self.key, self.label));
        offers
    }

    fn poll_every(&self) -> Option<Duration> {
        self.shown_form().poll_every()
    }

    fn shown(&mut self, context: &mut Context) {
        self.forms[0].view_mut().shown(context);
    }

    fn stepper(&mut self) -> Option<&mut dyn Stepped> {
        self.forms[0].view_mut().stepper()
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        if action == Action::Text(self.key) {
            self.forms.rotate_left(1);
            return self.shown(context);
        }
        self.forms[0].view_mut().update(action, context);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        self.shown_form().draw(area, canvas);
    }
}
