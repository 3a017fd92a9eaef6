//! A table with a row for each transition.

use super::cells::{RowHead, is_undefined, output_name};
use super::grid::{Cell, Grid, cell_at};
use super::keywords::{Keyword, flag_in};
use crate::engine::model::{ACCEPT, Builder, Kind, OutputId, Transition};
use crate::format::label::is_empty_move;
use crate::format::lines::folded;
use crate::format::notation::unquoted;
use crate::format::state_table::StateTable;
use crate::format::{ReadError, draft};

/// The columns of a header that names a source, an input and a target.
pub(super) struct List {
    source: usize,
    input: usize,
    target: usize,
    output: Option<usize>,
    initial: Option<usize>,
    accepting: Option<usize>,
    others: Vec<usize>,
}

impl List {
    pub fn headed_by(header: &[Cell<'_>]) -> Option<Self> {
        let keywords: Vec<_> = header
            .iter()
            .map(|cell| Keyword::of(&cell.value()))
            .collect();
        let find = |keyword| keywords.iter().position(|&found| found == Some(keyword));
        let is_other = |&column: &usize| {
            keywords[column].and_then(find) != Some(column) && !header[column].is_empty()
        };
        // Beside a target, `start state` is the source.
        let source = find(Keyword::Source).or(find(Keyword::Initial))?;
        Some(Self {
            source,
            input: find(Keyword::Input)?,
            target: find(Keyword::Target)?,
            output: find(Keyword::Output),
            initial: find(Keyword::Initial).filter(|&column| column != source),
            accepting: find(Keyword::Accepting),
            others: (0..header.len()).filter(is_other).collect(),
        })
    }

    pub fn read(
        &self,
        grid: &Grid<'_>,
        (header, rows): (&[Cell<'_>], &[&[Cell<'_>]]),
        mut builder: Builder,
        notes: &mut Vec<String>,
    ) -> Result<Builder, ReadError> {
        for &column in &self.others {
            let name = header[column].value();
            let filled = rows
                .iter()
                .map(|row| cell_at(row, column))
                .find(|cell| !cell.is_empty());
            match filled {
                Some(cell) if ["guard", "condition"].contains(&folded(&name).as_str()) => {
                    return Err(grid.error(cell, "a guard makes this an extended machine; write it in TOML, with `kind = \"efsm\"`"));
                }
                Some(_) => notes.push(format!("the column `{name}` is not used")),
                None => {}
            }
        }
        builder.kind = if self.output.is_some() {
            Kind::Mealy
        } else {
            Kind::Acceptor
        };
        let mut states = StateTable::for_size(grid.text.len());
        ReadError::gather(rows.iter().filter(|&&row| row != header).map(|row| {
            if let Some(&stray) = row.get(header.len()) {
                return Err(grid.error(stray, "this row has more cells than the header"));
            }
            let is_set = |column| flag_in(grid, row, column);
            let mut state = |column, initial: bool, accepting: bool| {
                let (cell, value) = (cell_at(row, column), cell_at(row, column).value());
                let head = RowHead::of(&value);
                if is_undefined(head.name) {
                    return Err(grid.error(cell, "expected a state"));
                }
                let state = states.intern(&unquoted(head.name));
                builder
                    .initial
                    .extend((head.initial || initial).then_some(state));
                if head.accepting || accepting {
                    builder.set_state_output(state, ACCEPT);
                }
                Ok(state)
            };
            let source = state(self.source, is_set(self.initial)?, is_set(self.accepting)?)?;
            let input = cell_at(row, self.input).value();
            if input.is_empty() && is_undefined(&cell_at(row, self.target).value()) && row.len() > 1
            {
                return Ok(());
            }
            let target = state(self.target, false, false)?;
            let mut output = OutputId::default();
            if let Some(cell) = self.output.map(|column| cell_at(row, column)) {
                let value = cell.value();
                output = builder
                    .outputs
                    .intern(&output_name(&value).map_err(|cause| grid.error(cell, cause))?);
                if input.is_empty() {
                    return Err(grid.error(
                        cell_at(row, self.input),
                        "expected an input, or `ε` for none",
                    ));
                }
            }
            let input = (!is_empty_move(&input)).then(|| builder.inputs.intern(&unquoted(&input)));
            builder.transitions.push(Transition {
                source,
                input,
                output,
                target,
            });
            Ok(())
        }))?;
        builder.states = states.names;
        if builder.kind == Kind::Mealy && !builder.state_outputs.is_empty() {
            return Err(grid.error(header[self.source], draft::TWO_KINDS_OF_OUTPUT));
        }
        Ok(builder)
    }
}
