//! A group's numeral for each state.

use itertools::Itertools;
use ratatui::layout::{Rect, Size};

use super::{Edited, Editor};
use crate::draw::{Charset, Role, numeral};
use crate::engine::model::{Names, StateId};
use crate::tui::canvas::{Canvas, cells, padded, span, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::Marked;
use crate::tui::widgets::list::List;
use crate::tutor::shapes::groups;

const NEW_GROUP: char = 'g';
/// Room for a numeral up to `XXVIII`.
const NUMERAL_WIDTH: usize = 6;

pub struct GroupsEditor {
    states: Names<StateId>,
    /// The states and their groups. The rows keep the order that they had at first, group by
    /// group, which is that of the table beside them.
    rows: Vec<(StateId, usize)>,
    list: List,
}

impl GroupsEditor {
    pub fn new(states: Names<StateId>) -> Self {
        Self {
            states,
            rows: Vec::new(),
            list: List::default(),
        }
    }

    /// The first group that no other state is in, past all that others are in.
    fn free_group(&self) -> usize {
        let others = self
            .rows
            .iter()
            .enumerate()
            .filter(|&(row, _)| row != self.list.cursor);
        others.map(|(_, &(_, group))| group + 1).max().unwrap_or(0)
    }

    fn group_by_state(&self, text: &str) -> Vec<usize> {
        let mut group_of = vec![0; self.states.len()];
        let lists = groups::read_lists(text, &self.states).unwrap_or_default();
        for (group, members) in lists.iter().enumerate() {
            members
                .iter()
                .for_each(|state| group_of[state.index()] = group);
        }
        group_of
    }

    fn name_width(&self, charset: Charset) -> usize {
        let widths = self.states.iter().map(|name| charset.width(name));
        widths.max().unwrap_or(0)
    }
}

impl Editor for GroupsEditor {
    fn text(&self) -> String {
        let by_group = self
            .rows
            .iter()
            .map(|&(state, group)| (group, state))
            .sorted();
        let lists = by_group.chunk_by(|&(group, _)| group);
        let lists = lists
            .into_iter()
            .map(|(_, members)| members.map(|(_, s)| s).collect());
        groups::write_lists(&lists.collect_vec(), &self.states)
    }

    fn set_text(&mut self, text: &str) {
        let group_of = self.group_by_state(text);
        if self.rows.is_empty() {
            let in_order = self
                .states
                .ids()
                .sorted_by_key(|state| group_of[state.index()]);
            self.rows = in_order.map(|state| (state, 0)).collect();
        }
        for (state, group) in &mut self.rows {
            *group = group_of[state.index()];
        }
    }

    fn offers(&self) -> Vec<Offer> {
        vec![
            Offer::new(Action::Confirm, "check"),
            Offer::vertical("state"),
            Offer::horizontal("group"),
            Offer::letter(NEW_GROUP, "new group"),
            Offer::all(('1'..='9').map(Action::Text).collect_vec(), "that group"),
        ]
    }

    fn update(&mut self, action: &Action) -> Edited {
        self.list.update(action, self.rows.len());
        let free = self.free_group();
        if let Some((_, group)) = self.rows.get_mut(self.list.cursor) {
            *group = match action {
                Action::Right if *group >= free => 0,
                Action::Right => *group + 1,
                Action::Left => group.checked_sub(1).unwrap_or(free),
                Action::Text(NEW_GROUP) => free,
                Action::Text(digit @ '1'..='9') => *digit as usize - '1' as usize,
                _ => *group,
            };
        }
        Edited::submit_if(*action == Action::Confirm)
    }

    fn size(&self, charset: Charset) -> Size {
        let width = self.name_width(charset) + NUMERAL_WIDTH + 22;
        Size::new(cells(width), cells(self.rows.len() + 1))
    }

    fn draw(&self, area: Rect, _: &Marked, canvas: &mut Canvas) {
        let (charset, width) = (canvas.charset, self.name_width(canvas.charset));
        let (heading, list) = split_top(area, 1);
        let headings = format!("{:width$}  {:NUMERAL_WIDTH$} with", "", "group");
        canvas.put(padded(heading), (0, 0), &headings, Role::Title);
        let row = |index: usize| {
            let (state, group) = self.rows[index];
            let name = &self.states[state];
            let gap = " ".repeat(width + 2 - charset.width(name));
            let mates = self
                .rows
                .iter()
                .filter(|row| row.1 == group && row.0 != state);
            let mates = mates.take(20).map(|row| &self.states[row.0]).join(" ");
            vec![
                span(
                    format!("{name}{gap}{:NUMERAL_WIDTH$}", numeral(group)),
                    if index == self.list.cursor {
                        Role::Text
                    } else {
                        Role::of_group(group)
                    },
                ),
                span(format!(" {mates}"), Role::Dim),
            ]
        };
        self.list.draw(list, self.rows.len(), row, canvas);
    }

    #[cfg(test)]
    fn keys_for(&self, text: &str) -> Vec<Action> {
        let wanted = self.group_by_state(text);
        // Numbered as they are met, each group is an old one or the next new one.
        let met = self
            .rows
            .iter()
            .map(|row| wanted[row.0.index()])
            .unique()
            .collect_vec();
        let rows = self.rows.iter().flat_map(|row| {
            let group = met
                .iter()
                .position(|&g| g == wanted[row.0.index()])
                .unwrap();
            let steps = itertools::repeat_n(Action::Right, group);
            [Action::Text('1')]
                .into_iter()
                .chain(steps)
                .chain([Action::Down])
        });
        [Action::Home].into_iter().chain(rows).collect()
    }
}
