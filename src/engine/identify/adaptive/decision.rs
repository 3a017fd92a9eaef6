//! A strategy as a decision tree.

use std::ops::Range;

use super::{Game, Position};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Mealy, OutputId, StateId, Word};

/// One node of an adaptive sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The node above, and what was seen on the way from it.
    pub parent: Option<(usize, Option<OutputId>)>,
    /// What to apply next. A leaf has nothing, nor has a root that looks at the state's own output.
    pub input: Option<InputId>,
    /// The positions of the nodes below, one for each output that can be seen.
    pub children: Range<usize>,
    /// The first starting state that comes here; at a leaf of an adaptive distinguishing
    /// sequence, the only one.
    pub start: StateId,
}

/// The root is node 0, and a parent comes before its children.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionTree {
    nodes: Vec<Decision>,
}

impl DecisionTree {
    /// Plays until every branch is won. `plan` is given the states that the machine may be in;
    /// its word is followed until the outputs differ.
    pub(super) fn grow(
        machine: &Mealy,
        game: Game,
        root: &Position,
        budget: &mut Budget,
        mut plan: impl FnMut(&[StateId]) -> Word,
    ) -> Result<Self, GaveUp> {
        let node = |parent, position: &Position| Decision {
            parent,
            input: None,
            children: 0..0,
            start: position.candidates()[0].0,
        };
        let mut nodes = vec![node(None, root)];
        let mut pending = vec![(0, root.clone(), Word::new().into_iter())];
        while let Some((index, position, mut rest)) = pending.pop() {
            budget.spend(64 + 8 * position.candidates().len())?;
            budget.hold(size_of_val(&nodes[..]))?;
            if rest.len() == 0 && !position.is_won(game) {
                rest = plan(&position.current()).into_iter();
            }
            let Some(input) = rest.next() else { continue };
            let branches = position.branches(machine, game, input).unwrap_or_default();
            if branches.len() > 1 {
                rest = Word::new().into_iter();
            }
            nodes[index].input = Some(input);
            nodes[index].children = nodes.len()..nodes.len() + branches.len();
            for (heard, position) in branches {
                nodes.push(node(Some((index, heard)), &position));
                pending.push((nodes.len() - 1, position, std::mem::take(&mut rest)));
            }
        }
        Ok(Self { nodes })
    }

    /// The tree that first looks at the state's own output, and then goes on with one of `trees`.
    pub(super) fn after_looking(trees: Vec<(OutputId, Self)>) -> Self {
        let root = Decision {
            parent: None,
            input: None,
            children: 1..1 + trees.len(),
            start: StateId::default(),
        };
        let (mut nodes, mut lower) = (vec![root], Vec::new());
        let first_lower = 1 + trees.len();
        for (seen, tree) in trees {
            let (top, shift) = (nodes.len(), first_lower + lower.len() - 1);
            let moved = |node: usize| if node == 0 { top } else { node + shift };
            let mut all = tree.nodes.into_iter().map(|node| Decision {
                parent: (node.parent.map(|(parent, heard)| (moved(parent), heard)))
                    .or(Some((0, Some(seen)))),
                children: node.children.start + shift..node.children.end + shift,
                ..node
            });
            nodes.extend(all.next());
            lower.extend(all);
        }
        nodes.extend(lower);
        Self { nodes }
    }

    /// The nodes, the root first and each after its parent.
    pub fn nodes(&self) -> &[Decision] {
        &self.nodes
    }

    /// The most inputs that any start needs.
    pub fn height(&self) -> usize {
        let mut depths = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let below = |parent: usize| depths[parent] + self.nodes[parent].input.iter().len();
            depths.push(node.parent.map_or(0, |(parent, _)| below(parent)));
        }
        depths.into_iter().max().unwrap_or(0)
    }

    /// The inputs that lead to a node.
    pub fn word(&self, node: usize) -> Word {
        let above = |&node: &usize| self.nodes[node].parent.map(|(parent, _)| parent);
        let up = std::iter::successors(above(&node), above);
        let mut word: Word = up.filter_map(|node| self.nodes[node].input).collect();
        word.reverse();
        word
    }

    /// Each leaf's starting state with the inputs that it meets, in the order of the states.
    pub fn by_state(&self) -> impl Iterator<Item = (StateId, Word)> {
        let leaves = (0..self.nodes.len()).filter(|&node| self.nodes[node].children.is_empty());
        let mut leaves: Vec<_> = leaves.map(|leaf| (self.nodes[leaf].start, leaf)).collect();
        leaves.sort_unstable();
        (leaves.into_iter()).map(|(state, leaf)| (state, self.word(leaf)))
    }
}
