//! The words by which a header says what a column holds.

use super::grid::{Grid, Row, cell_at};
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

impl Keyword {
    pub fn of(cell: &str) -> Option<Self> {
        const LONGEST: usize = 40;
        let word = (cell.len() <= LONGEST).then(|| folded(cell).replace([' ', '?'], ""))?;
        let found = SPELLINGS
            .iter()
            .find(|(_, words)| words.contains(&word.as_str()));
        found.map(|&(keyword, _)| keyword)
    }

    /// The keyword and the input of a heading such as `next state (a)` or `out_a`.
    pub fn with_input(cell: &str) -> Option<(Self, &str)> {
        let cuts = cell.match_indices([' ', '_', '(', ':', ',']).take(3);
        let split = |(at, _)| {
            let keyword =
                Self::of(&cell[..at]).filter(|k| matches!(k, Self::Target | Self::Output))?;
            let input = cell[at..].trim_start_matches([' ', '_', ':', ',']);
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
    match cell.value().to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "x" | "*" | "✓" | "accept" | "->" | "→" => Ok(true),
        "no" | "n" | "false" | "0" | "" | "-" | "reject" => Ok(false),
        _ => Err(grid.error(cell, "expected `yes`, `no` or nothing")),
    }
}
