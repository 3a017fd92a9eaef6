//! A table with a row for each transition.

use itertools::Itertools;

use super::cells::{is_nothing, is_undefined};
use super::grid::{Cell, Grid, Row, cell_at};
use super::keywords::{Keyword, heads_remarks, is_output_letter};
use super::layout::is_ours;
use super::list_rows::Reader;
use super::signs::Heads;
use crate::engine::model::{Builder, InputId, Kind, Names};
use crate::format::label::has_guard_or_assignment;
use crate::format::lines::folded;
use crate::format::{ReadError, draft};

const GUARD: &str =
    "a guard makes this an extended machine; write it in TOML, with `kind = \"efsm\"`";

/// The columns of a header that names a source and a target.
pub(super) struct List {
    pub source: usize,
    pub input: Option<usize>,
    pub target: usize,
    pub output: Option<usize>,
    pub initial: Option<usize>,
    pub accepting: Option<usize>,
    others: Vec<usize>,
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

    pub fn read(
        &self,
        grid: &Grid<'_>,
        (header, rows): (Row<'_, '_>, &[Row<'_, '_>]),
        mut builder: Builder,
        notes: &mut Vec<String>,
    ) -> Result<Builder, ReadError> {
        let is_guards = |column: usize| {
            let heading = header[column].value().to_lowercase();
            heading.contains("guard") || heading.contains("condition") && !heading.contains("post")
        };
        let filled = |column| {
            let cells = rows.iter().map(move |row| cell_at(row, column));
            cells.filter(|cell| !is_nothing(&cell.value()))
        };
        for &column in &self.others {
            match filled(column).next() {
                Some(cell) if is_guards(column) => return Err(grid.error(cell, GUARD)),
                Some(_) => notes.push(format!(
                    "the column `{}` is not used",
                    header[column].value()
                )),
                None => {}
            }
        }
        match self.input {
            Some(column) if is_guards(column) => {
                if let Some(cell) = filled(column).find(|cell| has_guard_or_assignment(cell.0)) {
                    return Err(grid.error(cell, GUARD));
                }
            }
            Some(_) => {}
            None => notes.push(
                "the table has no inputs, so each is named after its target, as in `to B`".into(),
            ),
        }
        builder.kind = if self.output.is_some() {
            Kind::Mealy
        } else {
            Kind::Acceptor
        };
        let mut reader = Reader::new(self, grid, rows, builder);
        let mut source = None;
        ReadError::gather(rows.iter().filter(|&&row| row != header).map(|row| {
            if let Some(&stray) = row.get(header.len()) {
                return Err(grid.error(stray, "this row has more cells than the header"));
            }
            // A cell that was merged with the one above it is saved empty.
            let cell = cell_at(row, self.source);
            source = Some(cell).filter(|cell| !cell.is_empty()).or(source);
            reader.add_row(row, source.unwrap_or(cell))
        }))?;
        let builder = reader.finish();
        if let Some(pattern) = bit_pattern(&builder.inputs) {
            let cell = self.input.and_then(|column| {
                rows.iter()
                    .map(|row| cell_at(row, column))
                    .find(|cell| cell.value() == pattern)
            });
            let cause = format!("`{pattern}` stands for several inputs; give each its row");
            return Err(grid.error(cell.unwrap_or(header[0]), cause));
        }
        if builder.kind == Kind::Mealy && !builder.state_outputs.is_empty() {
            return Err(grid.error(header[self.source], draft::TWO_KINDS_OF_OUTPUT));
        }
        Ok(builder)
    }
}

/// An input such as `1X`, where all the others are bits.
fn bit_pattern(inputs: &Names<InputId>) -> Option<&str> {
    let is_made_of = |input: &str, letters: &str| input.chars().all(|c| letters.contains(c));
    let are_bits = inputs.iter().all(|input| is_made_of(input, "01Xx-"))
        && inputs.iter().any(|input| is_made_of(input, "01"));
    inputs
        .iter()
        .find(|input| are_bits && !is_made_of(input, "01"))
}
