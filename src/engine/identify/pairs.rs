//! How far every pair of states is from being settled, by one search backwards over the pairs.

use super::Sequence;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::minimize::blocks::grouped;
use crate::engine::model::{InputId, Mealy, StateId, Step, Word};

#[derive(Debug)]
pub(super) struct PairTable<'a> {
    machine: &'a Mealy,
    sequence: Sequence,
    /// The length of a shortest word that settles the pair, or 0 if there is none.
    distances: Vec<u32>,
}

/// The place of two different states in a triangular table.
pub(super) fn place(one: StateId, other: StateId) -> usize {
    let (low, high) = (one.min(other).index(), one.max(other).index());
    high * (high - 1) / 2 + low
}

pub(super) fn pair_count(machine: &Mealy) -> usize {
    let states = machine.states().len();
    states.saturating_mul(states - 1) / 2
}

/// Every pair of different states, the earlier one first.
pub fn all_pairs(machine: &Mealy) -> impl Iterator<Item = (StateId, StateId)> + use<> {
    let states = machine.states().ids();
    (states.clone()).flat_map(move |b| states.clone().take(b.index()).map(move |a| (a, b)))
}

/// The inputs that both states define, with their steps.
pub(super) fn common_moves(
    machine: &Mealy,
    one: StateId,
    other: StateId,
) -> impl Iterator<Item = (InputId, Step, Step)> {
    let with_other = move |(input, step)| Some((input, step, machine.step(other, input)?));
    machine.moves(one).filter_map(with_other)
}

impl<'a> PairTable<'a> {
    pub fn of(machine: &'a Mealy, sequence: Sequence, budget: &mut Budget) -> Result<Self, GaveUp> {
        let (states, inputs) = (machine.states().len(), machine.inputs().len());
        let pairs = pair_count(machine);
        budget.hold(pairs.saturating_mul(size_of::<(u32, StateId, StateId)>()))?;
        let mut distances = vec![0; pairs];
        let mut queue = Vec::new();
        for (one, other) in all_pairs(machine) {
            budget.spend(inputs)?;
            if common_moves(machine, one, other).any(|(_, a, b)| sequence.settles(a, b)) {
                distances[place(one, other)] = 1;
                queue.push((one, other));
            }
        }

        let cell = |target: StateId, input: InputId| target.index() * inputs + input.index();
        let entering = machine.transitions();
        let entering = entering.map(|(source, input, step)| (cell(step.target, input), source));
        let (starts, sources) = grouped(states * inputs, entering);
        let before = |cell: usize| &sources[starts[cell] as usize..starts[cell + 1] as usize];
        let mut head = 0;
        while let Some(&(one, other)) = queue.get(head).filter(|_| queue.len() < pairs) {
            let distance = distances[place(one, other)] + 1;
            for input in machine.inputs().ids() {
                let (ones, others) = (before(cell(one, input)), before(cell(other, input)));
                budget.spend(1 + ones.len() * others.len())?;
                for (&a, &b) in itertools::iproduct!(ones, others) {
                    if distances[place(a, b)] == 0 {
                        distances[place(a, b)] = distance;
                        queue.push((a, b));
                    }
                }
            }
            head += 1;
        }
        Ok(Self {
            machine,
            sequence,
            distances,
        })
    }

    pub fn distance(&self, one: StateId, other: StateId) -> Option<u32> {
        let distance = (one != other).then(|| self.distances[place(one, other)]);
        distance.filter(|&distance| distance > 0)
    }

    /// The first of the shortest words that settle the pair.
    pub fn word(&self, mut one: StateId, mut other: StateId) -> Option<Word> {
        let mut word = Word::new();
        for left in (0..self.distance(one, other)?).rev() {
            let nearer = |&(_, a, b): &(InputId, Step, Step)| match left {
                0 => self.sequence.settles(a, b),
                _ => self.distance(a.target, b.target) == Some(left),
            };
            let (input, a, b) = common_moves(self.machine, one, other).find(nearer)?;
            word.push(input);
            (one, other) = (a.target, b.target);
        }
        Some(word)
    }
}
