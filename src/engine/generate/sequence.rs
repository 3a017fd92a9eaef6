//! The part of a profile that asks for a sequence, or for its absence.

use itertools::Itertools;

use super::Wanted;
use super::{Profile, ProfileError};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::identify::{Game, Position, Sequence, adaptive, best_strategy, quick, shortest};
use crate::engine::model::Mealy;

impl Wanted {
    /// The word that it stands for, unless it is adaptive.
    pub fn preset(self, machine: &Mealy) -> Option<Sequence> {
        match self {
            Wanted::Distinguishing => Some(Sequence::Distinguishing),
            Wanted::Homing => Some(Sequence::Homing),
            Wanted::Synchronizing => Some(Sequence::Synchronizing),
            Wanted::Uio => Some(Sequence::Uio(machine.initial())),
            Wanted::Adaptive => None,
        }
    }

    fn needs_all_apart(self) -> bool {
        matches!(self, Wanted::Distinguishing | Wanted::Adaptive)
    }

    /// The length of such a sequence; with `least`, of a shortest one.
    fn length(
        self,
        machine: &Mealy,
        least: bool,
        budget: &mut Budget,
    ) -> Result<Option<usize>, GaveUp> {
        fn decided<T, P>(outcome: Outcome<T, P>) -> Result<Option<T>, GaveUp> {
            match outcome {
                Outcome::GaveUp(why) => Err(why),
                other => Ok(other.found()),
            }
        }
        Ok(match self.preset(machine) {
            Some(sequence) => {
                let search = if least { shortest } else { quick };
                decided(search(machine, sequence, budget))?.map(|word| word.len())
            }
            None => match decided(adaptive(machine, budget))? {
                Some(_) if least => {
                    let start = Position::start(machine);
                    decided(best_strategy(machine, Game::NameStart, &start, budget))?
                }
                any => any,
            }
            .map(|tree| tree.height()),
        })
    }
}

impl Profile {
    pub(super) fn check_sequence(&self) -> Result<(), ProfileError> {
        let refuse = |cause| Err(ProfileError::Impossible(cause));
        let Some(wanted) = self.sequence else {
            return match self.exists.is_some() || self.length.is_some() {
                true => refuse("it does not say which sequence is meant"),
                false => Ok(()),
            };
        };
        let is_minimal = self.merges == Some(0) && self.missing + self.unreachable == 0;
        let answers = |length: usize| self.outputs.saturating_pow(length.min(64) as u32);
        match self.exists {
            Some(false) if self.length.is_some() => refuse("a missing sequence has no length"),
            Some(false) if self.states == 1 => refuse("for one state the empty word does it all"),
            Some(false) if wanted == Wanted::Homing && is_minimal => {
                refuse("a minimal complete machine always has a homing sequence")
            }
            Some(false) => Ok(()),
            _ if self.length.is_some_and(|n| (n == 0) != (self.states == 1)) => {
                refuse("the shortest sequence is empty just if there is one state")
            }
            _ if !wanted.needs_all_apart() => Ok(()),
            _ if self.merges.unwrap_or(0) > 0 => refuse("equivalent states cannot be told apart"),
            _ if answers(self.length.unwrap_or(64)) < self.states => {
                refuse("there are too few answers of that length to tell all states apart")
            }
            _ => Ok(()),
        }
    }

    /// Zero if the machine has the sequence that the profile asks for, or lacks it as asked.
    pub(super) fn distance_from_sequence(
        &self,
        machine: &Mealy,
        budget: &mut Budget,
    ) -> Result<usize, GaveUp> {
        let Some(wanted) = self.sequence else {
            return Ok(0);
        };
        let length = wanted.length(machine, self.length.is_some(), budget)?;
        // Few machines can tell all states apart; those with an input that merges few are nearest.
        let merges = |input| {
            let steps = machine.states().ids().map(|s| machine.step(s, input));
            machine.states().len() - steps.flatten().unique().count()
        };
        Ok(match length {
            _ if self.exists == Some(false) => usize::from(length.is_some()),
            Some(length) => self.length.map_or(0, |asked| asked.abs_diff(length)),
            None => {
                let inputs = machine.inputs().ids().filter(|_| wanted.needs_all_apart());
                self.length.unwrap_or(1) + inputs.map(merges).min().unwrap_or(0)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::Wanted::*;
    use super::*;
    use crate::engine::random::Random;

    fn generate(profile: &Profile, seed: u64) -> Result<Mealy, ProfileError> {
        profile.generate(&mut Random::new(seed), &mut Budget::default())
    }

    #[test]
    fn the_sequence_has_the_length_asked_for_or_is_absent() {
        let kinds = [Distinguishing, Homing, Synchronizing, Uio, Adaptive];
        for (wanted, length, unreachable) in iproduct!(kinds, [None, Some(3), Some(4)], 0..2) {
            let profile = Profile {
                sequence: Some(wanted),
                exists: Some(length.is_some()),
                length,
                unreachable,
                ..Profile::sized(5, 2, 2)
            };
            let (machine, budget) = (generate(&profile, 1).unwrap(), &mut Budget::default());
            let found = match wanted.preset(&machine) {
                Some(sequence) => shortest(&machine, sequence, budget)
                    .found()
                    .map(|w| w.len()),
                None => adaptive(&machine, budget).found().map(|tree| tree.height()),
            };
            assert_eq!(found, length, "{profile:?}");
        }
    }

    #[test]
    fn too_short_a_distinguishing_sequence_is_refused_with_its_cause() {
        let profile = Profile {
            sequence: Some(Distinguishing),
            length: Some(2),
            ..Profile::sized(5, 2, 2)
        };
        let error = generate(&profile, 0).unwrap_err().to_string();
        assert!(error.contains("too few answers"), "{error}");
    }
}
