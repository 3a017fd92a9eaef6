//! The changes that add, move or reword the check of one obligation.

use super::argument::{Argument, ObligationId, Occurrence, Rank, TestId};
use super::editor::Editor;
use super::moves::Drafts;
use super::standing::Missing;
use crate::engine::model::Word;
use crate::engine::suite::best::plan::Test;

impl<A: Argument> Editor<'_, A> {
    /// Adds a check for an obligation that lacks one.
    pub fn serve(&mut self, [draft, spare, ..]: &mut Drafts) -> Option<()> {
        let obligation = *self.random.pick(&self.ledger.unmet.items)?;
        (self.ledger.review(obligation) != Missing::default()).then_some(())?;
        if self.ledger.argument.obligations()[obligation].is_pair() {
            return self.serve_pair(obligation, draft, spare);
        }
        self.insert_check(obligation, draft, spare)
    }

    /// Takes a check out of its test and makes it somewhere else.
    pub fn relocate(&mut self, [draft, spare, from, rest]: &mut Drafts) -> Option<()> {
        let occurrence = self.any_occurrence()?;
        let (id, at, k) = (
            occurrence.test as TestId,
            occurrence.at as usize,
            self.ledger.table.plan.k,
        );
        let back = if self.random.one_in(2) { 0 } else { self.few() };
        let kept = (at + self.random.between(0, k)).saturating_sub(back);
        (kept >= self.ledger.test(id).ground).then_some(())?;
        self.copy_start(from, (id, kept));
        self.finish(from, rest, (id, at + k + 1))?;
        self.tidy(from);
        (from.inputs.len() + rest.inputs.len() < self.ledger.test(id).inputs.len()).then_some(())?;
        self.ledger.drop_test(id);
        self.ledger.prove(occurrence.obligation as ObligationId);
        self.insert_check(occurrence.obligation as ObligationId, draft, spare)
    }

    /// Follows an occurrence with another word.
    pub fn reword(&mut self, [draft, spare, ..]: &mut Drafts) -> Option<()> {
        let (plan, occurrence) = (self.ledger.table.plan, self.any_occurrence()?);
        let (id, end) = (
            occurrence.test as TestId,
            occurrence.at as usize + plan.k + 1,
        );
        (end >= self.ledger.test(id).ground).then_some(())?;
        self.ledger.drop_test(id);
        self.ledger.prove(occurrence.obligation as ObligationId);
        let word = self.identifier(occurrence.obligation as ObligationId);
        self.copy_start(draft, (id, end));
        draft.extend(plan.machine, &word);
        self.finish(draft, spare, (id, end))?;
        (draft.inputs != self.ledger.test(id).inputs).then_some(())
    }

    /// Often one of an obligation that lacks something.
    fn any_occurrence(&mut self) -> Option<Occurrence> {
        let occurrences = match self.random.pick(&self.ledger.unmet.items) {
            Some(&obligation) if self.random.one_in(4) => {
                &self.ledger.occurrences.by_obligation[obligation]
            }
            _ => {
                let obligation = self
                    .random
                    .below(self.ledger.argument.checked_obligations());
                self.ledger.occurrences.by_obligation.get(obligation)?
            }
        };
        self.random.pick(occurrences).copied()
    }

    /// Checks an obligation against the rivals in the ledger: at the end of a test, inside one, where
    /// what follows may do for an identifier, or in a new one.
    fn insert_check(&mut self, id: ObligationId, draft: &mut Test, spare: &mut Test) -> Option<()> {
        let (plan, obligation) = (
            self.ledger.table.plan,
            self.ledger.argument.obligations()[id],
        );
        let (state, input) = obligation.first_step();
        let rank = self.ledger.argument.rank(state, input);
        let any_rank = rank == 0 || self.random.one_in(3);
        let (at_end, bare) = (self.random.one_in(3), self.random.one_in(2));
        let fits = |editor: &Self, place| any_rank || editor.anchor(place) <= rank;
        let place = self.draw_approach(state, at_end, fits);
        match place {
            Some(place) => self.copy_start(draft, place),
            None => self.start_at(draft, state),
        }
        self.lead(draft, state)?;
        let at = draft.inputs.len();
        draft.extend(plan.machine, &obligation.word());
        (plan.k == 0 || plan.enters_chain(draft, at)).then_some(())?;
        if at_end || !bare || place.is_none() {
            let word = self.identifier(id);
            draft.extend(plan.machine, &word);
        }
        if let Some(place) = place {
            self.finish(draft, spare, place)?;
            self.ledger.drop_test(place.0);
        }
        self.fit_rank(id, draft, at);
        Some(())
    }

    /// Gives an obligation's transition a rank that makes its place `at` in `draft` an occurrence, and
    /// leaves the next occurrence one, unless its rank does so already.
    fn fit_rank(&mut self, obligation: ObligationId, draft: &Test, at: usize) {
        const ROOM: Rank = 64;
        let (argument, random) = (&self.ledger.argument, &mut self.random);
        let rank = |at| argument.rank_at(draft, at);
        let (rank_here, low) = (rank(at), (0..at).map(rank).max().unwrap_or(0));
        let mut later = (at + 1..draft.inputs.len()).map(rank);
        let high = later.find(|&rank| rank > low && rank != rank_here);
        // The less the rank moves, the fewer proofs it spoils.
        let (low, high) = if rank_here > 0 && rank_here < low {
            let near = argument.nearby_rank(low, random).max(low + ROOM);
            (low, high.unwrap_or(Rank::MAX).min(near))
        } else if let Some(high) = high.filter(|&high| high < rank_here && random.one_in(2)) {
            let near = argument.nearby_rank(high, random);
            (low.max(near.min(high.saturating_sub(ROOM))), high)
        } else {
            return;
        };
        let new = random.between(low as usize + 1, high as usize - 1);
        self.ledger.rerank(obligation, new as Rank);
    }

    /// Applies a separating word after the cover's word to one state of a pair, or to both.
    fn serve_pair(&mut self, id: ObligationId, one: &mut Test, other: &mut Test) -> Option<()> {
        let (machine, obligation) = (
            self.ledger.table.plan.machine,
            self.ledger.argument.obligations()[id],
        );
        let word: Word = self
            .separating_word(obligation.target, obligation.source)
            .inputs()
            .collect();
        let left_out = self.random.below(3);
        for (side, (draft, state)) in [(&mut *one, obligation.source), (other, obligation.target)]
            .into_iter()
            .enumerate()
        {
            self.start_at(draft, state);
            draft.extend(machine, &word);
            if side == left_out {
                draft.inputs.clear();
            }
        }
        self.ledger.stale.push(id);
        Some(())
    }
}
