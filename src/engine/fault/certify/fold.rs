//! With no extra states every node is some basis node. A transition is right once every other
//! target is ruled out; its node is then merged with its target, which is evidence for the rest.

use std::collections::VecDeque;

use itertools::Itertools;

use super::Landmarks;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::NodeId;
use crate::engine::fault::graph::Graph;
use crate::engine::model::{InputId, StateId};

/// Longer lists of rivals are not kept, so that memory stays linear.
const MOST_KEPT: usize = 128;

/// Whether every transition can be shown to be right.
pub(super) fn closes(graph: &mut Graph, budget: &mut Budget) -> Result<bool, GaveUp> {
    let machine = &graph.reference.machine;
    let cells = machine.states().len() * machine.inputs().len();
    let mut folding = Folding {
        basis: Landmarks::new(graph.named().to_vec()),
        rivals: vec![None; cells],
        queued: vec![false; cells],
        graph,
    };
    let mut open = machine.transitions().map(|(s, i, _)| (s, i)).collect_vec();
    let mut by_cases = false;
    loop {
        let before = open.len();
        folding.sweep(&open, by_cases, budget)?;
        let graph = &*folding.graph;
        open.retain(|&(state, input)| {
            let step = graph.step(graph.named()[state.index()], input);
            step.is_none_or(|(_, target)| graph.name(target).is_none())
        });
        if open.is_empty() || (by_cases && open.len() == before) {
            return Ok(open.is_empty());
        }
        by_cases = open.len() == before;
    }
}

struct Folding<'a, 'g> {
    graph: &'g mut Graph<'a>,
    basis: Landmarks,
    /// By transition, the wrong targets that are not yet ruled out.
    rivals: Vec<Option<Vec<StateId>>>,
    queued: Vec<bool>,
}

impl Folding<'_, '_> {
    fn cell(&self, (state, input): (StateId, InputId)) -> usize {
        state.index() * self.graph.reference.machine.inputs().len() + input.index()
    }

    /// Tries each of `transitions`, and again each that gets new evidence.
    fn sweep(
        &mut self,
        transitions: &[(StateId, InputId)],
        by_cases: bool,
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        let mut queue = VecDeque::new();
        self.enqueue(&mut queue, transitions);
        while let Some(transition) = queue.pop_front() {
            budget.spend(1)?;
            let cell = self.cell(transition);
            self.queued[cell] = false;
            let Some(node) = self.graph.open_target(transition.0, transition.1) else {
                continue;
            };
            let mut rivals = match self.rivals[cell].take() {
                Some(rivals) => rivals,
                None => self.basis.rivals(self.graph, node, budget)?,
            };
            while let Some(&rival) = rivals.last()
                && self.is_impossible(node, rival, by_cases, budget)?
            {
                rivals.pop();
            }
            if rivals.is_empty() {
                let target = self.basis.nodes[self.graph.colour(node).index()];
                self.graph.merge(node, target, budget)?;
                self.graph.settle();
                let touched = std::mem::take(&mut self.graph.touched);
                self.enqueue(&mut queue, &touched);
            } else if rivals.len() <= MOST_KEPT {
                self.rivals[cell] = Some(rivals);
            }
        }
        Ok(())
    }

    fn enqueue(&mut self, queue: &mut VecDeque<(StateId, InputId)>, new: &[(StateId, InputId)]) {
        for &transition in new {
            let cell = self.cell(transition);
            if !std::mem::replace(&mut self.queued[cell], true) {
                queue.push_back(transition);
            }
        }
    }

    /// Whether it contradicts the suite that `node` is `state`. With `by_cases` it also does if
    /// that leaves some other transition with no possible target.
    fn is_impossible(
        &mut self,
        node: NodeId,
        state: StateId,
        by_cases: bool,
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        let mark = self.graph.mark();
        let landmark = self.basis.nodes[state.index()];
        let impossible = !self.graph.merge(node, landmark, budget)?
            || (by_cases && self.strands_a_transition(budget)?);
        self.graph.go_back(mark);
        Ok(impossible)
    }

    fn strands_a_transition(&mut self, budget: &mut Budget) -> Result<bool, GaveUp> {
        let touched = self.graph.touched.iter().copied().unique().collect_vec();
        'transitions: for (state, input) in touched {
            let Some(node) = self.graph.open_target(state, input) else {
                continue;
            };
            let machine = &self.graph.reference.machine;
            let right = machine.step(state, input).map(|step| step.target);
            for target in right.into_iter().chain(machine.states().ids()) {
                if !self.is_impossible(node, target, false, budget)? {
                    continue 'transitions;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }
}
