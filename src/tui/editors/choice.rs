//! One option, or any number of them, picked from a list.

use std::collections::BTreeSet;

use itertools::Itertools;
use ratatui::layout::{Rect, Size};

use super::{Edited, Editor};
use crate::draw::{Charset, Role};
use crate::tui::canvas::{Canvas, Line, cells, span};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::Marked;
use crate::tui::widgets::list::List;
use crate::tui::widgets::prose::wrap_text;
use crate::tutor::shapes::choice;

/// For the cursor, the mark and a space at the end.
const MARGINS: usize = 6;
const WIDEST: u16 = 76;

pub struct ChoiceEditor {
    options: Vec<String>,
    many: bool,
    picked: BTreeSet<usize>,
    list: List,
    /// The start of an option, as it is being typed.
    typed: String,
}

impl ChoiceEditor {
    pub fn new(options: Vec<String>, many: bool) -> Self {
        Self {
            options,
            many,
            picked: BTreeSet::new(),
            list: List::default(),
            typed: String::new(),
        }
    }

    /// Moves to the option that is being typed, and says whether there is one.
    fn type_on(&mut self, character: char, before: String) -> bool {
        let find = |start: &str| {
            let fitting = self
                .options
                .iter()
                .positions(|option| option.to_lowercase().starts_with(&start.to_lowercase()));
            fitting.min_by_key(|&option| self.options[option] != start)
        };
        let starts = [format!("{before}{character}"), character.to_string()];
        let found = starts
            .into_iter()
            .find_map(|start| Some((find(&start)?, start)));
        found
            .map(|found| (self.list.cursor, self.typed) = found)
            .is_some()
    }

    fn lines_of(&self, index: usize, width: u16, charset: Charset) -> Vec<Line> {
        let mark = match (self.many, self.picked.contains(&index)) {
            (true, true) => "[x] ",
            (true, false) => "[ ] ",
            (false, true) => "(*) ",
            (false, false) => "( ) ",
        };
        let (option, indent) = (
            &self.options[index],
            choice::letter_of(&self.options[index]).map_or(0, |_| "a) ".len()),
        );
        let mut lines = wrap_text(
            &option[indent..],
            width.saturating_sub(cells(MARGINS + indent)),
            charset,
        );
        lines.resize(lines.len().max(1), Line::new());
        for (row, line) in lines.iter_mut().enumerate() {
            let start = format!("{mark}{}", &option[..indent]);
            line.insert(
                0,
                span(
                    if row == 0 {
                        start
                    } else {
                        " ".repeat(start.len())
                    },
                    Role::Key,
                ),
            );
        }
        lines
    }

    fn pick(&mut self) {
        if !self.many {
            self.picked.clear();
        }
        if !self.picked.remove(&self.list.cursor) {
            self.picked.insert(self.list.cursor);
        }
    }
}

impl Editor for ChoiceEditor {
    fn text(&self) -> String {
        if !self.many && self.picked.is_empty() {
            return String::new();
        }
        choice::write(self.picked.iter().copied(), &self.options)
    }

    fn set_text(&mut self, text: &str) {
        self.picked = choice::read(text, &self.options)
            .unwrap_or_default()
            .into_iter()
            .collect();
        if let Some(&only) = self.picked.first().filter(|_| !self.many) {
            self.list.cursor = only;
        }
    }

    fn offers(&self) -> Vec<Offer> {
        let mut pick = Offer::new(Action::Toggle, "pick");
        pick.in_bar = self.many;
        vec![
            Offer::new(Action::Confirm, "check"),
            Offer::vertical("option"),
            pick,
        ]
    }

    fn update(&mut self, action: &Action) -> Edited {
        let typed = std::mem::take(&mut self.typed);
        let moved = match action {
            Action::Text(character) => self.type_on(*character, typed),
            _ => self.list.update(action, self.options.len()),
        };
        match action {
            Action::Toggle => self.pick(),
            Action::Click(_) if moved => self.pick(),
            Action::Confirm if !self.many => self.pick(),
            _ if moved && !self.many => self.pick(),
            _ => {}
        }
        Edited::submit_if(*action == Action::Confirm)
    }

    fn size(&self, charset: Charset) -> Size {
        let widths = self.options.iter().map(|option| charset.width(option));
        let width = cells(widths.max().unwrap_or(0) + MARGINS).min(WIDEST);
        let rows = (0..self.options.len()).map(|index| self.lines_of(index, width, charset).len());
        Size::new(width, cells(rows.sum()))
    }

    fn draw(&self, area: Rect, _: &Marked, canvas: &mut Canvas) {
        let charset = canvas.charset;
        self.list.draw_tall(
            area,
            self.options.len(),
            |index| self.lines_of(index, area.width, charset),
            canvas,
        );
    }

    #[cfg(test)]
    fn keys_for(&self, text: &str) -> Vec<Action> {
        let wanted = choice::read(text, &self.options).unwrap();
        let mut keys = vec![Action::Home];
        if !self.many {
            keys.extend(vec![Action::Down; wanted[0]]);
            return keys;
        }
        for index in 0..self.options.len() {
            let differs = wanted.contains(&index) != self.picked.contains(&index);
            keys.extend(
                differs
                    .then_some(Action::Toggle)
                    .into_iter()
                    .chain([Action::Down]),
            );
        }
        keys
    }
}
