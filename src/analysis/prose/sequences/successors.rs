//! A search's record as an outline.

use std::cell::RefCell;
use std::ops::{Deref, Range};

use super::{Detailed, Details, Ending, Legend, Outline};
use crate::engine::identify::{End, NodeId, Rule, Tree, Vector};
use crate::engine::model::InputId;
use crate::format::words::{quote, write_word};

/// A successor tree as an outline. A node's vector is worked out when it is written.
pub struct SuccessorOutline<L> {
    legend: L,
    tree: Tree,
    most_states: usize,
    /// The vectors on the way to the node last written. Neighbouring rows share most of them.
    path: RefCell<Vec<(Option<InputId>, Vector)>>,
}

impl<L: Deref<Target: Legend>> SuccessorOutline<L> {
    /// Past `most_states` a row only counts the rest of its vector.
    pub fn new(legend: L, tree: Tree, most_states: usize) -> Self {
        Self {
            path: RefCell::new(vec![(None, legend.root())]),
            legend,
            tree,
            most_states,
        }
    }

    fn word(&self, node: NodeId) -> String {
        write_word(&self.tree.word(node), self.legend.inputs())
    }
}

impl<L: Deref<Target: Legend>> Outline for SuccessorOutline<L> {
    fn node_count(&self) -> usize {
        self.tree.node_count()
    }

    fn parent(&self, node: usize) -> Option<usize> {
        Some(self.tree.parent(NodeId::new(node))?.0.index())
    }

    fn children(&self, node: usize) -> Range<usize> {
        self.tree.children(NodeId::new(node))
    }

    fn edge(&self, node: usize) -> String {
        let above = self.tree.parent(NodeId::new(node));
        above.map_or_else(String::new, |(_, i)| quote(&self.legend.inputs()[i]).into())
    }

    fn text(&self, node: usize) -> String {
        let mut path = self.path.borrow_mut();
        let word = self.tree.word(NodeId::new(node));
        for (depth, &input) in word.iter().enumerate() {
            if path.get(depth + 1).is_none_or(|step| step.0 != Some(input)) {
                path.truncate(depth + 1);
                let mut next = Vector::default();
                if !self.legend.follow(&path[depth].1, input, &mut next) {
                    return "-".into();
                }
                path.push((Some(input), next));
            }
        }
        self.legend.write(&path[word.len()].1, self.most_states)
    }

    fn ending(&self, node: usize) -> Option<Ending> {
        let end = self.tree.end(NodeId::new(node))?;
        let reason = match end {
            End::Repeat(earlier) if earlier.index() == 0 => "repeats the root".into(),
            End::Repeat(earlier) => format!("repeats {}", self.word(earlier)),
            End::Undefined => "the input is undefined".into(),
            End::Goal | End::Dead => self.legend.reason(end).unwrap_or_default().into(),
        };
        let success = end == End::Goal;
        Some(Ending { success, reason })
    }
}

impl<L: Deref<Target: Legend>> Detailed for SuccessorOutline<L> {
    fn details(&self, node: usize) -> Details {
        let word = self.tree.word(NodeId::new(node));
        Details {
            word: self.word(NodeId::new(node)),
            rows: self.legend.answers(&word, self.most_states),
        }
    }
}
