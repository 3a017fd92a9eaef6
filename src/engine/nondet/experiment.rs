//! The checking experiment: a separating word for each mutant that has one.

use std::iter::{repeat, successors};
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::separation::attempt;
use super::{Hunt, Mutant, Strategy};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::identify::Rule;
use crate::engine::model::{Automaton, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// See [`Experiment::word`].
    Separated(NodeId),
    Inseparable,
    /// The search gave up.
    Undecided,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub separated: usize,
    pub inseparable: usize,
    pub undecided: usize,
}

impl Tally {
    pub fn total(self) -> usize {
        self.separated + self.inseparable + self.undecided
    }
}

/// What is known of the mutants of one transition.
#[derive(Clone, Debug)]
enum Progress {
    Untried,
    /// No word forces the transition.
    Avoidable,
    Forced {
        preamble: Word,
        fates: Vec<Fate>,
    },
}

#[derive(Clone, Debug)]
pub struct Experiment {
    machine: Automaton,
    words: TestTree,
    /// By transition.
    progress: Vec<Progress>,
    /// The words that are tests.
    tests: FixedBitSet,
    /// Why some mutants are undecided, if some are.
    pub gave_up: Option<GaveUp>,
}

impl Experiment {
    /// For a Mealy machine without empty moves. What the budget does not reach is undecided.
    pub fn of(machine: &Automaton, strategy: Strategy, budget: &mut Budget) -> Self {
        /// The searches get more work in each round, so that a hard one starves no easy one.
        const FIRST_SHARE: u64 = 1 << 20;
        let hunt = Hunt::of(machine);
        let mut experiment = Self {
            machine: machine.clone(),
            words: TestTree::new(),
            progress: vec![Progress::Untried; machine.transitions().len()],
            tests: FixedBitSet::new(),
            gave_up: None,
        };
        let mut share = FIRST_SHARE;
        while experiment.gave_up.is_none() && experiment.tally().undecided > 0 {
            experiment.gave_up = experiment.round(&hunt, strategy, share, budget).err();
            share = share.saturating_mul(16);
        }
        experiment.choose_tests(&hunt);
        experiment
    }

    fn round(
        &mut self,
        hunt: &Hunt,
        strategy: Strategy,
        share: u64,
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        let count = Mutant::per_transition(&self.machine);
        let mut held = 0;
        for (&transition, progress) in self.machine.transitions().iter().zip(&mut self.progress) {
            if let Progress::Untried = progress {
                *progress = match attempt(share, budget, |b| hunt.forcing_word(transition, b))? {
                    None => Progress::Untried,
                    Some(None) => Progress::Avoidable,
                    Some(Some(preamble)) => Progress::Forced {
                        preamble,
                        fates: vec![Fate::Undecided; count],
                    },
                };
            }
            let Progress::Forced { preamble, fates } = progress else {
                continue;
            };
            held += size_of_val(&fates[..]) + size_of_val(&preamble[..]);
            budget.hold(held + self.words.bytes())?;
            let mutants = Mutant::of(&self.machine, transition).zip(fates);
            for (mutant, fate) in mutants.filter(|(_, fate)| **fate == Fate::Undecided) {
                let search =
                    |budget: &mut Budget| hunt.separate(mutant, preamble, strategy, budget);
                *fate = match attempt(share, budget, search)? {
                    None => Fate::Undecided,
                    Some(None) => Fate::Inseparable,
                    Some(Some(word)) => Fate::Separated(self.words.insert(&word)),
                };
            }
        }
        Ok(())
    }

    /// A word is dropped for a longer one only if that is defined in the mutants that need it.
    fn choose_tests(&mut self, hunt: &Hunt) {
        let words = &self.words;
        let mut tests = FixedBitSet::with_capacity(words.node_count());
        let leaves = words.nodes().skip(1).filter(|&node| words.is_leaf(node));
        tests.extend(leaves.map(NodeId::index));
        let is_partial = !self.machine.is_complete();
        let tested = self
            .places()
            .filter(|&place| is_partial && self.tally_at(place).separated > 0);
        for (mutant, fate) in tested.flat_map(|place| self.fates_at(place)) {
            if let Fate::Separated(node) = fate
                && !tests[node.index()]
            {
                let below = successors(Some(node), |&node| Some(words.children(node).next()?.1));
                let longer = words.word_to(below.last().unwrap_or(node));
                tests.set(
                    node.index(),
                    hunt.rule(mutant).vector_after(&longer).is_none(),
                );
            }
        }
        self.tests = tests;
    }

    pub fn machine(&self) -> &Automaton {
        &self.machine
    }

    /// In dictionary order.
    pub fn tests(&self) -> impl Iterator<Item = Word> {
        let tests = (self.words.preorder()).filter(|node| self.tests[node.index()]);
        tests.map(|node| self.word(node))
    }

    /// The word that was found for a mutant. Some test starts with it.
    pub fn word(&self, node: NodeId) -> Word {
        self.words.word_to(node)
    }

    /// The places in [`Automaton::transitions`].
    pub fn places(&self) -> Range<usize> {
        0..self.progress.len()
    }

    /// Whether no word forces this transition.
    pub fn is_avoidable(&self, place: usize) -> bool {
        matches!(self.progress[place], Progress::Avoidable)
    }

    /// The mutants of one transition.
    pub fn fates_at(&self, place: usize) -> impl Iterator<Item = (Mutant, Fate)> {
        let (known, rest) = match self.progress.get(place) {
            Some(Progress::Forced { fates, .. }) => (&fates[..], Fate::Undecided),
            Some(Progress::Avoidable) => (&[][..], Fate::Inseparable),
            Some(Progress::Untried) | None => (&[][..], Fate::Undecided),
        };
        let transition = self.machine.transitions().get(place).into_iter();
        let mutants = transition.flat_map(|&transition| Mutant::of(&self.machine, transition));
        mutants.zip(known.iter().copied().chain(repeat(rest)))
    }

    /// Every mutant, in the order of [`Mutant::all`].
    pub fn fates(&self) -> impl Iterator<Item = (Mutant, Fate)> {
        self.places().flat_map(|place| self.fates_at(place))
    }

    pub fn tally_at(&self, place: usize) -> Tally {
        self.tally_of(place..place + 1)
    }

    pub fn tally(&self) -> Tally {
        self.tally_of(self.places())
    }

    fn tally_of(&self, places: Range<usize>) -> Tally {
        let (mut tally, each) = (Tally::default(), Mutant::per_transition(&self.machine));
        for progress in &self.progress[places] {
            match progress {
                Progress::Untried => tally.undecided += each,
                Progress::Avoidable => tally.inseparable += each,
                Progress::Forced { fates, .. } => fates.iter().for_each(|fate| match fate {
                    Fate::Separated(_) => tally.separated += 1,
                    Fate::Inseparable => tally.inseparable += 1,
                    Fate::Undecided => tally.undecided += 1,
                }),
            }
        }
        tally
    }
}
