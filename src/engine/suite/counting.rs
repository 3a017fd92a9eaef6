//! HSI for a partial machine in which some states cannot be told apart, by state counting
//! (Petrenko and Yevtushenko, 2005).
//!
//! Take a set of states that can all be told from each other. Once a walk has entered them more often
//! than an implementation has states to spare, it has been in one implementation state twice, so a
//! shorter walk would show any fault that lies further on. The smaller the sets, the longer the walks.

use fixedbitset::FixedBitSet;

use super::StateCover;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::TestTree;
use crate::engine::identify::Identifiers;
use crate::engine::model::{Mealy, StateId};

/// A suite complete for `extra_states`. `alike` holds the pairs that `identifiers` do not separate.
pub(super) fn counting(
    machine: &Mealy,
    identifiers: &Identifiers,
    alike: &[(StateId, StateId)],
    extra_states: usize,
    budget: &mut Budget,
) -> Result<TestTree, GaveUp> {
    let bound = machine.states().len().saturating_add(extra_states);
    let (sets_of, mut counts) = separable_sets(machine.states().len(), alike, budget)?;
    let cover = StateCover::of(machine);
    let mut tree = TestTree::new();
    let check = |tree: &mut TestTree, node, state, budget: &mut Budget| {
        for word in identifiers.of(state) {
            budget.spend(1 + word.len())?;
            tree.extend(node, word);
        }
        // The walk's own stack may take a few times as much as its nodes.
        budget.hold(4 * tree.bytes())
    };
    for &start in cover.states() {
        let node = tree.insert(&cover.word(start));
        check(&mut tree, node, start, budget)?;
        let mut path = vec![(node, start, machine.moves(start))];
        while let Some((node, state, moves)) = path.last_mut() {
            let (node, state) = (*node, *state);
            let Some((input, step)) = moves.next() else {
                path.pop();
                if !path.is_empty() {
                    sets_of[state.index()]
                        .iter()
                        .for_each(|&set| counts[set] -= 1);
                }
                continue;
            };
            if path.len() == 1 && cover.takes(start, input, step.target) {
                continue;
            }
            let node = tree.grow(node, input);
            check(&mut tree, node, step.target, budget)?;
            let sets = &sets_of[step.target.index()];
            budget.spend(sets.len())?;
            if sets.iter().all(|&set| counts[set] < bound) {
                sets.iter().for_each(|&set| counts[set] += 1);
                path.push((node, step.target, machine.moves(step.target)));
            }
        }
    }
    Ok(tree)
}

/// Greedy sets of pairwise separable states, enough to hold every state: the sets that each state
/// is in, and the size of each set.
fn separable_sets(
    states: usize,
    alike: &[(StateId, StateId)],
    budget: &mut Budget,
) -> Result<(Vec<Vec<usize>>, Vec<usize>), GaveUp> {
    let mut conflicts = vec![FixedBitSet::with_capacity(states); states];
    for &(one, other) in alike {
        conflicts[one.index()].insert(other.index());
        conflicts[other.index()].insert(one.index());
    }
    let mut order: Vec<_> = (0..states).collect();
    order.sort_by_cached_key(|&state| conflicts[state].count_ones(..));
    let (mut sets_of, mut sizes) = (vec![Vec::new(); states], Vec::new());
    for &first in &order {
        if !sets_of[first].is_empty() {
            continue;
        }
        let (mut barred, mut size) = (FixedBitSet::with_capacity(states), 0);
        for &state in [first].iter().chain(&order) {
            if !barred.put(state) {
                barred.union_with(&conflicts[state]);
                sets_of[state].push(sizes.len());
                size += 1;
            }
        }
        budget.spend(states + size * states / 64)?;
        sizes.push(size);
    }
    Ok((sets_of, sizes))
}
