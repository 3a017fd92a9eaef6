//! What words rule out when they follow a state, and what it takes to rule out the rest.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::model::{InputId, StateId};
use crate::engine::suite::best::anneal::table::{Stretch, Table};

/// What a further check costs beside its word, in the units of [`step_cost`](super::step_cost).
const OVERHEAD: u32 = 50;
/// A word is not offered if so many cheaper ones rule out all that it does. Some choice helps checks to overlap.
const MOST_RIVALLING: usize = 8;

/// A bit for each state.
pub(super) type Rivals = u128;

pub(super) fn members(mut set: Rivals) -> impl Iterator<Item = StateId> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(StateId::new(first as usize))
    })
}

/// A word after one state. The first places are those of the empty words, by state.
pub(super) struct Node {
    pub word: Stretch,
    pub ruled_out: Rivals,
    /// Those that a longer word may still rule out.
    pub alive: Rivals,
    state: StateId,
    /// For each state, the rivals that pass it before they are ruled out.
    passing: Vec<(StateId, Rivals)>,
}

impl Node {
    pub fn passing(&self, state: StateId) -> Rivals {
        let found = self
            .passing
            .binary_search_by_key(&state, |&(passed, _)| passed);
        found.map_or(0, |place| self.passing[place].1)
    }
}

/// About the least that it takes to rule out some rivals.
#[derive(Clone, Copy, Default)]
pub(super) struct Rest {
    pub checks: u32,
    pub cost: u32,
    /// Good words to begin with.
    pub words: [Stretch; 3],
}

/// A word worth trying, with what it rules out and its cost.
type Offer = (Stretch, Rivals, u32);

pub(super) struct Words<'a> {
    table: &'a Table<'a>,
    pub nodes: Vec<Node>,
    /// By node and input; 0 until it is made.
    children: Vec<u32>,
    /// By state.
    offers: Vec<Vec<Offer>>,
    rests: FxHashMap<(StateId, Rivals), Rest>,
    pub work: usize,
}

impl<'a> Words<'a> {
    const MOST_NODES: usize = 200_000;

    /// `drawn` has words for each state, whose starts are offered as its checks.
    pub fn new(table: &'a Table<'a>, drawn: &[Vec<Stretch>]) -> Self {
        let mut words = Self {
            table,
            nodes: Vec::new(),
            children: Vec::new(),
            offers: Vec::new(),
            rests: FxHashMap::default(),
            work: 0,
        };
        let states = table.plan.machine.states().ids();
        states
            .clone()
            .for_each(|state| _ = words.add(state, Stretch::default()));
        words.offers = states
            .zip(drawn)
            .map(|(state, drawn)| words.offers_from(state, drawn))
            .collect();
        words
    }

    fn offers_from(&mut self, state: StateId, drawn: &[Stretch]) -> Vec<Offer> {
        let (table, mut offers) = (self.table, Vec::new());
        for word in drawn {
            let (mut node, mut end, mut cost) = (state.index(), state, 0);
            for &(input, _, target) in table.expect(state, *word).steps() {
                let before = self.nodes[node].ruled_out;
                let Some(child) = self.child(node, input) else {
                    break;
                };
                (node, cost, end) = (
                    child,
                    cost + super::step_cost(table.plan, end, target),
                    target,
                );
                let Node {
                    word, ruled_out, ..
                } = self.nodes[node];
                offers.extend((ruled_out != before).then_some((word, ruled_out, cost)));
            }
        }
        offers.sort_by_key(|&(word, ruled_out, cost)| {
            (cost, std::cmp::Reverse(ruled_out.count_ones()), word.len())
        });
        let mut kept: Vec<Offer> = Vec::new();
        for offer in offers {
            let better = kept.iter().filter(|known| offer.1 & !known.1 == 0);
            if kept.iter().all(|known| known.0 != offer.0) && better.count() < MOST_RIVALLING {
                kept.push(offer);
            }
        }
        kept
    }

    fn add(&mut self, state: StateId, word: Stretch) -> usize {
        let (machine, expected) = (self.table.plan.machine, self.table.expect(state, word));
        let mut node = Node {
            word,
            ruled_out: 0,
            alive: 0,
            state,
            passing: Vec::new(),
        };
        let mut passing = [0; Rivals::BITS as usize];
        for rival in machine.states().ids().filter(|&rival| rival != state) {
            let bit = 1 << rival.index();
            let parts = self.table.parts_after(&expected, 0, rival);
            let mut at = Some(rival);
            for &(input, _, right) in &expected.steps()[..parts.unwrap_or(expected.steps().len())] {
                at.into_iter()
                    .filter(|_| parts.is_some())
                    .for_each(|at| passing[at.index()] |= bit);
                at = at
                    .and_then(|at| Some(machine.step(at, input)?.target))
                    .filter(|&at| at != right);
            }
            node.ruled_out |= parts.map_or(0, |_| bit);
            node.alive |= at.filter(|_| parts.is_none()).map_or(0, |_| bit);
        }
        node.passing = machine
            .states()
            .ids()
            .zip(passing)
            .filter(|&(_, rivals)| rivals != 0)
            .collect();
        self.work += 8 * self.table.states;
        self.nodes.push(node);
        self.children
            .resize(self.nodes.len() * machine.inputs().len(), 0);
        self.nodes.len() - 1
    }

    /// There is none past the limits of length and memory.
    #[inline]
    pub fn child(&mut self, node: usize, input: InputId) -> Option<usize> {
        let cell = node * self.table.plan.machine.inputs().len() + input.index();
        if self.children[cell] == 0 {
            let Node { word, state, .. } = self.nodes[node];
            (word.len() < Stretch::LONGEST && self.nodes.len() < Self::MOST_NODES).then_some(())?;
            self.children[cell] = self.add(state, word.before(input)) as u32;
        }
        Some(self.children[cell] as usize)
    }

    /// The checks and the cost of a greedy cover.
    fn cover(offers: &[Offer], mut left: Rivals) -> (u32, u32) {
        let (mut checks, mut cost) = (0, 0);
        while left != 0 {
            let worth = |&&(_, ruled_out, cost): &&Offer| {
                (
                    left & !ruled_out == 0,
                    4096 * (left & ruled_out).count_ones() / (cost + OVERHEAD),
                )
            };
            let Some(&(_, ruled_out, price)) = offers
                .iter()
                .max_by_key(worth)
                .filter(|offer| offer.1 & left != 0)
            else {
                break;
            };
            (left, checks, cost) = (left & !ruled_out, checks + 1, cost + price);
        }
        (checks, cost)
    }

    #[inline]
    pub fn rest(&mut self, state: StateId, left: Rivals) -> &Rest {
        self.rests.entry((state, left)).or_insert_with(|| {
            const MOST_TRIED: usize = 12;
            let offers = &self.offers[state.index()];
            let useful = offers.iter().filter(|offer| offer.1 & left != 0);
            let likely = useful.k_largest_by_key(MOST_TRIED, |offer| {
                4096 * (left & offer.1).count_ones() / (offer.2 + 4 * OVERHEAD)
            });
            let whole = |&(word, ruled_out, cost): &Offer| {
                let (checks, more) = Self::cover(offers, left & !ruled_out);
                (checks + 1, cost + more, word)
            };
            let plans = likely
                .map(whole)
                .sorted_by_key(|&(checks, cost, _)| checks * OVERHEAD + cost)
                .collect_vec();
            self.work += 4 * MOST_TRIED * offers.len();
            plans
                .first()
                .map_or(Rest::default(), |&(checks, cost, _)| Rest {
                    checks,
                    cost,
                    words: [0, 1, 2].map(|place| plans[place % plans.len()].2),
                })
        })
    }
}
