//! Finding a state by its name, or a part of it.

use ratatui::layout::{Rect, Size};
use unicode_normalization::UnicodeNormalization;

use crate::draw::Role;
use crate::engine::model::{Names, StateId};
use crate::tui::canvas::{Canvas, padded, span, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::list::List;
use crate::tui::widgets::menu::Reply;

const MOST_MATCHES: usize = 500;

pub struct Finder {
    states: Names<StateId>,
    field: Field,
    matches: Vec<StateId>,
    list: List,
}

/// Whether `name` holds `part`, which is in lower case, whatever the case of its own letters.
pub fn holds(name: &str, part: &str) -> bool {
    if !name.is_ascii() {
        return name.to_lowercase().contains(part);
    }
    let mut places = name.as_bytes().windows(part.len().max(1));
    part.is_empty() || places.any(|place| place.eq_ignore_ascii_case(part.as_bytes()))
}

impl Finder {
    pub fn new(states: Names<StateId>) -> Self {
        let matches = states.ids().take(MOST_MATCHES).collect();
        Self {
            states,
            field: Field::default(),
            matches,
            list: List::default(),
        }
    }

    /// The state of just that name comes first.
    fn search(&mut self) {
        let text = self.field.text();
        let (exact, part) = (
            self.states.find(text),
            text.nfc().collect::<String>().to_lowercase(),
        );
        let others = self
            .states
            .ids()
            .filter(|&id| Some(id) != exact && holds(&self.states[id], &part));
        self.matches = exact.into_iter().chain(others).take(MOST_MATCHES).collect();
        self.list.cursor = 0;
    }

    pub fn offers(&self) -> Vec<Offer> {
        vec![
            Offer::new(Action::Confirm, "go to it"),
            Offer::vertical("choose"),
            Offer::new(Action::Back, "cancel"),
        ]
    }

    pub fn update(&mut self, action: &Action) -> Option<Reply<StateId>> {
        match action {
            Action::Back => return Some(Reply::Cancelled),
            Action::Confirm => {
                return self
                    .matches
                    .get(self.list.cursor)
                    .copied()
                    .map(Reply::Given);
            }
            _ if self.field.update(action) => self.search(),
            _ => drop(self.list.update(action, self.matches.len())),
        }
        None
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let inside = canvas.popup(area, "Find a state", Size::new(40, 10));
        let (field, rest) = split_top(inside, 1);
        self.field.draw(padded(field), Role::Code, canvas);
        let row = |index: usize| vec![span(&self.states[self.matches[index]], Role::Text)];
        self.list.draw(rest, self.matches.len(), row, canvas);
        if self.matches.is_empty() {
            canvas.put(
                padded(rest),
                (0, 0),
                "No state has that in its name.",
                Role::Dim,
            );
        }
    }
}
