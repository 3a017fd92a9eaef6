//! A shortest synchronizing word by searching from both ends (Kisielewicz, Kowalski and Szykuła,
//! 2015): images of all states forwards, preimages of single states backwards, until an image
//! lies within a preimage.

use std::cmp::Reverse;

use itertools::partition;
use rustc_hash::FxHashSet;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Mealy, Word};

pub(super) const MOST_STATES: usize = 512;

/// The machine must be complete and have at most [`MOST_STATES`].
pub(super) fn synchronize(machine: &Mealy, budget: &mut Budget) -> Result<Option<Word>, GaveUp> {
    match machine.states().len() {
        ..=64 => search::<1>(machine, budget),
        65..=128 => search::<2>(machine, budget),
        129..=256 => search::<4>(machine, budget),
        _ => search::<8>(machine, budget),
    }
}

/// A set of states in `W` machine words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Set<const W: usize>([u64; W]);

impl<const W: usize> Set<W> {
    const EMPTY: Self = Self([0; W]);

    fn with(mut self, state: usize) -> Self {
        self.0[state / 64] |= 1 << (state % 64);
        self
    }

    fn has(&self, state: usize) -> bool {
        self.0[state / 64 % W] >> (state % 64) & 1 == 1
    }

    fn size(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn union(self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }

    fn is_within(&self, other: &Self) -> bool {
        (0..W).fold(0, |outside, at| outside | self.0[at] & !other.0[at]) == 0
    }

    fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (at, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(at * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

/// One of the two breadth-first searches.
struct Side<const W: usize> {
    /// By state and then input, the states that it leads to in this direction.
    moves: Vec<Set<W>>,
    inputs: usize,
    sets: Vec<Set<W>>,
    /// By set, the earlier set and the input that gave it.
    origins: Vec<Option<(u32, InputId)>>,
    seen: FxHashSet<Set<W>>,
    level_start: usize,
}

impl<const W: usize> Side<W> {
    fn new(moves: Vec<Set<W>>, inputs: usize, sets: Vec<Set<W>>) -> Self {
        Self {
            moves,
            inputs,
            origins: vec![None; sets.len()],
            seen: sets.iter().copied().chain([Set::EMPTY]).collect(),
            sets,
            level_start: 0,
        }
    }

    fn level(&self) -> &[Set<W>] {
        &self.sets[self.level_start..]
    }

    fn bytes(&self) -> usize {
        self.sets.len() * (3 * size_of::<Set<W>>() + size_of::<(u32, InputId)>())
    }

    fn advance(&mut self, budget: &mut Budget) -> Result<(), GaveUp> {
        let level = self.level_start..self.sets.len();
        self.level_start = level.end;
        let mut next = vec![Set::EMPTY; self.inputs];
        for index in level {
            let set = self.sets[index];
            budget.spend(self.inputs * (32 + set.size() as usize))?;
            budget.hold(2 * self.bytes())?;
            next.fill(Set::EMPTY);
            set.for_each(|state| {
                let moves = &self.moves[state * self.inputs..];
                (next.iter_mut().zip(moves)).for_each(|(set, more)| *set = set.union(more));
            });
            for (input, &set) in next.iter().enumerate() {
                if self.seen.insert(set) {
                    self.sets.push(set);
                    self.origins.push(Some((index as u32, InputId::new(input))));
                }
            }
        }
        Ok(())
    }

    /// The inputs from a set of the last level back to the start.
    fn trail(&self, set: Set<W>) -> Word {
        let index = self.sets.iter().rposition(|&other| other == set);
        let last = index.and_then(|index| self.origins[index]);
        let trail = std::iter::successors(last, |&(index, _)| self.origins[index as usize]);
        trail.map(|(_, input)| input).collect()
    }
}

fn search<const W: usize>(machine: &Mealy, budget: &mut Budget) -> Result<Option<Word>, GaveUp> {
    let (states, inputs) = (machine.states().len(), machine.inputs().len());
    let mut images = vec![Set::<W>::EMPTY; states * inputs];
    let mut preimages = images.clone();
    for (source, input, step) in machine.transitions() {
        let (source, input, target) = (source.index(), input.index(), step.target.index());
        images[source * inputs + input] = Set::EMPTY.with(target);
        preimages[target * inputs + input] = preimages[target * inputs + input].with(source);
    }
    let everything = (0..states).fold(Set::EMPTY, Set::with);
    let singles = (0..states).map(|state| Set::EMPTY.with(state));
    let mut forward = Side::new(images, inputs, vec![everything]);
    let mut backward = Side::new(preimages, inputs, singles.collect());
    while !forward.level().is_empty() && !backward.level().is_empty() {
        if let Some((image, preimage)) = meet(forward.level(), backward.level(), budget)? {
            let mut word = forward.trail(image);
            word.reverse();
            word.extend(backward.trail(preimage));
            return Ok(Some(word));
        }
        if forward.level().len() <= backward.level().len() {
            forward.advance(budget)?;
        } else {
            backward.advance(budget)?;
        }
    }
    Ok(None)
}

type Meeting<const W: usize> = Result<Option<(Set<W>, Set<W>)>, GaveUp>;

/// One of `small` that lies within one of `large`.
fn meet<const W: usize>(small: &[Set<W>], large: &[Set<W>], budget: &mut Budget) -> Meeting<W> {
    budget.spend(4 * (small.len() + large.len()))?;
    let least = small.iter().map(Set::size).min().unwrap_or(0);
    let mut large: Vec<_> = large
        .iter()
        .filter(|s| s.size() >= least)
        .copied()
        .collect();
    let most = large.iter().map(Set::size).max().unwrap_or(0);
    let mut small: Vec<_> = small.iter().filter(|s| s.size() <= most).copied().collect();

    // A state that many small sets hold rules out the most.
    const SAMPLE: usize = 1024;
    let mut counts = vec![0u32; W * 64];
    for set in small.iter().step_by(small.len() / SAMPLE + 1) {
        set.for_each(|state| counts[state] += 1);
    }
    let mut order: Vec<_> = (0..W * 64).collect();
    order.sort_by_key(|&state| Reverse(counts[state]));
    divide(&mut small, &mut large, &order, budget)
}

/// Sets that hold a state can lie only within sets that hold it too.
fn divide<const W: usize>(
    mut small: &mut [Set<W>],
    large: &mut [Set<W>],
    mut order: &[usize],
    budget: &mut Budget,
) -> Meeting<W> {
    const FEW: usize = 4;
    while let Some((&state, rest)) = order.split_first()
        && small.len().min(large.len()) > FEW
    {
        order = rest;
        budget.spend(small.len() + large.len())?;
        let holding = partition(&mut *small, |set| set.has(state));
        let (with, without) = small.split_at_mut(holding);
        small = without;
        if with.is_empty() {
            continue;
        }
        let holding = partition(&mut *large, |set| set.has(state));
        if let Some(met) = divide(with, &mut large[..holding], rest, budget)? {
            return Ok(Some(met));
        }
    }
    budget.spend(small.len() * large.len() / 2)?;
    let within = |set: &Set<W>| Some((*set, *large.iter().find(|other| set.is_within(other))?));
    Ok(small.iter().find_map(within))
}
