//! Minimum-cost flow on arcs without capacities, by the primal-dual method.
//!
//! Each phase finds shortest distances under node potentials, then pushes all that it can along
//! the arcs that those make free. Phases start in turn from the nodes with too much and from those
//! with too little, so that many sources of one sink take no more phases than many sinks of one source.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::engine::budget::{Budget, GaveUp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arc {
    pub from: u32,
    pub to: u32,
    pub cost: u32,
}

/// The cheapest flow, by arc, that takes `supply[node]` out of each node (a negative supply is a
/// demand). `None` if there is no such flow.
pub fn cheapest_flow(
    arcs: &[Arc],
    supply: Vec<i64>,
    budget: &mut Budget,
) -> Result<Option<Vec<u32>>, GaveUp> {
    let mut network = Network::new(arcs, supply);
    while network.excess.iter().any(|&excess| excess != 0) {
        let ranks = network.reprice(budget)?;
        if !network.push_along(&ranks, budget)? {
            return Ok(None);
        }
        network.mirror();
    }
    Ok(Some(network.flow))
}

/// An arc as one of its two ends sees it.
#[derive(Clone, Copy, Default)]
struct Link {
    other: u32,
    arc: u32,
    cost: u32,
    leaves: bool,
}

struct Network {
    links: Vec<Link>,
    /// Where each node's links start, and last where they all end.
    starts: Vec<usize>,
    flow: Vec<u32>,
    excess: Vec<i64>,
    /// Only differences matter, so these may wrap.
    potential: Vec<i64>,
    /// Whether every arc is seen the other way round, with sources and sinks swapped.
    mirrored: bool,
}

const UNRANKED: u32 = u32::MAX;

impl Network {
    fn new(arcs: &[Arc], excess: Vec<i64>) -> Self {
        let ends = arcs
            .iter()
            .zip(0..)
            .flat_map(|(&Arc { from, to, cost }, arc)| {
                [(from, to, true), (to, from, false)].map(|(node, other, leaves)| {
                    let link = Link {
                        other,
                        arc,
                        cost,
                        leaves,
                    };
                    (node as usize, link)
                })
            });
        // A loop never carries flow.
        let ends = ends.filter(|&(node, link)| node != link.other as usize);
        let mut starts = vec![0; excess.len() + 1];
        ends.clone().for_each(|(node, _)| starts[node] += 1);
        for node in 0..excess.len() {
            starts[node + 1] += starts[node];
        }
        let mut links = vec![Link::default(); starts[excess.len()]];
        for (node, link) in ends {
            starts[node] -= 1;
            links[starts[node]] = link;
        }
        Self {
            links,
            starts,
            flow: vec![0; arcs.len()],
            potential: vec![0; excess.len()],
            excess,
            mirrored: false,
        }
    }

    fn mirror(&mut self) {
        self.mirrored = !self.mirrored;
        for value in self.excess.iter_mut().chain(&mut self.potential) {
            *value = value.wrapping_neg();
        }
    }

    /// Whether crossing the link adds flow to its arc; the other way takes flow back.
    fn adds(&self, link: Link) -> bool {
        link.leaves != self.mirrored
    }

    fn room(&self, link: Link) -> i64 {
        if self.adds(link) {
            return i64::MAX;
        }
        i64::from(self.flow[link.arc as usize])
    }

    /// What a unit costs over the link, less the potentials: never below 0 where there is room.
    fn price(&self, node: usize, link: Link) -> i64 {
        let cost = i64::from(link.cost);
        let drop = self.potential[node].wrapping_sub(self.potential[link.other as usize]);
        drop + if self.adds(link) { cost } else { -cost }
    }

    /// Dijkstra's search from all sources, which makes every shortest path free. Returns each
    /// node's place in the order of the search.
    fn reprice(&mut self, budget: &mut Budget) -> Result<Vec<u32>, GaveUp> {
        let nodes = self.excess.len();
        budget.spend(nodes + self.links.len())?;
        let (mut ranks, mut distances) = (vec![UNRANKED; nodes], vec![i64::MAX; nodes]);
        // Most links are free already, and a plain queue serves those.
        let mut near: VecDeque<_> = (0..nodes).filter(|&node| self.excess[node] > 0).collect();
        let mut far = BinaryHeap::new();
        near.iter().for_each(|&node| distances[node] = 0);
        let (mut rank, mut farthest) = (0, 0);
        while let Some(node) = (near.pop_front()).or_else(|| far.pop().map(|(_, node)| node)) {
            if ranks[node] != UNRANKED {
                continue;
            }
            (ranks[node], farthest) = (rank, distances[node]);
            rank += 1;
            for &link in &self.links[self.starts[node]..self.starts[node + 1]] {
                let other = link.other as usize;
                if distances[other] <= farthest || self.room(link) == 0 {
                    continue;
                }
                let distance = farthest + self.price(node, link);
                if distance == farthest {
                    near.push_back(other);
                } else if distance < distances[other] {
                    far.push((Reverse(distance), other));
                }
                distances[other] = distances[other].min(distance);
            }
        }
        for (potential, distance) in self.potential.iter_mut().zip(distances) {
            *potential = potential.wrapping_add(distance.min(farthest));
        }
        Ok(ranks)
    }

    /// Pushes flow along free links that rise in rank, until every such path is blocked.
    /// Returns whether any flow moved.
    fn push_along(&mut self, ranks: &[u32], budget: &mut Budget) -> Result<bool, GaveUp> {
        let mut untried = self.starts.clone();
        let mut path: Vec<Link> = Vec::new();
        let mut moved = false;
        for source in 0..self.excess.len() {
            while self.excess[source] > 0 {
                budget.spend(1)?;
                let node = path.last().map_or(source, |link| link.other as usize);
                if self.excess[node] < 0 {
                    self.augment(source, &path, node);
                    path.clear();
                    moved = true;
                    continue;
                }
                let leads_on = |&at: &usize| {
                    let link = self.links[at];
                    let other = link.other as usize;
                    let is_open = untried[other] < self.starts[other + 1] || self.excess[other] < 0;
                    ranks[other] > ranks[node]
                        && is_open
                        && self.room(link) > 0
                        && self.price(node, link) == 0
                };
                let next = (untried[node]..self.starts[node + 1]).find(leads_on);
                untried[node] = next.unwrap_or(self.starts[node + 1]);
                match next {
                    Some(at) => path.push(self.links[at]),
                    None if path.pop().is_none() => break,
                    None => {}
                }
            }
        }
        Ok(moved)
    }

    fn augment(&mut self, source: usize, path: &[Link], sink: usize) {
        let wanted = self.excess[source].min(-self.excess[sink]);
        let amount = path
            .iter()
            .map(|&link| self.room(link))
            .fold(wanted, i64::min);
        self.excess[source] -= amount;
        self.excess[sink] += amount;
        for &link in path {
            let change = if self.adds(link) { amount } else { -amount };
            let flow = &mut self.flow[link.arc as usize];
            *flow = flow.saturating_add_signed(change as i32);
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::engine::random::Random;

    /// The cheapest way to match units of supply with units of demand over shortest paths.
    fn cheapest_matching(arcs: &[Arc], nodes: usize, units: &[(usize, usize)]) -> Option<u32> {
        let distance = |from: usize, to: usize| {
            let mut distances = vec![None; nodes];
            distances[from] = Some(0);
            for arc in arcs.iter().cycle().take(nodes * arcs.len()) {
                let through = distances[arc.from as usize].map(|before| before + arc.cost);
                let known = &mut distances[arc.to as usize];
                *known = known.iter().copied().chain(through).min();
            }
            distances[to]
        };
        let matchings = units.iter().permutations(units.len());
        let cost = |sinks: Vec<&(usize, usize)>| -> Option<u32> {
            units
                .iter()
                .zip(sinks)
                .map(|(from, to)| distance(from.0, to.1))
                .sum()
        };
        matchings.filter_map(cost).min()
    }

    #[test]
    fn the_flow_meets_the_supplies_at_the_least_cost() {
        for seed in 0..600 {
            let random = &mut Random::new(seed);
            let nodes = random.between(2, 7);
            let arcs = (0..random.between(1, 20)).map(|_| {
                let [from, to, cost] = [nodes, nodes, 6].map(|bound| random.below(bound) as u32);
                Arc { from, to, cost }
            });
            let arcs = arcs.collect_vec();
            let units = [(); 4].map(|()| (random.below(nodes), random.below(nodes)));
            let mut supply = vec![0; nodes];
            for (from, to) in units {
                supply[from] += 1;
                supply[to] -= 1;
            }
            let flow = cheapest_flow(&arcs, supply.clone(), &mut Budget::unlimited()).unwrap();
            let mut cost = 0;
            for (arc, &amount) in arcs.iter().zip(flow.iter().flatten()) {
                supply[arc.from as usize] -= i64::from(amount);
                supply[arc.to as usize] += i64::from(amount);
                cost += arc.cost * amount;
            }
            assert!(flow.is_none() || supply.iter().all(|&left| left == 0));
            assert_eq!(flow.map(|_| cost), cheapest_matching(&arcs, nodes, &units));
        }
    }
}
