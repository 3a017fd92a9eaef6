//! Refutes each chain of extra states in turn: see [`Chain`].

use std::ops::Range;

use itertools::Itertools;

use super::Landmarks;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::chain::{Chain, ChainOrder, Copies};
use crate::engine::fault::graph::Graph;
use crate::engine::fault::sieve::Answers;
use crate::engine::fault::windows::Windows;
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::model::{InputId, StateId};

/// Whether no chain of `k` extra states can hide a fault. Nothing in `graph` is merged yet.
pub(super) fn are_refuted(
    graph: &mut Graph,
    suite: &TestTree,
    k: usize,
    budget: &mut Budget,
) -> Result<bool, GaveUp> {
    let (machine, cover) = (&graph.reference.machine, &graph.reference.cover);
    let is_covers = |state: StateId| {
        let entry = suite.parent(graph.named()[state.index()]);
        entry.map(|(parent, input)| (graph.colour(parent), input)) == cover.entry(state)
    };
    if k > Chain::LONGEST || !machine.states().ids().all(is_covers) {
        return Ok(false);
    }
    let Some((near, last)) = layers(graph, k, budget)? else {
        return Ok(false);
    };
    let shared = shared_words(graph, &near, budget)?;
    let Some(landmarks) = Landmarks::if_apart(graph, shared, budget)? else {
        return Ok(false);
    };
    let Some(windows) = Windows::of(graph, suite, k + 1, budget)? else {
        return Ok(false);
    };
    let order = &ChainOrder::new(cover);
    let mut refuter = Refuter {
        graph,
        suite,
        windows: &windows,
        landmarks,
        trusted: Vec::new(),
    };
    for &node in &near[last] {
        let word = suite.word_to(node);
        let (run, start) = (machine.run(machine.initial(), &word), word.len() - k);
        let chain = Chain {
            order,
            states: &run.states[start..],
            inputs: &word[start..],
        };
        if !refuter.refutes(chain, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Nodes, and the stretch of them that lies furthest out.
type Layers = (Vec<NodeId>, Range<usize>);

/// The nodes within `k` inputs of the basis if the suite has them all, and the furthest of them.
fn layers(graph: &Graph, k: usize, budget: &mut Budget) -> Result<Option<Layers>, GaveUp> {
    let machine = &graph.reference.machine;
    let mut near = graph.named().to_vec();
    let mut layer = 0..near.len();
    for _ in 0..k {
        for at in layer.clone() {
            budget.spend(machine.inputs().len())?;
            let node = near[at];
            if graph.below(node).count() < machine.moves(graph.colour(node)).count() {
                return Ok(None);
            }
            let children = graph.below(node).map(|(.., child)| child);
            near.extend(children.filter(|&child| graph.name(child).is_none()));
        }
        layer = layer.end..near.len();
    }
    Ok(Some((near, layer)))
}

/// For each colour, a new node with the words that all of `nodes` in that colour have below them.
fn shared_words(
    graph: &mut Graph,
    nodes: &[NodeId],
    budget: &mut Budget,
) -> Result<Vec<NodeId>, GaveUp> {
    let colours = graph.reference.machine.states().ids();
    let roots = colours.map(|colour| graph.add_node(colour)).collect_vec();
    let mut pending = roots.iter().map(|&root| (root, Vec::new())).collect_vec();
    for &node in nodes.iter().rev() {
        pending[graph.colour(node).index()].1.push(node);
    }
    while let Some((shared, members)) = pending.pop() {
        for (input, output, child) in graph.below(members[0]).collect_vec() {
            let children = members.iter().map_while(|&node| graph.step(node, input));
            let children = children.map(|(_, child)| child).collect_vec();
            budget.spend(4 * children.len())?;
            if children.len() == members.len() {
                let next = graph.add_node(graph.colour(child));
                graph.connect(shared, input, output, next);
                pending.push((next, children));
            }
        }
    }
    graph.settle();
    Ok(roots)
}

struct Refuter<'a, 'g> {
    graph: &'g mut Graph<'a>,
    suite: &'g TestTree,
    windows: &'g Windows,
    /// What every state of the implementation answers, by its colour.
    landmarks: Landmarks,
    /// By input, whether the last extra state is known to be right on it.
    trusted: Vec<bool>,
}

impl Refuter<'_, '_> {
    fn refutes(&mut self, chain: Chain, budget: &mut Budget) -> Result<bool, GaveUp> {
        let machine = &self.graph.reference.machine;
        self.trusted.clear();
        self.trusted.resize(machine.inputs().len(), false);
        let mut open = machine.moves(chain.end()).map(|(i, _)| i).collect_vec();
        while !open.is_empty() {
            let before = open.len();
            for &input in &open {
                self.trusted[input.index()] = self.is_right(chain, input, budget)?;
            }
            open.retain(|input| !self.trusted[input.index()]);
            if open.len() == before {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the last extra state must answer `input` rightly and go to the right colour.
    fn is_right(
        &mut self,
        chain: Chain,
        input: InputId,
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        let machine = &self.graph.reference.machine;
        let (window, mut left) = ([chain.inputs, &[input]].concat(), None);
        for node in self.windows.ends(chain.states[0], &window) {
            let mut word = self.suite.word_to(node);
            word.pop();
            budget.spend(4 * word.len())?;
            let states = machine.run(machine.initial(), &word).states;
            if !chain.is_reached_by(&states, &word, |input| self.trusted[input.index()]) {
                continue;
            }
            let rivals = match left.take() {
                Some(rivals) => rivals,
                None => self.landmarks.rivals(self.graph, node, budget)?,
            };
            let alive = left.insert(Vec::new());
            for rival in rivals {
                if !self.rules_out(chain, node, rival, budget)? {
                    alive.push(rival);
                }
            }
            if alive.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether no state of the colour `rival` could answer as `node` does.
    fn rules_out(
        &mut self,
        chain: Chain,
        node: NodeId,
        rival: StateId,
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        let machine = &self.graph.reference.machine;
        let mut pending: Vec<(NodeId, StateId, Copies)> = Vec::new();
        let mut next = Some((node, rival, chain.copies_of(rival)));
        while let Some((here, state, copies)) = next {
            let at_end = chain.may_be_at_end(copies);
            let landmark = self.landmarks.nodes[state.index()];
            if (at_end || here == node) && self.graph.apart(here, landmark, budget)? {
                return Ok(true);
            }
            for (input, output, child) in self.graph.below(here) {
                budget.spend(4)?;
                let known = !at_end || self.trusted[input.index()];
                let Some(step) = machine.step(state, input).filter(|_| known) else {
                    continue;
                };
                if step.output != output {
                    return Ok(true);
                }
                if step.target != self.graph.colour(child) {
                    let copies = chain.after(copies, state, input, step.target);
                    pending.push((child, step.target, copies));
                }
            }
            next = pending.pop();
        }
        Ok(false)
    }
}
