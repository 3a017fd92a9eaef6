//! What the text of one cell says. A name in our own quotes is meant as it stands.

use std::borrow::Cow;

use crate::format::notation::{outer_characters, split_outer, unquoted};

/// Whether a cell says that there is no transition.
pub(super) fn is_undefined(cell: &str) -> bool {
    cell == "{}" || cell.chars().all(|c| "-–—∅Ø/, ".contains(c))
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

/// An output's name, or why it has none.
#[inline]
pub(super) fn output_name(cell: &str) -> Result<Cow<'_, str>, &'static str> {
    if cell == "*" || cell.starts_with('{') && inside(cell) != cell {
        return Err(
            "this output is given as a set (`{0,1}`, or `*` for any); a transition has one \
                    output, so write one transition for each, as in `B/0, B/1`",
        );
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
        const ARROWS: [&str; 7] = ["-->", "->", "=>", "→", "⇒", "▶", ">"];
        let mut head = Self {
            name: cell,
            ..Self::default()
        };
        while !head.name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            let after = |marks: &[&str]| marks.iter().find_map(|mark| head.name.strip_prefix(mark));
            let (rest, initial, accepting) = match (
                after(&["<->", "↔"]),
                after(&ARROWS),
                after(&["*", "<-", "←"]),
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
}
