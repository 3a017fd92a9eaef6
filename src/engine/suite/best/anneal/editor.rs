//! The steps that changes to a suite are made of.

use super::argument::{Argument, Rank, TestId};
use super::ledger::Ledger;
use super::places::Place;
use crate::engine::model::{StateId, Word};
use crate::engine::random::Random;
use crate::engine::suite::best::plan::Test;

/// Changes are drafted here, and then handed to the ledger. A step that returns `None` has found
/// that the change cannot be made.
pub(super) struct Editor<'a, A> {
    pub ledger: Ledger<'a, A>,
    pub random: Random,
    /// Room to work in.
    pub left: Vec<StateId>,
    pub inputs: Word,
}

impl<'a, A: Argument> Editor<'a, A> {
    pub fn new(ledger: Ledger<'a, A>, random: Random) -> Self {
        Self {
            ledger,
            random,
            left: Vec::new(),
            inputs: Word::new(),
        }
    }

    pub fn draw_place(&mut self, state: StateId, at_end: bool) -> Option<Place> {
        let Ledger {
            places,
            entries,
            occurrences,
            ..
        } = &mut self.ledger;
        let test = |id: TestId| occurrences.present[id].then(|| &entries[id].test);
        places.draw(state, at_end, &mut self.random, test)
    }

    /// A place from which `goal` is near.
    pub fn draw_approach(
        &mut self,
        goal: StateId,
        at_end: bool,
        fits: impl Fn(&Self, Place) -> bool,
    ) -> Option<Place> {
        for &state in &self.ledger.table.approaches[goal.index()] {
            self.ledger.work += 4;
            for _ in 0..2 {
                match self.draw_place(state, at_end) {
                    Some(place) if fits(self, place) && !self.random.one_in(4) => {
                        return Some(place);
                    }
                    Some(_) => {}
                    None => break,
                }
            }
        }
        None
    }

    /// A place before some obligation's inputs, or anywhere in some test.
    pub fn any_place(&mut self) -> Option<Place> {
        let id = *self.random.pick(&self.ledger.tests.items)?;
        let entry = &self.ledger.entries[id];
        let at = match self.random.pick(&entry.occurrences) {
            Some(occurrence) if self.random.one_in(2) => occurrence.at as usize,
            _ => self
                .random
                .between(entry.test.ground, entry.test.inputs.len()),
        };
        (at >= entry.test.ground).then_some((id, at))
    }

    /// A small number, less likely the larger it is.
    pub fn few(&mut self) -> usize {
        let bits = self.random.bits();
        (bits & bits >> 32 | 1 << 31).trailing_zeros() as usize
    }

    pub fn copy_start(&self, draft: &mut Test, (id, length): Place) {
        let test = self.ledger.test(id);
        draft.inputs.clear();
        draft.inputs.extend(&test.inputs[..length]);
        draft.states.clear();
        draft.states.extend(&test.states[..=length]);
        draft.ground = test.ground;
    }

    /// Starts a new test, with the cover's word to `state`.
    pub fn start_at(&self, draft: &mut Test, state: StateId) {
        let plan = self.ledger.table.plan;
        draft.ground = 0;
        draft.inputs.clear();
        draft.states.clear();
        draft.states.push(plan.machine.initial());
        draft.extend(plan.machine, &self.ledger.table.accesses[state.index()]);
    }

    /// Goes on with the rest of a test from `place`.
    pub fn resume(&mut self, draft: &mut Test, (id, at): Place) -> Option<()> {
        if at < self.ledger.test(id).inputs.len() {
            self.lead(draft, self.ledger.test(id).states[at])?;
            draft.inputs.extend(&self.ledger.test(id).inputs[at..]);
            draft.states.extend(&self.ledger.test(id).states[at + 1..]);
        }
        Some(())
    }

    /// Makes the rest of a test from `place` a test of its own.
    pub fn detach(&mut self, draft: &mut Test, (id, at): Place) -> Option<()> {
        let test = self.ledger.test(id);
        let state = test.states[at];
        self.start_at(draft, state);
        if at >= test.inputs.len() {
            draft.truncate(0);
        }
        self.resume(draft, (id, at))
    }

    /// The start of one of the next occurrences from `place` on, or else the end of the test.
    pub fn later_place(&mut self, (id, at): Place) -> Place {
        let (skipped, length) = (self.few() / 3, self.ledger.test(id).inputs.len());
        if self.random.one_in(3) {
            return (id, length.min(at + self.few()));
        }
        let starts = self.ledger.entries[id]
            .occurrences
            .iter()
            .map(|s| s.at as usize);
        (
            id,
            starts
                .filter(|&start| start >= at)
                .nth(skipped)
                .unwrap_or(length),
        )
    }

    /// Gives the rest of a test from about `place` to `draft`, or makes `spare` of it.
    pub fn finish(&mut self, draft: &mut Test, spare: &mut Test, place: Place) -> Option<()> {
        let (table, (id, at)) = (self.ledger.table, self.later_place(place));
        let goal = self.ledger.test(id).states[at];
        if table.distance(draft.end(), goal) <= table.plan.depth(goal) + self.random.below(2)
            && !self.random.one_in(8)
        {
            return self.resume(draft, (id, at));
        }
        self.detach(spare, (id, at))
    }

    /// Empties a test that would only walk the cover.
    pub fn tidy(&self, draft: &mut Test) {
        let plan = self.ledger.table.plan;
        if draft.ground == 0 && (0..draft.inputs.len()).all(|at| plan.is_covers(draft, at)) {
            draft.truncate(0);
        }
    }

    /// The highest rank that a test takes before `place`.
    pub fn anchor(&self, (id, at): Place) -> Rank {
        let occurrences = self.ledger.entries[id].occurrences.iter();
        let last = occurrences.take_while(|s| (s.at as usize) < at).last();
        let test = self.ledger.test(id);
        last.map_or(0, |s| self.ledger.argument.rank_at(test, s.at as usize))
    }
}
