//! The cheapest walks, of any lengths, that take every transition or every run of several.

use rustc_hash::FxHashMap;

use super::{Route, Walk};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::StateId;
use crate::engine::suite::{Cheapest, WalkCover};

/// An n-switch cover (Chow, 1978).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switches {
    /// Walks that together take each run of n + 1 transitions.
    pub walks: Vec<Walk>,
    /// How many runs of n + 1 transitions lie between the start and the goal.
    pub runs: usize,
}

/// The fewest steps, then the fewest walks, that take every transition that lies between the
/// start and the goal.
pub fn cheapest_cover(route: &Route, budget: &mut Budget) -> Result<Vec<Walk>, GaveUp> {
    Ok(switch_cover(route, 0, budget)?.walks)
}

/// As [`cheapest_cover`], for every run of `switches + 1` transitions. A walk that is too short
/// for a run, and that nothing can follow, is taken too.
///
/// It is a cover of the edges of the graph whose nodes remember the last `switches` transitions.
pub fn switch_cover(
    route: &Route,
    switches: usize,
    budget: &mut Budget,
) -> Result<Switches, GaveUp> {
    /// What a node or an edge takes here and in the flow, beside the transitions that it remembers.
    const BYTES: usize = 128;
    let graph = route.graph;
    let onward = |state| graph.leaving(state).filter(|&id| route.takes(id));
    let mut nodes = vec![(route.start, Walk::new())];
    let mut numbers = FxHashMap::from_iter([(nodes[0].clone(), StateId::new(0))]);
    let (mut edges, mut steps, mut required) = (Vec::new(), Vec::new(), Vec::new());
    let (mut head, mut runs) = (0, 0);
    while let Some((state, recent)) = nodes.get(head).cloned() {
        for id in onward(state) {
            budget.spend(16 + recent.len())?;
            let (is_run, target) = (recent.len() == switches, graph.transition(id).target);
            let remembered = recent.iter().copied().chain([id]).skip(usize::from(is_run));
            let next = numbers.entry((target, remembered.collect()));
            let next = *next.or_insert_with_key(|node| {
                nodes.push(node.clone());
                StateId::new(nodes.len() - 1)
            });
            edges.push((StateId::new(head), next));
            steps.push(id);
            required.push(is_run || onward(target).next().is_none());
            runs += usize::from(is_run);
        }
        budget.hold(edges.len() * BYTES + nodes.len() * (BYTES + 2 * size_of_val(&recent[..])))?;
        head += 1;
    }
    let problem = WalkCover {
        states: nodes.len(),
        edges: &edges,
        start: StateId::new(0),
        goal: None,
    };
    // A walk that ended before its first run would leave the flow free to skip the rest.
    let may_end = |node: StateId| {
        let (state, recent) = &nodes[node.index()];
        *state == route.goal && (recent.len() == switches || onward(*state).next().is_none())
    };
    let walks = problem.solve_for(|edge| required[edge], may_end, Cheapest::Steps, budget)?;
    let walk = |edges: Vec<usize>| edges.into_iter().map(|edge| steps[edge]).collect();
    let walks = walks.into_iter().flatten().map(walk).collect();
    Ok(Switches { walks, runs })
}
