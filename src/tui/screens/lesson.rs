//! A lesson's text, with its machine beside it to drive.

use std::collections::VecDeque;
use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use super::drive::Drive;
use super::{Workbench, item_title, solved_so_far};
use crate::analysis::Model;
use crate::draw::Role;
use crate::engine::model::Machine;
use crate::store::{Mastery, Record};
use crate::tui::canvas::{Canvas, padded, span};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Request, View};
use crate::tui::widgets::markdown;
use crate::tui::widgets::prose::Pager;
use crate::tutor::course::{self, Content, Fault, Prediction};

/// The least room for the text's pane.
const LEAST_TEXT: Size = Size::new(42, 11);
const WIDEST_TEXT: u16 = 80;
/// So many stay in sight above its answer.
const LINES_OF_A_PREDICTION: usize = 7;

pub struct Lesson {
    position: usize,
    title: String,
    solved: String,
    markdown: String,
    /// Those that are still to come. The text is shown up to the first.
    predictions: VecDeque<Prediction>,
    /// Whether it stands over another screen, and so is no place in the course.
    is_aside: bool,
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
        let (opened, id) = (
            Self::new(position, lesson, context)?,
            context.course.items[position].id.clone(),
        );
        context.student.visit(&id);
        context.student.record(&id, Record::seen_now());
        Ok(opened)
    }

    /// Shows the lesson at this position over the screen in sight, with nothing held back.
    pub fn open_aside(position: usize, context: &mut Context) {
        if let Content::Lesson(lesson) = &context.course.clone().items[position].content {
            match Self::new(position, lesson, context) {
                Ok(lesson) => context.open(Self {
                    predictions: VecDeque::new(),
                    is_aside: true,
                    ..lesson
                }),
                Err(fault) => context.say(fault),
            }
        }
    }

    fn new(position: usize, lesson: &course::Lesson, context: &Context) -> Result<Self, Fault> {
        let machine = lesson.machine(&context.course)?;
        let is_read = context
            .student
            .progress()
            .record(&context.course.items[position].id)
            .is_solved();
        Ok(Self {
            predictions: lesson
                .predictions()
                .into_iter()
                .filter(|_| !is_read)
                .collect(),
            is_aside: false,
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

    fn goes_on(&self) -> bool {
        self.pager.has_more_below() || !self.predictions.is_empty()
    }

    /// Lets the machine answer the prediction in sight, and the text go on.
    fn reveal(&mut self, context: &mut Context) {
        let word = self
            .predictions
            .pop_front()
            .and_then(|prediction| prediction.word);
        if let (Some((_, drive)), Some(word)) = (&mut self.machine, word) {
            drive.run_afresh(&word, context);
        }
        self.pager.bring_up_what_follows(LINES_OF_A_PREDICTION);
    }

    fn finish(&self, context: &mut Context) {
        if self.is_aside {
            return context.request(Request::Close);
        }
        let read = Record {
            best: Some(Mastery::Solved),
            ..Record::seen_now()
        };
        let course = context.course.clone();
        context
            .student
            .record(&course.items[self.position].id, read);
        context.request(Request::Item(course.skipping_extras(self.position + 1)));
    }

    fn draw_text(&self, area: Rect, canvas: &mut Canvas) {
        let inside = padded(canvas.pane(area, "Lesson"));
        let shown = self
            .predictions
            .front()
            .map_or(&*self.markdown, |next| &self.markdown[..next.end]);
        let mut lines = markdown::render(shown, inside.width.min(100), canvas.charset);
        if !self.predictions.is_empty() {
            lines.extend([
                Vec::new(),
                vec![
                    span("Decide, and then press ", Role::Dim),
                    span("space", Role::Key),
                    span(".", Role::Dim),
                ],
            ]);
        }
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
        page.in_bar = self.goes_on();
        let mut offers = vec![page];
        offers.extend((!self.is_aside).then(|| Offer::new(Action::NextItem, "next")));
        offers.extend(self.drive().map(Drive::small_offers).unwrap_or_default());
        if self.machine.is_some() {
            offers.extend((self.allows_workbench).then(|| Offer::new(Action::Next, "workbench")));
            offers.push(Offer::new(Action::Maximize, "zoom").quiet());
        }
        offers.push(Offer::vertical("scroll").quiet());
        offers.extend(
            (self.position > 0 && !self.is_aside)
                .then(|| Offer::new(Action::PreviousItem, "previous").quiet()),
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
        let goes_on = self.goes_on();
        match (&mut self.machine, action) {
            (Some((_, drive)), action) if drives => drive.update(action, context),
            (_, Action::NextItem) | (None, Action::Confirm) if goes_on && !was_reminded => {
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
            (_, Toggle) if goes_on && !self.pager.has_more_below() => self.reveal(context),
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
