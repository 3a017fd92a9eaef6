//! The way to the nearest state that still has something to check.

use itertools::Itertools;

use crate::engine::model::{InputId, Mealy, StateId};

/// States only ever drop out, so distances only grow. Each is raised when it is found to be too low.
pub(super) struct Nearest {
    /// By state, its other successors, each once.
    successors: Vec<Vec<(InputId, StateId)>>,
    /// By state, no more than the true distance.
    distances: Vec<u32>,
    /// Longer ways are not looked for.
    limit: u32,
}

impl Nearest {
    pub fn new(machine: &Mealy, limit: usize) -> Self {
        let successors = |state| {
            let moves = machine
                .moves(state)
                .map(|(input, step)| (input, step.target));
            let mut moves = moves.filter(|&(_, target)| target != state).collect_vec();
            moves.sort_unstable_by_key(|&(input, target)| (target, input));
            moves.dedup_by_key(|&mut (_, target)| target);
            moves.shrink_to_fit();
            moves
        };
        Self {
            successors: machine.states().ids().map(successors).collect(),
            distances: vec![0; machine.states().len()],
            limit: limit as u32,
        }
    }

    /// Fills `way` with the steps from `start` to the nearest state that `is_open`, and returns
    /// that state. `work` counts the successors looked at.
    pub fn find(
        &mut self,
        start: StateId,
        is_open: impl Fn(StateId) -> bool,
        way: &mut Vec<(InputId, StateId)>,
        work: &mut usize,
    ) -> Option<StateId> {
        way.clear();
        loop {
            let state = way.last().map_or(start, |&(_, state)| state);
            if is_open(state) {
                return Some(state);
            }
            let successors = &self.successors[state.index()];
            *work += 1 + successors.len();
            let distance = |&(_, next): &(_, StateId)| self.distances[next.index()];
            let best = successors.iter().copied().min_by_key(distance);
            let least = best
                .map_or(u32::MAX, |best| distance(&best) + 1)
                .min(self.limit + 1);
            let known = std::mem::replace(&mut self.distances[state.index()], least);
            if least > self.limit || least > known {
                if way.pop().is_none() && least > self.limit {
                    return None;
                }
            } else {
                way.extend(best);
            }
        }
    }
}
