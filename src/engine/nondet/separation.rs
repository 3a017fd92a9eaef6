//! The successor tree for a separating word (Spitsyna, El-Fakih and Yevtushenko, 2007).
//!
//! A word separates two machines if they have no common answer to it. A node keeps the pairs of
//! states that the machines may be in after a common answer, so the goal is a node with no pair.
//! There are up to 2^(mn) such sets for machines of m and n states.

use std::borrow::Borrow;

use itertools::{Itertools, iproduct};
use smallvec::SmallVec;

use super::{Mutant, Pair, Side};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::identify::{End, Rule, Vector};
use crate::engine::model::{Automaton, InputId, OutputId, StateId, Transition};

/// A state of the left machine and one of the right.
pub(super) type Rivals = [StateId; 2];

/// The rule that separates two machines, which it may own or borrow.
///
/// A vector starts with the two sets of states that the machines may be in; where both machines
/// are complete these limit nothing, and are left empty. Then it has a block for each pair of
/// states that have given a common answer so far.
#[derive(Clone, Debug)]
pub struct Separation<M> {
    machines: [M; 2],
    /// Transitions that the right machine has in place of those of their state and input.
    changed: SmallVec<[Transition; 4]>,
    is_complete: bool,
    /// In place of the initial states.
    start: Option<Rivals>,
}

/// Why a word does not separate two machines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// After so many inputs the machine may be in a state that does not define the next.
    Undefined {
        /// The machine that may refuse an input.
        side: Side,
        /// The state in which it does.
        state: StateId,
        /// How many inputs it has taken by then.
        after: usize,
    },
    /// Both may give this answer.
    Common(Vec<OutputId>),
}

impl Separation<Automaton> {
    /// The rule of the tree that looks for a word to separate these two.
    pub fn of(pair: Pair) -> Self {
        let machines = pair.into_machines();
        Self {
            is_complete: machines.iter().all(Automaton::is_complete),
            machines,
            changed: SmallVec::new(),
            start: None,
        }
    }
}

impl<'a> Separation<&'a Automaton> {
    /// A machine without empty moves against itself, to be given a fault.
    pub fn from_itself(machine: &'a Automaton) -> Self {
        Self {
            machines: [machine; 2],
            changed: SmallVec::new(),
            is_complete: machine.is_complete(),
            start: None,
        }
    }

    /// The same with a fault in the right machine, which is not copied for that.
    pub fn against(&self, mutant: Mutant) -> Self {
        let Mutant { original, changed } = mutant;
        let cell = self.machines[0].on(original.source, original.input).iter();
        let cell = cell.map(|&t| if t == original { changed } else { t });
        let mut changed: SmallVec<_> = cell.collect();
        changed.sort_unstable();
        Self { changed, ..*self }
    }

    pub(super) fn starting_at(&self, start: Rivals) -> Self {
        let start = Some(start);
        Self {
            start,
            ..self.clone()
        }
    }
}

impl<M: Borrow<Automaton>> Separation<M> {
    /// One of the two machines.
    pub fn machine(&self, side: Side) -> &Automaton {
        self.machines[side as usize].borrow()
    }

    /// Whether both machines define every input in every state.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The pairs of a vector: a state of the left machine, then one of the right.
    pub fn pairs(vector: &Vector) -> impl ExactSizeIterator<Item = Rivals> + Clone {
        vector.blocks().skip(2).map(|pair| [pair[0], pair[1]])
    }

    /// The vector of these pairs, in which the machines may be in these states.
    fn fill(
        vector: &mut Vector,
        possible: [&mut SmallVec<[StateId; 16]>; 2],
        pairs: &mut [Rivals],
    ) {
        for states in possible {
            states.sort_unstable();
            vector.push(None, states.iter().copied().dedup());
        }
        pairs.sort_unstable();
        (pairs.iter().dedup()).for_each(|&pair| vector.push(None, pair));
    }

    #[inline]
    pub(super) fn moves(&self, side: Side, state: StateId, input: InputId) -> &[Transition] {
        let is_changed = |t: &Transition| t.source == state && t.input == Some(input);
        if side == Side::Right && self.changed.first().is_some_and(is_changed) {
            return &self.changed;
        }
        self.machine(side).on(state, Some(input))
    }

    /// The pairs that a common output to `input` leads to, each with that output.
    pub(super) fn common_moves(
        &self,
        [left, right]: Rivals,
        input: InputId,
    ) -> impl Iterator<Item = (OutputId, Rivals)> {
        let rights = self.moves(Side::Right, right, input);
        self.moves(Side::Left, left, input)
            .iter()
            .flat_map(move |one| {
                let alike = &rights[rights.partition_point(|other| other.output < one.output)..];
                let alike = alike.iter().take_while(|other| other.output == one.output);
                alike.map(|other| (one.output, [one.target, other.target]))
            })
    }

    /// Nothing, if the word separates the machines.
    pub fn shortfall(&self, word: &[InputId]) -> Option<Shortfall> {
        let mut vectors = vec![self.root()];
        for (after, &input) in word.iter().enumerate() {
            let mut next = Vector::default();
            if !self.follow(&vectors[after], input, &mut next) {
                let states = Side::BOTH.into_iter().zip(vectors[after].blocks());
                let mut states = states.flat_map(|(side, set)| set.iter().map(move |&s| (side, s)));
                let (side, state) =
                    states.find(|&(side, s)| self.moves(side, s, input).is_empty())?;
                return Some(Shortfall::Undefined { side, state, after });
            }
            vectors.push(next);
        }
        let mut pair = Self::pairs(&vectors[word.len()]).next()?;
        let mut outputs = Vec::new();
        for (vector, &input) in vectors.iter().zip(word).rev() {
            let output;
            (pair, output) = Self::pairs(vector).find_map(|before| {
                let mut moves = self.common_moves(before, input);
                Some((before, moves.find(|&(_, next)| next == pair)?.0))
            })?;
            outputs.push(output);
        }
        outputs.reverse();
        Some(Shortfall::Common(outputs))
    }

    /// The vector after `word`, unless some input is undefined. It counts its work.
    pub(super) fn walk(
        &self,
        mut vector: Vector,
        word: &[InputId],
        budget: &mut Budget,
    ) -> Result<Option<Vector>, GaveUp> {
        let mut next = Vector::default();
        for &input in word {
            budget.spend(8 * vector.states().len())?;
            next.clear();
            if !self.follow(&vector, input, &mut next) {
                return Ok(None);
            }
            std::mem::swap(&mut vector, &mut next);
        }
        Ok(Some(vector))
    }

    pub(super) fn is_separated_by(
        &self,
        word: &[InputId],
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        let end = self.walk(self.root(), word, budget)?;
        Ok(end.is_some_and(|vector| self.end(&vector).is_some()))
    }
}

impl<M: Borrow<Automaton>> Rule for Separation<M> {
    fn input_count(&self) -> usize {
        self.machine(Side::Left).inputs().len()
    }

    fn root(&self) -> Vector {
        let [mut lefts, mut rights] = Side::BOTH.map(|side| match self.start {
            Some(start) => SmallVec::from_slice(&[start[side as usize]]),
            None => SmallVec::from_slice(self.machine(side).initial_states()),
        });
        let shown = |side, state| self.machine(side).state_output(state);
        let pairs = iproduct!(&lefts, &rights).map(|(&left, &right)| [left, right]);
        let alike = |&[left, right]: &Rivals| shown(Side::Left, left) == shown(Side::Right, right);
        let mut pairs: SmallVec<[_; 4]> = pairs.filter(alike).collect();
        if self.is_complete {
            (lefts, rights) = Default::default();
        }
        let mut root = Vector::default();
        Self::fill(&mut root, [&mut lefts, &mut rights], &mut pairs);
        root
    }

    fn follow(&self, vector: &Vector, input: InputId, next: &mut Vector) -> bool {
        let mut possible: [SmallVec<_>; 2] = Default::default();
        for side in Side::BOTH {
            for &state in vector.block(side as usize) {
                let moves = self.moves(side, state, input);
                if moves.is_empty() {
                    return false;
                }
                possible[side as usize].extend(moves.iter().map(|t| t.target));
            }
        }
        let mut pairs: SmallVec<[Rivals; 16]> = SmallVec::new();
        let mut room = 1 << 16;
        for pair in Self::pairs(vector) {
            (self.common_moves(pair, input)).for_each(|(_, next)| pairs.push(next));
            // In a dense machine the same pairs come very many times.
            if pairs.len() > room {
                pairs.sort_unstable();
                pairs.dedup();
                room = room.max(2 * pairs.len());
            }
        }
        Self::fill(next, possible.each_mut(), &mut pairs);
        true
    }

    fn end(&self, vector: &Vector) -> Option<End> {
        (Self::pairs(vector).len() == 0).then_some(End::Goal)
    }

    fn open_part(&self, vector: &Vector, open: &mut Vector) {
        (vector.blocks()).for_each(|block| open.push(None, block.iter().copied()));
    }
}
