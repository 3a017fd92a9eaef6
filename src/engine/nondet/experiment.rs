//! The checking experiment: a separating word for each mutant that has one.
//!
//! For each transition it finds a word that forces it, and then for each mutant of it a word that
//! separates. Either search is exponential at worst, so each gets a small share of work, which
//! grows from round to round. A fate changes only from undecided, and only by a finished search.

use std::iter::{repeat, successors};
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::hopeless::attempt;
use super::{Mutant, MutantSeparator, Strategy};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::identify::Rule;
use crate::engine::model::{Automaton, Word};

/// The searches get more work in each round, so that a hard one starves no easy one.
const FIRST_SHARE: u64 = 1 << 20;

/// What a checking experiment does about one mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// See [`Experiment::word`].
    Separated(NodeId),
    /// No word is sure to tell it from the specification.
    Inseparable,
    /// The search gave up.
    Undecided,
}

/// How many mutants have each fate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Those that a test is sure to catch.
    pub separated: usize,
    /// Those that no word is sure to catch.
    pub inseparable: usize,
    /// Those for which the search gave up.
    pub undecided: usize,
}

impl Tally {
    /// All of them.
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

/// Tests that catch each single fault of a nondeterministic machine, whatever it chooses.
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
        let separator = MutantSeparator::of(machine);
        let mut experiment = Self {
            machine: machine.clone(),
            words: TestTree::new(),
            progress: vec![Progress::Untried; machine.transitions().len()],
            tests: FixedBitSet::new(),
            gave_up: None,
        };
        let mut share = FIRST_SHARE;
        while experiment.gave_up.is_none() && experiment.tally().undecided > 0 {
            experiment.gave_up = experiment.round(&separator, strategy, share, budget).err();
            share = share.saturating_mul(16);
        }
        experiment.choose_tests(&separator);
        experiment
    }

    fn round(
        &mut self,
        separator: &MutantSeparator,
        strategy: Strategy,
        share: u64,
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        let count = Mutant::per_transition(&self.machine);
        let mut held = 0;
        for (&transition, progress) in self.machine.transitions().iter().zip(&mut self.progress) {
            // Once a shortest word is out of reach, the rest of this transition does without.
            let mut wants_shortest = strategy == Strategy::Exact || share == FIRST_SHARE;
            if let Progress::Untried = progress {
                let mut preamble = None;
                if wants_shortest {
                    preamble = attempt(share, budget, |b| separator.forcing_word(transition, b))?;
                }
                if preamble.is_none() && strategy == Strategy::Preamble {
                    wants_shortest = false;
                    let any = |b: &mut Budget| separator.forcing(transition, b)?.any_word(b);
                    preamble = attempt(share, budget, any)?;
                }
                *progress = match preamble {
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
            let mut known = vec![preamble.clone()];
            for (mutant, fate) in mutants.filter(|(_, fate)| **fate == Fate::Undecided) {
                let mut word = None;
                if wants_shortest {
                    let search = |b: &mut Budget| separator.separate(mutant, preamble, strategy, b);
                    word = attempt(share, budget, search)?;
                }
                if word.is_none() && strategy == Strategy::Preamble {
                    wants_shortest = false;
                    word = attempt(share, budget, |b| {
                        separator.separate_anyhow(mutant, &known, b)
                    })?;
                    let is_new = |word: &&Word| !known.iter().any(|old| word.starts_with(old));
                    known.extend(word.iter().flatten().find(is_new).cloned());
                }
                *fate = match word {
                    None => Fate::Undecided,
                    Some(None) => Fate::Inseparable,
                    Some(Some(word)) => Fate::Separated(self.words.insert(&word)),
                };
            }
        }
        Ok(())
    }

    /// A word is dropped for a longer one only if that is defined in the mutants that need it.
    fn choose_tests(&mut self, separator: &MutantSeparator) {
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
                    separator.rule(mutant).vector_after(&longer).is_none(),
                );
            }
        }
        self.tests = tests;
    }

    /// The specification.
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

    /// The word that forces this transition, if one was found.
    pub fn preamble(&self, place: usize) -> Option<&Word> {
        match &self.progress[place] {
            Progress::Forced { preamble, .. } => Some(preamble),
            Progress::Untried | Progress::Avoidable => None,
        }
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

    /// The fates of the mutants of one transition, given by its position.
    pub fn tally_at(&self, place: usize) -> Tally {
        self.tally_of(place..place + 1)
    }

    /// The fates of all mutants.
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
