//! Reasoning about an implementation whose k extra states form one chain.
//!
//! If a suite identifies every node within k inputs of the state cover, a faulty implementation
//! that passes has exactly one extra state at each distance from 1 to k, and only the transitions
//! of the last can be wrong (see `docs/reference/completeness.md`). A [`Chain`] supposes which word leads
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
    pub fn key(&self, source: StateId, input: InputId, target: StateId) -> u64 {
        u64::from(source == target) << 63
            | u64::from(self.places[source.index()]) << 32
            | input.index() as u64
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
        let follow = |mut steps: std::ops::Range<usize>| {
            steps.try_fold(Copies::COVERS, |copies, at| {
                let is_known = !self.may_be_at_end(copies) || trusted(inputs[at]);
                is_known.then(|| self.after(copies, states[at], inputs[at], states[at + 1]))
            })
        };
        // A colour with no extra state has only the cover's, so each visit to the others can be
        // followed by itself. Those before the last matter only where the last extra state may go wrong.
        let visit = |end: usize| {
            states[..end]
                .iter()
                .rposition(|state| !self.states[1..].contains(state))
                .unwrap_or(0)
        };
        let mut start = visit(inputs.len());
        if follow(start..inputs.len()) != Some(Copies(1 << self.inputs.len())) {
            return false;
        }
        while let Some(risk) =
            (0..start).rfind(|&at| states[at] == self.end() && !trusted(inputs[at]))
        {
            start = visit(risk);
            if follow(start..risk + 1).is_none() {
                return false;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::generate::uniform;
    use crate::engine::random::Random;

    #[test]
    fn following_each_visit_by_itself_is_following_the_whole_test() {
        let (random, mut reached) = (&mut Random::new(1), 0);
        for _ in 0..20_000 {
            let machine = uniform(random.between(1, 5), 3, 2, random).unwrap();
            let (cover, k, trust) = (
                StateCover::of(&machine),
                random.between(1, 3),
                random.below(8),
            );
            if cover.states().len() < machine.states().len() {
                continue;
            }
            let inputs: Vec<_> = (0..k + random.below(12))
                .map(|_| InputId::new(random.below(3)))
                .collect();
            let (states, start) = (
                machine.run(machine.initial(), &inputs).states,
                inputs.len() - k,
            );
            let chain = Chain {
                order: &ChainOrder::new(&cover),
                states: &states[start..],
                inputs: &inputs[start..],
            };
            let trusted = |input: InputId| trust >> input.index() & 1 == 1;
            let plainly = (0..inputs.len()).try_fold(Copies::COVERS, |copies, at| {
                (!chain.may_be_at_end(copies) || trusted(inputs[at]))
                    .then(|| chain.after(copies, states[at], inputs[at], states[at + 1]))
            });
            assert_eq!(
                chain.is_reached_by(&states, &inputs, trusted),
                plainly == Some(Copies(1 << k))
            );
            reached += usize::from(plainly == Some(Copies(1 << k)));
        }
        assert!(reached > 1000, "{reached}");
    }
}
