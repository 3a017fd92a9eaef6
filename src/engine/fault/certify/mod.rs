//! Proofs of completeness in polynomial time. They are sound, but do not find every complete suite.
//!
//! Each starts from a *basis*: a node for every state, all apart from each other, and each but the
//! root a child of another. `docs/reference/completeness.md` gives the arguments.

mod chains;
mod converge;
mod fold;

use std::collections::BinaryHeap;

use super::graph::Graph;
use super::reference::Reference;
use super::sieve::{Answers, Sieve};
use super::{NodeId, TestTree};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{Mealy, StateId};

/// Whether `suite` can be shown to be complete for `extra_states`, for a minimal machine.
pub(crate) fn is_certified(
    minimal: &Mealy,
    suite: &TestTree,
    extra_states: usize,
    budget: &mut Budget,
) -> Result<bool, GaveUp> {
    certify(&Reference::as_written(minimal), suite, extra_states, budget)
}

pub(super) fn certify(
    reference: &Reference,
    suite: &TestTree,
    extra_states: usize,
    budget: &mut Budget,
) -> Result<bool, GaveUp> {
    let mut tried = None;
    for find_basis in [nearest_basis, heaviest_basis] {
        let mut graph = Graph::of(reference, suite, budget)?;
        let basis = find_basis(&mut graph, suite, budget)?;
        let Some(nodes) = basis.as_ref().filter(|_| basis != tried) else {
            continue;
        };
        // A basis node's name is its colour.
        nodes.iter().for_each(|&node| graph.add_name(node));
        graph.settle();
        let complete = match extra_states {
            0 => fold::closes(&mut graph, budget)?,
            _ => {
                chains::are_refuted(&mut graph, suite, extra_states, budget)?
                    || converge::closes(&mut graph, extra_states, budget)?
            }
        };
        if complete {
            return Ok(true);
        }
        tried = basis;
    }
    Ok(false)
}

/// The breadth-first state cover, if that is a basis.
fn nearest_basis(
    graph: &mut Graph,
    _: &TestTree,
    budget: &mut Budget,
) -> Result<Option<Vec<NodeId>>, GaveUp> {
    let cover = &graph.reference.cover;
    let mut nodes = vec![TestTree::ROOT; cover.states().len()];
    for &state in cover.states() {
        if let Some((source, input)) = cover.entry(state) {
            let Some((_, node)) = graph.step(nodes[source.index()], input) else {
                return Ok(None);
            };
            nodes[state.index()] = node;
        }
    }
    Landmarks::if_apart(graph, nodes, budget).map(|found| found.map(|marks| marks.nodes))
}

/// The state cover that has the most tests below it, as that of another tool's suite would, if it
/// is a basis.
fn heaviest_basis(
    graph: &mut Graph,
    suite: &TestTree,
    budget: &mut Budget,
) -> Result<Option<Vec<NodeId>>, GaveUp> {
    let sizes = suite.sizes();
    let mut nodes = vec![None; graph.reference.state_count()];
    let mut queue = BinaryHeap::from([(0, TestTree::ROOT)]);
    while let Some((_, node)) = queue.pop() {
        if *nodes[graph.colour(node).index()].get_or_insert(node) == node {
            queue.extend((graph.below(node)).map(|(.., child)| (sizes[child.index()], child)));
        }
    }
    let Some(nodes) = nodes.into_iter().collect() else {
        return Ok(None);
    };
    Landmarks::if_apart(graph, nodes, budget).map(|found| found.map(|marks| marks.nodes))
}

/// A node for each colour, to compare other nodes with.
struct Landmarks {
    nodes: Vec<NodeId>,
    sieve: Sieve<NodeId>,
}

impl Landmarks {
    fn new(nodes: Vec<NodeId>) -> Self {
        let sieve = Sieve::new(nodes.iter().copied().zip((0..).map(StateId::new)));
        Self { nodes, sieve }
    }

    fn if_apart(
        graph: &mut Graph,
        nodes: Vec<NodeId>,
        budget: &mut Budget,
    ) -> Result<Option<Self>, GaveUp> {
        let mut landmarks = Self::new(nodes);
        for at in 0..landmarks.nodes.len() {
            if !landmarks.identify(graph, landmarks.nodes[at], budget)? {
                return Ok(None);
            }
        }
        Ok(Some(landmarks))
    }

    /// Other colours than that of `node`, among them all whose landmark is not apart from it.
    fn rivals(
        &mut self,
        graph: &Graph,
        node: NodeId,
        budget: &mut Budget,
    ) -> Result<Vec<StateId>, GaveUp> {
        let mut rivals = self.sieve.suspects(graph, &[node], 1, budget)?;
        rivals.retain(|&rival| rival != graph.colour(node));
        Ok(rivals)
    }

    /// Whether `node` is apart from the landmark of every other colour.
    fn identify(
        &mut self,
        graph: &mut Graph,
        node: NodeId,
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        for rival in self.rivals(graph, node, budget)? {
            if !graph.apart(node, self.nodes[rival.index()], budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
