//! The states that are active together.

use crate::engine::model::StateId;
use crate::engine::model::chart::{Shape, Tree};

/// Entering, leaving and asking cost the same in a chart of any size.
#[derive(Clone, Debug)]
pub struct Active {
    is_active: Vec<bool>,
    /// For an OR state, the child that was entered last.
    child: Vec<StateId>,
}

impl Active {
    /// Only the root.
    pub(super) fn none(tree: &Tree) -> Self {
        let mut is_active = vec![false; tree.names().len()];
        is_active[Tree::ROOT.index()] = true;
        let child = vec![Tree::ROOT; is_active.len()];
        Self { is_active, child }
    }

    /// Whether a state is active.
    #[inline]
    pub fn contains(&self, state: StateId) -> bool {
        self.is_active[state.index()]
    }

    #[inline]
    pub(super) fn enter(&mut self, tree: &Tree, state: StateId) {
        self.is_active[state.index()] = true;
        if let Some(parent) = tree.parent(state) {
            self.child[parent.index()] = state;
        }
    }

    #[inline]
    pub(super) fn leave(&mut self, state: StateId) {
        self.is_active[state.index()] = false;
    }

    /// The active child of an active OR state.
    #[inline]
    pub(super) fn child(&self, state: StateId) -> StateId {
        self.child[state.index()]
    }

    /// Whether a final state at the top is reached, after which every event is dropped.
    #[inline]
    pub fn has_ended(&self, tree: &Tree) -> bool {
        tree.shape(self.child(Tree::ROOT)) == Shape::Final
    }

    /// The active children of an active state.
    #[inline]
    pub(super) fn children<'a>(&'a self, tree: &'a Tree, state: StateId) -> &'a [StateId] {
        match tree.shape(state) {
            Shape::Or => std::slice::from_ref(&self.child[state.index()]),
            _ => tree.children(state),
        }
    }

    /// Appends the active states inside `state`, in document order.
    pub(super) fn inside(&self, tree: &Tree, state: StateId, states: &mut Vec<StateId>) {
        for &child in self.children(tree, state) {
            states.push(child);
            self.inside(tree, child, states);
        }
    }

    /// The active basic states in document order, which tell all the rest.
    pub fn leaves(&self, tree: &Tree) -> Vec<StateId> {
        let mut states = Vec::new();
        self.inside(tree, Tree::ROOT, &mut states);
        states.retain(|&state| tree.shape(state).is_leaf());
        states
    }

    /// Changes from the configuration of the basic states `from` to that of `to`.
    pub(super) fn switch(&mut self, tree: &Tree, from: &[StateId], to: &[StateId]) {
        for &leaf in from {
            for state in tree.lineage(leaf) {
                if state == Tree::ROOT || !self.contains(state) {
                    break;
                }
                self.leave(state);
            }
        }
        for &leaf in to {
            for state in tree.lineage(leaf) {
                if self.contains(state) {
                    break;
                }
                self.enter(tree, state);
            }
        }
    }
}

/// The name of a configuration, and of its state in the flat machine: `ready+empty`.
pub fn configuration_name(tree: &Tree, leaves: &[StateId]) -> String {
    tree.names().spell(leaves).join("+")
}

/// How many configurations the tree has, reachable or not; `None` if past counting.
pub fn count_configurations(tree: &Tree) -> Option<u128> {
    fn count(tree: &Tree, state: StateId) -> Option<u128> {
        let mut counts = tree.children(state).iter().map(|&child| count(tree, child));
        match tree.shape(state) {
            Shape::Or => counts.try_fold(0u128, |sum, count| sum.checked_add(count?)),
            _ => counts.try_fold(1u128, |product, count| product.checked_mul(count?)),
        }
    }
    count(tree, Tree::ROOT)
}

/// The basic states of every configuration, one at a time, in the order of the rehung tree.
pub fn all_configurations(tree: &Tree) -> impl Iterator<Item = Vec<StateId>> {
    let first = first_leaves(tree, Tree::ROOT);
    std::iter::successors(Some(first), |leaves| next_leaves(tree, Tree::ROOT, leaves))
}

fn first_leaves(tree: &Tree, state: StateId) -> Vec<StateId> {
    let children = tree.children(state);
    match tree.shape(state) {
        Shape::Or => first_leaves(tree, children[0]),
        Shape::And => (children.iter().flat_map(|&c| first_leaves(tree, c))).collect(),
        _ => vec![state],
    }
}

/// Counts on by one, like an odometer whose wheels are the regions.
fn next_leaves(tree: &Tree, state: StateId, leaves: &[StateId]) -> Option<Vec<StateId>> {
    let children = tree.children(state);
    match tree.shape(state) {
        Shape::Or => {
            let after = children.partition_point(|&child| child <= leaves[0]);
            next_leaves(tree, children[after - 1], leaves)
                .or_else(|| Some(first_leaves(tree, *children.get(after)?)))
        }
        Shape::And => children.iter().enumerate().rev().find_map(|(at, &region)| {
            let (before, rest) = leaves.split_at(leaves.partition_point(|&leaf| leaf < region));
            let in_region = &rest[..rest.partition_point(|&leaf| tree.holds(region, leaf))];
            let mut next = [before, &next_leaves(tree, region, in_region)?].concat();
            next.extend(
                children[at + 1..]
                    .iter()
                    .flat_map(|&c| first_leaves(tree, c)),
            );
            Some(next)
        }),
        _ => None,
    }
}
