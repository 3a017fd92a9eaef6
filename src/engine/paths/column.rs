//! One column of a power of the matrix: the walks of one length that end in one state.
//!
//! The walks are never stored. They are counted by adding numbers, and listed on demand.

use num_bigint::BigUint;

use super::layers::{Direction, Layers};
use super::{Graph, TransitionId, Walk};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::StateId;

/// The stated limit on a power that is asked for.
pub const MAX_POWER: usize = 100_000;

/// One column of a power of the connection matrix: the walks of one length to one state.
#[derive(Clone, Debug)]
pub struct Column<'a> {
    graph: &'a Graph<'a>,
    power: usize,
    to_goal: Layers,
}

impl<'a> Column<'a> {
    /// The walks of length `power` that end in `goal`.
    pub fn of(
        graph: &'a Graph<'a>,
        goal: StateId,
        power: usize,
        budget: &mut Budget,
    ) -> Result<Self, GaveUp> {
        let mut to_goal = Layers::new(graph, goal, Direction::Backward);
        to_goal.extend(graph, power, budget)?;
        Ok(Self {
            graph,
            power,
            to_goal,
        })
    }

    /// How many walks each cell holds, by the state that they start in.
    pub fn counts(&self, budget: &mut Budget) -> Result<Vec<BigUint>, GaveUp> {
        let mut counts = vec![BigUint::ZERO; self.graph.state_count()];
        let mut longer = counts.clone();
        (self.to_goal.at(0).ones()).for_each(|goal| counts[goal] = BigUint::from(1u8));
        for steps in 0..self.power {
            let layer = self.to_goal.at(steps);
            let (mut work, mut held) = (layer.as_slice().len(), 0);
            for state in layer.ones() {
                let count = std::mem::take(&mut counts[state]);
                let entering = self.graph.entering(StateId::new(state));
                for &id in entering {
                    longer[self.graph.transition(id).source.index()] += &count;
                }
                let digits = count.iter_u64_digits().len();
                work += entering.len() * (4 + digits);
                held += 2 * digits * size_of::<u64>();
            }
            budget.spend(work)?;
            budget.hold(held)?;
            std::mem::swap(&mut counts, &mut longer);
        }
        Ok(counts)
    }

    /// The walks of the cell in the row of `start`, in the order of their transitions.
    pub fn walks(&self, start: StateId) -> impl Iterator<Item = Walk> {
        let first = self.to_goal.has(self.power, start);
        let first = first.then(|| self.finished(Walk::new(), start));
        std::iter::successors(first, |walk| {
            let (place, turn) = walk.iter().enumerate().rev().find_map(|(place, &id)| {
                let later = self.onward(self.graph.transition(id).source, place);
                Some((place, later.into_iter().find(|&other| other > id)?))
            })?;
            let head = walk[..place].iter().copied().chain([turn]).collect();
            Some(self.finished(head, self.graph.transition(turn).target))
        })
    }

    /// The transitions that a walk may take next, if it is in `state` after `done` steps.
    fn onward(&self, state: StateId, done: usize) -> impl Iterator<Item = TransitionId> {
        let layer = self.to_goal.at(self.power - done - 1);
        let leaving = self.graph.leaving(state);
        leaving.filter(|&id| layer.contains(self.graph.transition(id).target.index()))
    }

    /// The first walk that starts with `walk`, which ends in `state`.
    fn finished(&self, mut walk: Walk, mut state: StateId) -> Walk {
        for done in walk.len()..self.power {
            if let Some(id) = self.onward(state, done).next() {
                walk.push(id);
                state = self.graph.transition(id).target;
            }
        }
        walk
    }
}
