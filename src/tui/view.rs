//! What every screen is, and what it can ask of the program.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;

use super::canvas::Canvas;
use super::keys::{Action, Offer};
use super::theme::Theme;
use crate::store::Student;
use crate::tutor::course::Course;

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

    /// Asks for [`Action::Tick`] after this long. Without it, an idle program does not wake.
    fn poll_every(&self) -> Option<Duration> {
        None
    }

    /// The view is on top: for the first time, or because the one over it was closed.
    fn shown(&mut self, _context: &mut Context) {}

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
    /// Opens a fresh variant of the exercise that most needs practice.
    Practice,
}

pub struct Context {
    pub course: Arc<Course>,
    pub student: Student,
    pub theme: Theme,
    pub(super) requests: Vec<Request>,
    pub(super) notice: Option<String>,
}

impl Context {
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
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
