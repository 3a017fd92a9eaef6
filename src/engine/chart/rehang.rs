//! Wu and Li's rehung tree, in which each path from the root to a leaf is a configuration.
//!
//! The children of an OR state stay side by side. Each region of an AND state but the first is
//! hung under every leaf of the region before it.

use crate::engine::model::StateId;
use crate::engine::model::chart::{Shape, Tree};

/// A node of a tree that is listed from the top down, each node before its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// The node.
    pub state: StateId,
    /// How many nodes lie above it.
    pub depth: usize,
}

/// The state tree, without its history states.
pub fn state_tree(tree: &Tree) -> impl Iterator<Item = Row> {
    let states = std::iter::once(Tree::ROOT).chain(tree.proper_states());
    states.map(|state| Row {
        state,
        depth: tree.lineage(state).count() - 1,
    })
}

/// The children that every copy of `state` has in the rehung tree.
pub fn rehung_children(tree: &Tree, state: StateId) -> &[StateId] {
    match tree.shape(state) {
        Shape::Or => tree.children(state),
        Shape::And => &tree.children(state)[..1],
        _ => {
            let next_region = |inner| {
                let holder = tree
                    .parent(inner)
                    .filter(|&s| tree.shape(s) == Shape::And)?;
                let regions = tree.children(holder);
                let next = regions.partition_point(|&region| region <= inner);
                regions.get(next..=next)
            };
            tree.lineage(state)
                .find_map(next_region)
                .unwrap_or_default()
        }
    }
}

/// The rehung tree, a row at a time: it has a leaf for every configuration, so it can be huge.
pub fn rehung_tree(tree: &Tree) -> impl Iterator<Item = Row> {
    let mut pending = vec![Row {
        state: Tree::ROOT,
        depth: 0,
    }];
    std::iter::from_fn(move || {
        let row = pending.pop()?;
        let (children, depth) = (rehung_children(tree, row.state), row.depth + 1);
        pending.extend(children.iter().rev().map(|&state| Row { state, depth }));
        Some(row)
    })
}

/// Whether the paper joins two configurations by a transition from `source` to `targets`: it asks
/// only that the first holds the source and the second the target, whatever the other regions do.
pub fn paper_joins(
    tree: &Tree,
    (source, targets): (StateId, &[StateId]),
    from: &[StateId],
    to: &[StateId],
) -> bool {
    let has = |leaves: &[StateId], state| leaves.iter().any(|&leaf| tree.holds(state, leaf));
    // It draws a basic state's loop as a loop.
    let is_loop = targets.is_empty() || targets == [source] && tree.shape(source).is_leaf();
    let arrives = targets
        .iter()
        .all(|&target| has(to, tree.stands_for(target)));
    has(from, source) && if is_loop { from == to } else { arrives }
}
