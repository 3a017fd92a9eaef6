//! A lesson's text, with its machine beside it to drive.

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use super::drive::Drive;
use super::{Workbench, item_title, solved_so_far};
use crate::analysis::Model;
use crate::engine::model::Machine;
use crate::store::{Mastery, Record};
use crate::tui::canvas::{Canvas, padded};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Request, View};
use crate::tui::widgets::markdown;
use crate::tui::widgets::prose::Pager;
use crate::tutor::course::{self, Fault};

/// The least room for the text's pane.
const LEAST_TEXT: Size = Size::new(42, 11);
const WIDEST_TEXT: u16 = 80;

pub struct Lesson {
    position: usize,
    title: String,
    solved: String,
    markdown: String,
    pager: Pager,
    allows_workbench: bool,
    machine: Option<(Arc<Machine>, Drive)>,
    /// Which pane has the whole screen, if one does.
    maximized: Option<Pane>,
    /// The last key was to go on, and brought a reminder that the text does too.
    is_reminded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pane {
    Text,
    Machine,
}

impl Lesson {
    pub fn open(
        position: usize,
        lesson: &course::Lesson,
        context: &mut Context,
    ) -> Result<Self, Fault> {
        let course = context.course.clone();
        let machine = lesson.machine(&course)?;
        context.student.visit(&course.items[position].id);
        context
            .student
            .record(&course.items[position].id, Record::seen_now());
        Ok(Self {
            position,
            title: item_title(position, context),
            solved: solved_so_far(context),
            markdown: lesson.markdown().to_owned(),
            pager: Pager::default(),
            allows_workbench: !context.locked,
            machine: machine.map(|machine| {
                (
                    machine.clone(),
                    Drive::single(Arc::new(Model::verbatim(machine)))
                        .details_first(lesson.opens_on_table()),
                )
            }),
            maximized: None,
            is_reminded: false,
        })
    }

    fn drive(&self) -> Option<&Drive> {
        self.machine.as_ref().map(|(_, drive)| drive)
    }

    fn finish(&self, context: &mut Context) {
        let read = Record {
            best: Some(Mastery::Solved),
            ..Record::seen_now()
        };
        let course = context.course.clone();
        context
            .student
            .record(&course.items[self.position].id, read);
        context.request(Request::Item(self.position + 1));
    }

    fn draw_text(&self, area: Rect, canvas: &mut Canvas) {
        let inside = padded(canvas.pane(area, "Lesson"));
        let lines = markdown::render(&self.markdown, inside.width.min(100), canvas.charset);
        self.pager.draw(inside, &lines, canvas);
    }
}

impl View for Lesson {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn status(&self) -> String {
        self.solved.clone()
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(drive) = self.drive().filter(|drive| drive.is_asking()) {
            return drive.offers();
        }
        let mut page = Offer::new(Action::Toggle, "read on");
        page.in_bar = self.pager.has_more_below();
        let mut offers = vec![page, Offer::new(Action::NextItem, "next")];
        offers.extend(self.drive().map(Drive::small_offers).unwrap_or_default());
        if self.machine.is_some() {
            offers.extend((self.allows_workbench).then(|| Offer::new(Action::Next, "workbench")));
            offers.push(Offer::new(Action::Maximize, "zoom").quiet());
        }
        offers.push(Offer::vertical("scroll").quiet());
        offers.extend(
            (self.position > 0).then(|| Offer::new(Action::PreviousItem, "previous").quiet()),
        );
        offers
    }

    fn typing(&self) -> bool {
        self.drive().is_some_and(Drive::typing)
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        use Action::{Down, End, Home, PageDown, PageUp, PanDown, PanUp, Toggle, Up};
        let drives = self
            .drive()
            .is_some_and(|drive| drive.is_asking() || drive.pans(&action));
        let was_reminded = std::mem::take(&mut self.is_reminded);
        match (&mut self.machine, action) {
            (Some((_, drive)), action) if drives => drive.update(action, context),
            (_, Action::NextItem) | (None, Action::Confirm)
                if self.pager.has_more_below() && !was_reminded =>
            {
                self.is_reminded = true;
                context.say("The lesson goes on. Space reads on; the same key again leaves it.");
            }
            (_, Action::NextItem) | (None, Action::Confirm) => self.finish(context),
            (_, Action::PreviousItem) => context.request(Request::Item(self.position - 1)),
            (_, Action::Maximize) => {
                self.maximized = match self.maximized {
                    None => Some(Pane::Text),
                    Some(Pane::Text) => Some(Pane::Machine),
                    Some(Pane::Machine) => None,
                };
            }
            (_, key @ (Up | Down | PanUp | PanDown | PageUp | PageDown | Home | End | Toggle)) => {
                self.pager.update(&key);
            }
            (Some((machine, _)), Action::Next) if self.allows_workbench => {
                let name = context.course.items[self.position].title.clone();
                context.open(Workbench::on_machine(name, machine.clone()));
            }
            (Some((_, drive)), action) => drive.update(action, context),
            (None, _) => {}
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let drive = match (self.drive(), self.maximized) {
            (None, _) | (_, Some(Pane::Text)) => return self.draw_text(area, canvas),
            (Some(drive), Some(Pane::Machine)) => return drive.draw(area, canvas),
            (Some(drive), None) => drive,
        };
        let width = (area.width / 2).clamp(LEAST_TEXT.width, WIDEST_TEXT);
        let text = drive.draw_beside(area, Size::new(width, LEAST_TEXT.height), canvas);
        self.draw_text(text, canvas);
        drive.draw_dialog(area, canvas);
    }
}
