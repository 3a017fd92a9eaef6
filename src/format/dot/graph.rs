//! What a DOT file says that can matter to a machine. Everything else is dropped as it is read.

use rustc_hash::FxHashMap;

use super::value::Value;
use crate::engine::model::{StateId, id_type};
use crate::format::state_table::StateTable;

id_type!(
    /// One of the different edge labels.
    LabelId
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Shape {
    #[default]
    Plain,
    Double,
    /// A point, or no outline.
    Faint,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node<'a> {
    pub label: Option<Value<'a>>,
    pub shape: Shape,
    pub two_outlines: bool,
    pub invisible: bool,
    pub grey: bool,
    pub flagged_initial: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct EdgeLook<'a> {
    pub label: Option<Value<'a>>,
    pub invisible: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub source: StateId,
    pub target: StateId,
    pub label: Option<LabelId>,
    /// Where in the file its statement starts.
    pub offset: u32,
}

pub(super) struct Graph<'a> {
    pub names: StateTable,
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge>,
    /// A large machine has few different labels, so each is kept, and later understood, once.
    pub labels: Vec<Value<'a>>,
    label_ids: FxHashMap<Value<'a>, LabelId>,
    /// The attributes of the graph itself.
    pub attributes: FxHashMap<&'a str, Value<'a>>,
}

impl<'a> Graph<'a> {
    pub fn new(text: &str) -> Self {
        Self {
            names: StateTable::for_size(text.len()),
            nodes: Vec::new(),
            edges: Vec::new(),
            labels: Vec::new(),
            label_ids: FxHashMap::default(),
            attributes: FxHashMap::default(),
        }
    }

    /// The node of that name, which gets the attributes `defaults` if it is new.
    #[inline]
    pub fn node(&mut self, name: Value<'a>, defaults: &Node<'a>) -> StateId {
        let id = self.names.intern(&name.text());
        if id.index() == self.nodes.len() {
            self.nodes.push(*defaults);
        }
        id
    }

    #[inline]
    pub fn label(&mut self, label: Value<'a>) -> LabelId {
        *self.label_ids.entry(label).or_insert_with(|| {
            self.labels.push(label);
            LabelId::new(self.labels.len() - 1)
        })
    }
}

impl<'a> Node<'a> {
    pub fn set(&mut self, key: &str, value: Value<'a>) {
        let is_any = |words: &[&str]| words.iter().any(|word| value.is(word));
        match key {
            _ if is(key, "label") => self.label = Some(value).filter(|label| label.raw != r"\N"),
            _ if is(key, "shape") => {
                self.shape = match () {
                    () if is_any(&["doublecircle", "doubleoctagon"]) => Shape::Double,
                    () if is_any(&["none", "point", "plain", "plaintext"]) => Shape::Faint,
                    () => Shape::Plain,
                }
            }
            _ if is(key, "peripheries") => self.two_outlines = value.is("2"),
            _ if is(key, "style") => self.invisible = value.raw.contains("invis"),
            _ if is(key, "fillcolor") => {
                self.grey = value.raw.contains("gray") || value.raw.contains("grey");
            }
            _ if is(key, "initial") || is(key, "root") => self.flagged_initial = value.is("true"),
            _ => {}
        }
    }

    pub fn is_double(&self) -> bool {
        self.shape == Shape::Double || self.two_outlines
    }
}

impl<'a> EdgeLook<'a> {
    #[inline]
    pub fn set(&mut self, key: &str, value: Value<'a>) {
        let text = Some(value).filter(|label| !label.raw.trim_start().is_empty());
        if is(key, "label") {
            self.label = text;
        } else if is(key, "style") {
            self.invisible = value.raw.contains("invis");
        } else if is(key, "xlabel") || is(key, "taillabel") || is(key, "headlabel") {
            self.label = self.label.or(text);
        }
    }
}

#[inline]
fn is(key: &str, name: &str) -> bool {
    key.eq_ignore_ascii_case(name)
}
