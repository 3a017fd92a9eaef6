//! Machines of a stated difficulty. Uniform ones make unfair exercises: few can be minimized.

use serde::Deserialize;

use super::inflate::{inflate, remove_spare_transitions};
use super::{Naming, uniform};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::minimize::{equivalent_states, rounds};
use crate::engine::model::{InputId, Mealy, OutputId, Partition, StateId, Step, TooLarge};
use crate::engine::random::Random;

/// What a random Mealy machine must be like.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// All states, with the unreachable ones and those that merge away.
    pub states: usize,
    /// The number of inputs.
    pub inputs: usize,
    /// The number of outputs.
    pub outputs: usize,
    /// How many reachable states minimization removes. `None` leaves it to chance.
    pub merges: Option<usize>,
    /// The number of the last round that splits a group.
    pub rounds: Option<usize>,
    /// How many states no word reaches.
    #[serde(default)]
    pub unreachable: usize,
    /// Transitions left undefined, all of them in reachable states.
    #[serde(default)]
    pub missing: usize,
    /// How states and inputs are named.
    #[serde(default)]
    pub names: Naming,
    /// The sequence that `exists` and `length` speak of.
    pub sequence: Option<Wanted>,
    /// Whether there is such a sequence; unless this says no, there is.
    pub exists: Option<bool>,
    /// The length of a shortest one.
    pub length: Option<usize>,
}

/// Why no machine was made for a profile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProfileError {
    /// No machine has this profile, for this reason.
    #[error("no machine has this profile: {0}")]
    Impossible(&'static str),
    /// None was found within the budget.
    #[error("no machine with this profile was found: {0}")]
    GaveUp(#[from] GaveUp),
    /// The machine would pass the limit on transitions.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

impl Profile {
    /// A complete machine in which every state is reachable, and nothing more.
    pub fn sized(states: usize, inputs: usize, outputs: usize) -> Self {
        Self {
            states,
            inputs,
            outputs,
            merges: None,
            rounds: None,
            unreachable: 0,
            missing: 0,
            names: Naming::default(),
            sequence: None,
            exists: None,
            length: None,
        }
    }

    /// Makes a machine that has this profile. The same seed gives the same machine.
    pub fn generate(
        &self,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Result<Mealy, ProfileError> {
        let core_states = self.core_states()?;
        self.check_sequence()?;
        loop {
            let core = self.core(core_states, random, budget)?;
            let copies = self.merges.unwrap_or(0);
            if let Some(machine) = inflate(core, copies, self.unreachable, random)?
                && (machine.states().len() == core_states
                    || self.distance_from_sequence(&machine, budget)? == 0)
            {
                return Ok(self.names.apply(machine, random)?);
            }
            budget.spend(self.states * self.inputs)?;
        }
    }

    /// The states that are left after minimization, if the profile can be met at all.
    fn core_states(&self) -> Result<usize, ProfileError> {
        let require = |holds: bool, what| holds.then_some(()).ok_or(ProfileError::Impossible(what));
        TooLarge::check(self.states, self.inputs)?;
        let smallest = self.states.min(self.inputs).min(self.outputs);
        require(smallest > 0, "it needs a state, an input and an output")?;
        let extra = self.unreachable.saturating_add(self.merges.unwrap_or(0));
        let core = self.states.saturating_sub(extra);
        require(
            core > 0,
            "the unreachable and merging states leave no state",
        )?;
        let spare = core * self.inputs - (core - 1);
        let needed = usize::from(self.merges.unwrap_or(0) > 0);
        let room = self.missing <= spare - needed;
        require(room, "too few transitions are left to reach every state")?;
        let can_differ = self.outputs > 1 || self.missing > 0 || core == 1;
        let must_differ = self.merges.is_some() || self.rounds.is_some_and(|last| last > 1);
        require(
            can_differ || !must_differ,
            "with one output all states are equivalent",
        )?;
        let possible_rounds = 1..=(core - 1).max(1);
        require(
            self.rounds.is_none_or(|r| possible_rounds.contains(&r)),
            "n different states are told apart in 1 to n - 1 rounds",
        )?;
        let kinds_of_cell = self.outputs.saturating_add(usize::from(self.missing > 0));
        let rows = kinds_of_cell.saturating_pow(self.inputs.min(64) as u32);
        require(
            self.rounds != Some(1) || self.merges.is_none() || core <= rows,
            "there are too few rows of outputs to tell all states apart in one round",
        )?;
        Ok(core)
    }

    /// Changes one cell at a time, keeping each change that leads no further from the profile.
    fn core(
        &self,
        states: usize,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Result<Mealy, ProfileError> {
        const CHANGES_BEFORE_RESTART: usize = 2000;
        loop {
            let mut machine = uniform(states, self.inputs, self.outputs, random)?;
            remove_spare_transitions(&mut machine, self.missing, random);
            let mut distance = self.distance(&machine, budget)?;
            // A large machine misses by a few cells, which changes at random would not find.
            let changes = if states > 200 && self.rounds.is_none() && self.sequence.is_none() {
                1
            } else {
                CHANGES_BEFORE_RESTART
            };
            for _ in 0..changes {
                if distance == 0 {
                    return Ok(machine);
                }
                let state = StateId::new(random.below(states));
                let input = InputId::new(random.below(self.inputs));
                let old = machine.step(state, input);
                machine.set(state, input, old.map(|s| self.vary(s, states, random)));
                match self.distance(&machine, budget)? {
                    nearer if nearer <= distance => distance = nearer,
                    _ => machine.set(state, input, old),
                }
            }
        }
    }

    fn vary(&self, mut step: Step, states: usize, random: &mut Random) -> Step {
        if random.one_in(2) {
            step.target = StateId::new(random.below(states));
        } else {
            step.output = OutputId::new(random.below(self.outputs));
        }
        step
    }

    /// Zero if the machine is a core for this profile.
    fn distance(&self, machine: &Mealy, budget: &mut Budget) -> Result<usize, GaveUp> {
        // A pass hashes every cell and allocates, which is worth several elementary steps.
        let pass = 4 * machine.states().len() * self.inputs + 100;
        let states = machine.states().len();
        budget.spend(pass)?;
        let mut distance = machine.reachable_from(machine.initial()).count_zeroes(..) * states;

        let mut used = fixedbitset::FixedBitSet::with_capacity(self.outputs);
        used.extend(machine.transitions().map(|(.., step)| step.output.index()));
        // With nearly as many outputs as cells, asking for all of them would be a search of its own.
        if self.outputs.saturating_mul(self.outputs) <= machine.transitions().count() {
            distance += used.count_zeroes(..);
        }
        if self.merges.is_some() {
            budget.spend(pass)?;
            distance += 2 * (states - equivalent_states(machine).class_count());
        }
        if let Some(wanted) = self.rounds {
            let taken = rounds(machine, &Partition::single(states)).count();
            budget.spend(pass * taken)?;
            distance += wanted.abs_diff(taken);
        }
        Ok(distance + self.distance_from_sequence(machine, budget)?)
    }
}

/// A kind of sequence that a profile asks for or rules out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wanted {
    /// A preset distinguishing sequence.
    Distinguishing,
    /// A preset homing sequence.
    Homing,
    /// A synchronizing sequence.
    Synchronizing,
    /// That of the initial state.
    Uio,
    /// Its length is its worst case.
    Adaptive,
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::engine::minimize::minimal;

    fn generate(profile: &Profile, seed: u64) -> Result<Mealy, ProfileError> {
        profile.generate(&mut Random::new(seed), &mut Budget::default())
    }

    #[test]
    fn every_feature_of_a_profile_is_met() {
        let names = [Naming::Numbered, Naming::Letters, Naming::Random];
        for (seed, (merges, last_round, unreachable, missing, names)) in
            (0..).zip(iproduct!(0..3, 2..4, 0..3, 0..3, names))
        {
            let profile = Profile {
                merges: Some(merges),
                rounds: Some(last_round),
                unreachable,
                missing,
                names,
                ..Profile::sized(9, 2, 2)
            };
            let machine = generate(&profile, seed).unwrap();
            let reachable = machine.reachable_part();
            assert_eq!(machine.states().len(), 9);
            assert_eq!(machine.transitions().count(), 18 - missing);
            assert_eq!(reachable.states().len(), 9 - unreachable);
            assert_eq!(minimal(&machine).states().len(), 9 - unreachable - merges);
            let all = Partition::single(reachable.states().len());
            assert_eq!(rounds(&reachable, &all).count(), last_round);
        }
    }

    #[test]
    fn an_impossible_profile_is_refused_with_its_cause() {
        let profile = Profile {
            rounds: Some(4),
            ..Profile::sized(4, 2, 2)
        };
        let error = generate(&profile, 0).unwrap_err().to_string();
        assert!(error.contains("1 to n - 1 rounds"), "{error}");
    }

    #[test]
    fn a_seed_gives_the_same_machine_in_every_release() {
        let profile = Profile {
            merges: Some(1),
            names: Naming::Random,
            ..Profile::sized(4, 2, 2)
        };
        insta::assert_debug_snapshot!(generate(&profile, 7).unwrap());
    }
}
