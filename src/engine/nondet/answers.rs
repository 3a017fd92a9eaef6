//! The set of answers to a word.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{Automaton, InputId, OutputId, StateId, Transition};

/// One way in which a nondeterministic machine may answer a word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// One for each input.
    pub outputs: Vec<OutputId>,
    /// Where the machine may be once it has given them.
    pub states: Vec<StateId>,
}

/// The answers of a machine without empty moves. There may be exponentially many, so they are
/// counted and listed on demand.
#[derive(Clone, Debug)]
pub struct Answers<'a> {
    machine: &'a Automaton,
    word: &'a [InputId],
    /// Before each input and after the last: the states of the runs that read the whole word.
    alive: Vec<Vec<StateId>>,
}

/// The transitions of any of `states` on one input.
pub(super) fn moves<'a>(
    machine: &'a Automaton,
    states: &'a [StateId],
    input: InputId,
) -> impl Iterator<Item = &'a Transition> {
    (states.iter()).flat_map(move |&state| machine.on(state, Some(input)))
}

pub(super) fn set_of(states: impl IntoIterator<Item = StateId>) -> Vec<StateId> {
    states.into_iter().sorted_unstable().dedup().collect()
}

/// Where a machine that was in one of `states` may be, once it has answered `input` with `output`.
pub fn states_after(
    machine: &Automaton,
    states: &[StateId],
    input: InputId,
    output: OutputId,
) -> Vec<StateId> {
    let taken = moves(machine, states, input).filter(|t| t.output == output);
    set_of(taken.map(|t| t.target))
}

/// How many inputs of a word are defined in every state that the machine may then be in, and a
/// state that lacks the next. `None` if all are.
pub fn undefined_at(machine: &Automaton, word: &[InputId]) -> Option<(usize, StateId)> {
    let mut states = machine.initial_states().to_vec();
    word.iter().enumerate().find_map(|(done, &input)| {
        let lacking = (states.iter().copied()).find(|&s| machine.on(s, Some(input)).is_empty());
        states = set_of(moves(machine, &states, input).map(|t| t.target));
        Some((done, lacking?))
    })
}

impl<'a> Answers<'a> {
    /// The answers of a machine to a word, in order, made as they are asked for.
    pub fn of(machine: &'a Automaton, word: &'a [InputId]) -> Self {
        let mut alive = vec![set_of(machine.initial_states().iter().copied())];
        for (done, &input) in word.iter().enumerate() {
            alive.push(set_of(
                moves(machine, &alive[done], input).map(|t| t.target),
            ));
        }
        for (done, &input) in word.iter().enumerate().rev() {
            let (before, after) = alive.split_at_mut(done + 1);
            let goes_on = |t: &Transition| after[0].binary_search(&t.target).is_ok();
            before[done].retain(|&state| machine.on(state, Some(input)).iter().any(goes_on));
        }
        Self {
            machine,
            word,
            alive,
        }
    }

    /// Where the runs end, whatever they answer.
    pub fn final_states(&self) -> &[StateId] {
        &self.alive[self.word.len()]
    }

    /// The outputs that may come next, each with the states that it leaves possible.
    fn branches(&self, done: usize, states: &[StateId]) -> Vec<(OutputId, Vec<StateId>)> {
        let moves = moves(self.machine, states, self.word[done]);
        let moves = moves.filter(|t| self.alive[done + 1].binary_search(&t.target).is_ok());
        let moves = moves.map(|t| (t.output, t.target)).sorted_unstable();
        let moves = moves.dedup().collect_vec();
        let groups = moves.chunk_by(|one, other| one.0 == other.0);
        let branch =
            |group: &[(OutputId, StateId)]| (group[0].0, group.iter().map(|m| m.1).collect());
        groups.map(branch).collect()
    }

    /// In the order of their outputs.
    pub fn iter(&self) -> impl Iterator<Item = Answer> {
        let start = self.alive[0].clone();
        let mut pending = Vec::from_iter((!start.is_empty()).then_some((0usize, None, start)));
        let mut outputs = Vec::new();
        std::iter::from_fn(move || {
            loop {
                let (done, output, states) = pending.pop()?;
                outputs.truncate(done.saturating_sub(1));
                outputs.extend(output);
                if done == self.word.len() {
                    let outputs = outputs.clone();
                    return Some(Answer { outputs, states });
                }
                let branches = self.branches(done, &states).into_iter().rev();
                pending.extend(branches.map(|(output, next)| (done + 1, Some(output), next)));
            }
        })
    }

    /// How many answers there are, without listing them.
    pub fn count(&self, budget: &mut Budget) -> Result<BigUint, GaveUp> {
        /// What a set costs beside its members and its count.
        const SET_BYTES: usize = 128;
        let start = Some(self.alive[0].clone()).filter(|start| !start.is_empty());
        let mut level: FxHashMap<_, _> =
            start.map(|s| (s, BigUint::from(1u8))).into_iter().collect();
        for done in 0..self.word.len() {
            let mut held = 0;
            for (states, count) in std::mem::take(&mut level) {
                for (_, next) in self.branches(done, &states) {
                    let bytes = SET_BYTES + size_of_val(&next[..]) + count.bits() as usize / 8;
                    budget.spend(SET_BYTES + 4 * states.len() + count.iter_u64_digits().len())?;
                    held += bytes;
                    budget.hold(2 * held)?;
                    *level.entry(next).or_default() += &count;
                }
            }
        }
        Ok(level.into_values().sum())
    }
}
