//! The survivor search within a mutation machine, whose mutants may have many faults at once.
//!
//! It follows sets of mutants. A set is split only where its members go different ways, so
//! alternatives that act alike are never tried one by one.

use super::flat::Flat;
use super::mutants::{Divergence, Picks};
use super::trial::Passage;
use super::{Escape, Mutants, Trial};
use crate::engine::budget::Budget;
use crate::engine::efsm::Stopped;
use crate::engine::efsm::space::Space;
use crate::engine::fault::TestTree;
use crate::engine::model::Word;

impl Mutants<'_> {
    /// A survivor among the mutants that have at most one of `mutations` in each transition.
    /// The mutations must be of transitions, not of initial values.
    pub fn survivor(
        &mut self,
        mutations: &[usize],
        trial: &Trial,
        budget: &mut Budget,
    ) -> Result<Option<Escape>, Stopped> {
        if let Some(flat) = Flat::of(self, mutations) {
            return Ok(flat.survivor(&trial.tree, budget)?);
        }
        let mut waiting = vec![self.picks(mutations, true)];
        self.next_escape(&mut waiting, trial, budget)
    }

    /// Adds to the tests until there is no such survivor.
    pub fn kill_all(
        &mut self,
        mutations: &[usize],
        trial: &mut Trial,
        budget: &mut Budget,
    ) -> Result<(), Stopped> {
        let flat = Flat::of(self, mutations);
        // Tests are only added, so the mutants that were ruled out once stay so.
        let mut waiting = vec![self.picks(mutations, true)];
        loop {
            let found = match &flat {
                Some(flat) => flat.survivor(&trial.tree, budget)?,
                None => self.next_escape(&mut waiting, trial, budget)?,
            };
            match found {
                Some(escape) => self.extend(trial, TestTree::ROOT, &escape.word)?,
                None => return Ok(()),
            }
        }
    }

    /// Works through the sets in `waiting`. One that holds a survivor stays there.
    fn next_escape(
        &mut self,
        waiting: &mut Vec<Picks>,
        trial: &Trial,
        budget: &mut Budget,
    ) -> Result<Option<Escape>, Stopped> {
        while let Some(mut picks) = waiting.pop() {
            let (transition, groups) = match self.passage(&mut picks, trial, budget)? {
                Passage::AllFail => continue,
                Passage::Splits(split) => split,
                Passage::AllPass(_) => {
                    let divergence =
                        self.divergence(&picks, vec![(Space::START, picks.start)], budget);
                    match divergence.map_err(|halted| self.stopped(halted, |_| Word::new()))? {
                        Divergence::Never => continue,
                        Divergence::Splits(split) => split,
                        Divergence::Found(_, word, culprit) => {
                            waiting.push(picks.clone());
                            if let Some((transition, code)) = culprit {
                                picks.confine(transition, vec![code]);
                            }
                            let first = self.machine.transitions.len();
                            let codes = picks.choices.iter().map(|(_, codes)| codes[0]);
                            let mutations = codes.filter_map(|code| code.checked_sub(first));
                            let mutations = mutations.collect();
                            return Ok(Some(Escape { mutations, word }));
                        }
                    }
                }
            };
            // The specified transition is in the first group, so the plainest mutants come first.
            for codes in groups.into_iter().rev() {
                budget.spend(16 * picks.choices.len())?;
                let mut part = picks.clone();
                part.confine(transition, codes);
                waiting.push(part);
            }
        }
        Ok(None)
    }
}
