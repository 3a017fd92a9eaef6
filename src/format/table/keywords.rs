//! The words by which a header says what a column holds.

use itertools::Itertools;

use super::grid::{Cell, Grid, Row, cell_at};
use crate::format::ReadError;
use crate::format::lines::folded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Source,
    Input,
    Output,
    Target,
    Accepting,
    Initial,
}

#[rustfmt::skip]
const SPELLINGS: [(Keyword, &[&str]); 6] = [
    (Keyword::Source, &[
        "state", "states", "source", "sourcestate", "src", "from", "fromstate", "current",
        "currentstate", "present", "presentstate", "ps", "origin",
    ]),
    (Keyword::Input, &[
        "input", "inputs", "in", "inputsymbol", "event", "symbol", "trigger", "read", "stimulus",
    ]),
    (Keyword::Output, &["output", "outputs", "out", "outputsymbol", "action", "response"]),
    (Keyword::Target, &[
        "target", "targetstate", "to", "tostate", "next", "nextstate", "nextstates", "newstate",
        "destination", "destinationstate", "dest", "dst", "ns", "endstate",
    ]),
    (Keyword::Accepting, &["accepting", "final", "isfinal", "isaccepting", "finalstate", "finalstates", "acceptingstates"]),
    (Keyword::Initial, &["initial", "initialstate", "isinitial", "startstate"]),
];

/// Words that a table of ours may hold as plain names, so that they count only in other tables.
#[rustfmt::skip]
const LOOSE_SPELLINGS: [(Keyword, &[&str]); 6] = [
    (Keyword::Source, &["status", "currentstatus", "fromstatus", "oldstate", "previousstate"]),
    (Keyword::Input, &["events", "triggers", "triggeredby", "triggerevent", "inputevent", "signal"]),
    (Keyword::Output, &["o/p", "actions", "effect", "effects", "sideeffect", "sideeffects", "presentoutput"]),
    (Keyword::Target, &["nextstatus", "newstatus", "tostatus", "resultingstate", "resultstate"]),
    (Keyword::Accepting, &["accept", "accepts", "accepted", "acceptstate", "acceptstates", "acceptingstate"]),
    (Keyword::Initial, &["start"]),
];

impl Keyword {
    pub fn of(cell: &str) -> Option<Self> {
        Self::among(&SPELLINGS, cell)
    }

    fn among(spellings: &[(Self, &[&str])], cell: &str) -> Option<Self> {
        const LONGEST: usize = 40;
        let word = (cell.len() <= LONGEST).then(|| folded(cell).replace([' ', '?'], ""))?;
        let found = spellings
            .iter()
            .find(|(_, words)| words.contains(&word.as_str()));
        found.map(|&(keyword, _)| keyword)
    }

    /// As [`Keyword::of`], for headings such as `Output (z)` and `Event / Trigger` too.
    pub fn loosely(cell: &str) -> Option<Self> {
        let one = |word| Self::of(word).or_else(|| Self::among(&LOOSE_SPELLINGS, word));
        let words = cell
            .split('(')
            .next()
            .filter(|_| !cell.contains(['=', '"']))?;
        let parts = words.split('/').filter_map(one);
        one(words).or_else(|| parts.dedup().exactly_one().ok())
    }

    /// The keyword and the input of a heading such as `next state (a)` or `out_a`.
    pub fn with_input(cell: &str) -> Option<(Self, &str)> {
        let cuts = cell.match_indices([' ', '\n', '_', '(', ':', ',']).take(3);
        let split = |(at, _)| {
            let keyword =
                Self::of(&cell[..at]).filter(|k| matches!(k, Self::Target | Self::Output))?;
            let input = cell[at..].trim_start_matches([' ', '\n', '_', ':', ',']);
            let input = input
                .strip_prefix('(')
                .and_then(|rest| rest.strip_suffix(')'))
                .unwrap_or(input);
            Some((keyword, input))
        };
        cuts.filter_map(split)
            .last()
            .filter(|_| Self::of(cell).is_none())
    }

    /// As [`Keyword::with_input`], for `z (x=0)` and `x=0 output` too.
    pub fn loosely_with_input(cell: &str) -> Option<(Self, &str)> {
        let lettered = || {
            let rest = cell.strip_prefix(['z', 'Z', 'y', 'Y', 'λ'])?.trim_start();
            Some((Self::Output, rest.strip_prefix('(')?.strip_suffix(')')?))
        };
        let at_end = |(at, _)| {
            let keyword = Self::of(cell[at..].trim_matches(['(', ')', ',', ' ']))?;
            matches!(keyword, Self::Target | Self::Output).then(|| (keyword, cell[..at].trim()))
        };
        let mut cuts = cell.match_indices([' ', '\n', '_', '(', ':', ',']).take(4);
        (Self::with_input(cell).or_else(lettered)).or_else(|| cuts.find_map(at_end))
    }
}

/// What a row holds in a column of flags, if the table has that column.
pub(super) fn flag_in(
    grid: &Grid<'_>,
    row: Row<'_, '_>,
    column: Option<usize>,
) -> Result<bool, ReadError> {
    let Some(cell) = column.map(|column| cell_at(row, column)) else {
        return Ok(false);
    };
    flag(cell).ok_or_else(|| grid.error(cell, "expected `yes`, `no` or nothing"))
}

pub(super) fn flag(cell: Cell<'_>) -> Option<bool> {
    match cell.value().to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "x" | "*" | "✓" | "✔" | "✅" | "accept" | "->" | "→" => {
            Some(true)
        }
        "no" | "n" | "false" | "0" | "" | "-" | "–" | "—" | "✗" | "❌" | "reject" => {
            Some(false)
        }
        _ => None,
    }
}

pub(super) fn heads_remarks(heading: &str) -> bool {
    const HEADINGS: [&str; 6] = [
        "remark",
        "comment",
        "note",
        "description",
        "meaning",
        "explanation",
    ];
    HEADINGS.contains(&heading.to_lowercase().trim_end_matches('s'))
}

/// The letters by which textbooks on circuits call the output.
pub(super) fn is_output_letter(heading: &str) -> bool {
    matches!(heading, "z" | "Z" | "y" | "Y")
}
