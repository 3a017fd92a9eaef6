//! A numbered set of configurations, each packed into as few words as its ranges allow.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Configuration;
use crate::engine::model::StateId;
use crate::engine::model::efsm::{Efsm, Value, VariableId};

/// A variable is one digit of one word. The state is the lowest digit of the first.
#[derive(Clone, Copy, Debug)]
struct Digit {
    word: usize,
    weight: u64,
    /// How many values it has, less one.
    span: u64,
    low: Value,
}

#[derive(Clone, Debug)]
enum Index {
    Hashed(HashTable<u32>),
    /// A place for every possible key, once a fair share of them is in use.
    Direct(Vec<Option<StateId>>),
}

/// Configurations are numbered as the states of the unfolding.
#[derive(Clone, Debug)]
pub(super) struct Store {
    digits: Vec<Digit>,
    states: u64,
    width: usize,
    /// How many keys there can be, if one word holds them.
    possible: Option<usize>,
    keys: Vec<u64>,
    count: usize,
    index: Index,
    /// The key that is being looked up.
    key: Vec<u64>,
}

impl Store {
    pub fn new(machine: &Efsm) -> Self {
        let states = machine.states.len().max(1) as u64;
        let (mut word, mut used) = (0, u128::from(states));
        let digits = machine.vocabulary.variables.iter().map(|variable| {
            let (low, high) = variable.domain.values().into_inner();
            let span = high.abs_diff(low);
            let size = u128::from(span) + 1;
            if used >> 64 > 0 || used * size > 1 << 64 {
                (word, used) = (word + 1, 1);
            }
            let weight = used as u64;
            used *= size;
            Digit {
                word,
                weight,
                span,
                low,
            }
        });
        Self {
            digits: digits.collect(),
            states,
            width: word + 1,
            possible: usize::try_from(used).ok().filter(|_| word == 0),
            keys: Vec::new(),
            count: 0,
            index: Index::Hashed(HashTable::new()),
            key: vec![0; word + 1],
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> usize {
        self.count * (8 * self.width + 16)
    }

    /// Writes the variables' values of a configuration, and gives its state.
    #[inline]
    pub fn unpack(&self, id: StateId, values: &mut [Value]) -> StateId {
        let key = &self.keys[id.index() * self.width..][..self.width];
        for (value, digit) in values.iter_mut().zip(&self.digits) {
            let above = key[digit.word] / digit.weight;
            let place_value = (digit.span.checked_add(1)).map_or(above, |size| above % size);
            *value = digit.low.wrapping_add_unsigned(place_value);
        }
        StateId::new((key[0] % self.states) as usize)
    }

    pub fn configuration(&self, id: StateId) -> Configuration {
        let mut values = vec![0; self.digits.len()];
        let state = self.unpack(id, &mut values);
        Configuration { state, values }
    }

    pub fn intern(&mut self, configuration: &Configuration) -> StateId {
        self.key.fill(0);
        self.key[0] = configuration.state.index() as u64;
        for (value, digit) in configuration.values.iter().zip(&self.digits) {
            self.key[digit.word] += value.abs_diff(digit.low) * digit.weight;
        }
        self.find().unwrap_or_else(|| self.add())
    }

    /// The configuration that `from` becomes when its state and some of its `values` change.
    /// A new one is added only if there are fewer than `bound`.
    #[inline]
    pub fn successor(
        &mut self,
        from: StateId,
        (source, target): (StateId, StateId),
        values: &[Value],
        updates: impl Iterator<Item = (VariableId, Value)>,
        bound: usize,
    ) -> Option<StateId> {
        let old = &self.keys[from.index() * self.width..][..self.width];
        for (word, &old) in self.key.iter_mut().zip(old) {
            *word = old;
        }
        self.key[0] = self.key[0] - source.index() as u64 + target.index() as u64;
        for (variable, value) in updates {
            let digit = &self.digits[variable.index()];
            let change = value.wrapping_sub(values[variable.index()]) as u64;
            let word = &mut self.key[digit.word];
            *word = word.wrapping_add(change.wrapping_mul(digit.weight));
        }
        if same(&self.key, old) {
            return Some(from);
        }
        (self.find()).or_else(|| (self.count < bound).then(|| self.add()))
    }

    #[inline]
    fn find(&self) -> Option<StateId> {
        match &self.index {
            Index::Direct(places) => places[self.key[0] as usize],
            Index::Hashed(table) => {
                let is_it = |&id: &u32| same(&self.key, &self.keys[id as usize * self.width..]);
                let found = table.find(hash(&self.key), is_it);
                found.map(|&id| StateId::new(id as usize))
            }
        }
    }

    fn add(&mut self) -> StateId {
        let (id, width) = (StateId::new(self.count), self.width);
        self.keys.extend_from_slice(&self.key);
        self.count += 1;
        match (&mut self.index, self.possible) {
            (Index::Direct(places), _) => places[self.key[0] as usize] = Some(id),
            (Index::Hashed(_), Some(possible)) if possible <= 4096 + 6 * self.count => {
                self.index = Index::Direct(Vec::new());
                let mut places = vec![None; possible];
                for (index, &key) in self.keys.iter().enumerate() {
                    places[key as usize] = Some(StateId::new(index));
                }
                self.index = Index::Direct(places);
            }
            (Index::Hashed(table), _) => {
                let of = |&id: &u32| hash(&self.keys[id as usize * width..][..width]);
                table.insert_unique(hash(&self.key), id.index() as u32, of);
            }
        }
        id
    }
}

/// Keys are mostly one word, for which this beats a call that compares memory.
#[inline]
fn same(key: &[u64], other: &[u64]) -> bool {
    key.iter().zip(other).all(|(one, other)| one == other)
}

/// Keys that differ only in their lowest digits are mostly met together, so they get places side by
/// side. The table finds a place by the low bits, and tells its entries apart by the high ones.
#[inline]
fn hash(key: &[u64]) -> u64 {
    const NEAR: u32 = 4;
    let mix = |hash: u64, word: &u64| FxBuildHasher.hash_one(hash ^ word);
    let (far, near) = (
        key[1..].iter().fold(mix(0, &(key[0] >> NEAR)), mix),
        key[0] % (1 << NEAR),
    );
    far.wrapping_add(4 * near) ^ (near << (u64::BITS - NEAR))
}
