//! Picking a theme. Each is tried on as the cursor comes to it, and the last one stays.

use ratatui::layout::Rect;

use crate::draw::Role;
use crate::tui::canvas::{Canvas, padded, span, split_left};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::{Picked, Theme};
use crate::tui::view::{Context, Request, View};
use crate::tui::widgets::list::List;
use crate::tui::widgets::prose;

pub struct Themes {
    names: Vec<String>,
    folder: String,
    list: List,
}

impl Themes {
    pub fn new(context: &Context) -> Self {
        let data = context.student.documents().folder();
        let names = Theme::names(data);
        let current = names.iter().position(|name| *name == context.theme.name);
        Self {
            list: List::at(current.unwrap_or(0)),
            folder: Theme::own_folder(data).display().to_string(),
            names,
        }
    }

    /// Makes the theme in use the one that the next start uses.
    pub fn remember(context: &mut Context) {
        let earlier: Picked = context.student.load(Picked::DOCUMENT).unwrap_or_default();
        let picked = Picked(earlier.0.replaced_by(Some(context.theme.name.clone())));
        context.student.saver().save(Picked::DOCUMENT, picked);
    }
}

impl View for Themes {
    fn title(&self) -> String {
        "Themes".to_owned()
    }

    fn offers(&self) -> Vec<Offer> {
        let done = Offer::all([Action::Confirm], "done");
        vec![
            Offer::vertical("theme"),
            done,
            Offer::new(Action::Theme, "done").quiet(),
        ]
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        if matches!(action, Action::Confirm | Action::Theme) {
            context.request(Request::Close);
        } else if self.list.update(&action, self.names.len()) {
            match Theme::named(
                &self.names[self.list.cursor],
                context.student.documents().folder(),
            ) {
                Ok(theme) => {
                    context.theme = theme;
                    Self::remember(context);
                }
                Err(error) => context.say(error),
            }
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let (list, sample) = split_left(area, 24);
        let list = canvas.pane(list, "Theme");
        let row = |index: usize| vec![span(&self.names[index], Role::Text)];
        self.list.draw(list, self.names.len(), row, canvas);
        let how_to_add = format!("\nTo add your own, put a TOML file in {}", self.folder);
        let text = [
            span("Plain text, with a ", Role::Text),
            span("name", Role::Code),
            span(" in it.\n", Role::Text),
            span("[a marked cell]\n", Role::Marked),
            span("Right.\n", Role::Good),
            span("Not yet.\n", Role::Bad),
            span(how_to_add, Role::Dim),
        ];
        prose::draw(padded(canvas.pane(sample, "Sample")), &text, canvas);
    }
}
