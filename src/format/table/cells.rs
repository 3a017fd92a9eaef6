//! What the text of one cell says. A name in our own quotes is meant as it stands.

use std::borrow::Cow;

use itertools::Itertools;

use crate::format::notation::{outer_characters, split_outer, unquoted};

/// Whether a cell says that there is no transition.
#[inline]
pub(super) fn is_undefined(cell: &str) -> bool {
    !cell.starts_with(|c: char| c.is_ascii_alphanumeric())
        && (matches!(cell, "{}" | "{ }" | "{∅}") || cell.chars().all(|c| "-–—−∅Øø⌀/, ".contains(c)))
}

/// As [`is_undefined`], with the words that could also be names.
pub(super) fn is_nothing(cell: &str) -> bool {
    const WORDS: [&str; 8] = ["φ", "ϕ", "Φ", "phi", "none", "(none)", "null", "n/a"];
    is_undefined(cell) || WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a cell is what a spreadsheet makes of `2/1`: `2/1/2027`, `2027-02-01` or `1-Feb`.
pub(super) fn is_date(cell: &str) -> bool {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    if !cell.bytes().any(|byte| byte.is_ascii_digit()) || cell.len() > "2027-02-01 00:00:00".len() {
        return false;
    }
    let is_number = |part: &str, lengths: &[usize]| {
        lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_day = |part: &str| is_number(part, &[1, 2]) && !part.trim_start_matches('0').is_empty();
    let is_month = |part: &str| MONTHS.iter().any(|month| month.eq_ignore_ascii_case(part));
    let date = cell.trim_end_matches(" 00:00:00").trim_end_matches(" 0:00");
    let mark = date.chars().find(|c| "/-.".contains(*c));
    let mut parts = date.split(mark.unwrap_or('/'));
    match [parts.next(), parts.next(), parts.next(), parts.next()] {
        [Some(first), Some(second), Some(third), None] if is_day(second) || is_month(second) => {
            is_day(first) && is_number(third, &[2, 4]) || is_number(first, &[4]) && is_day(third)
        }
        [Some(first), Some(second), None, _] if mark == Some('-') => {
            is_day(first) && is_month(second) || is_month(first) && is_number(second, &[2])
        }
        _ => false,
    }
}

#[inline]
pub(super) fn cut(cell: &str, mark: u8) -> Option<(&str, &str)> {
    let (at, _) = outer_characters(cell).find(|&(_, byte)| byte == mark)?;
    Some((cell[..at].trim(), cell[at + 1..].trim()))
}

/// The halves of a cell like `s1/0`, which is nearly every cell of a large table.
#[inline]
pub(super) fn plain_pair(cell: &str) -> Option<(&str, &str)> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let (target, rest) = cell.split_at(cell.bytes().position(|byte| !is_plain(byte))?);
    let output = rest.strip_prefix('/')?;
    (!target.is_empty() && !output.is_empty() && output.bytes().all(is_plain))
        .then_some((target, output))
}

/// The inside of `{a, b}` or `(a, b)`, else all of it.
#[inline]
pub(super) fn inside(cell: &str) -> &str {
    let is_wrapped = cell.starts_with(['{', '('])
        && cell.ends_with(['}', ')'])
        && outer_characters(cell).count() == 1;
    if is_wrapped {
        cell[1..cell.len() - 1].trim()
    } else {
        cell
    }
}

/// The members of `a, b`, `a | b` or `{a, b}`.
pub(super) fn members(cell: &str) -> impl Iterator<Item = &str> {
    split_outer(inside(cell), b",|;\n")
        .map(str::trim)
        .filter(|member| !member.is_empty())
}

/// The members of a state such as `{q, p}` or `[p,q]`, in one spelling.
pub(super) fn as_set(name: &str) -> String {
    let listed = name
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    members(listed.unwrap_or(name)).sorted().join(",")
}

/// An output's name, or why it has none.
#[inline]
pub(super) fn output_name(cell: &str) -> Result<Cow<'_, str>, &'static str> {
    if cell == "*" || cell.starts_with('{') && inside(cell) != cell {
        return Err(
            "this output is given as a set (`{0,1}`, or `*` for any); a transition has one \
                    output, so write one transition for each, as in `B/0, B/1`",
        );
    }
    if cell.starts_with('#') && (cell.ends_with(['!', '?']) || cell == "#N/A") {
        return Err("this is a spreadsheet's error, not an output");
    }
    Ok(unquoted(cell))
}

/// A row's first cell: the state, and the marks before or after its name.
#[derive(Debug, Default)]
pub(super) struct RowHead<'a> {
    pub name: &'a str,
    pub initial: bool,
    pub accepting: bool,
}

impl<'a> RowHead<'a> {
    pub fn of(cell: &'a str) -> Self {
        const ARROWS: [&str; 11] = ["-->", "->", "=>", "→", "⟶", "➔", "➡", "⇒", "▶", "►", ">"];
        let mut head = Self {
            name: cell,
            ..Self::default()
        };
        while !head.name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            let after = |marks: &[&str]| marks.iter().find_map(|mark| head.name.strip_prefix(mark));
            let (rest, initial, accepting) = match (
                after(&["<->", "↔"]),
                after(&ARROWS),
                after(&["*", "∗", "★", "<-", "←"]),
            ) {
                (Some(rest), ..) => (rest, true, true),
                (_, Some(rest), _) => (rest, true, false),
                (.., Some(rest)) => (rest, false, true),
                _ => break,
            };
            head.name = rest.trim_start();
            head.initial |= initial;
            head.accepting |= accepting;
        }
        if let Some(name) = head.name.strip_suffix('*') {
            (head.name, head.accepting) = (name.trim_end(), true);
        }
        head
    }

    /// Takes in words after the name too, as in `q0 (start, accepting)`.
    #[inline]
    pub fn with_words(self) -> Self {
        let parts = self
            .name
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once('('));
        let Some((name, words)) = parts.filter(|(name, _)| !name.is_empty()) else {
            return self;
        };
        let mut head = Self::of(name.trim_end());
        let words = words.to_lowercase();
        for word in words.split([' ', ',', '/', '&', '+']) {
            match word {
                "start" | "initial" | "init" => head.initial = true,
                "accept" | "accepting" | "final" => head.accepting = true,
                "" | "state" | "and" | "dead" | "trap" | "sink" | "reject" => {}
                _ => return self,
            }
        }
        head.initial |= self.initial;
        head.accepting |= self.accepting;
        head
    }
}
