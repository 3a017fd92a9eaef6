//! Separating words read backwards out of the rounds of minimization, as it is taught.

use rustc_hash::FxHashSet;

use super::pairs::all_pairs;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::minimize::{Split, rounds};
use crate::engine::model::{Mealy, Partition, StateId, Word};

/// The round tables of a complete machine.
#[derive(Clone, Debug)]
pub struct RoundTables {
    /// Round 0, with all states together, comes first.
    partitions: Vec<Partition>,
}

impl RoundTables {
    /// Splits the states round by round, and keeps each round.
    pub fn of(machine: &Mealy, budget: &mut Budget) -> Result<Self, GaveUp> {
        let states = machine.states().len();
        let mut partitions = vec![Partition::single(states)];
        for round in rounds(machine, &Partition::single(states)) {
            budget.spend(4 * states * machine.inputs().len())?;
            budget.hold(partitions.len() * states * 8)?;
            partitions.push(round);
        }
        Ok(Self { partitions })
    }

    /// By round, from round 0.
    pub fn partitions(&self) -> &[Partition] {
        &self.partitions
    }

    /// The first round that parts the two.
    pub fn separating_round(&self, one: StateId, other: StateId) -> Option<usize> {
        let round = self.partitions.partition_point(|p| p.together(one, other));
        (round < self.partitions.len()).then_some(round)
    }

    /// The steps that give a separating word, from the round that parts the two down to round 1.
    /// There are none for equivalent states.
    pub fn read_back(&self, machine: &Mealy, one: StateId, other: StateId) -> Vec<Split> {
        let mut pair = (one, other);
        let before = &self.partitions[..self.separating_round(one, other).unwrap_or(0)];
        let read = |before| {
            let split = Split::of(machine, before, pair.0, pair.1)?;
            let target = |state| machine.after(state, &[split.input]);
            pair = (target(pair.0)?, target(pair.1)?);
            Some(split)
        };
        before.iter().rev().map_while(read).collect()
    }

    /// A shortest word that tells two states apart, read back from the rounds.
    pub fn word(&self, machine: &Mealy, one: StateId, other: StateId) -> Word {
        let steps = self.read_back(machine, one, other);
        steps.iter().map(|split| split.input).collect()
    }

    /// A reading for one pair after another, each a pair that the words before it miss, until
    /// none is left. There are at most n - 1.
    pub fn readings(
        &self,
        machine: &Mealy,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<Split>>, GaveUp> {
        let mut alike = self.partitions[0].clone();
        let mut readings = Vec::new();
        for round in &self.partitions {
            while let Some((one, other)) = alike.pair_split_by(round) {
                let word = self.word(machine, one, other);
                budget.spend(machine.states().len() * (32 + 4 * word.len()))?;
                let seen = |state| (alike.class_of(state), machine.answer(state, &word));
                alike = Partition::by_key(machine.states().ids().map(seen));
                readings.push(self.read_back(machine, one, other));
            }
        }
        Ok(readings)
    }

    /// The word of every pair, each once, shortest first. If there is none it is {ε}.
    pub fn characterization_set(
        &self,
        machine: &Mealy,
        budget: &mut Budget,
    ) -> Result<Vec<Word>, GaveUp> {
        let mut words = FxHashSet::default();
        for (one, other) in all_pairs(machine) {
            let word = self.word(machine, one, other);
            budget.spend(32 + word.len() * machine.inputs().len())?;
            words.extend((!word.is_empty()).then_some(word));
        }
        Ok(super::characterizing::in_order(words.into_iter().collect()))
    }
}
