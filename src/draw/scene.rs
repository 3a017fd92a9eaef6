//! A diagram made ready for layout: text is safe and measured, and parallel edges are one arrow.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::{Charset, Node};

pub(super) struct Scene {
    pub charset: Charset,
    pub states: Vec<State>,
    /// By source, then by target. None leads from a state to itself.
    pub arrows: Vec<Arrow>,
}

pub(super) struct State {
    /// The caller's number for it; `None` for a box that stands for several states.
    pub node: Option<usize>,
    /// The name, then the note if there is one.
    pub title: Vec<String>,
    pub initial: bool,
    pub loops: Vec<Label>,
}

pub(super) struct Arrow {
    pub source: usize,
    pub target: usize,
    pub labels: Vec<Label>,
}

pub(super) struct Label {
    /// The caller's number for the edge.
    pub edge: usize,
    pub text: String,
    pub width: usize,
}

/// An edge between two places in the list of a scene's states.
pub(super) struct Link<'a> {
    pub source: usize,
    pub target: usize,
    pub edge: usize,
    pub label: &'a str,
}

impl State {
    pub fn new(number: Option<usize>, node: &Node, charset: Charset) -> Self {
        let name = charset.spell(&node.name);
        let name = match node.accepting {
            true => format!("(({name}))"),
            false => name.into_owned(),
        };
        let note = node
            .note
            .iter()
            .map(|note| charset.spell(note).into_owned());
        Self {
            node: number,
            title: std::iter::once(name).chain(note).collect(),
            initial: node.initial,
            loops: Vec::new(),
        }
    }

    pub fn title_width(&self) -> usize {
        let widths = self.title.iter().map(|line| line.width());
        widths.max().unwrap_or(0)
    }
}

impl Scene {
    pub fn new<'a>(
        mut states: Vec<State>,
        links: impl Iterator<Item = Link<'a>>,
        charset: Charset,
    ) -> Self {
        let mut parallel = BTreeMap::<_, Vec<Label>>::new();
        for link in links {
            let text = charset.spell(link.label).into_owned();
            let (edge, width) = (link.edge, text.width());
            let labels = match link.source == link.target {
                true => &mut states[link.source].loops,
                false => parallel.entry((link.source, link.target)).or_default(),
            };
            labels.push(Label { edge, text, width });
        }
        let arrows = parallel.into_iter();
        let arrows = arrows.map(|((source, target), labels)| Arrow {
            source,
            target,
            labels,
        });
        Self {
            charset,
            states,
            arrows: arrows.collect(),
        }
    }
}

/// Labels broken into rows.
#[derive(Clone, Default)]
pub(super) struct Rows<'a> {
    pub rows: Vec<&'a [Label]>,
    pub width: usize,
}

impl<'a> Rows<'a> {
    /// Fills rows up to `limit` columns. A space parts the labels of a row, so a label that holds
    /// a space or is empty gives each its own row.
    pub fn new(labels: &'a [Label], limit: usize) -> Self {
        let blurs = |label: &Label| label.width == 0 || label.text.contains(char::is_whitespace);
        let limit = if labels.iter().any(blurs) { 0 } else { limit };
        let mut all = Self::default();
        let mut rest = labels;
        while let Some(first) = rest.first() {
            let (mut count, mut width) = (1, first.width);
            while let Some(next) = rest.get(count).filter(|next| width + next.width < limit) {
                (count, width) = (count + 1, width + 1 + next.width);
            }
            all.rows.push(&rest[..count]);
            all.width = all.width.max(width);
            rest = &rest[count..];
        }
        all
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// The columns that the labels take on a wire, with a space on each side and the forks that
    /// several rows need.
    pub fn plate_width(&self) -> usize {
        self.width + if self.height() > 1 { 6 } else { 2 }
    }
}
