//! What the search needs from a proof of completeness.
//!
//! A proof is a list of duties. Each is to show that a word from a state leads where it should,
//! by ruling out every rival state with the words that follow it in the tests.

use super::table::{Expected, Stretch};
use crate::engine::model::{InputId, StateId, Word};
use crate::engine::random::Random;
use crate::engine::suite::best::plan::Test;

pub(super) type DutyId = usize;
pub(super) type TestId = usize;

/// Transitions are shown to be right in the order of their ranks. Those of the cover have rank 0.
pub(super) type Rank = u32;

#[derive(Clone, Copy)]
pub(super) struct Duty {
    pub source: StateId,
    /// Its inputs. With none, the duty is to tell `source` from `target` in the state cover.
    pub inputs: Stretch,
    pub target: StateId,
}

impl Duty {
    pub fn word(&self) -> Word {
        self.inputs.inputs().collect()
    }

    pub fn first_step(&self) -> (StateId, InputId) {
        (self.source, self.inputs.inputs().next().unwrap_or_default())
    }

    pub fn is_pair(&self) -> bool {
        self.inputs.len() == 0
    }
}

/// A place where a test applies a duty's inputs, and is sure to be in its state.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    /// What follows the duty's inputs.
    pub word: Stretch,
    pub duty: u32,
    pub test: u32,
    pub at: u32,
    /// The highest rank before it in the test.
    pub anchor: Rank,
}

/// The sightings in the tests that are in the suite now.
pub(super) struct Sightings {
    pub by_duty: Vec<Vec<Sighting>>,
    /// By test. A change leaves the sightings of the tests that it drops until it is kept.
    pub present: Vec<bool>,
}

impl Sightings {
    /// The newest first.
    #[inline]
    pub fn of(&self, duty: DutyId) -> impl Iterator<Item = &Sighting> {
        (self.by_duty[duty].iter().rev()).filter(|sighting| self.present[sighting.test as usize])
    }
}

pub(super) trait Argument {
    fn duties(&self) -> &[Duty];

    /// How many of them have inputs. They come first.
    fn checked_duties(&self) -> usize {
        self.duties().len()
    }

    /// Adds the sightings in a test, in order.
    fn scan(&self, test: &Test, id: TestId, found: &mut Vec<Sighting>);

    /// Drops the rivals that `expected` rules out when it follows the duty's inputs. Returns how
    /// many of its inputs that takes.
    fn rule_out(
        &mut self,
        duty: DutyId,
        expected: &Expected,
        rivals: &mut Vec<StateId>,
        sightings: &Sightings,
    ) -> usize;

    /// Whether the two states of a duty with no inputs are told apart.
    fn separates(&mut self, _pair: DutyId, _sightings: &Sightings) -> bool {
        true
    }

    /// Takes what the proofs since the last call have relied on, beside their own sightings.
    fn take_grounds(&mut self, _grounds: &mut Vec<u32>) {}

    /// Records that a duty's proof now has these grounds.
    fn rest_on(&mut self, _duty: DutyId, _grounds: &[u32]) {}

    /// Names the other duties whose proofs may have relied on a sighting that is gone.
    fn dependents(&self, _lost: &Sighting, _sightings: &Sightings, _name: impl FnMut(DutyId)) {}

    /// Whether a new sighting may help a duty that is not its own.
    fn may_help(&self, _new: &Sighting, _duty: DutyId) -> bool {
        false
    }

    /// The rank of a transition, or 0 if the argument has no ranks.
    fn rank(&self, _state: StateId, _input: InputId) -> Rank {
        0
    }

    /// The rank of the transition that a test takes after `at` inputs.
    fn rank_at(&self, test: &Test, at: usize) -> Rank {
        self.rank(test.states[at], test.inputs[at])
    }

    /// Changes the rank of a duty's transition, and names the duties whose proofs that may spoil.
    fn set_rank(&mut self, _duty: DutyId, _rank: Rank, _name: impl FnMut(DutyId)) {}

    /// A random rank, likely near the given one.
    fn nearby_rank(&self, _rank: Rank, _random: &mut Random) -> Rank {
        0
    }

    /// Spreads the ranks out evenly, before all tests are scanned again.
    fn restart(&mut self) {}

    /// The steps taken since the last call.
    fn take_work(&mut self) -> usize;
}
