//! A line of text to type into, alone or in a box that asks for it.

use ratatui::layout::{Position, Rect, Size};
use tui_input::{Input, InputRequest};

use super::menu::Reply;
use super::prose;
use crate::draw::Role;
use crate::tui::canvas::{Canvas, cells, padded, span, split_top};
use crate::tui::keys::{Action, Offer};

#[derive(Debug, Default)]
pub struct Field(Input);

impl Field {
    /// With the cursor at the end.
    pub fn new(text: &str) -> Self {
        Self(Input::new(text.to_owned()))
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// Edits, and says whether the action did anything here. Left at the start does not.
    pub fn update(&mut self, action: &Action) -> bool {
        let request = match action {
            Action::Text(character) => InputRequest::InsertChar(*character),
            Action::Backspace => InputRequest::DeletePrevChar,
            Action::Delete => InputRequest::DeleteNextChar,
            Action::Left => InputRequest::GoToPrevChar,
            Action::Right => InputRequest::GoToNextChar,
            Action::Home => InputRequest::GoToStart,
            Action::End => InputRequest::GoToEnd,
            Action::Paste(text) => {
                let pasted = text.trim_end_matches('\n').replace(['\n', '\t'], " ");
                let (before, after) = self.halves();
                let cursor = self.0.cursor() + pasted.chars().count();
                self.0 = Input::new([before, &pasted, after].concat()).with_cursor(cursor);
                return true;
            }
            _ => return false,
        };
        self.0.handle(request).is_some()
    }

    /// The text before the cursor and after it.
    fn halves(&self) -> (&str, &str) {
        let at = self.text().char_indices().nth(self.0.cursor());
        self.text()
            .split_at(at.map_or(self.text().len(), |(at, _)| at))
    }

    /// Draws on the first row of `area`, and puts the terminal's cursor there.
    pub fn draw(&self, area: Rect, role: Role, canvas: &mut Canvas) {
        if area.is_empty() {
            return;
        }
        let (before, after) = self.halves();
        let room = usize::from(area.width) - 1;
        // No more characters than this can be in sight, whatever their width.
        let starts = before.char_indices().rev().take(4 * room).map(|(at, _)| at);
        let fitting = starts.take_while(|&at| canvas.width(&before[at..]) <= room);
        let shown = &before[fitting.last().unwrap_or(before.len())..];
        canvas.put(area, (0, 0), &" ".repeat(area.width.into()), role);
        let cursor = canvas.put(area, (0, 0), shown, role);
        canvas.put(area, (cursor, 0), after, role);
        canvas.cursor = Some(Position::new(area.x + cells(cursor), area.y));
    }
}

/// A box over a view that asks for a line of text.
pub struct Prompt {
    title: String,
    /// Stands under the field: how to write it, or what was wrong.
    pub note: String,
    pub field: Field,
}

impl Prompt {
    pub fn new(title: impl Into<String>, note: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            note: note.into(),
            field: Field::default(),
        }
    }

    pub fn offers(&self, confirm: &'static str) -> Vec<Offer> {
        vec![
            Offer::new(Action::Confirm, confirm),
            Offer::new(Action::Undo, "clear"),
            Offer::new(Action::Back, "cancel"),
        ]
    }

    pub fn update(&mut self, action: &Action) -> Option<Reply<String>> {
        match action {
            Action::Confirm => Some(Reply::Given(self.field.text().to_owned())),
            Action::Back => Some(Reply::Cancelled),
            Action::Undo => {
                self.field = Field::default();
                None
            }
            _ => {
                self.field.update(action);
                None
            }
        }
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let width = area.width.saturating_sub(8).min(70);
        let note = prose::wrap_text(&self.note, width.saturating_sub(2), canvas.charset);
        let inside = canvas.popup(area, &self.title, Size::new(width, cells(1 + note.len())));
        let (field, rest) = split_top(padded(inside), 1);
        self.field.draw(field, Role::Code, canvas);
        prose::draw(rest, &[span(&self.note, Role::Dim)], canvas);
    }
}
