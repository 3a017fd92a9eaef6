//! What every screen is, and what it can ask of the program.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;

use super::canvas::Canvas;
use super::keys::{Action, Offer};
use super::lab::Lab;
use super::theme::Theme;
use crate::analysis::{self, walkthrough::DocumentFormat};
use crate::store::Student;
use crate::store::practice::{Purpose, Seat};
use crate::tutor::course::Course;

/// A view of a walkthrough.
pub trait Stepped {
    /// Every step as a document or else as text, if they have no more than so many cells together.
    fn all_steps(
        &mut self,
        format: Option<DocumentFormat>,
        most_cells: usize,
    ) -> analysis::Result<String>;

    /// The present step as a document, with the panels that are in sight.
    fn this_step(&mut self, format: DocumentFormat) -> analysis::Result<String>;
}

/// A screen, or one of the workbench's views.
pub trait View {
    /// For the left of the header.
    fn title(&self) -> String;

    /// For the right of the header.
    fn status(&self) -> String {
        String::new()
    }

    /// What can be done now. Unless [`Action::Back`] is among it, Esc leaves the screen.
    fn offers(&self) -> Vec<Offer>;

    /// Whether letters are text now, and not commands.
    fn typing(&self) -> bool {
        false
    }

    /// Whether commands need their control keys, though no field may be open.
    fn takes_letters(&self) -> bool {
        self.typing()
    }

    /// Asks for [`Action::Tick`] after this long. Without it, an idle program does not wake.
    fn poll_every(&self) -> Option<Duration> {
        None
    }

    /// The view is on top: for the first time, or because the one over it was closed.
    fn shown(&mut self, _context: &mut Context) {}

    /// The walkthrough in sight, if there is one.
    fn stepper(&mut self) -> Option<&mut dyn Stepped> {
        None
    }

    fn update(&mut self, action: Action, context: &mut Context);

    /// Must work for any area, however small.
    fn draw(&self, area: Rect, canvas: &mut Canvas);
}

pub enum Request {
    /// Shows a view on top of this one.
    Open(Box<dyn View>),
    Close,
    /// Opens a lesson or an exercise, by its position in the course, over the home screen.
    Item(usize),
    /// Opens the variant of this number of the exercise at this position.
    Variant(usize, u64),
    /// Shows the questions of a sitting.
    Sitting(Purpose),
    /// Opens one over them; past the last, none.
    Question(Seat),
}

pub struct Context {
    pub course: Arc<Course>,
    pub student: Student,
    pub theme: Theme,
    pub lab: Option<Lab>,
    pub locked: bool,
    /// Whether the lesson is to stand beside an exercise, once the student has said.
    pub wants_lesson: Option<bool>,
    /// With a lab: whichever of the assignment and the course is not shown.
    pub(super) other: Option<(Arc<Course>, Student)>,
    pub(super) requests: Vec<Request>,
    pub(super) notice: Option<String>,
}

impl Context {
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// The lab, while its assignment is the course that is shown.
    pub fn shown_lab(&self) -> Option<&Lab> {
        (self.lab.as_ref()).filter(|lab| lab.assignment.course_id() == self.course.id)
    }

    /// The lab and the work on it, whichever course is shown.
    pub fn lab_work(&mut self) -> Option<(&Lab, &mut Student)> {
        let student = match (self.shown_lab().is_some(), &mut self.other) {
            (false, Some((_, student))) => student,
            _ => &mut self.student,
        };
        Some((self.lab.as_ref()?, student))
    }

    pub fn swap_courses(&mut self) {
        if let Some((course, student)) = &mut self.other {
            std::mem::swap(course, &mut self.course);
            std::mem::swap(student, &mut self.student);
        }
    }

    pub fn open(&mut self, view: impl View + 'static) {
        self.request(Request::Open(Box::new(view)));
    }

    /// Shows a line or two at the foot of the screen, until the next key.
    pub fn say(&mut self, text: impl ToString) {
        let earlier = self.notice.take().map(|earlier| earlier + "\n");
        self.notice = Some(earlier.unwrap_or_default() + &text.to_string());
    }
}
