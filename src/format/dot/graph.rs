//! What a DOT file says that can matter to a machine. Everything else is dropped as it is read.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::look::{Attribute, Direction, EdgeLook, Key, Node, Shape};
use super::value::{Style, Value};
use crate::engine::model::{StateId, id_type};
use crate::format::error::span_of;
use crate::format::state_table::StateTable;
use crate::format::{ReadError, Span};

id_type!(
    /// One of the different edge labels.
    LabelId
);

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub source: StateId,
    pub target: StateId,
    pub label: Option<LabelId>,
    /// Where in the file its statement starts.
    pub offset: u32,
}

impl Edge {
    #[cold]
    pub fn error(self, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.offset as usize..self.offset as usize + 1, cause)
    }
}

/// A subgraph with a name. Opening it again goes on where it was left.
#[derive(Debug)]
pub(super) struct Subgraph<'a> {
    pub name: Value<'a>,
    pub label: Option<Value<'a>>,
    pub node_defaults: Vec<Attribute<'a>>,
    pub edge_defaults: Vec<Attribute<'a>>,
}

impl<'a> Subgraph<'a> {
    /// What follows `cluster` in the name of a subgraph that is drawn in a frame.
    pub fn cluster_name(&self) -> Option<&'a str> {
        let (start, rest) = self.name.raw.split_at_checked("cluster".len())?;
        start.eq_ignore_ascii_case("cluster").then_some(rest)
    }
}

/// The attributes that a statement lists, and the look that they give a new edge.
pub(super) struct EdgeStatement<'s, 'a> {
    pub attributes: &'s [Attribute<'a>],
    pub look: EdgeLook<'a>,
}

/// An edge that a later statement may name again, and so change.
struct OpenEdge<'a> {
    edge: Edge,
    look: EdgeLook<'a>,
    key: Option<&'a str>,
}

/// How edges that are named twice are found: those of a `strict` graph, and those with a `key`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    /// Each edge is drawn at once, and only its ends and key are noted.
    Noted,
    /// Each stays open to changes until the graph ends, which takes far more memory.
    Merged,
}

pub(super) struct Graph<'a> {
    pub text: &'a str,
    /// Whether two nodes have at most one edge in each direction.
    pub is_strict: bool,
    pub names: StateTable,
    pub nodes: Vec<Node<'a>>,
    /// The ids that Graphviz spells otherwise than we name them.
    spellings: FxHashMap<StateId, String>,
    /// As they are drawn: without the invisible ones, and from the tail of the arrow to its tip.
    pub edges: Vec<Edge>,
    repeats: Repeats,
    /// The ends of the edges that may be named twice, and hashes of their keys.
    identities: Vec<(StateId, StateId, u32)>,
    open_edges: Vec<OpenEdge<'a>>,
    open_places: FxHashMap<(StateId, StateId, Option<&'a str>), usize>,
    /// The first edge whose label a later statement replaced.
    pub replaced: Option<Edge>,
    /// The first edge that stops at a cluster's frame, if the graph is `compound`.
    pub at_cluster: Option<Edge>,
    /// A large machine has few different labels, so each is kept, and later understood, once.
    pub labels: Vec<Value<'a>>,
    label_ids: FxHashMap<Value<'a>, LabelId>,
    /// The attributes of the graph itself.
    pub attributes: FxHashMap<&'a str, Value<'a>>,
    pub subgraphs: Vec<Subgraph<'a>>,
    /// For each node in a cluster, the place of that in `subgraphs`.
    pub clusters: FxHashMap<StateId, usize>,
}

impl<'a> Graph<'a> {
    pub fn new(text: &'a str, is_strict: bool, repeats: Repeats) -> Self {
        Self {
            text,
            is_strict,
            names: StateTable::for_size(text.len()),
            nodes: Vec::new(),
            spellings: FxHashMap::default(),
            edges: Vec::new(),
            repeats,
            identities: Vec::new(),
            open_edges: Vec::new(),
            open_places: FxHashMap::default(),
            replaced: None,
            at_cluster: None,
            labels: Vec::new(),
            label_ids: FxHashMap::default(),
            attributes: FxHashMap::default(),
            subgraphs: Vec::new(),
            clusters: FxHashMap::default(),
        }
    }

    pub fn span(&self, value: Value<'_>) -> Span {
        span_of(value.raw, self.text)
    }

    /// The node of that name, which gets the attributes `defaults` if it is new.
    #[inline]
    pub fn node(&mut self, name: Value<'a>, defaults: &Node<'a>) -> Result<StateId, ReadError> {
        let id = self.names.intern(&name.text());
        let is_new = id.index() == self.nodes.len();
        if is_new {
            if let Some(cause) = name.why_no_node() {
                return Err(ReadError::at(self.span(name), cause));
            }
            self.nodes.push(*defaults);
        }
        if matches!(name.style, Style::Escaped | Style::Html) || !self.spellings.is_empty() {
            self.check_spelling(id, name, is_new)?;
        }
        Ok(id)
    }

    /// To Graphviz `"a\nb"` and `"a\lb"` are two nodes, though both show the same name.
    fn check_spelling(
        &mut self,
        id: StateId,
        name: Value<'_>,
        is_new: bool,
    ) -> Result<(), ReadError> {
        let (spelling, text) = (name.spelling(), name.text());
        if is_new && spelling != text {
            self.spellings.insert(id, spelling.into_owned());
        } else if self.spellings.get(&id).map_or(&*text, String::as_str) != spelling {
            return Err(ReadError::at(self.span(name), TWO_IDS_ONE_NAME));
        }
        Ok(())
    }

    /// Adds an edge, unless the statement names one that is there already.
    #[inline]
    pub fn add_edge(
        &mut self,
        edge: Edge,
        statement: &EdgeStatement<'_, 'a>,
    ) -> Result<(), ReadError> {
        let EdgeStatement { attributes, look } = statement;
        let key = attributes.iter().rfind(|(key, _)| *key == Key::Identity);
        let key = key.map(|(_, value)| value.raw);
        if key.is_none() && !self.is_strict {
            return self.draw(edge, look);
        }
        let identity = (edge.source, edge.target, key.filter(|_| !self.is_strict));
        if self.repeats == Repeats::Noted {
            let hash = FxBuildHasher.hash_one(identity.2);
            self.identities
                .push((edge.source, edge.target, hash as u32));
            return self.draw(edge, look);
        }
        let open = match self.open_places.entry(identity) {
            Entry::Occupied(place) => &mut self.open_edges[*place.get()],
            Entry::Vacant(place) => {
                place.insert(self.open_edges.len());
                let look = *look;
                self.open_edges.push(OpenEdge { edge, look, key });
                return Ok(());
            }
        };
        if key.is_some() && key != open.key {
            return Err(edge.error(
                "a `strict` graph has no room for a second edge between these nodes; \
                 take `strict` away",
            ));
        }
        let before = open.look.label();
        attributes.iter().for_each(|&given| open.look.set(given));
        if before.is_ok_and(|label| label.is_some()) && before != open.look.label() {
            self.replaced.get_or_insert(edge);
        }
        Ok(())
    }

    /// Whether two of the edges that were only noted may be one.
    pub fn may_repeat(&mut self) -> bool {
        let mut identities = std::mem::take(&mut self.identities);
        identities.sort_unstable();
        identities.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// Draws the edges that no statement can change any more.
    pub fn close(&mut self) -> Result<(), ReadError> {
        self.open_places = FxHashMap::default();
        let is_mixed = !self.edges.is_empty() && !self.open_edges.is_empty();
        for open in std::mem::take(&mut self.open_edges) {
            self.draw(open.edge, &open.look)?;
        }
        if is_mixed {
            self.edges.sort_by_key(|edge| edge.offset);
        }
        Ok(())
    }

    #[inline]
    fn draw(&mut self, mut edge: Edge, look: &EdgeLook<'a>) -> Result<(), ReadError> {
        if look.invisible {
            return Ok(());
        }
        if look.at_cluster.contains(&true) {
            self.at_cluster.get_or_insert(edge);
        }
        let label = look.label().map_err(|cause| edge.error(cause))?;
        edge.label = label.map(|label| self.label(label));
        let (source, target) = (edge.target, edge.source);
        let reversed = Edge {
            source,
            target,
            ..edge
        };
        match look.direction() {
            Direction::Forward => self.edges.push(edge),
            Direction::Back => self.edges.push(reversed),
            Direction::Both => self.edges.extend([edge, reversed]),
            // A loop has one way, and a line to a note is no transition.
            Direction::Neither if source == target => self.edges.push(edge),
            Direction::Neither if label.is_none() && self.ends_at_note(edge) => {}
            Direction::Neither => {
                return Err(
                    edge.error("this edge is drawn without an arrowhead, so it has no direction")
                );
            }
        }
        Ok(())
    }

    fn ends_at_note(&self, edge: Edge) -> bool {
        [edge.source, edge.target]
            .iter()
            .any(|end| self.nodes[end.index()].shape == Shape::Note)
    }

    #[inline]
    fn label(&mut self, label: Value<'a>) -> LabelId {
        *self.label_ids.entry(label).or_insert_with(|| {
            self.labels.push(label);
            LabelId::new(self.labels.len() - 1)
        })
    }
}

pub(super) const TWO_IDS_ONE_NAME: &str = "two different node ids spell one name";
