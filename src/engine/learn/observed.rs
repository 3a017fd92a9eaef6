//! All that a system has answered, as a tree, and what that tells apart.

use std::collections::VecDeque;

use itertools::{EitherOrBoth, Itertools};

use crate::engine::fault::{NodeId, TestTree};
use crate::engine::model::{InputId, Names, OutputId, Word};

/// The observation tree.
#[derive(Clone, Debug)]
pub struct Observed {
    tree: TestTree,
    /// By node, the answer to its last input.
    answers: Vec<OutputId>,
    /// The names of the answers.
    pub outputs: Names<OutputId>,
}

impl Default for Observed {
    fn default() -> Self {
        Self {
            tree: TestTree::new(),
            answers: vec![OutputId::default()],
            outputs: Names::new(),
        }
    }
}

impl Observed {
    /// The words that have been applied.
    pub fn tree(&self) -> &TestTree {
        &self.tree
    }

    /// The answer to the last input of a node's word.
    pub fn answer(&self, node: NodeId) -> OutputId {
        self.answers[node.index()]
    }

    /// Notes an answer. The error is the other answer that is on record, if there is one.
    pub fn record(
        &mut self,
        node: NodeId,
        input: InputId,
        answer: &str,
    ) -> Result<NodeId, OutputId> {
        let (child, answer) = (self.tree.grow(node, input), self.outputs.intern(answer));
        if child.index() == self.answers.len() {
            self.answers.push(answer);
        }
        Some(child)
            .filter(|&child| self.answer(child) == answer)
            .ok_or(self.answer(child))
    }

    fn common_children(
        &self,
        one: NodeId,
        other: NodeId,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        let joined = self
            .tree
            .children(one)
            .merge_join_by(self.tree.children(other), |one, other| one.0.cmp(&other.0));
        joined
            .filter_map(EitherOrBoth::both)
            .map(|(one, other)| (one.1, other.1))
    }

    /// The node below `one` at which a shortest word shows that the two are apart. `work` counts the pairs visited.
    pub(super) fn parting(&self, one: NodeId, other: NodeId, work: &mut usize) -> Option<NodeId> {
        // Most pairs part at once, and then nothing is allocated.
        let (mut next, mut waiting) = (Some((one, other)), VecDeque::new());
        while let Some((one, other)) = next {
            *work += 4;
            let mut children = self.common_children(one, other);
            if let Some((one, _)) =
                children.find(|&(one, other)| self.answer(one) != self.answer(other))
            {
                return Some(one);
            }
            waiting.extend(
                self.common_children(one, other)
                    .filter(|&(one, other)| !self.tree.is_leaf(one) && !self.tree.is_leaf(other)),
            );
            next = waiting.pop_front();
        }
        None
    }

    /// A shortest word that both nodes have answered, and differently. Then they are *apart*: they are surely different states.
    pub fn witness(&self, one: NodeId, other: NodeId) -> Option<Word> {
        Some(
            self.tree
                .word_to(self.parting(one, other, &mut 0)?)
                .split_off(self.tree.word_to(one).len()),
        )
    }
}
