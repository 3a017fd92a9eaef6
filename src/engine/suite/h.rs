//! The H method (Dorofeeva, El-Fakih and Yevtushenko, 2005).
//!
//! The suite takes every word of k + 1 inputs from every state. Each node on the way must then be
//! told apart from the words of the other states, and from the nodes before it. The word that does
//! so is chosen for each node, given the tests that are there already.

use super::StateCover;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::identify::{Identifiers, Separators, drop_prefixes, separated_after};
use crate::engine::model::{InputId, Mealy, StateId, Word};

/// A suite complete for `extra_states`, for a minimal machine whose states can all be told apart.
pub(super) fn h(
    machine: &Mealy,
    separators: &Separators,
    identifiers: &Identifiers,
    extra_states: usize,
    budget: &mut Budget,
) -> Result<TestTree, GaveUp> {
    let cover = StateCover::of(machine);
    let mut suite = Growing {
        machine,
        separators,
        identifiers,
        tree: TestTree::new(),
    };
    let basis = cover.states().iter().map(|&state| {
        let word = cover.word(state);
        Spot {
            state,
            node: Some(suite.tree.insert(&word)),
            depth: word.len(),
        }
    });
    let basis: Vec<_> = basis.collect();

    // Each node below the cover, with the place of the one before it unless that is in the cover.
    let mut below: Vec<(Spot, Option<usize>)> = Vec::new();
    for &spot in &basis {
        for (input, step) in machine.moves(spot.state) {
            if !cover.takes(spot.state, input, step.target) {
                below.push((suite.add(spot, &[input]), None));
            }
        }
    }
    let mut level = 0..below.len();
    for _ in 0..extra_states {
        if level.is_empty() {
            break;
        }
        for place in level.clone() {
            let spot = below[place].0;
            budget.spend(machine.inputs().len())?;
            budget.hold(suite.tree.bytes() + size_of_val(&below[..]))?;
            for (input, _) in machine.moves(spot.state) {
                below.push((suite.add(spot, &[input]), Some(place)));
            }
        }
        level = level.end..below.len();
    }

    // With these the words of the states are apart, and have much for the other nodes to share.
    for &spot in &basis {
        for word in identifiers.of(spot.state) {
            suite.add(spot, word);
        }
    }
    // The deepest nodes go first: their checks often serve the nodes before them too. What tells
    // one of the deepest from the states' words does so for each that is in the same state.
    let mut endings: Vec<Option<Vec<Word>>> = vec![None; basis.len()];
    for (place, &(spot, before)) in below.iter().enumerate().rev() {
        let is_fresh =
            level.contains(&place) && spot.node.is_some_and(|node| suite.tree.is_leaf(node));
        match &mut endings[spot.state.index()] {
            Some(words) if is_fresh => words.iter().for_each(|word| _ = suite.add(spot, word)),
            known => {
                let words = suite.tell_apart(spot, basis.iter().copied(), budget)?;
                if is_fresh {
                    let identifier = identifiers.of(spot.state).map(<[_]>::to_vec).collect();
                    let cost = |words: &Vec<Word>| {
                        words
                            .iter()
                            .map(|word| spot.depth + 1 + word.len())
                            .sum::<usize>()
                    };
                    *known = [words, identifier].into_iter().min_by_key(cost);
                }
            }
        }
        let earlier = std::iter::successors(before, |&place| below[place].1);
        suite.tell_apart(spot, earlier.map(|place| below[place].0), budget)?;
    }
    Ok(suite.tree)
}

/// A word: the state that it leads to, its node if the suite has it, and its length.
#[derive(Clone, Copy)]
struct Spot {
    state: StateId,
    node: Option<NodeId>,
    depth: usize,
}

struct Growing<'a> {
    machine: &'a Mealy,
    separators: &'a Separators<'a>,
    identifiers: &'a Identifiers,
    tree: TestTree,
}

impl Growing<'_> {
    /// Where `input` leads, and what it costs to have that in the suite.
    fn step(&self, from: Spot, input: InputId) -> (Spot, usize) {
        let step = self.machine.step(from.state, input);
        let node = from.node.and_then(|node| self.tree.child(node, input));
        let cost = match (from.node, node) {
            (_, Some(_)) => 0,
            (Some(inner), None) if !self.tree.is_leaf(inner) => from.depth + 2,
            _ => 1,
        };
        let state = step.map_or(from.state, |step| step.target);
        (
            Spot {
                state,
                node,
                depth: from.depth + 1,
            },
            cost,
        )
    }

    fn cost(&self, from: Spot, word: &[InputId]) -> usize {
        let costs = word.iter().scan(from, |spot, &input| {
            let cost;
            (*spot, cost) = self.step(*spot, input);
            Some(cost)
        });
        costs.sum()
    }

    fn add(&mut self, from: Spot, word: &[InputId]) -> Spot {
        Spot {
            state: self.machine.after(from.state, word).unwrap_or(from.state),
            node: from.node.map(|node| self.tree.extend(node, word)),
            depth: from.depth + word.len(),
        }
    }

    /// Adds words until `spot` is apart from each rival in another state. Each time the choice is
    /// between its identifiers and the cheapest word for one rival, by cost for each rival removed.
    /// Returns the words that `spot` got.
    fn tell_apart(
        &mut self,
        spot: Spot,
        rivals: impl Iterator<Item = Spot>,
        budget: &mut Budget,
    ) -> Result<Vec<Word>, GaveUp> {
        let mut added = Vec::new();
        let mut rivals: Vec<_> = rivals.filter(|rival| rival.state != spot.state).collect();
        loop {
            let mut work = 0;
            rivals.retain(|&rival| !self.are_apart(spot, rival, &mut work));
            budget.spend(work)?;
            budget.hold(self.tree.bytes())?;
            let Some(&rival) = rivals.last() else {
                drop_prefixes(&mut added);
                return Ok(added);
            };
            // Two states of a Moore machine may differ only in the outputs seen on entering them.
            let Some(cheapest) = self.cheapest_word(spot, rival, budget)? else {
                rivals.pop();
                continue;
            };
            let words = self.identifiers.of(spot.state).chain([&cheapest[..]]);
            budget.spend(rivals.len() * words.clone().map(<[_]>::len).sum::<usize>())?;
            let offers = words.filter_map(|word| self.offer(spot, word, &rivals));
            let best = offers.min_by(|a, b| (a.cost * b.removed).cmp(&(b.cost * a.removed)));
            let (for_state, shared) =
                best.map_or((&cheapest[..], &cheapest[..]), |best| best.words);
            self.add(spot, for_state);
            self.add(rival, shared);
            added.push(for_state.to_vec());
        }
    }

    /// What it would do to apply `word` after `spot`, and after the last rival as far as it takes.
    fn offer<'w>(&self, spot: Spot, word: &'w [InputId], rivals: &[Spot]) -> Option<Offer<'w>> {
        let separating = |rival: Spot| {
            separated_after(self.machine, word, spot.state, rival.state).map(|end| &word[..end])
        };
        let (&last, others) = rivals.split_last()?;
        let shared = separating(last)?;
        let (mut length, mut removed) = (shared.len(), 1);
        for &rival in others {
            if let Some(prefix) = separating(rival).filter(|prefix| self.cost(rival, prefix) == 0) {
                length = length.max(prefix.len());
                removed += 1;
            }
        }
        let words = (&word[..length], shared);
        let cost = self.cost(spot, words.0) + self.cost(last, words.1);
        Some(Offer {
            words,
            cost,
            removed,
        })
    }

    /// Whether some word that follows both in the suite gets different outputs.
    fn are_apart(&self, one: Spot, other: Spot, work: &mut usize) -> bool {
        let (mut next, mut waiting) = (Some((one, other)), Vec::new());
        while let Some((one, other)) = next.take().or_else(|| waiting.pop()) {
            *work += 1;
            for (input, _) in one.node.iter().flat_map(|&node| self.tree.children(node)) {
                *work += 1;
                let pair = (self.step(one, input).0, self.step(other, input).0);
                if pair.1.node.is_none() {
                    continue;
                }
                if separated_after(self.machine, &[input], one.state, other.state).is_some() {
                    return true;
                }
                if pair.0.state != pair.1.state {
                    waiting.extend(next.replace(pair));
                }
            }
        }
        false
    }

    /// The separating word that adds the least to the suite, of those that follow its tests for a
    /// while and then take a shortest way.
    fn cheapest_word(
        &self,
        one: Spot,
        other: Spot,
        budget: &mut Budget,
    ) -> Result<Option<Word>, GaveUp> {
        let mut best: Option<(usize, Word)> = None;
        let mut queue = std::collections::VecDeque::from([(one, other, 0, Word::new())]);
        while let Some((one, other, cost, word)) = queue.pop_front() {
            let beaten =
                |cost, best: &Option<(usize, _)>| best.as_ref().is_some_and(|b| b.0 <= cost);
            if beaten(cost, &best) {
                continue;
            }
            let Some(rest) = self.separators.word(one.state, other.state) else {
                continue;
            };
            budget.spend(word.len() + rest.len() + self.machine.inputs().len())?;
            let total = cost + self.cost(one, &rest) + self.cost(other, &rest);
            if !beaten(total, &best) {
                best = Some((total, [&word[..], &rest].concat()));
            }
            for (input, step) in self.machine.moves(one.state) {
                let Some(other_step) = self.machine.step(other.state, input) else {
                    continue;
                };
                let ((one, one_cost), (other, other_cost)) =
                    (self.step(one, input), self.step(other, input));
                let cost = cost + one_cost + other_cost;
                if beaten(cost, &best) {
                    continue;
                }
                let longer = || [&word[..], &[input]].concat();
                if step.output != other_step.output {
                    best = Some((cost, longer()));
                } else if one.state != other.state && one.node.or(other.node).is_some() {
                    queue.push_back((one, other, cost, longer()));
                }
            }
        }
        Ok(best.map(|(_, word)| word))
    }
}

struct Offer<'a> {
    /// For the node and for its last rival.
    words: (&'a [InputId], &'a [InputId]),
    cost: usize,
    /// How many rivals it tells apart.
    removed: usize,
}
