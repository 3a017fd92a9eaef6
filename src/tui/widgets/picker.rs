//! The inputs to choose from, each with its key.

use std::cell::RefCell;

use itertools::Itertools;
use ratatui::layout::{Position, Rect};

use crate::draw::{Charset, Role, width};
use crate::tui::canvas::{Canvas, cells};
use crate::tui::keys::{Action, Offer, is_command};
use crate::tui::widgets::scroll::Scroll;

const DIGITS: &str = "1234567890";

pub struct Picker {
    pub inputs: Vec<String>,
    /// For the first inputs.
    keys: Vec<char>,
    are_own_keys: bool,
    selected: usize,
    scroll: Scroll,
    drawn: RefCell<Vec<(Rect, usize)>>,
}

impl Picker {
    /// An input of one character is its own key. If any is longer, or is a command, all get digits.
    pub fn new(inputs: Vec<String>) -> Self {
        let own_key = |input: &String| input.chars().exactly_one().ok().filter(|&c| !is_command(c));
        let initials: Option<Vec<_>> = inputs.iter().map(own_key).collect();
        Self {
            are_own_keys: initials.is_some(),
            keys: initials.unwrap_or_else(|| DIGITS.chars().take(inputs.len()).collect()),
            inputs,
            selected: 0,
            scroll: Scroll::default(),
            drawn: RefCell::default(),
        }
    }

    pub fn selected(&self) -> &str {
        self.inputs.get(self.selected).map_or("", String::as_str)
    }

    pub fn select(&mut self, input: &str) {
        self.selected = self
            .inputs
            .iter()
            .position(|i| i == input)
            .unwrap_or(self.selected);
    }

    /// One offer for all the keys, since the pane shows which is which.
    pub fn offer(&self) -> Option<Offer> {
        let keys = self.keys.iter().map(|&key| Action::Text(key));
        let mut offer = Offer::all(keys.collect_vec(), "fire");
        offer.in_bar = self.keys.len() <= 5;
        (!self.keys.is_empty()).then_some(offer)
    }

    /// Moves the selection. Returns whether the action also fires it.
    pub fn update(&mut self, action: &Action) -> bool {
        let count = self.inputs.len();
        let (target, fires) = match action {
            _ if count == 0 => (None, false),
            Action::Left | Action::Up => (Some((self.selected + count - 1) % count), false),
            Action::Right | Action::Down => (Some((self.selected + 1) % count), false),
            Action::Confirm => (Some(self.selected), true),
            Action::Text(key) => (self.keys.iter().position(|k| k == key), true),
            Action::Click(at) => (self.input_at(*at), true),
            _ => (None, false),
        };
        target.map(|index| self.selected = index).is_some() && fires
    }

    fn input_at(&self, at: Position) -> Option<usize> {
        let drawn = self.drawn.borrow();
        drawn
            .iter()
            .find(|(area, _)| area.contains(at))
            .map(|chip| chip.1)
    }

    fn key_label(&self, index: usize) -> String {
        let key = self.keys.get(index).filter(|_| !self.are_own_keys);
        key.map(|key| format!("{key} ")).unwrap_or_default()
    }

    /// The column, row and width of each input, when they are set in rows of this width.
    fn places(&self, room: u16, charset: Charset) -> Vec<(usize, usize, usize)> {
        let (mut places, mut x, mut row) = (Vec::with_capacity(self.inputs.len()), 0, 0);
        for (index, input) in self.inputs.iter().enumerate() {
            let width = self.key_label(index).len() + width(&charset.spell(input)) + 2;
            if x > 0 && x + width > usize::from(room) {
                (x, row) = (0, row + 1);
            }
            places.push((x, row, width));
            x += width + 1;
        }
        places
    }

    pub fn rows(&self, room: u16, charset: Charset) -> u16 {
        cells(
            self.places(room, charset)
                .last()
                .map_or(0, |&(_, row, _)| row + 1),
        )
    }

    /// Draws the inputs in rows, the selected one in sight.
    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let places = self.places(area.width, canvas.charset);
        let row = places.last().map_or(0, |&(_, row, _)| row);
        let follow = places.get(self.selected).map(|&(_, row, _)| row..row + 1);
        let rows = self.scroll.settle(area.height.into(), row + 1, follow);
        let mut drawn = self.drawn.borrow_mut();
        drawn.clear();
        for (index, &(x, row, width)) in places.iter().enumerate().filter(|p| rows.contains(&p.1.1))
        {
            let y = row - rows.start;
            let (open, close, role) = match index == self.selected {
                true => ("[", "]", Role::Selected),
                false => (" ", "", Role::Text),
            };
            let key_role = if index == self.selected {
                role
            } else {
                Role::Key
            };
            let end = canvas.put(
                area,
                (x, y),
                &format!("{open}{}", self.key_label(index)),
                key_role,
            );
            canvas.put(
                area,
                (end, y),
                &format!("{}{close}", self.inputs[index]),
                role,
            );
            drawn.push((
                Rect::new(area.x + cells(x), area.y + cells(y), cells(width), 1),
                index,
            ));
        }
    }
}
