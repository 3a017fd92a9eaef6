//! What the search needs from a proof of completeness.
//!
//! A proof is a list of obligations. Each is to show that a word from a state leads where it should,
//! by ruling out every rival state with the words that follow it in the tests.

use super::table::{Expected, Stretch};
use crate::engine::model::{InputId, StateId, Word};
use crate::engine::random::Random;
use crate::engine::suite::best::plan::Test;

pub(super) type ObligationId = usize;
pub(super) type TestId = usize;

/// Transitions are shown to be right in the order of their ranks. Those of the cover have rank 0.
pub(super) type Rank = u32;

#[derive(Clone, Copy)]
pub(super) struct Obligation {
    pub source: StateId,
    /// Its inputs. With none, the obligation is to tell `source` from `target` in the state cover.
    pub inputs: Stretch,
    pub target: StateId,
}

impl Obligation {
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

/// A place where a test applies an obligation's inputs, and is sure to be in its state.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    /// What follows the obligation's inputs.
    pub word: Stretch,
    pub obligation: u32,
    pub test: u32,
    pub at: u32,
    /// The highest rank before it in the test.
    pub anchor: Rank,
}

/// The occurrences in the tests that are in the suite now.
pub(super) struct Occurrences {
    pub by_obligation: Vec<Vec<Occurrence>>,
    /// By test. A change leaves the occurrences of the tests that it drops until it is kept.
    pub present: Vec<bool>,
}

impl Occurrences {
    /// The newest first.
    #[inline]
    pub fn of(&self, obligation: ObligationId) -> impl Iterator<Item = &Occurrence> {
        (self.by_obligation[obligation].iter().rev())
            .filter(|occurrence| self.present[occurrence.test as usize])
    }
}

pub(super) trait Argument {
    fn obligations(&self) -> &[Obligation];

    /// How many of them have inputs. They come first.
    fn checked_obligations(&self) -> usize {
        self.obligations().len()
    }

    /// Adds the occurrences in a test, in order. `known` is how many inputs it shares with the start
    /// of another test, and the occurrences in that one.
    fn scan(
        &self,
        test: &Test,
        id: TestId,
        known: (usize, &[Occurrence]),
        found: &mut Vec<Occurrence>,
    );

    /// Drops the rivals that `expected` rules out when it follows the obligation's inputs. Returns how
    /// many of its inputs that takes.
    fn rule_out(
        &mut self,
        obligation: ObligationId,
        expected: &Expected,
        rivals: &mut Vec<StateId>,
        occurrences: &Occurrences,
    ) -> usize;

    /// Whether the two states of an obligation with no inputs are told apart.
    fn separates(&mut self, _pair: ObligationId, _occurrences: &Occurrences) -> bool {
        true
    }

    /// Takes what the proofs since the last call have relied on, beside their own occurrences.
    fn take_grounds(&mut self, _grounds: &mut Vec<u32>) {}

    /// Records that an obligation's proof now has these grounds.
    fn rest_on(&mut self, _obligation: ObligationId, _grounds: &[u32]) {}

    /// Names the other obligations whose proofs may have relied on an occurrence that is gone.
    fn dependents(
        &self,
        _lost: &Occurrence,
        _occurrences: &Occurrences,
        _name: impl FnMut(ObligationId),
    ) {
    }

    /// Whether a new occurrence may help an obligation that is not its own.
    fn may_help(&self, _new: &Occurrence, _obligation: ObligationId) -> bool {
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

    /// Changes the rank of an obligation's transition, and names the obligations whose proofs that may spoil.
    fn set_rank(
        &mut self,
        _obligation: ObligationId,
        _rank: Rank,
        _name: impl FnMut(ObligationId),
    ) {
    }

    /// A random rank, likely near the given one.
    fn nearby_rank(&self, _rank: Rank, _random: &mut Random) -> Rank {
        0
    }

    /// Spreads the ranks out evenly, before all tests are scanned again.
    fn restart(&mut self) {}

    /// The steps taken since the last call.
    fn take_work(&mut self) -> usize;
}
