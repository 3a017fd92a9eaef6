//! A tree as rows that fold. Only the rows in sight are made, so it may have any number of nodes.

use std::cell::{Cell, RefCell};

use ratatui::layout::{Rect, Size};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_segmentation::UnicodeSegmentation;

use super::list::List;
use crate::analysis::prose::sequences::{Outline, branch, rows};
use crate::draw::{Charset, Role, width};
use crate::tui::canvas::{Canvas, Line, cells, span};
use crate::tui::keys::{Action, Offer};

#[derive(Debug, Default)]
pub struct OutlinePane {
    list: List,
    /// The node of each row.
    rows: Vec<usize>,
    folded: FxHashSet<usize>,
    /// The texts of nodes drawn lately: a vector of a large machine is slow to work out.
    texts: RefCell<FxHashMap<usize, String>>,
    selected_text: Cell<Rect>,
}

/// The end of `text` from this column on.
fn from_column(text: &str, column: usize) -> &str {
    let mut skipped = 0;
    let first = text.grapheme_indices(true).find(|(_, cluster)| {
        skipped += width(cluster);
        skipped > column
    });
    first.map_or("", |(at, _)| &text[at..])
}

impl OutlinePane {
    pub fn new(outline: &dyn Outline, selected: usize) -> Self {
        let mut pane = Self::default();
        pane.select(outline, selected);
        pane
    }

    pub fn selected(&self) -> usize {
        self.rows.get(self.list.cursor).copied().unwrap_or(0)
    }

    /// Lists the rows anew, and unfolds what hides `node`.
    pub fn select(&mut self, outline: &dyn Outline, node: usize) {
        for above in std::iter::successors(outline.parent(node), |&node| outline.parent(node)) {
            self.folded.remove(&above);
        }
        self.rows = rows(outline, |node| self.folded.contains(&node)).collect();
        self.list.cursor = self.rows.iter().position(|&row| row == node).unwrap_or(0);
    }

    /// For an outline whose nodes have new numbers or texts.
    pub fn renew(&mut self, outline: &dyn Outline, selected: usize) {
        self.folded.clear();
        self.texts.get_mut().clear();
        self.select(outline, selected);
    }

    /// The room that the whole of a small tree needs.
    pub fn size(&self, outline: &dyn Outline, charset: Charset) -> Size {
        let length = |&node: &usize| {
            let remark = outline
                .remark(node)
                .map_or(0, |remark| 2 + charset.width(&remark));
            width(&branch(outline, node, charset).concat())
                + charset.width(&outline.text(node))
                + remark
        };
        Size::new(
            cells(3 + self.rows.iter().map(length).max().unwrap_or(0)),
            cells(self.rows.len()),
        )
    }

    pub fn fold_offer(&self, outline: &dyn Outline) -> Option<Offer> {
        let node = self.selected();
        let label = if self.folded.contains(&node) {
            "unfold"
        } else {
            "fold"
        };
        (!outline.children(node).is_empty()).then(|| Offer::new(Action::Toggle, label))
    }

    /// Moves or folds, and says whether the action was for that.
    pub fn update(&mut self, outline: &dyn Outline, action: &Action) -> bool {
        let node = self.selected();
        if *action != Action::Toggle || outline.children(node).is_empty() {
            return self.list.update(action, self.rows.len());
        }
        if !self.folded.remove(&node) {
            self.folded.insert(node);
        }
        self.select(outline, node);
        true
    }

    /// Where the selected node's text was last drawn, up to the right edge.
    pub fn selected_text(&self) -> Rect {
        self.selected_text.get()
    }

    fn text(&self, outline: &dyn Outline, node: usize) -> String {
        const MOST_KEPT: usize = 1_000;
        let mut texts = self.texts.borrow_mut();
        if texts.len() > MOST_KEPT {
            texts.clear();
        }
        texts
            .entry(node)
            .or_insert_with(|| outline.text(node))
            .clone()
    }

    /// `area` is the inside of a pane. A deep selection slides all rows to the left.
    pub fn draw(
        &self,
        area: Rect,
        outline: &dyn Outline,
        marked: Option<usize>,
        canvas: &mut Canvas,
    ) {
        const REASON_WIDTH: usize = 28;
        let (charset, room) = (canvas.charset, usize::from(area.width).saturating_sub(2));
        let lines = |node| branch(outline, node, charset).concat();
        let indent = width(&lines(self.selected()));
        let shift = indent
            .saturating_sub(room / 2)
            .next_multiple_of(8)
            .min(indent);
        let row = |index: usize| -> Line {
            let node = self.rows[index];
            let lines = match from_column(&lines(node), shift) {
                "" if shift > 0 => "◄ ".to_owned(),
                rest => rest.to_owned(),
            };
            let (note, role) = match outline.ending(node) {
                Some(end) if end.success => (end.text(charset), Role::Good),
                Some(end) => (end.text(charset), Role::Bad),
                None if self.folded.contains(&node) => ("+ folded".to_owned(), Role::Key),
                None => (outline.remark(node).unwrap_or_default(), Role::Dim),
            };
            // The note keeps its place; a long text gives way to it.
            let mut text = charset.spell(&self.text(outline, node)).into_owned();
            let note_width = width(&note).min(REASON_WIDTH);
            let text_room = room.saturating_sub(width(&lines) + note_width + 1);
            if width(&text) > text_room {
                text.truncate(text.len() - from_column(&text, text_room.saturating_sub(1)).len());
                text.push('…');
            }
            let column = if outline.remark(node).is_some() {
                0
            } else {
                (room * 5 / 8).min(60).min(room.saturating_sub(note_width))
            };
            let gap = column
                .saturating_sub(width(&lines) + width(&text))
                .max(1 + usize::from(column == 0));
            let look = if marked == Some(node) {
                Role::Marked
            } else {
                outline.group(node).map_or(Role::Text, Role::of_group)
            };
            let gap = span(" ".repeat(gap), Role::Dim);
            vec![
                span(lines, Role::Dim),
                span(text, look),
                gap,
                span(note, role),
            ]
        };
        self.list.draw(area, self.rows.len(), row, canvas);

        let (x, y) = (cells(1 + indent - shift), cells(self.list.cursor_row()));
        let text = Rect::new(area.x + x, area.y + y, area.width.saturating_sub(x), 1);
        self.selected_text.set(text.intersection(area));
    }
}
