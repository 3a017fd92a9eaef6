//! A separating word for one mutant: by exact search, or by preamble and postamble.

use std::collections::VecDeque;

use itertools::Itertools;

use super::forcing::Forcing;
use super::hopeless::attempt;
use super::{Mutant, Separation};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::identify::{Rule, Tree, Vector, guided_word};
use crate::engine::model::{Automaton, InputId, Transition, Word};
use crate::engine::paths::{Graph, TransitionId};

/// How a separating word is looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// A preamble and a postamble, verified; the exact search where they fail. Where that is slow,
    /// a checking experiment takes a word that need not be shortest.
    #[default]
    Preamble,
    /// The exact search alone, so each word is shortest.
    Exact,
}

/// The successor tree of a specification and one mutant, with no short cut.
pub fn plain_search(rule: &Separation<&Automaton>, budget: &mut Budget) -> Outcome<Word> {
    Tree::new(rule).search(rule, budget)
}

/// What the paper's heuristic makes of a mutant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guess {
    /// The preamble, then this postamble, separates the mutant.
    Postamble(Word),
    /// The word was made, but does not separate it.
    Fails,
    /// Nothing separates the right target from the wrong one. Every run that takes the faulty
    /// transition meets that pair, so nothing separates the mutant.
    Hopeless,
}

/// Follows `preamble`, which takes the faulty transition, with a word that separates the right
/// target from the wrong one, and verifies the whole. `rule` is the mutant's.
pub fn by_preamble(
    rule: &Separation<&Automaton>,
    mutant: Mutant,
    preamble: &[InputId],
    budget: &mut Budget,
) -> Result<Guess, GaveUp> {
    let mut postamble = Word::new();
    if !mutant.is_output_fault() {
        let targets = rule.starting_at([mutant.original.target, mutant.changed.target]);
        match targets.shortest(budget).into_result()? {
            Some(word) => postamble = word,
            None => return Ok(Guess::Hopeless),
        }
    }
    if rule.is_separated_by(&[preamble, &postamble].concat(), budget)? {
        return Ok(Guess::Postamble(postamble));
    }
    Ok(Guess::Fails)
}

/// What the searches for all the mutants of one Mealy machine share.
pub struct MutantSeparator<'a> {
    graph: Graph<'a>,
    itself: Separation<&'a Automaton>,
    is_complete: bool,
    /// By state, the last step of a shortest way there. `None` inside for an initial state.
    ways: Vec<Option<Option<TransitionId>>>,
}

impl<'a> MutantSeparator<'a> {
    /// Prepares to separate this machine from its mutants.
    pub fn of(machine: &'a Automaton) -> Self {
        let graph = Graph::of(machine);
        let mut ways = vec![None; machine.states().len()];
        let mut queue = VecDeque::from_iter(machine.initial_states().iter().copied());
        queue
            .iter()
            .for_each(|state| ways[state.index()] = Some(None));
        while let Some(state) = queue.pop_front() {
            for id in graph.leaving(state) {
                let target = graph.transition(id).target;
                ways[target.index()].get_or_insert_with(|| {
                    queue.push_back(target);
                    Some(id)
                });
            }
        }
        Self {
            graph,
            itself: Separation::from_itself(machine),
            is_complete: machine.is_complete(),
            ways,
        }
    }

    /// The rule of the successor tree for the machine and one mutant.
    pub fn rule(&self, mutant: Mutant) -> Separation<&'a Automaton> {
        self.itself.against(mutant)
    }

    /// A shortest word on which some run ends with this transition: the paper's preamble.
    pub fn preamble(&self, transition: Transition) -> Option<Word> {
        let (mut word, mut step) = (Word::new(), transition);
        loop {
            word.extend(step.input);
            match self.ways[step.source.index()]? {
                Some(before) => step = self.graph.transition(before),
                None => return Some(word.into_iter().rev().collect()),
            }
        }
    }

    pub(super) fn forcing(
        &self,
        transition: Transition,
        budget: &mut Budget,
    ) -> Result<Forcing<'a>, GaveUp> {
        Forcing::of(&self.graph, self.is_complete, transition, budget)
    }

    /// A shortest word on which every run takes this transition.
    pub fn forcing_word(
        &self,
        transition: Transition,
        budget: &mut Budget,
    ) -> Result<Option<Word>, GaveUp> {
        let Some(preamble) = self.preamble(transition) else {
            return Ok(None);
        };
        budget.spend(preamble.len())?;
        let machine = self.graph.machine();
        let only_step = |state, &input| {
            Some(
                machine
                    .on(state, Some(input))
                    .iter()
                    .exactly_one()
                    .ok()?
                    .target,
            )
        };
        let start = machine.initial_states().iter().exactly_one().ok();
        if start.is_some_and(|&start| preamble.iter().try_fold(start, only_step).is_some()) {
            return Ok(Some(preamble));
        }
        let rule = self.forcing(transition, budget)?;
        Tree::new(&rule).search(&rule, budget).into_result()
    }

    /// A shortest word that separates the mutant, given its [`MutantSeparator::forcing_word`].
    ///
    /// In any separating word some run first takes the fault no sooner than the preamble ends, and
    /// the rest separates the two targets. So a preamble and postamble that work are shortest too.
    pub fn separate(
        &self,
        mutant: Mutant,
        preamble: &[InputId],
        strategy: Strategy,
        budget: &mut Budget,
    ) -> Result<Option<Word>, GaveUp> {
        let rule = self.rule(mutant);
        if strategy == Strategy::Preamble {
            match by_preamble(&rule, mutant, preamble, budget)? {
                Guess::Hopeless => return Ok(None),
                Guess::Postamble(rest) => return Ok(Some([preamble, &rest].concat())),
                Guess::Fails => {}
            }
        }
        rule.shortest(budget).into_result()
    }

    /// A word that separates the mutant and need not be shortest. The words in `known` force its
    /// transition; one of them with a short tail often serves, which also keeps the suite small.
    pub(super) fn separate_anyhow(
        &self,
        mutant: Mutant,
        known: &[Word],
        budget: &mut Budget,
    ) -> Result<Option<Word>, GaveUp> {
        const TAIL_WORK: u64 = 1 << 14;
        let rule = self.rule(mutant);
        for word in known {
            let Some(vector) = rule.walk(rule.root(), word, budget)? else {
                continue;
            };
            let pairs = |vector: &Vector| vector.blocks().len();
            let tail = attempt(TAIL_WORK, budget, |b| guided_word(&rule, vector, pairs, b))?;
            if let Some(tail) = tail.flatten() {
                return Ok(Some([&word[..], &tail].concat()));
            }
        }
        rule.any_word(budget)
    }
}
