//! Running mutants beside their specification, and finding where they part.
//!
//! A set of mutants is run as one for as long as its members do the same. The search goes breadth
//! first through pairs of configurations, the specification's and the set's, until an output
//! differs, the members go different ways, or no new pair is left, which proves them equivalent. At
//! worst it meets every pair of configurations.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Edit, Mutation};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::rows::Rows;
use crate::engine::efsm::space::Space;
use crate::engine::efsm::{Alphabet, Configuration, Defect, ModelError, Stopped};
use crate::engine::model::efsm::{Efsm, EfsmTransitionId, Value};
use crate::engine::model::{InputId, Names, OutputId, StateId, Step, Word, traced_word};

/// A mutant that passes every test, and a word that it fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Escape {
    /// Its faults, as positions in [`Mutants::mutations`].
    pub mutations: Vec<usize>,
    /// A word that it answers wrongly.
    pub word: Word,
}

/// A set of mutants: for some transitions, the codes that may stand in their place.
#[derive(Clone, Debug)]
pub(super) struct Picks {
    /// The initial configuration.
    pub start: StateId,
    /// Sorted by transition. The others are as specified.
    pub choices: Vec<(EfsmTransitionId, Vec<usize>)>,
}

impl Picks {
    fn place(&self, transition: EfsmTransitionId) -> Option<usize> {
        self.choices
            .binary_search_by_key(&transition, |&(chosen, _)| chosen)
            .ok()
    }

    pub fn confine(&mut self, transition: EfsmTransitionId, codes: Vec<usize>) {
        if let Some(place) = self.place(transition) {
            self.choices[place].1 = codes;
        }
    }
}

/// The codes of one transition, grouped by what they do in one step.
pub(super) type Split = (EfsmTransitionId, Vec<Vec<usize>>);

/// What a set of mutants does with one input.
pub(super) enum Turn {
    /// All give the right answer, and go to this configuration.
    Agrees(StateId),
    /// Those with a wrong code for this transition fail, and not those with one of the others.
    SomeFail {
        transition: EfsmTransitionId,
        wrong: usize,
        others: Vec<usize>,
    },
    AllFail,
    Splits(Split),
}

/// Where the search for a difference from the specification ends.
pub(super) enum Divergence {
    /// From the source with this number, some mutants fail this word: those with this code, if any.
    Found(usize, Word, Option<(EfsmTransitionId, usize)>),
    /// There is none before the mutants go different ways.
    Splits(Split),
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Attempt {
    Disabled,
    Wrong,
    Goes(StateId),
}

/// A machine and its faults, compiled. A mutant with no enabled transition, or with a run-time
/// error, refuses the input; where two of its transitions are enabled, the first wins.
#[derive(Debug)]
pub struct Mutants<'a> {
    pub(super) machine: &'a Efsm,
    /// The inputs, with their arguments, that words are made of.
    pub alphabet: Alphabet,
    pub(super) mutations: Vec<Mutation>,
    pub(super) rows: Rows,
    pub(super) space: Space,
    /// By code: its outputs without their values.
    outlines: Vec<OutputId>,
    /// An outline and its values, numbered on from the outlines.
    answers: FxHashMap<SmallVec<[Value; 4]>, OutputId>,
}

impl<'a> Mutants<'a> {
    /// The tests that they meet, and the words that are searched, are over `alphabet`.
    pub fn new(machine: &'a Efsm, mutations: Vec<Mutation>, alphabet: Alphabet) -> Self {
        let (mut space, vocabulary) = (Space::of(machine), &machine.vocabulary);
        for mutation in &mutations {
            match &mutation.edit {
                Edit::Transition(_, changed) => space.compile(changed, vocabulary),
                // It keeps the codes and the mutations in step.
                Edit::Initial(..) => space.codes.push(Default::default()),
            }
        }
        let mut names = Names::new();
        let outlines =
            (space.codes.iter()).map(|code| names.intern(&vocabulary.answer_name(&code.outline)));
        Self {
            machine,
            alphabet,
            mutations,
            rows: Rows::of(machine),
            outlines: outlines.collect(),
            space,
            answers: FxHashMap::default(),
        }
    }

    /// The faults, one for each mutant.
    pub fn mutations(&self) -> &[Mutation] {
        &self.mutations
    }

    /// The mutants that pick among these mutations, and with `or_own` the specified transitions too.
    pub(super) fn picks(&mut self, mutations: &[usize], or_own: bool) -> Picks {
        let (mut start, mut codes) = (Configuration::initial(self.machine), Vec::new());
        for &index in mutations {
            match self.mutations[index].edit {
                Edit::Transition(id, _) => codes.push((id, self.machine.transitions.len() + index)),
                Edit::Initial(variable, value) => start.values[variable.index()] = value,
            }
        }
        codes.sort_unstable();
        let choices = codes.chunk_by(|one, other| one.0 == other.0).map(|all| {
            let unmutated = or_own.then_some(all[0].0.index()).into_iter();
            (
                all[0].0,
                unmutated.chain(all.iter().map(|code| code.1)).collect(),
            )
        });
        Picks {
            start: self.space.store.intern(&start),
            choices: choices.collect(),
        }
    }

    /// What the code that has just run gives and where it leads.
    fn result(&mut self, code: usize) -> Step {
        let target = self.space.target(code);
        let values = self.space.processor.arguments(&self.space.codes[code]);
        let mut output = self.outlines[code];
        if values.len() > 0 {
            let key = values.chain([output.index() as Value]).collect();
            let fresh = OutputId::new(self.outlines.len() + self.answers.len());
            output = *self.answers.entry(key).or_insert(fresh);
        }
        Step { target, output }
    }

    /// The specification's step from a configuration.
    pub(super) fn expected(&mut self, at: StateId, input: InputId) -> Result<Option<Step>, Defect> {
        let transitions = (self.rows).on(self.space.enter(at), self.alphabet.event(input));
        let fired = self
            .space
            .fire(transitions, self.alphabet.arguments(input))?;
        Ok(fired.map(|transition| self.result(transition.index())))
    }

    fn attempt(&mut self, code: usize, right: OutputId) -> Attempt {
        let (processor, compiled) = (&mut self.space.processor, &self.space.codes[code]);
        match processor.holds(compiled) {
            Ok(false) => Attempt::Disabled,
            Ok(true) if processor.perform(compiled).is_ok() => match self.result(code) {
                step if step.output == right => Attempt::Goes(step.target),
                _ => Attempt::Wrong,
            },
            _ => Attempt::Wrong,
        }
    }

    /// Applies an input to mutants that are all in the configuration `at`. `work` grows by its cost.
    pub(super) fn turn(
        &mut self,
        picks: &Picks,
        (at, input, right): (StateId, InputId, OutputId),
        work: &mut usize,
    ) -> Turn {
        let transitions = (self.rows).on(self.space.enter(at), self.alphabet.event(input));
        self.space
            .processor
            .set_arguments(self.alphabet.arguments(input));
        *work += STEP_WORK;
        for transition in SmallVec::<[EfsmTransitionId; 8]>::from_slice(transitions) {
            let unmutated = [transition.index()];
            let codes = picks
                .place(transition)
                .map_or(&unmutated[..], |at| &picks.choices[at].1);
            *work += codes.len() * self.space.codes[transition.index()].work();
            let attempts = codes.iter().map(|&code| self.attempt(code, right));
            let attempts: SmallVec<[Attempt; 8]> = attempts.collect();
            match attempts.iter().all_equal_value() {
                Ok(Attempt::Disabled) => {}
                Ok(&Attempt::Goes(next)) => return Turn::Agrees(next),
                Ok(Attempt::Wrong) => return Turn::AllFail,
                Err(_) => return divided(transition, codes, &attempts),
            }
        }
        Turn::AllFail
    }

    /// Searches breadth first for a word that the specification defines and some of the mutants
    /// fail. Each source is a configuration of the specification and one of the mutants.
    pub(super) fn divergence(
        &mut self,
        picks: &Picks,
        sources: Vec<(StateId, StateId)>,
        budget: &mut Budget,
    ) -> Result<Divergence, Halted> {
        let mut seen: FxHashSet<_> = sources.iter().copied().collect();
        let (mut entries, mut pairs) = (vec![None; sources.len()], sources);
        let (mut next, mut split) = (0, None);
        while let Some(&(ours, theirs)) = pairs.get(next) {
            let state = self.space.enter(ours);
            let events = self.rows.row(state).iter().map(|cell| cell.0);
            let inputs = events.flat_map(|event| self.alphabet.of_event(event));
            let mut work = 0;
            for input in inputs.collect_vec() {
                let way = |entries: &[_]| way_to((StateId::new(next), input), entries);
                work += STEP_WORK;
                let right = match self.expected(ours, input) {
                    Ok(Some(right)) => right,
                    Ok(None) => continue,
                    Err(defect) => return Err(Halted::Defect(way(&entries), defect)),
                };
                let culprit = match self.turn(picks, (theirs, input, right.output), &mut work) {
                    Turn::Agrees(target) => {
                        if seen.insert((right.target, target)) {
                            pairs.push((right.target, target));
                            entries.push(Some((StateId::new(next), input)));
                        }
                        continue;
                    }
                    Turn::Splits(groups) => {
                        split.get_or_insert(groups);
                        continue;
                    }
                    Turn::SomeFail {
                        transition, wrong, ..
                    } => Some((transition, wrong)),
                    Turn::AllFail => None,
                };
                let (source, word) = way(&entries);
                return Ok(Divergence::Found(source, word, culprit));
            }
            budget.spend(work).map_err(Halted::GaveUp)?;
            (budget.hold(self.space.store.bytes() + 48 * pairs.len())).map_err(Halted::GaveUp)?;
            next += 1;
        }
        Ok(split.map_or(Divergence::Never, Divergence::Splits))
    }

    /// Why a search stopped, given the word that leads to each of its sources.
    pub(super) fn stopped(&self, halted: Halted, to_source: impl Fn(usize) -> Word) -> Stopped {
        match halted {
            Halted::GaveUp(why) => why.into(),
            Halted::Defect((source, rest), defect) => {
                let word = self.alphabet.stimuli(&[to_source(source), rest].concat());
                ModelError { defect, word }.into()
            }
        }
    }
}

/// The work of a step, apart from its guards and actions.
const STEP_WORK: usize = 16;

pub(super) enum Halted {
    GaveUp(GaveUp),
    /// The specification has a defect at this word from this source.
    Defect((usize, Word), Defect),
}

/// The source that a word starts from, and the word.
fn way_to(last: (StateId, InputId), entries: &[Option<(StateId, InputId)>]) -> (usize, Word) {
    let back = std::iter::successors(Some(last.0), |at| Some(entries[at.index()]?.0));
    let source = back.last().unwrap_or(last.0);
    (
        source.index(),
        traced_word(Some(last), |at| entries[at.index()]),
    )
}

fn divided(transition: EfsmTransitionId, codes: &[usize], attempts: &[Attempt]) -> Turn {
    let mut groups: Vec<(Attempt, Vec<usize>)> = Vec::new();
    for (&code, &attempt) in codes.iter().zip(attempts) {
        match groups.iter_mut().find(|group| group.0 == attempt) {
            Some(group) => group.1.push(code),
            None => groups.push((attempt, vec![code])),
        }
    }
    let wrong = groups.iter().position(|group| group.0 == Attempt::Wrong);
    let wrong = wrong.map(|at| groups.remove(at).1[0]);
    let groups = groups.into_iter().map(|group| group.1);
    match wrong {
        None => Turn::Splits((transition, groups.collect())),
        Some(wrong) => Turn::SomeFail {
            transition,
            wrong,
            others: groups.flatten().sorted().collect(),
        },
    }
}
