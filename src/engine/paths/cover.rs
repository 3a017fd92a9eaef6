//! From the walks of a cell to a few that still take every transition.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::set_cover::fewest_sets;
use super::{Graph, Route, TransitionId, Walk};
use crate::engine::budget::{Budget, GaveUp};

/// Walks that together take every transition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cover {
    /// The walks.
    pub walks: Vec<Walk>,
    /// Whether it is proved that no fewer walks of the cell will do.
    pub is_smallest: bool,
}

/// The transitions that none of the walks takes.
pub fn missed(graph: &Graph, walks: &[Walk]) -> Vec<TransitionId> {
    let uses = uses(graph, walks);
    graph.ids().filter(|id| uses[id.index()] == 0).collect()
}

fn uses(graph: &Graph, walks: &[Walk]) -> Vec<usize> {
    let mut uses = vec![0; graph.ids().len()];
    walks.iter().flatten().for_each(|id| uses[id.index()] += 1);
    uses
}

/// Takes the steps off the count, unless one of them is the last use of its transition.
fn give_up(steps: &[TransitionId], uses: &mut [usize]) -> bool {
    for (done, id) in steps.iter().rev().enumerate() {
        if uses[id.index()] == 1 {
            (steps.iter().rev().take(done)).for_each(|id| uses[id.index()] += 1);
            return false;
        }
        uses[id.index()] -= 1;
    }
    true
}

/// The walks that take some transition which no earlier walk takes.
pub fn drop_redundant(graph: &Graph, walks: impl IntoIterator<Item = Walk>) -> Vec<Walk> {
    let mut taken = FixedBitSet::with_capacity(graph.ids().len());
    let adds = |walk: &Walk| walk.iter().filter(|id| !taken.put(id.index())).count() > 0;
    walks.into_iter().filter(adds).collect()
}

/// Cuts out, in order, each loop whose transitions are all taken elsewhere.
pub fn trim_loops(graph: &Graph, walks: &[Walk]) -> Vec<Walk> {
    let mut uses = uses(graph, walks);
    let trim = |walk: &Walk| {
        let mut kept = Walk::new();
        // A loop that can go holds a simple one that can, so only a state's last visit matters.
        let mut visits: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for &id in walk {
            let step = graph.transition(id);
            visits.entry(step.source).or_default().push(kept.len());
            kept.push(id);
            let last_visit = visits.get(&step.target).and_then(|at| at.last().copied());
            if let Some(since) = last_visit.filter(|&since| give_up(&kept[since..], &mut uses)) {
                for id in kept.drain(since..) {
                    visits.entry(graph.transition(id).source).or_default().pop();
                }
            }
        }
        kept
    };
    let trimmed = walks.iter().map(trim);
    trimmed.filter(|walk| !walk.is_empty()).collect()
}

/// Few walks of one length that take every transition, if the cell has such. They are the fewest
/// where the cell can be listed and searched in a moment.
pub fn smallest_cover(
    route: &mut Route,
    power: usize,
    budget: &mut Budget,
) -> Result<Option<Cover>, GaveUp> {
    const LISTED_STEPS: usize = 1 << 20;
    const SEARCH_WORK: u64 = 50_000_000;
    let Some(mut walks) = greedy_cover(route, power, budget)? else {
        return Ok(None);
    };
    let transitions = route.graph.ids().len();
    let mut is_smallest = walks.len() <= transitions.div_ceil(power.max(1));
    if !is_smallest {
        // A set of transitions is as large to hold as a step for each 32 of them.
        let most = LISTED_STEPS / (power + transitions / 32);
        let column = route.column(power, budget)?;
        let cell = column.walks(route.start).take(most + 1).collect_vec();
        budget.spend(cell.len() * power)?;
        if cell.len() <= most {
            let (fewer, ended) = budget.within(SEARCH_WORK, |budget| {
                fewest_sets(&cell, transitions, walks.len(), budget)
            });
            if let Some(places) = fewer {
                walks = places.into_iter().map(|at| cell[at].clone()).collect();
            }
            is_smallest = ended.is_ok();
        }
    }
    walks.sort_unstable();
    Ok(Some(Cover { walks, is_smallest }))
}

fn greedy_cover(
    route: &mut Route,
    power: usize,
    budget: &mut Budget,
) -> Result<Option<Vec<Walk>>, GaveUp> {
    let mut taken = FixedBitSet::with_capacity(route.graph.ids().len());
    let mut walks = Vec::new();
    for id in route.graph.ids() {
        if !taken[id.index()] {
            budget.hold(walks.len() * power * size_of::<TransitionId>())?;
            let Some(walk) = route.walk_through(id, power, &mut taken, budget)? else {
                return Ok(None);
            };
            walks.push(walk);
        }
    }
    let mut uses = uses(route.graph, &walks);
    walks.retain(|walk| !give_up(walk, &mut uses));
    Ok(Some(walks))
}
