//! The names behind the ids.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::hash::BuildHasher;
use std::marker::PhantomData;
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Id, ids};

/// An ordered set of names, compared in Unicode NFC. Cloning is cheap.
#[derive(Clone)]
pub struct Names<I> {
    table: Arc<Table>,
    id: PhantomData<I>,
}

/// All names stand in one string: a million of them cost two allocations, not a million.
#[derive(Clone, Default)]
struct Table {
    text: String,
    ends: Vec<usize>,
    /// Built on first use, because derived machines seldom look a name up.
    lookup: OnceLock<HashTable<u32>>,
}

fn name_at<'a>(text: &'a str, ends: &[usize], index: usize) -> &'a str {
    let start = index.checked_sub(1).map_or(0, |before| ends[before]);
    &text[start..ends[index]]
}

fn normalized(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(name.nfc().collect())
    }
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

impl Table {
    fn name(&self, index: usize) -> &str {
        name_at(&self.text, &self.ends, index)
    }

    fn find(&self, name: &str) -> Option<usize> {
        let lookup = self.lookup.get_or_init(|| {
            let mut lookup = HashTable::with_capacity(self.ends.len());
            let hash_at = |&index: &u32| hash(self.name(index as usize));
            for index in 0..self.ends.len() as u32 {
                lookup.insert_unique(hash_at(&index), index, hash_at);
            }
            lookup
        });
        let found = lookup.find(hash(name), |&index| self.name(index as usize) == name);
        found.map(|&index| index as usize)
    }

    fn push_new(&mut self, name: &str) -> usize {
        let index = self.ends.len();
        self.text.push_str(name);
        self.ends.push(self.text.len());
        if let Some(lookup) = self.lookup.get_mut() {
            let rehash = |&index: &u32| hash(name_at(&self.text, &self.ends, index as usize));
            lookup.insert_unique(hash(name), index as u32, rehash);
        }
        index
    }
}

impl<I: Id> Names<I> {
    /// No names yet.
    pub fn new() -> Self {
        Self::of(Table::default())
    }

    fn of(table: Table) -> Self {
        Self {
            table: Arc::new(table),
            id: PhantomData,
        }
    }

    /// `s0`, `s1`, … for the prefix `s`.
    pub fn numbered(prefix: &str, count: usize) -> Self {
        let prefix = normalized(prefix);
        let prefix = &prefix;
        Self::distinct((0..count).map(|index| fmt::from_fn(move |f| write!(f, "{prefix}{index}"))))
    }

    /// Names that are known to differ and to be in NFC, which spares looking each one up.
    pub fn distinct(names: impl ExactSizeIterator<Item: fmt::Display>) -> Self {
        let mut table = Table::default();
        table.ends.reserve_exact(names.len());
        for name in names {
            // Writing to a string cannot fail.
            let _ = write!(table.text, "{name}");
            table.ends.push(table.text.len());
        }
        Self::of(table)
    }

    /// The names of `kept`, which must hold no id twice, numbered afresh in that order.
    pub fn select(&self, kept: impl IntoIterator<Item = I>) -> Self {
        let mut table = Table::default();
        for id in kept {
            table.push_new(&self[id]);
        }
        Self::of(table)
    }

    /// How many names there are.
    pub fn len(&self) -> usize {
        self.table.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The ids, in order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = I> + DoubleEndedIterator + Clone + use<I> {
        ids(self.len())
    }

    /// The names, in the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|index| self.table.name(index))
    }

    /// The id of a name, however its accents are encoded.
    pub fn find(&self, name: &str) -> Option<I> {
        self.table.find(&normalized(name)).map(I::new)
    }

    /// The id of `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> I {
        let name = normalized(name);
        let known = self.table.find(&name);
        I::new(known.unwrap_or_else(|| Arc::make_mut(&mut self.table).push_new(&name)))
    }

    /// Adds a name that is not in use: `wish`, else `wish2`, `wish3`, ….
    pub fn add_fresh(&mut self, wish: &str) -> I {
        let mut name = wish.to_owned();
        let mut attempt = 1;
        while self.find(&name).is_some() {
            attempt += 1;
            name = format!("{wish}{attempt}");
        }
        self.intern(&name)
    }

    /// The names of a sequence of ids.
    pub fn spell(&self, ids: &[I]) -> Vec<&str> {
        ids.iter().map(|&id| &self[id]).collect()
    }

    /// As [`spell`](Self::spell), for names that must outlive these.
    pub fn spell_owned(&self, ids: &[I]) -> Vec<String> {
        ids.iter().map(|&id| self[id].to_owned()).collect()
    }
}

impl<I: Id> Default for Names<I> {
    fn default() -> Self {
        Self::new()
    }
}

impl<I: Id> Index<I> for Names<I> {
    type Output = str;

    fn index(&self, id: I) -> &str {
        self.table.name(id.index())
    }
}

impl<I: Id, S: AsRef<str>> FromIterator<S> for Names<I> {
    fn from_iter<T: IntoIterator<Item = S>>(names: T) -> Self {
        let mut all = Self::new();
        for name in names {
            all.intern(name.as_ref());
        }
        all
    }
}

impl<I> PartialEq for Names<I> {
    fn eq(&self, other: &Self) -> bool {
        self.table.text == other.table.text && self.table.ends == other.table.ends
    }
}

impl<I> Eq for Names<I> {}

impl<I: Id> fmt::Debug for Names<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::model::StateId;

    #[test]
    fn composed_and_decomposed_spellings_are_one_name() {
        let names: Names<StateId> = ["cafe\u{301}", "caf\u{e9}"].into_iter().collect();
        assert_eq!(names.len(), 1);
        assert_eq!(names.find("cafe\u{301}"), Some(StateId::new(0)));
    }

    #[test]
    fn a_fresh_name_avoids_those_in_use_and_leaves_clones_alone() {
        let original: Names<StateId> = Names::numbered("s", 3);
        let mut names = original.clone();
        names.intern("s");
        let fresh = names.add_fresh("s");
        assert_eq!(&names[fresh], "s3");
        assert_eq!(original.len(), 3);
    }
}
