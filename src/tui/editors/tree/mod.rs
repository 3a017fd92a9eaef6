//! A tree that is grown node by node. Filling in a node gives it its branches.

mod sprouted;

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use super::{Edited, Editor};
use crate::analysis::prose::sequences::Outline;
use crate::draw::{Charset, Role};
use crate::format::words::write_word;
use crate::tui::canvas::{Canvas, padded, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::{Marked, is_marked};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::outline::OutlinePane;
use crate::tutor::shapes::tree::{Edge, Growth, Node, Sketch};
use sprouted::Sprouted;

const END: char = 'e';
const CHANGE: char = 'c';

pub struct TreeEditor {
    tree: Sprouted,
    pane: OutlinePane,
    /// The selected node's text, while it is being typed.
    field: Option<Field>,
    /// The cursor stays on a node that was just filled, to end it. More typing is for the next node.
    was_just_filled: bool,
}

impl TreeEditor {
    pub fn new(growth: Arc<dyn Growth>) -> Self {
        let tree = Sprouted::new(growth);
        Self {
            pane: OutlinePane::new(&tree, tree.first_empty().unwrap_or(0)),
            field: None,
            was_just_filled: false,
            tree,
        }
    }

    fn selected(&self) -> Option<&Node> {
        self.tree.node(self.pane.selected())
    }

    fn is_empty(&self) -> bool {
        self.tree.is_empty(self.pane.selected())
    }

    /// Changes the sketch, and keeps the cursor on its node.
    fn change(&mut self, change: impl FnOnce(&mut Sketch, Vec<Edge>)) {
        let path = self.tree.path(self.pane.selected()).to_vec();
        change(&mut self.tree.sketch, path.clone());
        self.tree.sprout();
        self.pane.renew(&self.tree, self.tree.nearest(&path));
    }

    fn select_next_empty(&mut self) {
        let next = self.tree.first_empty().unwrap_or(self.pane.selected());
        self.pane.select(&self.tree, next);
    }

    fn open_field(&mut self) -> Option<&mut Field> {
        let text = self.selected().map_or("", |node| &node.text);
        self.field = (!self.tree.is_given(self.pane.selected())).then(|| Field::new(text));
        self.field.as_mut()
    }

    fn close_field(&mut self) {
        let Some(field) = self.field.take() else {
            return;
        };
        let tidy = self.tree.growth.tidy(field.text());
        let text = tidy.unwrap_or_else(|_| field.text().to_owned());
        self.change(|sketch, path| write(sketch, path, &text));
    }

    /// Goes through the reasons in turn, and then opens the node again.
    fn end_otherwise(&mut self) {
        let reasons = self.tree.growth.reasons();
        let now = self.selected().and_then(|node| node.ending.as_ref());
        let next = reasons
            .iter()
            .position(|r| Some(r) == now)
            .map_or(0, |at| at + 1);
        let next = reasons.get(next).cloned();
        self.change(|sketch, path| {
            (sketch.nodes.get_mut(&path).into_iter()).for_each(|node| node.ending = next.clone())
        });
    }

    /// The line over the tree.
    fn note(&self) -> (String, Role) {
        let growth = &self.tree.growth;
        match self.selected().filter(|_| self.field.is_none()) {
            None => (growth.how_to_fill(), Role::Dim),
            Some(node) => match (growth.tidy(&node.text), &node.ending) {
                (Err(error), _) => (error.to_string(), Role::Bad),
                (Ok(_), Some(end)) => (
                    format!("{}: {} ({END}: other reason)", end.keyword, end.meaning),
                    Role::Dim,
                ),
                (Ok(_), None) if self.was_just_filled => {
                    ("Type on for the next node.".to_owned(), Role::Dim)
                }
                (Ok(_), None) => (String::new(), Role::Dim),
            },
        }
    }
}

/// Puts `text` in a node, or empties it. An unquoted `!` would be read back as an ending.
fn write(sketch: &mut Sketch, path: Vec<Edge>, text: &str) {
    let pieces = crate::tutor::shapes::pieces(text, &['!']);
    let text: String = pieces.into_iter().map(|(_, piece)| piece).collect();
    match text.trim() {
        "" => drop(sketch.nodes.remove(&path)),
        text => sketch.nodes.entry(path).or_default().text = text.to_owned(),
    }
}

impl Editor for TreeEditor {
    fn text(&self) -> String {
        let nodes = (0..self.tree.node_count()).filter_map(|node| {
            Some((self.tree.path(node).to_vec(), self.tree.node(node)?.clone()))
        });
        let mut shown = Sketch {
            nodes: nodes.collect(),
        };
        if let Some(field) = &self.field {
            write(
                &mut shown,
                self.tree.path(self.pane.selected()).to_vec(),
                field.text(),
            );
        }
        shown.write(&*self.tree.growth)
    }

    fn set_text(&mut self, text: &str) {
        let read = Sketch::salvage(text, &*self.tree.growth);
        self.field = None;
        self.change(|sketch, _| *sketch = read);
    }

    fn offers(&self) -> Vec<Offer> {
        if self.field.is_some() {
            return vec![
                Offer::new(Action::Confirm, "done"),
                Offer::new(Action::Back, "done").quiet(),
            ];
        }
        let enter = if self.is_empty() { "fill in" } else { "check" };
        let mut offers = vec![Offer::new(Action::Confirm, enter)];
        let is_elsewhere = |&node: &usize| node != self.pane.selected();
        let next = self.tree.first_empty().filter(is_elsewhere);
        offers.extend(next.map(|_| Offer::new(Action::Right, "next node")));
        if self.selected().is_some() {
            let can_end = !self.tree.growth.reasons().is_empty();
            offers.extend(can_end.then(|| Offer::letter(END, "end branch")));
            offers.push(Offer::letter(CHANGE, "change"));
            offers.push(Offer::new(Action::Delete, "empty the node").quiet());
        }
        offers.push(Offer::vertical("node"));
        offers.extend(self.pane.fold_offer(&self.tree).map(Offer::quiet));
        offers
    }

    fn typing(&self) -> bool {
        self.field.is_some()
    }

    fn update(&mut self, action: &Action) -> Edited {
        let (is_empty, is_filled) = (self.is_empty(), self.selected().is_some());
        let was_just_filled = std::mem::take(&mut self.was_just_filled);
        match (&mut self.field, action) {
            (Some(_), Action::Confirm | Action::Back) => {
                self.close_field();
                self.was_just_filled = !self.is_empty();
            }
            (Some(_), Action::Up | Action::Down | Action::Click(_)) => {
                self.close_field();
                self.pane.update(&self.tree, action);
            }
            (Some(field), _) => drop(field.update(action)),
            (None, Action::Confirm) if !is_empty => return Edited::Submit,
            (None, Action::Confirm) => drop(self.open_field()),
            (None, Action::Text(CHANGE)) if is_filled => drop(self.open_field()),
            (None, Action::Right) => self.select_next_empty(),
            (None, Action::Text(END)) if is_filled => {
                self.end_otherwise();
                self.was_just_filled = was_just_filled;
            }
            (None, Action::Delete) => self.change(|sketch, path| write(sketch, path, "")),
            (None, Action::Text(' ')) => {}
            (None, Action::Text(_) | Action::Paste(_) | Action::Backspace) => {
                if was_just_filled && *action != Action::Backspace {
                    self.select_next_empty();
                }
                // As in a table, typing replaces what is there; erasing goes on from its end.
                if let Some(field) = self.open_field() {
                    if *action != Action::Backspace {
                        *field = Field::default();
                    }
                    field.update(action);
                }
            }
            (None, _) => drop(self.pane.update(&self.tree, action)),
        }
        Edited::GoOn
    }

    fn size(&self, _: Charset) -> Size {
        Size::new(64, 40)
    }

    fn draw(&self, area: Rect, marked: &Marked, canvas: &mut Canvas) {
        let edges = self.tree.growth.edges();
        let is_meant =
            |&node: &usize| is_marked(marked, &write_word(self.tree.path(node), edges), "");
        let meant = (0..self.tree.node_count()).find(is_meant);
        let (head, rows) = split_top(area, u16::from(area.height > 3));
        self.pane.draw(rows, &self.tree, meant, canvas);
        let (note, role) = self.note();
        canvas.put(padded(head), (0, 0), &note, role);
        if let Some(field) = &self.field {
            field.draw(self.pane.selected_text(), Role::Code, canvas);
        }
    }

    #[cfg(test)]
    fn keys_for(&self, text: &str) -> Vec<Action> {
        let growth = &self.tree.growth;
        let mut twin = Self::new(growth.clone());
        twin.set_text(&self.text());
        let mut keys = Vec::new();
        for (path, node) in Sketch::salvage(text, &**growth).nodes {
            let mut rows = crate::analysis::prose::sequences::rows(&twin.tree, |_| false);
            let row = rows.position(|row| twin.tree.path(row) == path).unwrap();
            drop(rows);
            let ending = growth
                .reasons()
                .into_iter()
                .position(|r| Some(r) == node.ending);
            let start = keys.len();
            keys.push(Action::Home);
            keys.extend(vec![Action::Down; row]);
            keys.push(Action::Confirm);
            keys.extend(node.text.chars().map(Action::Text).chain([Action::Confirm]));
            keys.extend(vec![Action::Text(END); ending.map_or(0, |at| at + 1)]);
            for key in &keys[start..] {
                twin.update(key);
            }
        }
        keys
    }
}
