//! Finding states by name, fast, while a large file is read.

use crate::engine::model::{Names, StateId};

/// The names of the states. Large machines number theirs, as in `s41`. Hashing such a name costs
/// three cache misses, looking its number up in a list one, and numbers that came in order none.
pub(super) struct StateTable {
    pub names: Names<StateId>,
    prefix: String,
    /// So many numbers from `first.0` on belong to as many states from `first.1` on.
    in_order: usize,
    first: (usize, usize),
    by_number: Vec<Option<StateId>>,
    /// Keeps the list smaller than the file.
    number_bound: usize,
}

impl StateTable {
    pub fn for_size(file_bytes: usize) -> Self {
        Self {
            names: Names::new(),
            prefix: String::new(),
            in_order: 0,
            first: (0, 0),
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
        let place = number.wrapping_sub(self.first.0);
        if place < self.in_order {
            return Some(StateId::new(self.first.1 + place));
        }
        if let Some(&Some(state)) = self.by_number.get(number) {
            return Some(state);
        }
        let state = look_up(&mut self.names)?;
        if self.in_order == 0 {
            (self.first, self.in_order) = ((number, state.index()), 1);
        } else if place == self.in_order && state.index() == self.first.1 + place {
            self.in_order += 1;
        } else if number < self.number_bound {
            self.by_number
                .resize(self.by_number.len().max(number + 1), None);
            self.by_number[number] = Some(state);
        }
        Some(state)
    }

    /// The number in a name that has the usual prefix.
    #[inline]
    fn number(&mut self, name: &str) -> Option<usize> {
        let digits = name.bytes().rev().take_while(u8::is_ascii_digit).count();
        let (prefix, digits) = name.as_bytes().split_at(name.len() - digits);
        if !matches!(digits, [_] | [b'1'..=b'9', ..]) || digits.len() > 9 {
            return None;
        }
        if !self.prefix.bytes().eq(prefix.iter().copied()) {
            // A prefix that only one name has had, such as that of `__start0`, gives way.
            if self.in_order > 1 || !self.by_number.is_empty() {
                return None;
            }
            name[..prefix.len()].clone_into(&mut self.prefix);
            self.in_order = 0;
        }
        Some((digits.iter()).fold(0, |sum, digit| sum * 10 + usize::from(digit - b'0')))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::Random;

    #[test]
    fn it_numbers_the_states_as_the_plain_table_does() {
        for seed in 0..500 {
            let random = &mut Random::new(seed);
            let (mut table, mut plain) = (StateTable::for_size(40), Names::new());
            for step in 0..30 {
                let prefix = ["s", "s", "s", "s", "s0", "", "é"][random.below(7)];
                let number = if random.one_in(2) {
                    step / 2
                } else {
                    random.below(12)
                };
                let name = format!("{prefix}{number}");
                assert_eq!(table.find(&name), plain.find(&name));
                assert_eq!(table.intern(&name), plain.intern(&name));
            }
        }
    }
}
