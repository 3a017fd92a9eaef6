//! Finding states by name, fast, while a large file is read.

use crate::engine::model::{Names, StateId};

/// The names of the states. Large machines number theirs, as in `s41`, and looking a number up in
/// a list costs one cache miss where hashing the name costs three.
pub(super) struct StateTable {
    pub names: Names<StateId>,
    prefix: Option<String>,
    by_number: Vec<Option<StateId>>,
    /// Keeps the list smaller than the file.
    number_bound: usize,
}

impl StateTable {
    pub fn for_size(file_bytes: usize) -> Self {
        Self {
            names: Names::new(),
            prefix: None,
            by_number: Vec::new(),
            number_bound: file_bytes / 8,
        }
    }

    #[inline]
    pub fn intern(&mut self, name: &str) -> StateId {
        let known = self.remembered(name, |names| Some(names.intern(name)));
        known.unwrap_or_default()
    }

    #[inline]
    pub fn find(&mut self, name: &str) -> Option<StateId> {
        self.remembered(name, |names| names.find(name))
    }

    #[inline]
    fn remembered(
        &mut self,
        name: &str,
        look_up: impl FnOnce(&mut Names<StateId>) -> Option<StateId>,
    ) -> Option<StateId> {
        let Some(number) = self.number(name) else {
            return look_up(&mut self.names);
        };
        if self.by_number.len() <= number {
            self.by_number.resize(number + 1, None);
        }
        if self.by_number[number].is_none() {
            self.by_number[number] = look_up(&mut self.names);
        }
        self.by_number[number]
    }

    /// The number in a name that is spelled like the first numbered one.
    #[inline]
    fn number(&mut self, name: &str) -> Option<usize> {
        let digits = name.bytes().rev().take_while(u8::is_ascii_digit).count();
        let (prefix, digits) = name.as_bytes().split_at(name.len() - digits);
        if !matches!(digits, [_] | [b'1'..=b'9', ..]) || digits.len() > 9 {
            return None;
        }
        let known = (self.prefix).get_or_insert_with(|| name[..prefix.len()].to_owned());
        let number = (digits.iter()).fold(0, |sum, digit| sum * 10 + usize::from(digit - b'0'));
        (known.bytes().eq(prefix.iter().copied()) && number < self.number_bound).then_some(number)
    }
}
