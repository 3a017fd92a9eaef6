//! Harmonized identifiers: any two states that can be separated share a prefix that does so.
//!
//! They are the paths of an adaptive experiment that may merge states. States that it merges
//! start a further experiment among themselves, so only they need a further word.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::characterizing::drop_prefixes;
use super::separating::{Index, Separators};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::minimize::blocks::grouped;
use crate::engine::model::{InputId, Mealy, OutputId, Partition, StateId, Word};

/// For each state, words that together tell it from every other state.
#[derive(Debug)]
pub struct Identifiers {
    symbols: Vec<InputId>,
    /// For each state, where its words start in `words`.
    starts: Vec<u32>,
    /// The start and end of each word in `symbols`.
    words: Vec<(u32, u32)>,
}

impl Identifiers {
    /// At least one word, each defined in the state; the empty word if none is needed.
    pub fn of(&self, state: StateId) -> impl ExactSizeIterator<Item = &[InputId]> + Clone {
        let (start, end) = (self.starts[state.index()], self.starts[state.index() + 1]);
        let words = self.words[start as usize..end as usize].iter();
        words.map(|&(start, end)| &self.symbols[start as usize..end as usize])
    }
}

impl Separators<'_> {
    /// Harmonized identifiers: any two states share a prefix that tells them apart.
    pub fn identifiers(&self, budget: &mut Budget) -> Result<Identifiers, GaveUp> {
        let states = self.machine.states();
        let classes = match &self.index {
            Index::Tree(tree) => Some(tree.classes()).filter(|classes| !classes.is_discrete()),
            _ => None,
        };
        let mut experiment = Experiment {
            separators: self,
            classes,
            candidates: Vec::new(),
            symbols: Vec::new(),
            given: Vec::new(),
            moved: Vec::new(),
        };
        experiment.candidates = states.ids().map(|s| experiment.candidate(s)).collect();
        experiment.run(budget)?;

        let mut given = experiment.given;
        let mut served = vec![false; states.len()];
        given.iter().for_each(|&(s, _)| served[s.index()] = true);
        given.extend((states.ids().filter(|s| !served[s.index()])).map(|s| (s, (0, 0))));
        let by_state = given.iter().map(|&(state, word)| (state.index(), word));
        let (starts, words) = grouped(states.len(), by_state);
        Ok(Identifiers {
            symbols: experiment.symbols,
            starts,
            words,
        })
    }
}

/// A state that the machine may have started in. Sorting brings equal outputs together, and
/// within them equal current states.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    output: OutputId,
    current: StateId,
    start: StateId,
}

/// Candidates that have answered alike so far.
struct Block {
    places: Range<usize>,
    /// What they have answered, as a stretch of the word of the block last worked on.
    word: Range<usize>,
}

struct Experiment<'a> {
    separators: &'a Separators<'a>,
    /// Equivalent states count as one.
    classes: Option<Partition>,
    candidates: Vec<Candidate>,
    symbols: Vec<InputId>,
    given: Vec<(StateId, (u32, u32))>,
    /// Room to score an input in.
    moved: Vec<u64>,
}

/// Costs are in quarters of a symbol. This is what a further test costs one state, mostly for
/// getting there again.
const FURTHER_TEST: u64 = 24;
/// How many words that split nothing are tried as the start of one that does.
const LOOK_AHEAD: usize = 24;
/// Without a table of pairs, only a block of so few states gets a word for each pair.
const MOST_PAIRED: usize = 4;

/// About what it costs to tell `count` states apart: a symbol each for every halving.
fn effort(count: usize) -> u64 {
    count as u64 * u64::from((count as u128).pow(4).ilog2())
}

impl Experiment<'_> {
    fn canonical(&self, state: StateId) -> StateId {
        (self.classes.as_ref()).map_or(state, |classes| classes.first_with(state))
    }

    fn candidate(&self, start: StateId) -> Candidate {
        Candidate {
            output: OutputId::default(),
            current: self.canonical(start),
            start,
        }
    }

    fn run(&mut self, budget: &mut Budget) -> Result<(), GaveUp> {
        let machine = self.separators.machine;
        let (places, word) = (0..self.candidates.len(), 0..0);
        self.candidates.sort_unstable();
        let mut pending = vec![Block { places, word }];
        let (mut path, mut currents) = (Word::new(), Vec::new());
        while let Some(Block { places, word }) = pending.pop() {
            path.truncate(word.end);
            currents.clear();
            let block = &self.candidates[places.clone()];
            currents.extend(block.iter().map(|candidate| candidate.current).dedup());
            if currents.len() == 1 {
                if !word.is_empty() {
                    self.give(places.clone(), &path[word.clone()], budget)?;
                    if places.len() > 1 {
                        self.start_again(places.clone());
                        let word = word.end..word.end;
                        pending.push(Block { places, word });
                    }
                }
                continue;
            }
            let Some(inputs) = self.splitting_word(&currents, budget)? else {
                self.finish_by_pairs(places, &path[word], budget)?;
                continue;
            };
            budget.spend(places.len() * inputs.len())?;
            for place in places.clone() {
                let mut candidate = self.candidates[place];
                if let Some(last) = machine.walk(candidate.current, &inputs).last() {
                    candidate.output = last.output;
                    candidate.current = self.canonical(last.target);
                }
                self.candidates[place] = candidate;
            }
            path.extend(inputs);
            let block = &mut self.candidates[places.clone()];
            block.sort_unstable();
            let mut start = places.start;
            for alike in block.chunk_by(|a, b| a.output == b.output) {
                let (places, word) = (start..start + alike.len(), word.start..path.len());
                start = places.end;
                pending.push(Block { places, word });
            }
        }
        Ok(())
    }

    fn start_again(&mut self, places: Range<usize>) {
        for place in places.clone() {
            self.candidates[place] = self.candidate(self.candidates[place].start);
        }
        self.candidates[places].sort_unstable();
    }

    fn give(&mut self, to: Range<usize>, word: &[InputId], budget: &Budget) -> Result<(), GaveUp> {
        let start = self.symbols.len() as u32;
        self.symbols.extend(word);
        let span = (start, self.symbols.len() as u32);
        let given = self.candidates[to].iter().map(|c| (c.start, span));
        self.given.extend(given);
        budget.hold(size_of_val(&self.symbols[..]) + size_of_val(&self.given[..]))
    }

    /// In a partial machine a block may have no splitting word that all of it defines.
    fn finish_by_pairs(
        &mut self,
        places: Range<usize>,
        so_far: &[InputId],
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        for place in places.clone() {
            let one = self.candidates[place].start;
            let others = self.candidates[places.clone()].iter();
            let mut words: Vec<_> = match &self.separators.index {
                Index::Parting(parting) if places.len() > MOST_PAIRED => {
                    parting.identifiers(one).map(<[_]>::to_vec).collect()
                }
                _ => {
                    budget.spend(places.len())?;
                    others
                        .filter_map(|other| self.separators.word(one, other.start))
                        .collect()
                }
            };
            budget.spend(words.iter().map(Vec::len).sum())?;
            words.push(so_far.to_vec());
            drop_prefixes(&mut words);
            for word in words {
                self.give(place..place + 1, &word, budget)?;
            }
        }
        Ok(())
    }

    /// A word that all of `states` define and answer alike up to its last input, which splits
    /// them. Of those tried it is the one that seems to leave the least to do.
    fn splitting_word(
        &mut self,
        states: &[StateId],
        budget: &mut Budget,
    ) -> Result<Option<Word>, GaveUp> {
        let machine = self.separators.machine;
        let per_symbol = 4 * states.len() as u64;
        let mut best: Option<(u64, Word)> = None;
        let mut queue = vec![(Word::new(), states.to_vec(), 0)];
        let mut seen = FxHashSet::default();
        let mut head = 0;
        while let Some((word, states, cost)) = queue.get_mut(head).map(std::mem::take) {
            head += 1;
            let cost = cost + per_symbol;
            let beaten = |cost, best: &Option<(u64, _)>| best.as_ref().is_some_and(|b| b.0 <= cost);
            for input in machine.inputs().ids() {
                if beaten(cost, &best) {
                    break;
                }
                budget.spend(states.len())?;
                let Some(score) = self.score(machine, &states, input) else {
                    continue;
                };
                let cost = cost + score.merges;
                let longer = || [&word[..], &[input]].concat();
                if score.splits {
                    if !beaten(cost + score.left, &best) {
                        best = Some((cost + score.left, longer()));
                    }
                } else if queue.len() <= LOOK_AHEAD && score.left > 0 {
                    let targets = self.moved.iter().dedup();
                    let targets = targets.map(|&key| StateId::new(key as u32 as usize));
                    let targets: Vec<_> = targets.collect();
                    if targets != states && seen.insert(targets.clone()) {
                        queue.push((longer(), targets, cost));
                    }
                }
            }
        }
        Ok(match (best, &self.separators.index) {
            (Some((_, word)), _) => Some(word),
            (None, Index::Tree(tree)) => tree.word_among(states.iter().copied()),
            (None, _) => None,
        })
    }

    fn score(&mut self, machine: &Mealy, states: &[StateId], input: InputId) -> Option<Score> {
        self.moved.clear();
        for &state in states {
            let step = machine.step(state, input)?;
            let target = self.canonical(step.target).index() as u64;
            self.moved.push((step.output.index() as u64) << 32 | target);
        }
        self.moved.sort_unstable();
        let mut score = Score::default();
        for alike in self.moved.chunk_by(|a, b| a >> 32 == b >> 32) {
            score.splits = alike.len() < states.len();
            let mut distinct = 0;
            for merged in alike.chunk_by(|a, b| a == b) {
                distinct += 1;
                if merged.len() > 1 {
                    score.merges += FURTHER_TEST * merged.len() as u64 + 2 * effort(merged.len());
                }
            }
            score.left += effort(distinct);
        }
        Some(score)
    }
}

/// What an input does to a set of states.
#[derive(Default)]
struct Score {
    splits: bool,
    /// The cost of the further tests for the states that it merges.
    merges: u64,
    /// The cost of finishing this test.
    left: u64,
}
