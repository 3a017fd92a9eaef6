//! Lists of numbers, each kept once and numbered in the order met.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug, Default)]
pub(super) struct Arena {
    items: Vec<u32>,
    ends: Vec<u32>,
    /// Half of each list's hash is kept beside its number, so growing reads no list again.
    lookup: HashTable<(u32, u32)>,
}

fn span(ends: &[u32], list: usize) -> Range<usize> {
    list.checked_sub(1).map_or(0, |before| ends[before]) as usize..ends[list] as usize
}

fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Arena {
    /// The list's number, and whether it is new.
    pub fn intern(&mut self, list: &[u32]) -> (usize, bool) {
        let hash = FxBuildHasher.hash_one(list) as u32;
        let same = |&(other, known): &(u32, u32)| {
            other == hash && self.items[span(&self.ends, known as usize)] == *list
        };
        match (self.lookup).entry(widened(hash), same, |&(hash, _)| widened(hash)) {
            Entry::Occupied(known) => (known.get().1 as usize, false),
            Entry::Vacant(free) => {
                free.insert((hash, self.ends.len() as u32));
                self.items.extend(list);
                self.ends.push(self.items.len() as u32);
                (self.ends.len() - 1, true)
            }
        }
    }

    pub fn get(&self, list: usize) -> &[u32] {
        &self.items[self.places(list)]
    }

    /// Where a list stands among the items of all lists.
    pub fn places(&self, list: usize) -> Range<usize> {
        span(&self.ends, list)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.ends[..]) + self.lookup.allocation_size()
    }
}
