//! What is on screen for the open part: its exhibits, its editor and the tutor's last word.

use std::cell::Cell;

use itertools::Itertools;
use ratatui::layout::Rect;

use super::feedback::Feedback;
use super::layout::plan;
use super::work::Work;
use crate::tui::canvas::{Canvas, cells, framed};
use crate::tui::editors::{Editor, editor};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::{ExhibitPane, Marked};
use crate::tui::widgets::graph::fit_in;
use crate::tutor::Exhibit;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pane {
    Exhibit,
    Editor,
    Feedback,
}

pub struct PartView {
    pub editor: Box<dyn Editor>,
    pub feedback: Option<Feedback>,
    editor_title: String,
    /// What `panes` were made from, to tell when the answer has changed them.
    exhibits: Vec<Exhibit>,
    /// In the order in which they get room.
    panes: Vec<ExhibitPane>,
    panes_in_sight: Cell<usize>,
    maximized: Option<Pane>,
}

impl PartView {
    pub fn new(work: &Work) -> Self {
        let (part, count) = (work.part(), work.posed.parts().len());
        let name = part.name.replace('-', " ");
        let mut part_view = Self {
            editor: editor(&part.shape, &work.text()),
            feedback: None,
            editor_title: match count {
                1 => format!("Your {name}"),
                _ => format!("{}/{count} {name}", work.attempt.part + 1),
            },
            exhibits: Vec::new(),
            panes: Vec::new(),
            panes_in_sight: Cell::new(1),
            maximized: None,
        };
        part_view.refresh_exhibits(work);
        part_view
    }

    pub fn refresh_exhibits(&mut self, work: &Work) {
        let exhibits = work.posed.exhibits(work.attempt.part, &work.attempt.answer);
        if exhibits != self.exhibits {
            self.panes = exhibits.iter().cloned().map(ExhibitPane::new).collect();
            self.exhibits = exhibits;
        }
    }

    fn feedback_overflows(&self) -> bool {
        self.feedback
            .as_ref()
            .is_some_and(|feedback| feedback.pager.overflows())
    }

    pub fn offers(&self) -> Vec<Offer> {
        let page = Offer::all([Action::PageUp, Action::PageDown], "read on");
        let mut offers = Vec::from_iter(self.feedback_overflows().then_some(page));
        if let Some(hidden) = self.panes.get(self.panes_in_sight.get()) {
            let is_graph = hidden.title.to_lowercase().contains("graph");
            offers.push(Offer::new(
                Action::Swap,
                if is_graph { "graph" } else { "table" },
            ));
        }
        let in_sight = self.panes.iter().take(self.panes_in_sight.get());
        offers.extend(
            in_sight
                .flat_map(ExhibitPane::offers)
                .unique_by(|offer| offer.label.clone()),
        );
        offers.push(Offer::new(Action::Maximize, "zoom").quiet());
        offers
    }

    /// Takes the keys that change only what is seen. Returns whether this was one.
    pub fn update(&mut self, action: &Action) -> bool {
        use Action::{Neighbours, PageDown, PageUp, PanDown, PanLeft, PanRight, PanUp};
        let reads = self.maximized == Some(Pane::Feedback)
            || matches!(action, PageUp | PageDown) && self.feedback_overflows();
        match (action, &self.feedback) {
            (Action::Swap, _) => {
                let in_sight = self.panes_in_sight.get().min(self.panes.len());
                self.panes.rotate_left(in_sight);
            }
            (Action::Maximize, _) => {
                self.maximized = match self.maximized {
                    None if self.panes.is_empty() => Some(Pane::Editor),
                    None => Some(Pane::Exhibit),
                    Some(Pane::Exhibit) => Some(Pane::Editor),
                    Some(Pane::Editor) if self.feedback.is_some() => Some(Pane::Feedback),
                    Some(Pane::Editor | Pane::Feedback) => None,
                };
            }
            (PageUp | PageDown | Action::Up | Action::Down, Some(feedback)) if reads => {
                feedback.pager.update(action);
            }
            (PanUp | PanDown | PanLeft | PanRight | Neighbours, _) => self.pan(action),
            (Action::Up | Action::Down | Action::Left | Action::Right | PageUp | PageDown, _)
                if self.maximized == Some(Pane::Exhibit) =>
            {
                self.pan(&action.clone().into_pan());
            }
            _ => return false,
        }
        true
    }

    fn pan(&mut self, action: &Action) {
        self.panes.iter_mut().for_each(|pane| pane.update(action));
    }

    /// Shows what the tutor says, over any maximized pane.
    pub fn tell(&mut self, feedback: Feedback) {
        (self.feedback, self.maximized) = (Some(feedback), None);
    }

    fn marked(&self) -> &Marked {
        self.feedback
            .as_ref()
            .map_or(&[], |feedback| &feedback.cells)
    }

    fn draw_editor(&self, area: Rect, canvas: &mut Canvas) {
        let inside = canvas.pane(area, &self.editor_title);
        self.editor.draw(inside, self.marked(), canvas);
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        match (self.maximized, self.panes.first(), &self.feedback) {
            (Some(Pane::Exhibit), Some(first), _) => {
                self.panes_in_sight.set(1);
                return first.draw(
                    area,
                    fit_in(area.as_size(), canvas.charset),
                    self.marked(),
                    canvas,
                );
            }
            (Some(Pane::Editor), ..) => return self.draw_editor(area, canvas),
            (Some(Pane::Feedback), _, Some(feedback)) => return feedback.draw(area, canvas),
            _ => {}
        }
        let mut editor = self.editor.size(canvas.charset);
        editor.width = editor
            .width
            .max(cells(canvas.width(&self.editor_title) + 2));
        let panes = self.panes.iter().collect_vec();
        let plan = plan(
            area,
            &panes,
            framed(editor),
            self.feedback.as_ref(),
            canvas.charset,
        );
        self.panes_in_sight.set(plan.exhibits.len());
        for (pane, &place) in panes.iter().zip(&plan.exhibits) {
            pane.draw(place, plan.fit, self.marked(), canvas);
        }
        if let Some(feedback) = &self.feedback {
            feedback.draw(plan.feedback, canvas);
        }
        self.draw_editor(plan.editor, canvas);
    }
}
