//! Small pieces of English that many messages share.

use std::fmt::Display;

use itertools::Itertools;
use num_bigint::BigUint;

use crate::engine::model::{Automaton, StateId};

/// `A`, `A and B`, `A, B and C`; past eight items, `… and 12 more`.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    listed_with_more(items, 0)
}

/// The same for the first items of a list, which has `others` after them.
pub fn listed_with_more<T: Display>(items: impl IntoIterator<Item = T>, others: usize) -> String {
    const MOST: usize = 8;
    let mut items = items.into_iter();
    let mut shown = (items.by_ref().take(MOST).map(|item| item.to_string())).collect_vec();
    let last = match items.count() + others {
        0 => shown.pop().unwrap_or_else(|| "none".to_owned()),
        more => format!("{more} more"),
    };
    if shown.is_empty() {
        return last;
    }
    format!("{} and {last}", shown.join(", "))
}

/// `1 state`, `2 states`, for a noun whose plural takes an s.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `1 walk`, `6 walks`; a long number is rounded, as in `about 1.2e30 walks`.
pub fn write_count(count: &BigUint, noun: &str) -> String {
    const EXACT: usize = 999_999_999;
    match usize::try_from(count) {
        Ok(count @ ..=EXACT) => counted(count, noun),
        _ => {
            let digits = count.to_string();
            format!(
                "about {}.{}e{} {noun}s",
                &digits[..1],
                &digits[1..3],
                digits.len() - 1
            )
        }
    }
}

/// `no hidden states`, `up to 2 hidden states`.
pub fn hidden_states(count: usize) -> String {
    match count {
        0 => "no hidden states".into(),
        _ => format!("up to {}", counted(count, "hidden state")),
    }
}

/// `{A,B}`, for a sentence.
pub fn braced(set: &[StateId], machine: &Automaton) -> String {
    format!("{{{}}}", machine.states().spell(set).join(","))
}
