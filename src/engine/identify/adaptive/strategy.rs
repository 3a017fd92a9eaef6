//! The strategy whose worst case is shortest.
//!
//! The sets of states that play can lead to are listed level by level. Working back from the won
//! sets then gives each set the fewest inputs that win from it whatever the outputs.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{DecisionTree, Game, Position};
use crate::engine::arena::Arena;
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::minimize::blocks::grouped;
use crate::engine::model::{InputId, Mealy, StateId};

/// Its height is the game's par. It is absent if no strategy is sure to win.
pub fn best_strategy(
    machine: &Mealy,
    game: Game,
    from: &Position,
    budget: &mut Budget,
) -> Outcome<DecisionTree> {
    if game == Game::NameStart && from.merged().is_some() {
        return Outcome::Absent(());
    }
    let mut solve = || {
        let mut graph = Graph::default();
        graph.intern(&from.current());
        let Some(plan) = graph.solve(machine, game, budget)? else {
            return Ok(None);
        };
        let next = |states: &[StateId]| Vec::from_iter(plan.get(&graph.intern(states)).copied());
        DecisionTree::grow(machine, game, from, budget, next).map(Some)
    };
    solve().into()
}

/// An input applied to a set.
struct Move {
    set: u32,
    input: InputId,
    /// How many sets it may lead to.
    branches: u32,
}

#[derive(Default)]
struct Graph {
    sets: Arena,
    /// How many sets have been looked at.
    followed: usize,
    won: Vec<usize>,
    moves: Vec<Move>,
    /// A set, and a move that may lead to it.
    entries: Vec<(u32, u32)>,
    packed: Vec<u32>,
}

/// By set, the input to apply.
type Plan = FxHashMap<usize, InputId>;

impl Graph {
    fn intern(&mut self, states: &[StateId]) -> usize {
        self.packed.clear();
        self.packed.extend(states.iter().map(|s| s.index() as u32));
        self.sets.intern(&self.packed).0
    }

    fn solve(
        &mut self,
        machine: &Mealy,
        game: Game,
        budget: &mut Budget,
    ) -> Result<Option<Plan>, GaveUp> {
        let (mut levels, mut size_when_tried) = (0, 0);
        loop {
            for set in self.followed..self.sets.len() {
                self.follow(machine, game, set, budget)?;
                self.followed += 1;
            }
            let closed = self.followed == self.sets.len();
            // Trying only when the graph has doubled keeps long thin graphs linear.
            if closed || self.sets.len() >= 2 * size_when_tried {
                size_when_tried = self.sets.len();
                budget.spend(8 * self.entries.len())?;
                // A strategy that needs a set not yet looked at is higher than the levels are deep.
                match self.work_back() {
                    Some((height, plan)) if closed || height <= levels + 1 => {
                        return Ok(Some(plan));
                    }
                    _ if closed => return Ok(None),
                    _ => {}
                }
            }
            levels += 1;
        }
    }

    fn follow(
        &mut self,
        machine: &Mealy,
        game: Game,
        set: usize,
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        let states = self.sets.get(set).iter();
        let states = states
            .map(|&state| StateId::new(state as usize))
            .collect_vec();
        if game.is_won(&states) {
            self.won.push(set);
            return Ok(());
        }
        budget.spend(machine.inputs().len() * (64 + 12 * states.len()))?;
        budget.hold(
            self.sets.bytes() + 2 * size_of_val(&self.entries[..]) + size_of_val(&self.moves[..]),
        )?;
        let (mut moved, mut targets) = (Vec::new(), Vec::new());
        for input in machine.inputs().ids() {
            moved.clear();
            let steps = states.iter().map_while(|&state| machine.step(state, input));
            moved.extend(steps.map(|step| (game.heard(step.output), step.target)));
            let defined = moved.len() == states.len();
            moved.sort_unstable();
            moved.dedup();
            if !defined || (game == Game::NameStart && moved.len() < states.len()) {
                continue;
            }
            let mut branches = 0;
            for alike in moved.chunk_by(|a, b| a.0 == b.0) {
                targets.clear();
                targets.extend(alike.iter().map(|&(_, target)| target));
                let next = self.intern(&targets) as u32;
                self.entries.push((next, self.moves.len() as u32));
                branches += 1;
            }
            let set = set as u32;
            self.moves.push(Move {
                set,
                input,
                branches,
            });
        }
        Ok(())
    }

    /// The height of the best strategy for set 0 within the graph so far.
    fn work_back(&self) -> Option<(usize, Plan)> {
        let entries = self.entries.iter().map(|&(set, by)| (set as usize, by));
        let (starts, entering) = grouped(self.sets.len(), entries);
        let mut unwon = self.moves.iter().map(|m| m.branches).collect_vec();
        let mut plan = Plan::default();
        let mut level = self.won.clone();
        let mut height = 0;
        while !level.contains(&0) {
            let mut winning = Vec::new();
            for set in level.drain(..) {
                for &by in &entering[starts[set] as usize..starts[set + 1] as usize] {
                    unwon[by as usize] -= 1;
                    winning.extend((unwon[by as usize] == 0).then_some(by));
                }
            }
            // Of equally good inputs, the first.
            winning.sort_unstable();
            for Move { set, input, .. } in winning.iter().map(|&by| &self.moves[by as usize]) {
                plan.entry(*set as usize).or_insert_with(|| {
                    level.push(*set as usize);
                    *input
                });
            }
            level.first()?;
            height += 1;
        }
        Some((height, plan))
    }
}
