//! A shortest synchronizing word by searching from both ends (Kisielewicz, Kowalski and Szykuła,
//! 2015): images of all states forwards, preimages of single states backwards, until an image
//! lies within a preimage.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Mealy, Word};

pub(super) const MOST_STATES: usize = 512;
/// So many sets tell enough about their level.
const SAMPLE: usize = 1024;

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

/// The set that another was made from, and the input that made it.
type Origin = Option<(u32, InputId)>;

/// One of the two breadth-first searches. Most sets are in the last level and are never followed,
/// so a level is cleared of repeats only when the search goes on from it.
struct Side<const W: usize> {
    /// By state and then input, the states that it leads to in this direction.
    moves: Vec<Set<W>>,
    inputs: usize,
    /// The sets that have been followed.
    seen: FxHashSet<Set<W>>,
    origins: Vec<Origin>,
    /// By parent and then input.
    level: Vec<Set<W>>,
    first_parent: Option<usize>,
    /// How many sets of the level are not empty.
    breadth: usize,
}

impl<const W: usize> Side<W> {
    fn new(moves: Vec<Set<W>>, inputs: usize, level: Vec<Set<W>>) -> Self {
        Self {
            moves,
            inputs,
            seen: FxHashSet::default(),
            origins: Vec::new(),
            first_parent: None,
            breadth: level.len(),
            level,
        }
    }

    fn origin(&self, place: usize) -> Origin {
        let parent = self.first_parent? + place / self.inputs;
        Some((parent as u32, InputId::new(place % self.inputs)))
    }

    /// Adds what each input makes of a set.
    #[inline]
    fn follow(&self, set: Set<W>, next: &mut Vec<Set<W>>) {
        let start = next.len();
        next.resize(start + self.inputs, Set::EMPTY);
        let children = &mut next[start..];
        set.for_each(|state| {
            let moves = &self.moves[state * self.inputs..];
            (children.iter_mut().zip(moves)).for_each(|(set, more)| *set = set.union(more));
        });
    }

    /// One in `share` of the level's sets: the largest, or the smallest.
    fn likeliest(&self, share: usize, are_large: bool) -> Vec<Set<W>> {
        let rank = |set: &Set<W>| if are_large { !set.size() } else { set.size() };
        let sample = self
            .level
            .iter()
            .step_by(self.level.len() / SAMPLE + 1)
            .map(rank)
            .sorted()
            .collect_vec();
        let worst = sample
            .get(sample.len() / share)
            .copied()
            .unwrap_or_default();
        let likely = self.level.iter().filter(|set| rank(set) <= worst);
        likely.take(2 * self.level.len() / share).copied().collect()
    }

    fn advance(&mut self, budget: &mut Budget) -> Result<(), GaveUp> {
        let sets = (self.seen.len() + self.breadth) * 3 + self.breadth * self.inputs;
        budget.hold(2 * sets * size_of::<Set<W>>())?;
        self.seen.reserve(self.breadth);
        let first_parent = self.origins.len();
        let mut next = Vec::with_capacity(self.breadth * self.inputs);
        for (place, &set) in self.level.iter().enumerate() {
            if set == Set::EMPTY || !self.seen.insert(set) {
                continue;
            }
            budget.spend(32 + self.inputs * (4 + set.size() as usize / 2))?;
            self.origins.push(self.origin(place));
            self.follow(set, &mut next);
        }
        self.breadth = next.iter().filter(|&&set| set != Set::EMPTY).count();
        (self.level, self.first_parent) = (next, Some(first_parent));
        Ok(())
    }

    /// The inputs from a set of the last level back to the start.
    fn trail(&self, set: Set<W>) -> Word {
        let place = self.level.iter().position(|&other| other == set);
        let last = place.and_then(|place| self.origin(place));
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
    while forward.breadth > 0 && backward.breadth > 0 {
        if let Some((image, preimage)) = meet(&forward.level, &backward.level, budget)? {
            let mut word = forward.trail(image);
            word.reverse();
            word.extend(backward.trail(preimage));
            return Ok(Some(word));
        }
        if let Some(word) = scout(&forward, &backward, budget)? {
            return Ok(Some(word));
        }
        if forward.breadth <= backward.breadth {
            forward.advance(budget)?;
        } else {
            backward.advance(budget)?;
        }
    }
    Ok(None)
}

/// A word with one more input between the likeliest sets of two levels that do not meet. It is a
/// shortest one, and mostly saves the last level, which costs as much as all before it.
fn scout<const W: usize>(
    forward: &Side<W>,
    backward: &Side<W>,
    budget: &mut Budget,
) -> Result<Option<Word>, GaveUp> {
    const SHARE: usize = 8;
    if forward.breadth < SHARE * SHARE {
        return Ok(None);
    }
    let (parents, mut images) = (forward.likeliest(SHARE, false), Vec::new());
    budget.spend(
        2 * (forward.level.len() + backward.level.len()) + 16 * parents.len() * forward.inputs,
    )?;
    parents
        .iter()
        .for_each(|&set| forward.follow(set, &mut images));
    let met = meet(&images, &backward.likeliest(SHARE, true), budget)?;
    Ok(met.and_then(|(image, preimage)| {
        let place = images.iter().position(|&other| other == image)?;
        let mut word = forward.trail(parents[place / forward.inputs]);
        word.reverse();
        word.push(InputId::new(place % forward.inputs));
        word.extend(backward.trail(preimage));
        Some(word)
    }))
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
    let mut counts = vec![0u32; W * 64];
    for set in small.iter().step_by(small.len() / SAMPLE + 1) {
        set.for_each(|state| counts[state] += 1);
    }
    let mut order: Vec<_> = (0..W * 64).collect();
    order.sort_by_key(|&state| Reverse(counts[state]));
    divide(&mut small, &mut large, &order, budget)
}

/// Moves the sets that pass `test` to the front and counts them. It has no branch to mispredict.
fn partition<const W: usize>(sets: &mut [Set<W>], test: impl Fn(&Set<W>) -> bool) -> usize {
    let mut passed = 0;
    for place in 0..sets.len() {
        let passes = test(&sets[place]);
        sets.swap(passed, place);
        passed += usize::from(passes);
    }
    passed
}

/// Sets that hold a state can lie only within sets that hold it too.
fn divide<const W: usize>(
    mut small: &mut [Set<W>],
    large: &mut [Set<W>],
    mut order: &[usize],
    budget: &mut Budget,
) -> Meeting<W> {
    const FEW: usize = 8;
    while let Some((&state, rest)) = order.split_first()
        && small.len().min(large.len()) > FEW
    {
        order = rest;
        budget.spend(small.len() + large.len())?;
        let holding = partition(small, |set| set.has(state));
        let (with, without) = small.split_at_mut(holding);
        small = without;
        if with.is_empty() {
            continue;
        }
        let holding = partition(large, |set| set.has(state));
        if let Some(met) = divide(with, &mut large[..holding], rest, budget)? {
            return Ok(Some(met));
        }
    }
    budget.spend(small.len() * large.len() / 2)?;
    let within = |set: &Set<W>| Some((*set, *large.iter().find(|other| set.is_within(other))?));
    Ok(small.iter().find_map(within))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::generate::uniform;
    use crate::engine::model::StateId;
    use crate::engine::random::Random;

    /// The length of a shortest synchronizing word, by all images of the states, level by level.
    fn plain_length(machine: &Mealy) -> Option<usize> {
        let image = |set: u64, input| {
            let members = machine
                .states()
                .ids()
                .filter(|state| set >> state.index() & 1 == 1);
            members.fold(0, |image, state| {
                image | 1 << machine.step(state, input).unwrap().target.index()
            })
        };
        let (mut level, mut seen) = (
            vec![u64::MAX >> (64 - machine.states().len())],
            FxHashSet::default(),
        );
        (0..).find_map(|length| {
            if level.is_empty() || level.iter().any(|set| set.count_ones() == 1) {
                return Some((!level.is_empty()).then_some(length));
            }
            let images = itertools::iproduct!(&level, machine.inputs().ids())
                .map(|(&set, input)| image(set, input));
            level = images.filter(|&set| seen.insert(set)).collect();
            None
        })?
    }

    #[test]
    fn the_word_synchronizes_and_none_is_shorter() {
        for seed in 0..40 {
            let machine = uniform(25 + seed as usize / 2, 3, 1, &mut Random::new(seed)).unwrap();
            let word = synchronize(&machine, &mut Budget::default()).unwrap();
            assert_eq!(word.as_ref().map(Vec::len), plain_length(&machine));
            let end = |state: StateId| word.as_ref().map(|word| machine.after(state, word));
            assert!(machine.states().ids().map(end).all_equal());
        }
    }
}
