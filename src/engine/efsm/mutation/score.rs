//! Mutants one at a time: killed, live or equivalent, and tests that kill the live ones.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::mutants::Parting;
use super::trial::Passage;
use super::{Edit, FaultClass, Mutants, Trial};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::solve::is_impossible;
use crate::engine::efsm::space::Space;
use crate::engine::efsm::{ModelError, Stopped, bounds};
use crate::engine::fault::TestTree;
use crate::engine::model::Word;
use crate::engine::model::efsm::{Expr, Operator};

/// One mutant gets at most this part of the budget that is left, so that others have their turn.
const SHARE: u64 = 8;

/// How a mutant stands against a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Killed,
    /// It passes, and this shortest word would catch it.
    Live(Word),
    /// It answers every defined word as the specification does, so no test can catch it.
    Equivalent,
    /// The budget ran out, or only some parameter values could be tried.
    Undecided,
}

impl Standing {
    pub fn keyword(&self) -> &'static str {
        match self {
            Standing::Killed => "killed",
            Standing::Live(_) => "live",
            Standing::Equivalent => "equivalent",
            Standing::Undecided => "undecided",
        }
    }

    pub fn word(&self) -> Option<&Word> {
        match self {
            Standing::Live(word) => Some(word),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub killed: usize,
    pub live: usize,
    pub equivalent: usize,
    pub undecided: usize,
}

impl Tally {
    pub fn of<'a>(standings: impl IntoIterator<Item = &'a Standing>) -> Self {
        let mut tally = Self::default();
        standings.into_iter().for_each(|own| tally.count(own));
        tally
    }

    fn count(&mut self, standing: &Standing) {
        *match standing {
            Standing::Killed => &mut self.killed,
            Standing::Live(_) => &mut self.live,
            Standing::Equivalent => &mut self.equivalent,
            Standing::Undecided => &mut self.undecided,
        } += 1;
    }

    /// The mutants that are not known to be equivalent.
    pub fn at_stake(self) -> usize {
        self.killed + self.live + self.undecided
    }

    /// The share of those that is killed, if there are any.
    pub fn score(self) -> Option<f64> {
        (self.at_stake() > 0).then(|| self.killed as f64 / self.at_stake() as f64)
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |all, own| Self {
            killed: all.killed + own.killed,
            live: all.live + own.live,
            equivalent: all.equivalent + own.equivalent,
            undecided: all.undecided + own.undecided,
        })
    }
}

impl Mutants<'_> {
    /// The standing of each mutation on its own.
    pub fn standings(
        &mut self,
        trial: &Trial,
        budget: &mut Budget,
    ) -> Result<Vec<Standing>, ModelError> {
        let each = 0..self.mutations.len();
        (each.map(|index| self.standing(&[index], trial, budget))).collect()
    }

    /// `standings` are by mutation.
    pub fn by_class(&self, standings: &[Standing]) -> BTreeMap<FaultClass, Tally> {
        let mut tallies = BTreeMap::<_, Tally>::new();
        for (mutation, standing) in self.mutations.iter().zip(standings) {
            tallies.entry(mutation.class).or_default().count(standing);
        }
        tallies
    }

    /// The standing of the one mutant that has all of these mutations.
    pub fn standing(
        &mut self,
        mutations: &[usize],
        trial: &Trial,
        budget: &mut Budget,
    ) -> Result<Standing, ModelError> {
        self.decide(mutations, trial, budget, |this, budget| {
            let picks = this.picks(mutations, false);
            match this.parting(&picks, vec![(Space::START, picks.start)], budget) {
                Ok(Parting::Found(_, word, _)) => Ok(Some(word)),
                Ok(_) => Ok(None),
                Err(halted) => Err(this.stopped(halted, |_| Word::new())),
            }
        })
    }

    /// Adds to the tests until they kill each of these mutations on its own, where they can. A
    /// test grows longer where that is no dearer than a new one.
    pub fn kill_each(
        &mut self,
        mutations: impl IntoIterator<Item = usize>,
        trial: &mut Trial,
        budget: &mut Budget,
    ) -> Result<Vec<Standing>, ModelError> {
        let mut standings = Vec::new();
        for index in mutations {
            let search = |this: &mut Self, budget: &mut Budget| this.killer(index, trial, budget);
            standings.push(match self.decide(&[index], trial, budget, search)? {
                Standing::Live(word) => {
                    self.extend(trial, TestTree::ROOT, &word)?;
                    Standing::Killed
                }
                other => other,
            });
        }
        Ok(standings)
    }

    /// A word that kills a mutant which passes, and adds the least to the tests.
    fn killer(
        &mut self,
        index: usize,
        trial: &Trial,
        budget: &mut Budget,
    ) -> Result<Option<Word>, Stopped> {
        let mut picks = self.picks(&[index], false);
        let Passage::AllPass(places) = self.passage(&mut picks, trial, budget)? else {
            return Ok(Some(Word::new()));
        };
        let leaves = trial.tree.nodes().filter(|&node| trial.tree.is_leaf(node));
        let pair = |node: usize| (trial.right[node].target, places[node]);
        let ends = leaves
            .chain([TestTree::ROOT])
            .unique_by(|node| pair(node.index()));
        let ends = ends.collect_vec();
        let sources = ends.iter().map(|node| pair(node.index())).collect();
        let before = |source: usize| trial.tree.word_to(ends[source]);
        match self.parting(&picks, sources, budget) {
            Ok(Parting::Found(source, word, _)) => Ok(Some([before(source), word].concat())),
            Ok(_) => Ok(None),
            Err(halted) => Err(self.stopped(halted, before)),
        }
    }

    /// `search` looks for a word that kills the mutant, if the tests do not.
    fn decide(
        &mut self,
        mutations: &[usize],
        trial: &Trial,
        budget: &mut Budget,
        search: impl FnOnce(&mut Self, &mut Budget) -> Result<Option<Word>, Stopped>,
    ) -> Result<Standing, ModelError> {
        match self.is_killed(mutations, trial, budget) {
            Ok(true) => return Ok(Standing::Killed),
            Ok(false) => {}
            Err::<_, GaveUp>(_) => return Ok(Standing::Undecided),
        }
        if mutations.iter().all(|&own| self.only_rewords_a_guard(own)) {
            return Ok(Standing::Equivalent);
        }
        match budget.within(budget.remaining() / SHARE, |budget| search(self, budget)) {
            Ok(Some(word)) => Ok(Standing::Live(word)),
            Ok(None) if self.alphabet.is_exhaustive() => Ok(Standing::Equivalent),
            Err(Stopped::Model(error)) => Err(error),
            Ok(None) | Err(_) => Ok(Standing::Undecided),
        }
    }

    /// Whether the new guard is the old one for all values in range, which needs no search.
    fn only_rewords_a_guard(&self, index: usize) -> bool {
        let Edit::Rule(id, new) = &self.mutations[index].edit else {
            return false;
        };
        let (old, vocabulary) = (self.machine.rule(*id), &self.machine.vocabulary);
        if (old.target, &old.actions) != (new.target, &new.actions) {
            return false;
        }
        let [old_guard, new_guard] = [old, new].map(|rule| rule.condition().clone());
        let differ = Expr::binary(Operator::Unequal, old_guard, new_guard);
        !bounds(&differ, vocabulary, old.event).may_fail
            && is_impossible(&differ, vocabulary, old.event)
    }
}
