//! Separating words for a large partial machine, without a table of all its pairs.
//!
//! **Idea.** The pairs that are not yet parted are held as *crosses*: each state of one list with
//! each later state of another. A word divides a cross by its outputs. Where it is undefined in some
//! states, those make a cross with the whole other side. A cross that has been through all words
//! asks for the shortest word of one of its pairs, and that word joins the rest.
//!
//! **Cost.** Near linear where few transitions are missing, and at worst a run for each pair and word.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::separating_word;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Mealy, OutputId, StateId, Word};

/// A state that the machine started in. Sorting brings equal answers together, with none first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    answer: Option<OutputId>,
    start: StateId,
    current: StateId,
}

type Side = SmallVec<[Run; 2]>;

struct Cross {
    /// Both are in the order of their starts.
    sides: [Side; 2],
    /// The word that is being applied, and how many of its inputs have been.
    word: usize,
    applied: usize,
}

#[derive(Debug, Default)]
pub(super) struct Parting {
    /// Together they separate every pair that any word does.
    pub words: Vec<Word>,
    /// By state and word, the length of the longest prefix that parted it from another.
    needed: FxHashMap<(StateId, u32), u32>,
    /// In order, each with the earlier state first.
    pub inseparable: Vec<(StateId, StateId)>,
}

/// Keeps a cross for later, without the states that have no partner in it.
fn keep(pending: &mut Vec<Cross>, [left, right]: [&[Run]; 2], word: usize, applied: usize) {
    let Some((first, last)) = left.first().zip(right.last()) else {
        return;
    };
    let left = &left[..left.partition_point(|run| run.start < last.start)];
    let right = &right[right.partition_point(|run| run.start <= first.start)..];
    if !left.is_empty() {
        let sides = [left, right].map(Side::from_slice);
        pending.push(Cross {
            sides,
            word,
            applied,
        });
    }
}

impl Parting {
    pub fn of(machine: &Mealy, budget: &mut Budget) -> Result<Self, GaveUp> {
        let (mut parting, mut pending) = (Self::default(), Vec::new());
        let run = |start| Run {
            answer: None,
            start,
            current: start,
        };
        let all = machine.states().ids().map(run).collect_vec();
        keep(&mut pending, [&all, &all], 0, 0);
        while let Some(cross) = pending.pop() {
            let [left, right] = &cross.sides;
            budget.spend(32 + 8 * (left.len() + right.len()))?;
            budget.hold(16 * parting.needed.len() + size_of_val(&parting.inseparable[..]))?;
            match parting
                .words
                .get(cross.word)
                .map(|word| word.get(cross.applied))
            {
                Some(Some(&input)) => parting.divide(machine, cross, input, &mut pending),
                Some(None) => keep(&mut pending, [left, right], cross.word + 1, 0),
                None => parting.find_word(machine, cross, &mut pending, budget)?,
            }
        }
        parting.inseparable.sort_unstable();
        Ok(parting)
    }

    /// Harmonized identifiers: two states that can be separated share a prefix that does so.
    pub fn identifiers(&self, state: StateId) -> impl Iterator<Item = &[InputId]> {
        let prefix = move |(word, place): (_, u32)| {
            Some(&Word::as_slice(word)[..*self.needed.get(&(state, place))? as usize])
        };
        self.words.iter().zip(0..).filter_map(prefix)
    }

    fn divide(&mut self, machine: &Mealy, cross: Cross, input: InputId, pending: &mut Vec<Cross>) {
        let Cross {
            mut sides,
            word,
            applied,
        } = cross;
        for run in sides.iter_mut().flatten() {
            let step = machine.step(if applied == 0 { run.start } else { run.current }, input);
            run.answer = step.map(|step| step.output);
            run.current = step.map_or(run.current, |step| step.target);
        }
        let only = |side: &Side, defined: bool| -> Side {
            side.iter()
                .filter(|run| run.answer.is_some() == defined)
                .copied()
                .collect()
        };
        let [lost_left, lost_right] = sides.each_ref().map(|side| only(side, false));
        let mut answered = sides.each_ref().map(|side| only(side, true));
        keep(pending, [&lost_left, &sides[1]], word + 1, 0);
        keep(pending, [&answered[0], &lost_right], word + 1, 0);
        answered.iter_mut().for_each(|side| side.sort_unstable());
        for (side, other) in [(0, 1), (1, 0)].map(|(one, other)| (&answered[one], &answered[other]))
        {
            let ends = [other.first(), other.last()];
            let is_parted = |run: &&Run| ends.iter().flatten().any(|end| end.answer != run.answer);
            for run in side.iter().filter(is_parted) {
                let needed = self.needed.entry((run.start, word as u32)).or_default();
                *needed = (applied as u32 + 1).max(*needed);
            }
        }
        let [left, right] = &answered;
        for alike in left.chunk_by(|a, b| a.answer == b.answer) {
            let start = right.partition_point(|run| run.answer < alike[0].answer);
            let end = right.partition_point(|run| run.answer <= alike[0].answer);
            keep(pending, [alike, &right[start..end]], word, applied + 1);
        }
    }

    /// Goes through the partners of the first state until one can be separated from it.
    fn find_word(
        &mut self,
        machine: &Mealy,
        cross: Cross,
        pending: &mut Vec<Cross>,
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        let [left, right] = &cross.sides;
        let (first, rest) = left.split_at(1);
        keep(pending, [rest, right], cross.word, 0);
        for (place, other) in right.iter().enumerate() {
            let Some(word) = separating_word(machine, first[0].start, other.start, budget)? else {
                self.inseparable.push((first[0].start, other.start));
                continue;
            };
            self.words.push(word);
            keep(pending, [first, &right[place..]], cross.word, 0);
            break;
        }
        Ok(())
    }
}
