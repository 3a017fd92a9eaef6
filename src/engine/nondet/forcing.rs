//! Words on which a machine cannot help taking one transition.
//!
//! A run that avoids the faulty transition is a run of the mutant too, with the same answer. So
//! only a word that forces the transition can separate a mutant, and where no word does, one
//! search settles all the mutants of that transition.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::answers::{moves, set_of};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::identify::{End, Rule, Vector, guided_word};
use crate::engine::model::{Automaton, InputId, StateId, Transition, Word};
use crate::engine::paths::Graph;

/// A vector holds the states of the runs that have avoided the transition, then, in a partial
/// machine, those of all runs.
pub(super) struct Forcing<'a> {
    machine: &'a Automaton,
    transition: Transition,
    is_complete: bool,
    /// The states from which even a tester who saw every state could force it, each with the
    /// inputs that this would take.
    hopeful: FxHashMap<StateId, usize>,
}

impl<'a> Forcing<'a> {
    pub fn of(
        graph: &Graph<'a>,
        is_complete: bool,
        transition: Transition,
        budget: &mut Budget,
    ) -> Result<Self, GaveUp> {
        let machine = graph.machine();
        let (mut hopeful, mut pending) = (FxHashMap::default(), VecDeque::new());
        if machine.on(transition.source, transition.input).len() == 1 {
            pending.push_back((transition.source, 1));
        }
        // By state and input, the transitions not yet known to lead to hopeful states.
        let mut open = FxHashMap::default();
        while let Some((state, distance)) = pending.pop_front() {
            if hopeful.contains_key(&state) {
                continue;
            }
            hopeful.insert(state, distance);
            budget.spend(8 + 8 * graph.entering(state).len())?;
            for &id in graph.entering(state) {
                let Transition { source, input, .. } = graph.transition(id);
                let open = (open.entry((source, input))).or_insert(machine.on(source, input).len());
                *open -= 1;
                pending.extend((*open == 0).then_some((source, distance + 1)));
            }
        }
        Ok(Self {
            machine,
            transition,
            is_complete,
            hopeful,
        })
    }

    /// A word that forces the transition, and need not be shortest.
    pub fn any_word(&self, budget: &mut Budget) -> Result<Option<Word>, GaveUp> {
        let distance = |vector: &Vector| {
            let avoiding = vector.block(0).iter();
            avoiding.filter_map(|state| self.hopeful.get(state)).sum()
        };
        guided_word(self, self.root(), distance, budget)
    }
}

impl Rule for Forcing<'_> {
    fn input_count(&self) -> usize {
        self.machine.inputs().len()
    }

    fn root(&self) -> Vector {
        let initial = set_of(self.machine.initial_states().iter().copied());
        let all = initial
            .iter()
            .copied()
            .filter(|_| !self.is_complete)
            .collect();
        Vector::of_blocks([initial, all])
    }

    fn follow(&self, vector: &Vector, input: InputId, next: &mut Vector) -> bool {
        let (avoiding, all) = (vector.block(0), vector.block(1));
        let avoiding = moves(self.machine, avoiding, input).filter(|&&t| t != self.transition);
        next.push(None, set_of(avoiding.map(|t| t.target)));
        next.push(
            None,
            set_of(moves(self.machine, all, input).map(|t| t.target)),
        );
        (all.iter()).all(|&state| !self.machine.on(state, Some(input)).is_empty())
    }

    fn end(&self, vector: &Vector) -> Option<End> {
        let avoiding = vector.block(0);
        let is_lost = avoiding
            .iter()
            .any(|state| !self.hopeful.contains_key(state));
        (avoiding.is_empty().then_some(End::Goal)).or(is_lost.then_some(End::Dead))
    }

    fn open_part(&self, vector: &Vector, open: &mut Vector) {
        open.clone_from(vector);
    }
}
