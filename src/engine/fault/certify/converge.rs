//! With k extra states, a walk of k + 1 inputs from the basis must visit some state twice. These
//! are the arguments of the H method and of the SPY method, which build on that.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::Landmarks;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::NodeId;
use crate::engine::fault::graph::Graph;
use crate::engine::model::{InputId, StateId};

/// Whether every transition can be shown to converge with its target, but for some whose walks
/// are all checked as the H method checks them.
pub(super) fn closes(graph: &mut Graph, k: usize, budget: &mut Budget) -> Result<bool, GaveUp> {
    let reference = graph.reference;
    let moves = |&state| reference.machine.moves(state).map(move |(i, _)| (state, i));
    let mut open = reference
        .cover
        .states()
        .iter()
        .flat_map(moves)
        .collect_vec();
    let mut walks = Walks {
        basis: Landmarks::new(graph.named().to_vec()),
        identified: FixedBitSet::with_capacity(graph.node_count()),
        graph,
        k,
    };
    loop {
        if walks.all_are_checked(&open, budget)? {
            return Ok(true);
        }
        let mut left = Vec::new();
        for &transition in &open {
            if !walks.converges(transition, budget)? {
                left.push(transition);
            }
        }
        if left.len() == open.len() {
            return Ok(false);
        }
        open = left;
    }
}

struct Walks<'a, 'g> {
    graph: &'g mut Graph<'a>,
    basis: Landmarks,
    /// Nodes that are known to be apart from the basis nodes of all other colours.
    identified: FixedBitSet,
    k: usize,
}

impl Walks<'_, '_> {
    fn target(&self, (state, input): (StateId, InputId)) -> Option<NodeId> {
        let step = self.graph.step(self.basis.nodes[state.index()], input);
        step.map(|(_, node)| node)
    }

    fn all_are_checked(
        &mut self,
        transitions: &[(StateId, InputId)],
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        for &transition in transitions {
            match self.target(transition) {
                Some(node) if self.graph.name(node).is_some() => {}
                Some(node) if self.are_checked([node, node], |_| false, budget)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Merges a transition's node with its target's, if they can be shown to be equivalent.
    fn converges(
        &mut self,
        transition: (StateId, InputId),
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        let Some(node) = self.target(transition) else {
            return Ok(false);
        };
        let target = self.basis.nodes[self.graph.colour(node).index()];
        let converges = self.are_checked([node, target], |[a, b]| a == b, budget)?;
        if converges {
            self.graph.merge(node, target, budget)?;
            self.graph.settle();
        }
        Ok(converges)
    }

    /// Whether both nodes have every word of k inputs, until it `ends`, and the nodes along each
    /// are apart from each other and from the basis wherever their colours differ.
    fn are_checked(
        &mut self,
        start: [NodeId; 2],
        ends: impl Fn([NodeId; 2]) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        let machine = &self.graph.reference.machine;
        let (mut pending, mut path) = (vec![(start, 0)], Vec::<NodeId>::new());
        while let Some((pair, depth)) = pending.pop() {
            if ends(pair) {
                continue;
            }
            budget.spend(machine.inputs().len() + depth)?;
            path.truncate(if start[0] == start[1] {
                depth
            } else {
                2 * depth
            });
            for node in pair.into_iter().dedup() {
                if !self.stands_apart(node, &path, budget)? {
                    return Ok(false);
                }
                path.push(node);
            }
            let colour = self.graph.colour(pair[0]);
            for (input, _) in machine.moves(colour).filter(|_| depth < self.k) {
                let [Some(one), Some(other)] = pair.map(|node| self.graph.step(node, input)) else {
                    return Ok(false);
                };
                pending.push(([one.1, other.1], depth + 1));
            }
        }
        Ok(true)
    }

    fn stands_apart(
        &mut self,
        node: NodeId,
        before: &[NodeId],
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        if self.graph.name(node).is_some() {
            return Ok(true);
        }
        if !self.identified[node.index()] && !self.basis.identify(self.graph, node, budget)? {
            return Ok(false);
        }
        self.identified.insert(node.index());
        for &other in before {
            let graph = &mut *self.graph;
            let settled = graph.name(other).is_some() || graph.colour(other) == graph.colour(node);
            if !settled && !graph.apart(node, other, budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
