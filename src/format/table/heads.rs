//! The states of a table, with what their rows say of them beside the transitions.

use itertools::Itertools;

use super::cells::{RowHead, as_set, cut};
use super::columns::Columns;
use super::grid::cell_at;
use super::keywords::flag_in;
use super::matrix_cells::Reader;
use crate::engine::model::{ACCEPT, Kind, REJECT};
use crate::format::ReadError;
use crate::format::notation::unquoted;

impl Reader<'_, '_, '_> {
    /// Gives the kind that the states' own outputs or marks imply.
    pub fn add_states(
        &mut self,
        first: usize,
        columns: &Columns,
    ) -> Result<Option<Kind>, ReadError> {
        let rows = self.matrix.rows;
        let outputs_in_names = rows
            .iter()
            .all(|row| cut(&cell_at(row, first).value(), b'/').is_some());
        let is_moore = outputs_in_names || columns.own_output.is_some();
        let mut accepts = columns.accepting.is_some();
        for (expected, row) in rows.iter().enumerate() {
            let cell = cell_at(row, first);
            let marked = row
                .iter()
                .take(first)
                .map(|cell| cell.value())
                .chain([cell.value()])
                .join("");
            let head = match RowHead::of(&marked) {
                head if self.matrix.is_ours => head,
                head => head.with_words(),
            };
            let (name, output) = match cut(head.name, b'/').filter(|_| outputs_in_names) {
                Some((name, output)) => (name, Some(output.into())),
                None => (
                    head.name,
                    columns
                        .own_output
                        .map(|column| cell_at(row, column).value()),
                ),
            };
            let state = self.states.intern(&unquoted(name));
            if name.is_empty() || state.index() != expected {
                let cause = match name {
                    "" => "this row has no state in its first cell".into(),
                    _ => format!(
                        "state {name} has a row already; a table with a row for each transition needs a header such as `state,input,output,target`"
                    ),
                };
                return Err(self.error(cell, cause));
            }
            if name.starts_with(['{', '['])
                || name.contains(',') && !name.starts_with(['"', '(']) && !self.matrix.is_ours
            {
                self.sets.entry(as_set(name)).or_insert(state);
            }
            let is_set = |column| flag_in(self.matrix.grid, row, column);
            let (initial, accepting) = (is_set(columns.initial)?, is_set(columns.accepting)?);
            self.builder
                .initial
                .extend((head.initial || initial).then_some(state));
            if let Some(output) = output {
                let output = self.output(&output, cell)?;
                self.builder.set_state_output(state, output);
            } else if head.accepting || accepting {
                self.builder.set_state_output(state, ACCEPT);
            } else if columns.accepting.is_some() {
                self.builder.set_state_output(state, REJECT);
            }
            accepts |= head.accepting;
            if is_moore && accepts {
                return Err(self.error(
                    cell,
                    "states have both outputs and accepting marks; a machine has one or the other",
                ));
            }
        }
        Ok(is_moore
            .then_some(Kind::Moore)
            .or(accepts.then_some(Kind::Acceptor)))
    }
}
