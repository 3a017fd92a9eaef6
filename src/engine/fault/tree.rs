//! A test suite as the prefix tree of its tests.

use std::iter::successors;

use crate::engine::model::{InputId, Mealy, StateId, Word, id_type, ids, traced_word};

id_type!(
    /// A node of a [`TestTree`]: a prefix of some test. A node's id is above its parent's.
    NodeId
);

/// What a suite takes to run, once tests that are prefixes of others are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// The number of tests, each of which begins with a reset.
    pub tests: u64,
    /// The inputs of all tests together.
    pub inputs: u64,
}

impl Cost {
    /// The inputs, plus one reset a test.
    pub fn total(self) -> u64 {
        self.tests + self.inputs
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: Option<NodeId>,
    input: InputId,
    first_child: Option<NodeId>,
    /// Siblings are kept in the order of their inputs.
    next_sibling: Option<NodeId>,
}

/// A set of words closed under prefixes. Its tests are its leaves; the root alone is no test.
#[derive(Clone, Debug)]
pub struct TestTree {
    nodes: Vec<Node>,
}

impl TestTree {
    /// The empty word.
    pub const ROOT: NodeId = NodeId::new(0);

    /// A tree with only its root: no tests.
    pub fn new() -> Self {
        Self {
            nodes: vec![Node::default()],
        }
    }

    /// The number of nodes, the root included.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Every node, parents before their children.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + DoubleEndedIterator + use<> {
        ids(self.nodes.len())
    }

    /// The memory that the tree takes, for [`Budget::hold`](crate::engine::budget::Budget::hold).
    pub fn bytes(&self) -> usize {
        self.nodes.len() * size_of::<Node>()
    }

    /// The node before this one and the input between them.
    #[inline]
    pub fn parent(&self, node: NodeId) -> Option<(NodeId, InputId)> {
        let node = self.nodes[node.index()];
        Some((node.parent?, node.input))
    }

    /// In the order of the inputs.
    #[inline]
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = (InputId, NodeId)> + Clone {
        let first = self.nodes[node.index()].first_child;
        successors(first, |child| self.nodes[child.index()].next_sibling)
            .map(|child| (self.nodes[child.index()].input, child))
    }

    /// The node after one more input, if some test goes there.
    #[inline]
    pub fn child(&self, node: NodeId, input: InputId) -> Option<NodeId> {
        let (found, child) = self.children(node).find(|&(other, _)| other >= input)?;
        (found == input).then_some(child)
    }

    /// Whether a test ends at this node.
    #[inline]
    pub fn is_leaf(&self, node: NodeId) -> bool {
        self.nodes[node.index()].first_child.is_none()
    }

    /// The node that `word` leads to from `start`, if the tree has it.
    pub fn find(&self, start: NodeId, word: &[InputId]) -> Option<NodeId> {
        (word.iter()).try_fold(start, |node, &input| self.child(node, input))
    }

    /// The child of `node` on `input`, which is added if it is not there.
    pub fn grow(&mut self, node: NodeId, input: InputId) -> NodeId {
        let (mut before, mut after) = (None, None);
        for (other, child) in self.children(node) {
            if other == input {
                return child;
            }
            if other > input {
                after = Some(child);
                break;
            }
            before = Some(child);
        }
        let child = NodeId::new(self.nodes.len());
        self.nodes.push(Node {
            parent: Some(node),
            input,
            first_child: None,
            next_sibling: after,
        });
        match before {
            Some(sibling) => self.nodes[sibling.index()].next_sibling = Some(child),
            None => self.nodes[node.index()].first_child = Some(child),
        }
        child
    }

    /// Adds `word` below `start`, and returns the node where it ends.
    pub fn extend(&mut self, start: NodeId, word: &[InputId]) -> NodeId {
        (word.iter()).fold(start, |node, &input| self.grow(node, input))
    }

    /// Adds a test, and returns the node where it ends.
    pub fn insert(&mut self, test: &[InputId]) -> NodeId {
        self.extend(Self::ROOT, test)
    }

    /// The word from the root to `node`.
    pub fn word_to(&self, node: NodeId) -> Word {
        traced_word(self.parent(node), |parent| self.parent(parent))
    }

    /// Every node in the dictionary order of their words.
    pub fn preorder(&self) -> impl Iterator<Item = NodeId> {
        successors(Some(Self::ROOT), |&node| {
            let mut upwards = successors(Some(node), |node| self.nodes[node.index()].parent);
            let first_child = self.nodes[node.index()].first_child;
            first_child.or_else(|| upwards.find_map(|node| self.nodes[node.index()].next_sibling))
        })
    }

    /// The tests, none a prefix of another, in dictionary order.
    pub fn tests(&self) -> impl Iterator<Item = Word> {
        let leaves = self.preorder().skip(1).filter(|&node| self.is_leaf(node));
        leaves.map(|leaf| self.word_to(leaf))
    }

    /// The length of each node's word, by node.
    pub fn depths(&self) -> Vec<u32> {
        let mut depths = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            depths.push(node.parent.map_or(0, |parent| depths[parent.index()] + 1));
        }
        depths
    }

    /// How many nodes lie at or below each node.
    pub(super) fn sizes(&self) -> Vec<u32> {
        let mut sizes = vec![1; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                sizes[parent.index()] += sizes[index];
            }
        }
        sizes
    }

    /// The state that each node's word leads to, by node; none past an undefined input.
    pub fn states(&self, machine: &Mealy) -> Vec<Option<StateId>> {
        let mut states = Vec::with_capacity(self.nodes.len());
        states.push(Some(machine.initial()));
        for node in &self.nodes[1..] {
            let source = node.parent.and_then(|parent| states[parent.index()]);
            states.push(source.and_then(|source| Some(machine.step(source, node.input)?.target)));
        }
        states
    }

    /// The tests and inputs that it takes to run every leaf's word.
    pub fn cost(&self) -> Cost {
        let mut cost = Cost::default();
        for (node, depth) in self.nodes().zip(self.depths()).skip(1) {
            if self.is_leaf(node) {
                cost.tests += 1;
                cost.inputs += u64::from(depth);
            }
        }
        cost
    }
}

impl Default for TestTree {
    fn default() -> Self {
        Self::new()
    }
}

impl<W: AsRef<[InputId]>> FromIterator<W> for TestTree {
    fn from_iter<T: IntoIterator<Item = W>>(tests: T) -> Self {
        let mut tree = Self::new();
        for test in tests {
            tree.insert(test.as_ref());
        }
        tree
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::engine::random::Random;
    use crate::engine::testing::words_up_to;

    #[test]
    fn the_tests_are_the_words_that_no_other_extends() {
        let (all, random) = (words_up_to(3, 4), &mut Random::new(0));
        for count in 0..40 {
            let words = (0..count).map(|_| random.pick(&all).unwrap()).collect_vec();
            let extended = |word: &Word| words.iter().any(|w| *w != word && w.starts_with(word));
            let longest = words.iter().filter(|w| !w.is_empty() && !extended(w));
            let longest = longest.map(|&w| w.clone()).sorted().dedup().collect_vec();
            let tree: TestTree = words.iter().collect();
            assert_eq!(tree.tests().collect_vec(), longest);
            let cost: usize = longest.iter().map(|test| test.len() + 1).sum();
            assert_eq!(tree.cost().total(), cost as u64);
        }
    }
}
