//! A table with a row for each transition.

use itertools::Itertools;

use super::cells::is_undefined;
use super::grid::{Cell, Row, cell_at};
use super::keywords::{Keyword, heads_remarks, is_output_letter};
use super::signs::{Heads, MOST_TITLES, is_ours};
use crate::format::lines::folded;

/// The columns of a header that names a source and a target.
pub(super) struct List {
    pub source: usize,
    pub input: Option<usize>,
    pub target: usize,
    pub output: Option<usize>,
    pub initial: Option<usize>,
    pub accepting: Option<usize>,
    pub others: Vec<usize>,
}

impl List {
    /// The columns, if the first of `rows` is such a header.
    pub fn at_top_of(rows: &[Row<'_, '_>]) -> Option<Self> {
        /// Headings that stand for the input where no other does.
        const CAUSES: [&str; 10] = [
            "action",
            "command",
            "operation",
            "on",
            "when",
            "via",
            "label",
            "transition",
            "cause",
            "condition",
        ];
        let (header, body) = rows.split_first()?;
        let strict: Vec<_> = header
            .iter()
            .map(|cell| Keyword::of(&cell.value()))
            .collect();
        let loose: Vec<_> = header
            .iter()
            .map(|cell| Keyword::loosely(&cell.value()))
            .collect();
        let find = |keyword| {
            let is_it = |&found: &Option<Keyword>| found == Some(keyword);
            strict
                .iter()
                .position(is_it)
                .or_else(|| loose.iter().position(is_it))
        };
        // Beside a target, `start state` is the source.
        let source = find(Keyword::Source).or(find(Keyword::Initial))?;
        let target = find(Keyword::Target)?;
        let headed = |word: &&str| {
            header
                .iter()
                .position(|cell| folded(&cell.value()) == *word)
        };
        let signal = |word: &str, is_letter: fn(&str) -> bool| {
            let names_it = |cell: &Cell<'_>| is_letter(folded(cell.0).trim_start_matches(word));
            header.iter().position(names_it)
        };
        let input = find(Keyword::Input).or_else(|| signal("input ", |letter| letter == "x"));
        let input = input.or_else(|| CAUSES.iter().find_map(headed));
        let output = find(Keyword::Output).or_else(|| signal("output ", is_output_letter));
        let flags = |keyword| strict.iter().position(|&found| found == Some(keyword));
        let mut list = Self {
            source,
            input,
            target,
            output: output.filter(|&column| Some(column) != input),
            initial: flags(Keyword::Initial).filter(|&column| column != source),
            accepting: find(Keyword::Accepting),
            others: Vec::new(),
        };
        let used = [
            Some(source),
            input,
            Some(target),
            list.output,
            list.initial,
            list.accepting,
        ];
        let is_other =
            |&column: &usize| !used.contains(&Some(column)) && !header[column].is_empty();
        list.others = (0..header.len()).filter(is_other).collect();
        let has_blocks = loose
            .iter()
            .filter(|&&found| found == Some(Keyword::Target))
            .count()
            > 1
            && strict[target].is_none();
        let fits = match input {
            _ if strict[target].is_none() && is_ours(rows) => false,
            Some(input) => !list.holds_states(input, body),
            None => {
                let is_remarks = |&column: &usize| heads_remarks(&header[column].value());
                let is_row = |row: &Row<'_, '_>| {
                    !row[0].is_empty()
                        && row.len() <= header.len()
                        && Keyword::of(row[0].0).is_none()
                };
                !header[source].0.eq_ignore_ascii_case("state")
                    && list.output.is_none()
                    && list.others.iter().all(is_remarks)
                    && body.first().is_some_and(is_row)
            }
        };
        (fits && !has_blocks).then_some(list)
    }

    /// Whether the rows are those of states, with inputs that are named `read` and `next`, say.
    fn holds_states(&self, input: usize, rows: &[Row<'_, '_>]) -> bool {
        let cells = |column| rows.iter().map(move |row| cell_at(row, column));
        let inputs = || cells(input).filter(|cell| !is_undefined(&cell.value()));
        self.source == 0
            && inputs().any(|cell| cell.0.parse::<u64>().is_err())
            && cells(0).map(|cell| cell.0).all_unique()
            && {
                let states = Heads::of(cells(0));
                inputs().all(|cell| states.are_in(cell))
            }
    }
}

/// Whether a row near the top names the columns of a list of transitions.
pub(super) fn has_list_header(rows: &[Row<'_, '_>]) -> bool {
    (0..rows.len().min(MOST_TITLES + 1)).any(|at| List::at_top_of(&rows[at..]).is_some())
}
