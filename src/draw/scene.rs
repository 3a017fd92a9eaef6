//! A diagram made ready for layout: text is safe and measured, and parallel edges are one arrow.

use std::collections::BTreeMap;

use super::{Charset, Diagram, Node};

/// What stands round the name of an accepting state, for the usual double circle.
pub(super) const ACCEPTING: (&str, &str) = ("((", "))");

pub(super) struct Scene {
    pub states: Vec<State>,
    /// By source, then by target. None leads from a state to itself.
    pub arrows: Vec<Arrow>,
}

pub(super) struct State {
    /// The caller's number for it; `None` for a box that stands for several states.
    pub node: Option<usize>,
    /// The name, then the note if there is one.
    pub title: Vec<String>,
    /// The columns after the name that are kept for a tag, with the space before it.
    pub tag_room: usize,
    pub initial: bool,
    pub accepting: bool,
    pub loops: Vec<Label>,
}

pub(super) struct Arrow {
    pub source: usize,
    pub target: usize,
    pub labels: Vec<Label>,
}

pub(super) struct Label {
    /// The caller's number for the edge; `None` for a label that stands for several.
    pub edge: Option<usize>,
    pub text: String,
    pub width: usize,
}

/// An edge between two places in the list of a scene's states.
pub(super) struct Link<'a> {
    pub source: usize,
    pub target: usize,
    pub edge: Option<usize>,
    pub label: &'a str,
}

impl State {
    pub fn new(number: Option<usize>, node: &Node, charset: Charset) -> Self {
        let name = charset.spell(&node.name);
        let name = match node.accepting {
            true => format!("{}{name}{}", ACCEPTING.0, ACCEPTING.1),
            false => name.into_owned(),
        };
        let note = node
            .note
            .iter()
            .map(|note| charset.spell(note).into_owned());
        Self {
            node: number,
            title: std::iter::once(name).chain(note).collect(),
            tag_room: 0,
            initial: node.initial,
            accepting: node.accepting,
            loops: Vec::new(),
        }
    }

    pub fn title_width(&self) -> usize {
        let widths = self.title.iter().map(|line| super::width(line));
        widths
            .max()
            .unwrap_or(0)
            .max(super::width(&self.title[0]) + self.tag_room)
    }
}

impl Scene {
    pub fn of(diagram: &Diagram, charset: Charset) -> Self {
        let states = diagram.nodes.iter().enumerate();
        let states = states.map(|(number, node)| State {
            tag_room: diagram.tag_width + usize::from(diagram.tag_width > 0),
            ..State::new(Some(number), node, charset)
        });
        let links = diagram.numbered_edges().map(|(number, edge)| Link {
            source: edge.source,
            target: edge.target,
            edge: Some(number),
            label: &edge.label,
        });
        Self::new(states.collect(), links, charset)
    }

    pub fn new<'a>(
        mut states: Vec<State>,
        links: impl Iterator<Item = Link<'a>>,
        charset: Charset,
    ) -> Self {
        let mut parallel = BTreeMap::<_, Vec<Label>>::new();
        for link in links {
            let text = charset.spell(link.label).into_owned();
            let (edge, width) = (link.edge, super::width(&text));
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
            states,
            arrows: arrows.collect(),
        }
    }

    /// Each state's loops as an arrow to itself, for layouts that give loops a wire.
    pub fn loops(&self) -> impl Iterator<Item = Span<'_>> {
        let looped = self.states.iter().enumerate();
        let looped = looped.filter(|(_, state)| !state.loops.is_empty());
        looped.map(|(at, state)| (at, at, &state.loops[..]))
    }

    pub fn spans(&self) -> impl Iterator<Item = Span<'_>> {
        self.arrows
            .iter()
            .map(|arrow| (arrow.source, arrow.target, &arrow.labels[..]))
    }

    pub fn widest_label(&self) -> usize {
        let labels = self.loops().chain(self.spans()).flat_map(|span| span.2);
        labels.map(|label| label.width).max().unwrap_or(0)
    }

    /// For each state, the others that an arrow joins it to: its targets, then its sources.
    pub fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.states.len()];
        for arrow in &self.arrows {
            neighbours[arrow.source].push(arrow.target);
        }
        for arrow in &self.arrows {
            neighbours[arrow.target].push(arrow.source);
        }
        neighbours
    }
}

/// A source, a target and the labels between them.
pub(super) type Span<'a> = (usize, usize, &'a [Label]);
