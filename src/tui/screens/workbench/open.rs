//! The screen that opens a machine in the workbench.

use std::time::Duration;

use ratatui::layout::Rect;

use super::Workbench;
use super::chooser::Chooser;
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, View};

#[derive(Default)]
pub struct Open(Chooser);

impl View for Open {
    fn title(&self) -> String {
        "Open a machine".to_owned()
    }

    fn offers(&self) -> Vec<Offer> {
        self.0.offers()
    }

    fn typing(&self) -> bool {
        self.0.typing()
    }

    fn poll_every(&self) -> Option<Duration> {
        self.0.poll_every()
    }

    fn shown(&mut self, context: &mut Context) {
        self.0.refresh(context);
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        if let Some(chosen) = self.0.update(&action, context) {
            let workbench = Workbench::on_chosen(chosen, context);
            context.open(workbench);
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        self.0.draw(area, canvas);
    }
}
