//! Which states are equivalent, and the machine that keeps one of each class.
//!
//! Two states are equivalent if they define the same words and give the same outputs for them.
//! Refinement takes a starting partition, so it serves Moore machines and acceptors too.

pub(in crate::engine) mod blocks;
mod hopcroft;
mod rounds;

use std::borrow::Cow;

pub use rounds::{Split, first_round, next_round, rounds};

use super::model::{Automaton, Mealy, NoTable, Partition, StateId};

/// The coarsest refinement of `start` whose classes hold only equivalent states, in O(m log n).
pub fn refine(machine: &Mealy, start: &Partition) -> Partition {
    // Most machines settle in a few rounds, each far cheaper than Hopcroft's index. Rounds that
    // double the classes number at most log n; of the others only a few are allowed.
    const SLOW_ROUNDS: usize = 4;
    let mut slow_rounds = 0;
    let mut partition = first_round(machine, start);
    while let Some(finer) = next_round(machine, &partition) {
        slow_rounds += usize::from(finer.class_count() < 2 * partition.class_count());
        if slow_rounds > SLOW_ROUNDS {
            return hopcroft::refine(machine, &finer);
        }
        partition = finer;
    }
    partition
}

/// The classes of equivalent states, reachable or not.
pub fn equivalent_states(machine: &Mealy) -> Partition {
    refine(machine, &Partition::single(machine.states().len()))
}

/// Whether every state is reachable and no two are equivalent.
pub fn is_minimal(machine: &Mealy) -> bool {
    machine.reachable_from(machine.initial()).is_full() && equivalent_states(machine).is_discrete()
}

/// The smallest equivalent machine. Each state is named after the first of its class.
pub fn minimal(machine: &Mealy) -> Mealy {
    let reachable = machine.reachable_part();
    let classes = equivalent_states(&reachable);
    if classes.is_discrete() {
        return reachable;
    }
    reachable.mapped(classes.first_states(), |state| merged(&classes, state))
}

/// The state that `state` becomes when each class is merged into one.
pub fn merged(classes: &Partition, state: StateId) -> StateId {
    StateId::new(classes.class_of(state).index())
}

/// A deterministic machine of any kind, ready to have its equivalent states merged.
#[derive(Clone, Debug)]
pub struct Minimization<'a> {
    /// The machine without the states that were dropped first.
    pub reachable: Cow<'a, Automaton>,
    /// The reachable states of the given machine that were dropped, since they accept no word.
    pub dead: Vec<StateId>,
    /// The equivalent states of `reachable`.
    pub classes: Partition,
}

impl<'a> Minimization<'a> {
    /// Keeps every word defined that was, as the exercises ask.
    pub fn of(automaton: &Automaton) -> Result<Self, NoTable> {
        Self::merging(Cow::Owned(automaton.reachable_part()), Vec::new())
    }

    /// As [`Minimization::of`], but an acceptor need only keep its language.
    pub fn smallest(automaton: &'a Automaton) -> Result<Self, NoTable> {
        let dead = automaton.dead_states();
        let needed = automaton.reachable_but(&dead);
        match needed.is_full() {
            true => Self::merging(Cow::Borrowed(automaton), dead),
            false => Self::merging(Cow::Owned(automaton.restricted_to(&needed)), dead),
        }
    }

    fn merging(reachable: Cow<'a, Automaton>, dead: Vec<StateId>) -> Result<Self, NoTable> {
        let classes = refine(&reachable.to_mealy()?, &reachable.by_state_output());
        Ok(Self {
            reachable,
            dead,
            classes,
        })
    }

    /// The machine with one state for each class, named after its first member.
    pub fn minimal(&self) -> Automaton {
        let image = |state| Some(merged(&self.classes, state));
        self.reachable.mapped(self.classes.first_states(), image)
    }
}

#[cfg(test)]
mod tests;
