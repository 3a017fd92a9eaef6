//! The changes that the search tries. Each drops some tests and drafts others; the ledger weighs it.

use super::argument::{Argument, ObligationId};
use super::editor::Editor;
use super::standing::{Missing, Price};
use crate::engine::suite::best::plan::Test;

/// The tests that a change adds. Those that it leaves empty do not count.
pub(super) type Drafts = [Test; 4];

impl<A: Argument> Editor<'_, A> {
    /// Tries one change, and keeps it if it costs no more than `allowance`.
    pub fn try_change(&mut self, drafts: &mut Drafts, allowance: Price) {
        drafts.iter_mut().for_each(|draft| draft.inputs.clear());
        let has_ranks = self.ledger.table.plan.k == 0;
        let drafted = match self.random.below(if has_ranks { 80 } else { 74 }) {
            0..9 => self.cut(drafts),
            9..21 => self.skip(drafts),
            21..45 => self.cross(drafts),
            45..49 => self.shift(drafts),
            49..59 => self.serve(drafts),
            59..64 => self.relocate(drafts),
            64..74 => self.reword(drafts),
            _ => self.rerank(),
        };
        self.ledger.work += 40;
        let longest = self.ledger.table.longest_test;
        if drafted.is_none() || drafts.iter().any(|draft| draft.inputs.len() > longest) {
            return self.ledger.undo();
        }
        drafts.iter().for_each(|draft| self.ledger.add(draft));
        self.ledger.settle(allowance);
    }

    /// Cuts a test short.
    fn cut(&mut self, [draft, ..]: &mut Drafts) -> Option<()> {
        let (id, at) = self.any_place()?;
        let test = self.ledger.test(id);
        let (ground, length) = (test.ground, test.inputs.len());
        let at = if self.random.one_in(2) {
            at
        } else {
            length.checked_sub(1 + self.few() / 2)?
        };
        (ground..length).contains(&at).then_some(())?;
        self.copy_start(draft, (id, at));
        self.tidy(draft);
        self.ledger.drop_test(id);
        Some(())
    }

    /// Leaves out a stretch of a test.
    fn skip(&mut self, [draft, spare, ..]: &mut Drafts) -> Option<()> {
        let (id, at) = self.any_place()?;
        (at < self.ledger.test(id).inputs.len()).then_some(())?;
        self.copy_start(draft, (id, at));
        self.finish(draft, spare, (id, at + 1))?;
        self.tidy(draft);
        (draft.inputs != self.ledger.test(id).inputs).then_some(())?;
        self.ledger.drop_test(id);
        Some(())
    }

    /// Hands the rest of one test to another, which may hand its own rest back.
    fn cross(&mut self, [draft, other, ..]: &mut Drafts) -> Option<()> {
        let (giver, at) = self.any_place()?;
        (at < self.ledger.test(giver).inputs.len()).then_some(())?;
        let (state, at_end) = (self.ledger.test(giver).states[at], self.random.one_in(2));
        let rank = self.ledger.argument.rank_at(self.ledger.test(giver), at);
        let (taker, from) = self.draw_approach(state, at_end, |editor, place| {
            place.0 != giver && (rank == 0 || editor.anchor(place) < rank)
        })?;
        self.copy_start(draft, (taker, from));
        self.resume(draft, (giver, at))?;
        let back = if self.random.one_in(2) { 0 } else { self.few() };
        let kept = at.saturating_sub(back).max(self.ledger.test(giver).ground);
        self.copy_start(other, (giver, kept));
        let rest = if back == 0 {
            (taker, from)
        } else {
            self.later_place((taker, from))
        };
        self.resume(other, rest)?;
        self.tidy(other);
        self.ledger.drop_test(giver);
        self.ledger.drop_test(taker);
        Some(())
    }

    /// Moves a short round trip to another place in the same state.
    fn shift(&mut self, [from, to, ..]: &mut Drafts) -> Option<()> {
        let (giver, at) = self.any_place()?;
        let states = &self.ledger.test(giver).states[at..];
        let (state, length) = (
            states[0],
            1 + states[1..].iter().take(8).position(|&s| s == states[0])?,
        );
        let (taker, place) = self
            .draw_place(state, false)
            .filter(|place| place.0 != giver)?;
        self.copy_start(from, (giver, at));
        self.resume(from, (giver, at + length))?;
        self.tidy(from);
        self.copy_start(to, (taker, place));
        to.extend(
            self.ledger.table.plan.machine,
            &self.ledger.test(giver).inputs[at..at + length],
        );
        self.resume(to, (taker, place))?;
        self.ledger.drop_test(giver);
        self.ledger.drop_test(taker);
        Some(())
    }

    fn rerank(&mut self) -> Option<()> {
        let id = *self.random.pick(&self.ledger.tests.items)?;
        let obligation = match self.random.pick(&self.ledger.unmet.items) {
            Some(&obligation) if self.random.one_in(4) => obligation,
            _ => {
                self.random
                    .pick(&self.ledger.entries[id].occurrences)?
                    .obligation as ObligationId
            }
        };
        let open_obligation = Some(self.ledger.argument.obligations()[obligation])
            .filter(|obligation| !obligation.is_pair())?;
        let (state, input) = open_obligation.first_step();
        let rank = Some(self.ledger.argument.rank(state, input)).filter(|&rank| rank > 0)?;
        let new = self.ledger.argument.nearby_rank(rank, &mut self.random);
        self.ledger.rerank(obligation, new);
        if self.ledger.missing(obligation) != Missing::default() {
            self.ledger.stale.push(obligation);
        }
        Some(())
    }
}
