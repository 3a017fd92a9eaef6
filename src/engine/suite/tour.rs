//! The cheapest walks that take every edge of a graph: the Chinese postman (Edmonds and Johnson,
//! 1973), who may also start again.
//!
//! One more node, the hub, stands for the restart: every walk leaves it for the start and comes
//! back to it. A minimum-cost flow says which edges to repeat so that each node is left as often
//! as it is entered, and an Euler circuit, cut at the hub, gives the walks.

use super::StateCover;
use super::flow::{Arc, cheapest_flow};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{Mealy, StateId, Word};

/// What makes one set of walks cheaper than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cheapest {
    /// The fewest walks, then the fewest steps.
    Walks,
    /// The fewest steps, then the fewest walks.
    Steps,
    /// The least sum of the two, which is a suite's cost.
    Sum,
}

/// Edges to be covered by walks.
#[derive(Clone, Copy, Debug)]
pub struct WalkCover<'a> {
    /// How many states the graph has.
    pub states: usize,
    /// Source and target.
    pub edges: &'a [(StateId, StateId)],
    /// Where each walk begins.
    pub start: StateId,
    /// Where each walk must end; anywhere if `None`.
    pub goal: Option<StateId>,
}

impl WalkCover<'_> {
    /// The cheapest walks that together take every edge, each as places in `edges`. `None` if
    /// some edge lies on no walk from the start to the goal.
    pub fn solve(
        &self,
        cheapest: Cheapest,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Vec<usize>>>, GaveUp> {
        let may_end = |state| self.goal.is_none_or(|goal| goal == state);
        self.solve_for(|_| true, may_end, cheapest, budget)
    }

    /// As [`WalkCover::solve`], where only some edges are required, and `may_end` replaces the
    /// goal. It is `None` too if the cheapest flow leaves some required cycle apart from the rest.
    pub fn solve_for(
        &self,
        is_required: impl Fn(usize) -> bool,
        may_end: impl Fn(StateId) -> bool,
        cheapest: Cheapest,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Vec<usize>>>, GaveUp> {
        if self.edges.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let arcs = self.arcs(may_end, cheapest);
        // The restart, which follows the edges, is taken at least once too.
        let restart = self.edges.len();
        let required = (0..=restart).filter(|&arc| arc == restart || is_required(arc));
        let mut supply = vec![0; self.states + 1];
        for arc in required.clone().map(|arc| arcs[arc]) {
            supply[arc.from as usize] -= 1;
            supply[arc.to as usize] += 1;
        }
        let Some(mut times) = cheapest_flow(&arcs, supply, budget)? else {
            return Ok(None);
        };
        required.for_each(|arc| times[arc] += 1);
        let length: usize = times.iter().map(|&times| times as usize).sum();
        budget.hold(length.saturating_mul(2 * size_of::<usize>()))?;
        budget.spend(length)?;
        let circuit = euler_circuit(&arcs, times, self.states);
        let walks = circuit.split(|&arc| arc >= self.edges.len());
        let walks = walks.filter(|walk| !walk.is_empty()).map(<[_]>::to_vec);
        Ok((circuit.len() == length).then(|| walks.collect()))
    }

    /// The edges, then the arc out of the hub, then those into it.
    fn arcs(&self, may_end: impl Fn(StateId) -> bool, cheapest: Cheapest) -> Vec<Arc> {
        let hub = self.states as u32;
        // Any improvement is a simple cycle, with at most one restart and `states` steps.
        let (step_cost, walk_cost) = match cheapest {
            Cheapest::Walks => (1, hub + 1),
            Cheapest::Steps => (2, 1),
            Cheapest::Sum => (1, 1),
        };
        let node = |state: StateId| state.index() as u32;
        let arc = |from, to, cost| Arc { from, to, cost };
        let edges = (self.edges.iter()).map(|&(from, to)| arc(node(from), node(to), step_cost));
        let ends = (0..hub).filter(|&end| may_end(StateId::new(end as usize)));
        let restart = arc(hub, node(self.start), walk_cost);
        (edges.chain([restart]))
            .chain(ends.map(|end| arc(end, hub, 0)))
            .collect()
    }
}

/// Hierholzer's circuit from `hub`, the last node, taking each arc that it can reach `times[arc]` times.
fn euler_circuit(arcs: &[Arc], mut times: Vec<u32>, hub: usize) -> Vec<usize> {
    // Each node's arcs form a linked list, whose head is the first that is not used up.
    let (mut first, mut next) = (vec![None; hub + 1], vec![None; arcs.len()]);
    for arc in (0..arcs.len()).rev().filter(|&arc| times[arc] > 0) {
        next[arc] = first[arcs[arc].from as usize].replace(arc as u32);
    }
    let (mut trail, mut circuit) = (Vec::<usize>::new(), Vec::new());
    loop {
        let node = trail.last().map_or(hub, |&arc| arcs[arc].to as usize);
        if let Some(arc) = first[node].map(|arc| arc as usize) {
            times[arc] -= 1;
            if times[arc] == 0 {
                first[node] = next[arc];
            }
            trail.push(arc);
        } else if let Some(arc) = trail.pop() {
            circuit.push(arc);
        } else {
            circuit.reverse();
            return circuit;
        }
    }
}

/// The cheapest tests that together take every reachable transition.
pub fn transition_walks(
    machine: &Mealy,
    cheapest: Cheapest,
    budget: &mut Budget,
) -> Result<Vec<Word>, GaveUp> {
    let cover = StateCover::of(machine);
    let reachable = (machine.transitions()).filter(|&(state, ..)| cover.depth(state).is_some());
    let (edges, inputs): (Vec<_>, Vec<_>) = reachable
        .map(|(state, input, step)| ((state, step.target), input))
        .unzip();
    let problem = WalkCover {
        states: machine.states().len(),
        edges: &edges,
        start: machine.initial(),
        goal: None,
    };
    let walks = problem.solve(cheapest, budget)?.into_iter().flatten();
    let word = |walk: Vec<usize>| walk.into_iter().map(|edge| inputs[edge]).collect();
    Ok(walks.map(word).collect())
}

/// The shortest transition tour: one word if the machine allows it, else as few as will do, with
/// a reset between them.
pub fn shortest_tour(machine: &Mealy, budget: &mut Budget) -> Result<Vec<Word>, GaveUp> {
    transition_walks(machine, Cheapest::Walks, budget)
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::{BinaryHeap, HashSet};

    use itertools::{Itertools, iproduct};

    use super::*;
    use crate::engine::testing::{mealy, small_partial_machines, word};

    fn rank(cheapest: Cheapest, walks: usize, steps: usize) -> (usize, usize) {
        match cheapest {
            Cheapest::Walks => (walks, steps),
            Cheapest::Steps => (steps, walks),
            Cheapest::Sum => (walks + steps, 0),
        }
    }

    /// Dijkstra's search over the state and the set of edges taken.
    fn least_rank(problem: &WalkCover, cheapest: Cheapest) -> Option<(usize, usize)> {
        let mut queue = BinaryHeap::from([Reverse((rank(cheapest, 1, 0), 1, 0, problem.start, 0))]);
        let mut seen = HashSet::new();
        while let Some(Reverse((least, walks, steps, state, taken))) = queue.pop() {
            if !seen.insert((state, taken)) {
                continue;
            }
            let mut reach = |walks, steps, state, taken: u32| {
                queue.push(Reverse((
                    rank(cheapest, walks, steps),
                    walks,
                    steps,
                    state,
                    taken,
                )));
            };
            if problem.goal.is_none_or(|goal| goal == state) {
                if taken.count_ones() as usize == problem.edges.len() {
                    return Some(least);
                }
                reach(walks + 1, steps, problem.start, taken);
            }
            for (place, edge) in problem.edges.iter().enumerate().filter(|e| e.1.0 == state) {
                reach(walks, steps + 1, edge.1, taken | 1 << place);
            }
        }
        None
    }

    #[test]
    fn the_walks_take_every_edge_and_none_are_cheaper() {
        let orders = [Cheapest::Walks, Cheapest::Steps, Cheapest::Sum];
        for machine in small_partial_machines(400) {
            let edges = machine
                .transitions()
                .map(|(from, _, step)| (from, step.target));
            let edges = edges.take(10).collect_vec();
            let goals = [None, machine.states().ids().next_back()];
            for (cheapest, goal) in iproduct!(orders, goals).filter(|_| !edges.is_empty()) {
                let problem = WalkCover {
                    states: machine.states().len(),
                    edges: &edges,
                    start: machine.initial(),
                    goal,
                };
                let walks = problem.solve(cheapest, &mut Budget::unlimited()).unwrap();
                for walk in walks.iter().flatten() {
                    let follow = |at, &edge: &usize| (edges[edge].0 == at).then_some(edges[edge].1);
                    let end = walk.iter().try_fold(problem.start, follow).unwrap();
                    assert_eq!(goal.unwrap_or(end), end);
                }
                let found = walks.map(|walks| {
                    assert_eq!(walks.iter().flatten().unique().count(), edges.len());
                    rank(cheapest, walks.len(), walks.concat().len())
                });
                assert_eq!(found, least_rank(&problem, cheapest));
            }
        }
    }

    #[test]
    fn a_tour_resets_only_where_it_must() {
        let tour = |machine: &Mealy| shortest_tour(machine, &mut Budget::unlimited()).unwrap();
        let detour = mealy("A a 0 B, A b 0 B, A c 0 B, B a 0 C, C a 0 A, lost a 0 A");
        assert_eq!(tour(&detour).iter().map(Vec::len).collect_vec(), [7]);
        let fork = mealy("A a 0 B, A b 0 C, B a 0 B");
        let words = tour(&fork).into_iter().sorted().collect_vec();
        assert_eq!(words, [word(&fork, "a a"), word(&fork, "b")]);
    }
}
