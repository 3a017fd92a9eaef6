//! Reasoning about an implementation whose k extra states form one chain.
//!
//! If a suite identifies every node within k inputs of the state cover, a faulty implementation
//! that passes has exactly one extra state at each distance from 1 to k, and only the transitions
//! of the last can be wrong (see `docs/completeness.md`). A [`Chain`] supposes which word leads
//! through them, and follows the states that a test may then be in.

use crate::engine::cover::StateCover;
use crate::engine::model::{InputId, StateId};

/// The order in which chains are supposed: each is supposed to be the first that is real.
pub(crate) struct ChainOrder<'a> {
    cover: &'a StateCover,
    /// By state, its place in the cover.
    places: Vec<u32>,
}

impl<'a> ChainOrder<'a> {
    pub fn new(cover: &'a StateCover) -> Self {
        let mut places = vec![0; cover.states().len()];
        for (place, state) in (0..).zip(cover.states()) {
            places[state.index()] = place;
        }
        Self { cover, places }
    }

    /// Loops come last, so that a test can enter a state in any way and still check its loops.
    #[inline]
    pub fn key(&self, source: StateId, input: InputId, target: StateId) -> impl Ord + use<> {
        (source == target, self.places[source.index()], input)
    }
}

/// A set of implementation states of one colour. Bit 0 is the cover's, bit i the i-th extra one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Copies(u64);

impl Copies {
    pub const COVERS: Self = Self(1);
}

/// The supposition that `inputs` lead from the cover's state `states[0]` through the extra states.
#[derive(Clone, Copy)]
pub(crate) struct Chain<'a> {
    pub order: &'a ChainOrder<'a>,
    /// One more than there are inputs.
    pub states: &'a [StateId],
    pub inputs: &'a [InputId],
}

impl Chain<'_> {
    /// The most inputs that a chain may have.
    pub const LONGEST: usize = 60;

    /// The colour of the last extra state.
    #[inline]
    pub fn end(&self) -> StateId {
        self.states[self.inputs.len()]
    }

    #[inline]
    pub fn copies_of(&self, colour: StateId) -> Copies {
        let extra = (1..).zip(&self.states[1..]);
        Copies(extra.fold(1, |set, (i, &s)| set | u64::from(s == colour) << i))
    }

    #[inline]
    pub fn may_be_at_end(&self, copies: Copies) -> bool {
        copies.0 >> self.inputs.len() != 0
    }

    /// Where a transition may lead from `copies`. If one of them is the last extra state, its
    /// transition on `input` must be known to keep to the right colour.
    #[inline]
    pub fn after(&self, copies: Copies, source: StateId, input: InputId, to: StateId) -> Copies {
        let all = self.copies_of(to);
        if all == Copies::COVERS || self.may_be_at_end(copies) {
            return all;
        }
        let (key, mut next) = (self.order.key(source, input, to), 0);
        for i in (0..self.inputs.len()).filter(|i| copies.0 >> i & 1 == 1) {
            let link = (self.order).key(self.states[i], self.inputs[i], self.states[i + 1]);
            next |= match key.cmp(&link) {
                std::cmp::Ordering::Equal => 2 << i,
                _ if i == 0 && self.order.cover.takes(source, input, to) => 1,
                std::cmp::Ordering::Less => (2 << i) - 1,
                std::cmp::Ordering::Greater => (4 << i) - 1,
            };
        }
        Copies(next & all.0)
    }

    /// Whether a test, whose `inputs` lead through `states`, is sure to end in the last extra
    /// state. `trusted` tells the inputs on which that state is known to keep to the right colour.
    #[inline]
    pub fn is_reached_by(
        &self,
        states: &[StateId],
        inputs: &[InputId],
        trusted: impl Fn(InputId) -> bool,
    ) -> bool {
        let first = states[1..].iter().position(|&s| s == self.states[1]);
        let mut copies = Copies::COVERS;
        for at in first.unwrap_or(inputs.len())..inputs.len() {
            if self.may_be_at_end(copies) && !trusted(inputs[at]) {
                return false;
            }
            copies = self.after(copies, states[at], inputs[at], states[at + 1]);
        }
        copies.0 == 1 << self.inputs.len()
    }
}
