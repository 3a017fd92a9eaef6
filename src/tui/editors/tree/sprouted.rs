//! A student's tree as an outline.

use std::ops::Range;
use std::sync::Arc;

use crate::analysis::prose::sequences::{Ending, Outline};
use crate::format::words::quote;
use crate::tutor::shapes::tree::{Edge, Growth, Node, Sketch};

/// The nodes that are filled in and can be reached, and the empty ones that grow from them.
pub(super) struct Sprouted {
    pub growth: Arc<dyn Growth>,
    /// It also keeps what hangs under an ended node, in case that is opened again.
    pub sketch: Sketch,
    /// By node: its path, its parent and its children.
    places: Vec<(Vec<Edge>, Option<usize>, Range<usize>)>,
}

impl Sprouted {
    pub fn new(growth: Arc<dyn Growth>) -> Self {
        let (sketch, places) = (Sketch::default(), Vec::new());
        let mut tree = Self {
            growth,
            sketch,
            places,
        };
        tree.sprout();
        tree
    }

    pub fn is_empty(&self, node: usize) -> bool {
        self.node(node).is_none() && !self.is_given(node)
    }

    /// The first, level by level, that is still to be filled in.
    pub fn first_empty(&self) -> Option<usize> {
        (0..self.places.len()).find(|&node| self.is_empty(node))
    }

    pub fn sprout(&mut self) {
        self.places = vec![(Vec::new(), None, 0..0)];
        let mut index = 0;
        while let Some((path, ..)) = self.places.get(index).cloned() {
            let grows =
                self.is_given(index) || self.node(index).is_some_and(|n| n.ending.is_none());
            if grows {
                let first = self.places.len();
                let edges = self.growth.branches(&self.sketch, &path).into_iter();
                let child = |edge| ([&path[..], &[edge]].concat(), Some(index), 0..0);
                self.places.extend(edges.map(child));
                self.places[index].2 = first..self.places.len();
            }
            index += 1;
        }
    }

    pub fn path(&self, node: usize) -> &[Edge] {
        &self.places[node].0
    }

    pub fn node(&self, node: usize) -> Option<&Node> {
        self.sketch.nodes.get(self.path(node))
    }

    pub fn is_given(&self, node: usize) -> bool {
        node == 0 && self.growth.root().is_some()
    }

    /// The node at `path`, or the nearest above it.
    pub fn nearest(&self, path: &[Edge]) -> usize {
        (self
            .places
            .iter()
            .rposition(|place| path.starts_with(&place.0)))
        .unwrap_or(0)
    }
}

impl Outline for Sprouted {
    fn node_count(&self) -> usize {
        self.places.len()
    }

    fn parent(&self, node: usize) -> Option<usize> {
        self.places[node].1
    }

    fn children(&self, node: usize) -> Range<usize> {
        self.places[node].2.clone()
    }

    fn edge(&self, node: usize) -> String {
        let edge = self.path(node).last();
        edge.map_or_else(String::new, |&edge| {
            quote(&self.growth.edges()[edge]).into()
        })
    }

    fn text(&self, node: usize) -> String {
        let given = self.growth.root().filter(|_| node == 0);
        (given.or_else(|| self.node(node).map(|node| node.text.clone()))).unwrap_or("?".into())
    }

    fn ending(&self, node: usize) -> Option<Ending> {
        let reason = self.node(node)?.ending.as_ref()?;
        Some(Ending {
            success: reason.success,
            reason: reason.keyword.to_owned(),
        })
    }
}
