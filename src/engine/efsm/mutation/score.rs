//! Mutants one at a time: killed, live or equivalent, and tests that kill the live ones.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::mutants::Divergence;
use super::trial::Strays;
use super::{Edit, FaultClass, Mutants, Trial};
use crate::engine::budget::Budget;
use crate::engine::efsm::solve::is_impossible;
use crate::engine::efsm::{ModelError, Stopped, bounds};
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::model::Word;
use crate::engine::model::efsm::{Expr, Operator};

/// One mutant gets at most this part of the budget that is left, so that others have their turn.
const SHARE: u64 = 8;

/// How a mutant stands against a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Some test fails on it.
    Killed,
    /// It passes, and this shortest word would catch it.
    Live(Word),
    /// It answers every defined word as the specification does, so no test can catch it.
    Equivalent,
    /// The budget ran out, or only some parameter values could be tried.
    Undecided,
}

impl Standing {
    /// The name that reports give it.
    pub fn keyword(&self) -> &'static str {
        match self {
            Standing::Killed => "killed",
            Standing::Live(_) => "live",
            Standing::Equivalent => "equivalent",
            Standing::Undecided => "undecided",
        }
    }

    /// A word that would kill it, if it is live.
    pub fn word(&self) -> Option<&Word> {
        match self {
            Standing::Live(word) => Some(word),
            _ => None,
        }
    }
}

/// How many mutants stand each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Those on which some test fails.
    pub killed: usize,
    /// Those that pass, though some word tells them from the specification.
    pub live: usize,
    /// Those that no word tells from the specification.
    pub equivalent: usize,
    /// Those that pass, and for which the search gave up.
    pub undecided: usize,
}

impl Tally {
    /// Counts the standings.
    pub fn of<'a>(standings: impl IntoIterator<Item = &'a Standing>) -> Self {
        let mut tally = Self::default();
        standings
            .into_iter()
            .for_each(|standing| tally.count(standing));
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
        tallies.fold(Self::default(), |all, tally| Self {
            killed: all.killed + tally.killed,
            live: all.live + tally.live,
            equivalent: all.equivalent + tally.equivalent,
            undecided: all.undecided + tally.undecided,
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

    /// Those of `mutations` that one test kills, each on its own, by their places in that list.
    pub fn killed_by(
        &mut self,
        test: &Word,
        mutations: &[usize],
        budget: &mut Budget,
    ) -> Result<Vec<usize>, Stopped> {
        let (trial, mut killed) = (self.trial([test])?, Vec::new());
        for (place, &mutation) in mutations.iter().enumerate() {
            killed.extend(
                self.strays(&[mutation], &trial, budget)?
                    .is_none()
                    .then_some(place),
            );
        }
        Ok(killed)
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
        self.decide(mutations, trial, false, budget)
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
            standings.push(match self.decide(&[index], trial, true, budget)? {
                Standing::Live(word) => {
                    self.extend(trial, TestTree::ROOT, &word)?;
                    Standing::Killed
                }
                other => other,
            });
        }
        Ok(standings)
    }

    /// A word that kills a mutant which passes the tests: the shortest that goes on from one of `ends`.
    fn killer(
        &mut self,
        mutations: &[usize],
        (trial, strays): (&Trial, &Strays),
        ends: impl Iterator<Item = NodeId>,
        budget: &mut Budget,
    ) -> Result<Option<Word>, Stopped> {
        let pair = |node: &NodeId| {
            let right = trial.right[node.index()].target;
            (right, strays.get(node).copied().unwrap_or(right))
        };
        let (ends, picks) = (
            ends.unique_by(pair).collect_vec(),
            self.picks(mutations, false),
        );
        let before = |source: usize| trial.tree.word_to(ends[source]);
        match self.divergence(&picks, ends.iter().map(pair).collect(), budget) {
            Ok(Divergence::Found(source, word, _)) => Ok(Some([before(source), word].concat())),
            Ok(_) => Ok(None),
            Err(halted) => Err(self.stopped(halted, before)),
        }
    }

    /// With `may_extend`, a live mutant's word is the one that adds least to the tests.
    fn decide(
        &mut self,
        mutations: &[usize],
        trial: &Trial,
        may_extend: bool,
        budget: &mut Budget,
    ) -> Result<Standing, ModelError> {
        let strays = match self.strays(mutations, trial, budget) {
            Ok(None) => return Ok(Standing::Killed),
            Ok(Some(strays)) => strays,
            Err(_) => return Ok(Standing::Undecided),
        };
        if mutations
            .iter()
            .all(|&mutation| self.only_rewords_a_guard(mutation))
        {
            return Ok(Standing::Equivalent);
        }
        let nodes = trial.tree.nodes().take_while(|_| may_extend);
        let ends = nodes
            .filter(|&node| trial.tree.is_leaf(node))
            .chain([TestTree::ROOT]);
        let search = |budget: &mut Budget| self.killer(mutations, (trial, &strays), ends, budget);
        match budget.within(budget.remaining() / SHARE, search) {
            Ok(Some(word)) => Ok(Standing::Live(word)),
            Ok(None) if self.alphabet.is_exhaustive() => Ok(Standing::Equivalent),
            Err(Stopped::Model(error)) => Err(error),
            Ok(None) | Err(_) => Ok(Standing::Undecided),
        }
    }

    /// Whether the new guard is the old one for all values in range, which needs no search.
    fn only_rewords_a_guard(&self, index: usize) -> bool {
        let Edit::Transition(id, new) = &self.mutations[index].edit else {
            return false;
        };
        let (old, vocabulary) = (self.machine.transition(*id), &self.machine.vocabulary);
        if (old.target, &old.actions) != (new.target, &new.actions) {
            return false;
        }
        let [old_guard, new_guard] = [old, new].map(|transition| transition.condition().clone());
        let differ = Expr::binary(Operator::Unequal, old_guard, new_guard);
        !bounds(&differ, vocabulary, old.event).may_fail
            && is_impossible(&differ, vocabulary, old.event)
    }
}
