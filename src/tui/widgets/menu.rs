//! A question in a box over a view, with options to pick from.

use ratatui::layout::{Rect, Size};

use super::list::List;
use super::prose;
use crate::draw::Role;
use crate::tui::canvas::{Canvas, cells, padded, span, split_top};
use crate::tui::keys::{Action, Offer};

/// How a box that asks something was closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply<T> {
    Given(T),
    Cancelled,
}

pub struct Menu {
    title: String,
    question: String,
    options: Vec<String>,
    pub list: List,
}

impl Menu {
    /// The option that [`Menu::confirm`] gives for yes.
    pub const YES: usize = 1;

    pub fn new(
        title: impl Into<String>,
        question: impl Into<String>,
        options: Vec<String>,
    ) -> Self {
        Self {
            title: title.into(),
            question: question.into(),
            options,
            list: List::default(),
        }
    }

    /// No and yes, with the cursor on no.
    pub fn confirm(title: &str, question: &str) -> Self {
        Self::new(title, question, vec!["No".to_owned(), "Yes".to_owned()])
    }

    pub fn option(&self, index: usize) -> &str {
        self.options.get(index).map_or("", String::as_str)
    }

    pub fn offers(&self) -> Vec<Offer> {
        vec![
            Offer::vertical("choose"),
            Offer::new(Action::Confirm, "take it"),
            Offer::new(Action::Back, "cancel"),
        ]
    }

    /// A letter moves to the next option that starts with it, and takes it if it is the only one.
    pub fn update(&mut self, action: &Action) -> Option<Reply<usize>> {
        let length = self.options.len();
        let is_taken = match action {
            Action::Back => return Some(Reply::Cancelled),
            Action::Confirm => length > 0,
            Action::Text(letter) => {
                let letter = letter.to_lowercase().to_string();
                let after = (1..=length).map(|step| (self.list.cursor + step) % length);
                let mut starting =
                    after.filter(|&i| self.options[i].to_lowercase().starts_with(&letter));
                let (next, is_only) = (starting.next()?, starting.next().is_none());
                self.list.cursor = next;
                is_only
            }
            _ => self.list.update(action, length) && matches!(action, Action::Click(_)),
        };
        is_taken.then_some(Reply::Given(self.list.cursor))
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        const QUESTION_WIDTH: usize = 50;
        let options = self
            .options
            .iter()
            .take(200)
            .map(|option| canvas.width(option));
        let width = options.fold(canvas.width(&self.question).min(QUESTION_WIDTH), usize::max);
        let width = cells(width + 2).min(area.width.saturating_sub(2));
        let question = prose::wrap_text(&self.question, width.saturating_sub(2), canvas.charset);
        let height = cells(question.len() + self.options.len());
        let inside = canvas.popup(area, &self.title, Size::new(width, height));
        let (top, rest) = split_top(inside, cells(question.len()));
        prose::draw(padded(top), &[span(&self.question, Role::Text)], canvas);
        let row = |index| vec![span(self.option(index), Role::Text)];
        self.list.draw(rest, self.options.len(), row, canvas);
    }
}
