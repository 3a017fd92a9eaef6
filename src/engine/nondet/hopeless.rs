//! Pairs of states that no word can part, found in polynomial time to cut the search short.
//!
//! A pair can be parted if some input, defined in both, leads by every common output to a pair
//! that can be parted. Here each pair may choose its own input, which a word cannot; so this
//! proves some pairs hopeless, and proves nothing of the others.

use std::borrow::Borrow;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::separation::Rivals;
use super::{Separation, Side};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::identify::{End, Rule, Tree, Vector, guided_word};
use crate::engine::model::{Automaton, InputId, Word};

/// A [`Separation`] whose branches end at the first hopeless pair.
pub(super) struct Pruned<'a, M> {
    rule: &'a Separation<M>,
    numbers: FxHashMap<Rivals, u32>,
    /// By pair, the inputs that an adaptive tester needs to part it, if any can.
    distances: Vec<Option<u32>>,
}

/// An input in a pair.
struct Attempt {
    pair: u32,
    /// How many of its common moves are not yet known to lead to pairs that can be parted.
    open: u32,
}

impl<'a, M: Borrow<Automaton>> Pruned<'a, M> {
    pub fn of(rule: &'a Separation<M>, budget: &mut Budget) -> Result<Self, GaveUp> {
        const PAIR_BYTES: usize = 64;
        let mut pairs: Vec<_> = Separation::<M>::pairs(&rule.root()).collect();
        let mut numbers: FxHashMap<_, _> = pairs.iter().copied().zip(0..).collect();
        let (mut attempts, mut parted) = (Vec::new(), VecDeque::new());
        // The pair that a common move leads to, and the attempt that it belongs to.
        let mut arrivals: Vec<(u32, u32)> = Vec::new();
        let mut head = 0;
        while let Some(&pair) = pairs.get(head as usize) {
            let leaving = rule.machine(Side::Left).leaving(pair[0]);
            let cells = leaving.chunk_by(|one, other| one.input == other.input);
            for input in cells.filter_map(|cell| cell[0].input) {
                if rule.moves(Side::Right, pair[1], input).is_empty() {
                    continue;
                }
                let before = arrivals.len();
                for (_, next) in rule.common_moves(pair, input) {
                    let number = *numbers.entry(next).or_insert_with(|| {
                        pairs.push(next);
                        pairs.len() as u32 - 1
                    });
                    arrivals.push((number, attempts.len() as u32));
                }
                let open = arrivals.len() - before;
                budget.spend(16 + 32 * open)?;
                budget.hold(pairs.len() * PAIR_BYTES + 2 * size_of_val(&arrivals[..]))?;
                match open as u32 {
                    0 => parted.push_back((head, 1)),
                    open => attempts.push(Attempt { pair: head, open }),
                }
            }
            head += 1;
        }
        arrivals.sort_unstable();
        let mut distances = vec![None; pairs.len()];
        while let Some((pair, distance)) = parted.pop_front() {
            if distances[pair as usize].is_some() {
                continue;
            }
            distances[pair as usize] = Some(distance);
            let into = &arrivals[arrivals.partition_point(|arrival| arrival.0 < pair)..];
            for &(_, attempt) in into.iter().take_while(|arrival| arrival.0 == pair) {
                let attempt = &mut attempts[attempt as usize];
                attempt.open -= 1;
                parted.extend((attempt.open == 0).then_some((attempt.pair, distance + 1)));
            }
        }
        Ok(Self {
            rule,
            numbers,
            distances,
        })
    }

    /// The distance of each pair of a vector; `None` for a hopeless one.
    fn distances(&self, vector: &Vector) -> impl Iterator<Item = Option<u32>> {
        let numbers = Separation::<M>::pairs(vector).filter_map(|pair| self.numbers.get(&pair));
        numbers.map(|&number| self.distances[number as usize])
    }
}

impl<M: Borrow<Automaton>> Rule for Pruned<'_, M> {
    fn input_count(&self) -> usize {
        self.rule.input_count()
    }

    fn root(&self) -> Vector {
        self.rule.root()
    }

    fn follow(&self, vector: &Vector, input: InputId, next: &mut Vector) -> bool {
        self.rule.follow(vector, input, next)
    }

    fn end(&self, vector: &Vector) -> Option<End> {
        let is_hopeless = self.distances(vector).any(|distance| distance.is_none());
        (is_hopeless.then_some(End::Dead)).or(self.rule.end(vector))
    }

    fn open_part(&self, vector: &Vector, open: &mut Vector) {
        self.rule.open_part(vector, open);
    }
}

impl<M: Borrow<Automaton>> Separation<M> {
    /// The first of the shortest separating words.
    pub fn shortest(&self, budget: &mut Budget) -> Outcome<Word> {
        self.search(budget).into()
    }

    /// A separating word that need not be shortest.
    pub(super) fn any_word(&self, budget: &mut Budget) -> Result<Option<Word>, GaveUp> {
        let pruned = Pruned::of(self, budget)?;
        let distance = |vector: &Vector| pruned.distances(vector).flatten().sum::<u32>() as usize;
        guided_word(&pruned, self.root(), distance, budget)
    }

    /// The tree and the sorting out of hopeless pairs take turns, with more work each time: a
    /// word may be near where the pairs are very many, or the tree vast where they are few.
    fn search(&self, budget: &mut Budget) -> Result<Option<Word>, GaveUp> {
        let (mut tree, mut share) = (Tree::new(self), 1 << 14);
        loop {
            if let Some(word) = attempt(share, budget, |b| tree.search(self, b).into_result())? {
                return Ok(word);
            }
            match attempt(share, budget, |budget| Pruned::of(self, budget)) {
                Ok(Some(pruned)) => {
                    return Tree::new(&pruned).search(&pruned, budget).into_result();
                }
                Ok(None) => share = share.saturating_mul(4),
                Err(GaveUp::Memory) => share = u64::MAX,
                Err(why) => return Err(why),
            }
        }
    }
}

/// Runs a search on a share of the budget. `None` if that share was too small.
pub(super) fn attempt<T>(
    share: u64,
    budget: &mut Budget,
    search: impl FnOnce(&mut Budget) -> Result<T, GaveUp>,
) -> Result<Option<T>, GaveUp> {
    match budget.within(share, search) {
        Err(GaveUp::Work) if budget.remaining() > 0 => Ok(None),
        other => other.map(Some),
    }
}
