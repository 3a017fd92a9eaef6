//! Pairs of states that no word can part, found in polynomial time to cut the search short.
//!
//! A pair can be parted if some input, defined in both, leads by every common output to a pair
//! that can be parted. Here each pair may choose its own input, which a word cannot; so this
//! proves some pairs hopeless, and proves nothing of the others.

use std::borrow::Borrow;

use rustc_hash::FxHashMap;

use super::separation::Rivals;
use super::{Separation, Side};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::identify::{End, Rule, Vector};
use crate::engine::model::{Automaton, InputId};

/// A [`Separation`] whose branches end at the first hopeless pair.
pub(super) struct Pruned<'a, M> {
    rule: &'a Separation<M>,
    numbers: FxHashMap<Rivals, u32>,
    can_part: Vec<bool>,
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
        let (mut attempts, mut parted) = (Vec::new(), Vec::new());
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
                    0 => parted.push(head),
                    open => attempts.push(Attempt { pair: head, open }),
                }
            }
            head += 1;
        }
        arrivals.sort_unstable();
        let mut can_part = vec![false; pairs.len()];
        while let Some(pair) = parted.pop() {
            if std::mem::replace(&mut can_part[pair as usize], true) {
                continue;
            }
            let into = &arrivals[arrivals.partition_point(|arrival| arrival.0 < pair)..];
            for &(_, attempt) in into.iter().take_while(|arrival| arrival.0 == pair) {
                let attempt = &mut attempts[attempt as usize];
                attempt.open -= 1;
                parted.extend((attempt.open == 0).then_some(attempt.pair));
            }
        }
        Ok(Self {
            rule,
            numbers,
            can_part,
        })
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
        let mut numbers = Separation::<M>::pairs(vector).filter_map(|pair| self.numbers.get(&pair));
        let is_hopeless = numbers.any(|&number| !self.can_part[number as usize]);
        (is_hopeless.then_some(End::Dead)).or(self.rule.end(vector))
    }

    fn open_part(&self, vector: &Vector, open: &mut Vector) {
        self.rule.open_part(vector, open);
    }
}
