//! A table with a row for each state and a column, or two, for each input.

use rustc_hash::FxHashSet;

use super::cells::{RowHead, is_undefined};
use super::columns::{Columns, Matrix};
use super::grid::cell_at;
use super::keywords::{Keyword, heads_remarks};
use super::matrix_cells::Reader;
use super::signs::Heads;
use crate::engine::model::{Builder, Kind};
use crate::format::ReadError;

impl Matrix<'_, '_> {
    /// `builder` holds what the titles declared; `kind` is the kind if they named one.
    pub fn read(
        &self,
        mut builder: Builder,
        kind: Option<Kind>,
        notes: &mut Vec<String>,
    ) -> Result<Builder, ReadError> {
        let is_marks = |column| {
            self.rows
                .iter()
                .all(|row| RowHead::of(&cell_at(row, column).value()).name.is_empty())
        };
        let width = self.rows.iter().map(|row| row.len()).max().unwrap_or(0);
        let first = (0..width).find(|&column| !is_marks(column)).unwrap_or(0);
        self.check_header(first)?;
        let remarks = self.remarks(first, width);
        let columns = Columns::of(self, (first, width), &remarks, &mut builder.inputs)?;
        let mut used = columns.used(width);
        for &column in &remarks {
            used[column] = true;
            notes.push(format!(
                "the column `{}` is not used",
                cell_at(self.header, column).value()
            ));
        }
        for row in self.rows {
            let mut cells = row.iter().zip(&used).skip(first + 1);
            if let Some((&stray, _)) = cells.find(|&(cell, used)| !used && !cell.is_empty()) {
                return Err(self
                    .grid
                    .error(stray, "this cell's column has no input in the header"));
            }
        }
        let mut reader = Reader::new(self, builder);
        let state_kind = reader.add_states(first, &columns)?;
        reader.settle_cells(&columns, kind.or(state_kind), notes)?;
        if state_kind.is_some_and(|kind| kind != reader.builder.kind) {
            return Err(self.grid.error(
                cell_at(self.header, first),
                "the states' outputs or marks do not fit the kind of the table",
            ));
        }
        reader.add_transitions(first, &columns)?;
        reader.refuse_tape(cell_at(self.header, first))?;
        reader.builder.states = reader.states.names;
        if reader.has_blank_output {
            notes.push("took the outputs that are left blank as silent".into());
        }
        Ok(reader.builder)
    }

    /// Refuses a first row that is a state's like the others.
    fn check_header(&self, first: usize) -> Result<(), ReadError> {
        let corner = cell_at(self.header, first);
        let mut headings = self.header.iter().skip(first + 1).peekable();
        let is_label =
            corner.is_empty() || corner.0 == "δ" || Keyword::of(&corner.value()).is_some();
        // Inputs and states are often both numbered.
        if is_label
            || headings
                .peek()
                .is_none_or(|cell| cell.0.parse::<u64>().is_ok())
        {
            return Ok(());
        }
        let heads = self
            .rows
            .iter()
            .map(|row| cell_at(row, first))
            .chain([corner]);
        // Only a state whose letters are in the headings can be named there, which spares a large set.
        let letters: FxHashSet<_> = self
            .header
            .iter()
            .skip(first + 1)
            .flat_map(|cell| cell.0.chars())
            .collect();
        let states = Heads::of(heads.filter(|head| {
            head.0
                .chars()
                .filter(|c| c.is_alphanumeric())
                .all(|c| letters.contains(&c))
        }));
        if !headings.all(|&cell| states.are_in(cell)) {
            return Ok(());
        }
        let cause = "this row names states where the inputs belong; the table needs a header \
                     such as `state,a,b`";
        Err(self.grid.error(corner, cause))
    }

    /// The columns that are headed like remarks, and whose cells name no state.
    fn remarks(&self, first: usize, width: usize) -> Vec<usize> {
        let is_remarks = |&column: &usize| {
            heads_remarks(&cell_at(self.header, column).value()) && {
                let cells = |column| self.rows.iter().map(move |row| cell_at(row, column));
                let states = Heads::of(cells(first));
                let mut filled = cells(column)
                    .filter(|cell| !is_undefined(&cell.value()))
                    .peekable();
                filled.peek().is_some() && !filled.any(|cell| states.are_in(cell))
            }
        };
        (first + 1..width).filter(is_remarks).collect()
    }
}
