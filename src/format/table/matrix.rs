//! A table with a row for each state and a column, or two, for each input.

use rustc_hash::FxHashSet;

use super::cells::{RowHead, cut, inside, is_undefined, members, output_name, plain_pair};
use super::columns::{Columns, InputColumns};
use super::grid::{Cell, Grid, Row, cell_at};
use crate::engine::model::{Builder, Kind, OutputId, StateId, Transition};
use crate::format::notation::{split_outer, unquoted};
use crate::format::state_table::StateTable;
use crate::format::{ReadError, did_you_mean, draft};

pub(super) struct Matrix<'r, 'a> {
    pub grid: &'r Grid<'a>,
    /// The row over the header, if it names blocks of columns.
    pub above: Row<'r, 'a>,
    pub header: Row<'r, 'a>,
    pub rows: &'r [Row<'r, 'a>],
    /// The rows of a second table, of the outputs, under the first.
    pub output_rows: &'r [Row<'r, 'a>],
}

pub(super) struct Reader<'m, 'r, 'a> {
    pub matrix: &'m Matrix<'r, 'a>,
    pub builder: Builder,
    pub states: StateTable,
    /// What parts the target from the output in a cell that holds both.
    mark: Option<u8>,
    output_first: bool,
    has_blank_output: bool,
}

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
        let remarks = self.remarks(first, width);
        let columns = Columns::of(
            self.grid,
            (self.above, self.header),
            (first, width),
            &remarks,
            &mut builder.inputs,
        )?;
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
        let mut reader = Reader {
            matrix: self,
            builder,
            states: StateTable::for_size(self.grid.text.len()),
            mark: None,
            output_first: false,
            has_blank_output: false,
        };
        let state_kind = reader.add_states(first, &columns)?;
        reader.settle_cells(&columns, kind.or(state_kind), notes)?;
        if state_kind.is_some_and(|kind| kind != reader.builder.kind) {
            return Err(self.grid.error(
                cell_at(self.header, first),
                "the states' outputs or marks do not fit the kind of the table",
            ));
        }
        reader.add_transitions(first, &columns)?;
        reader.builder.states = reader.states.names;
        if reader.has_blank_output {
            notes.push("took the outputs that are left blank as silent".into());
        }
        Ok(reader.builder)
    }

    /// The columns that are headed like remarks, and whose cells name no state.
    fn remarks(&self, first: usize, width: usize) -> Vec<usize> {
        const HEADINGS: [&str; 4] = ["remark", "comment", "note", "description"];
        let is_remarks = |&column: &usize| {
            let heading = cell_at(self.header, column).value().to_lowercase();
            let values = |column| {
                self.rows
                    .iter()
                    .map(move |row| cell_at(row, column).value())
            };
            HEADINGS.contains(&heading.trim_end_matches('s')) && {
                let states: FxHashSet<_> = values(first)
                    .map(|head| RowHead::of(&head).name.to_owned())
                    .collect();
                let mut filled = values(column)
                    .filter(|value| !is_undefined(value))
                    .peekable();
                filled.peek().is_some()
                    && !filled.any(|value| {
                        split_outer(&value, b"/,").any(|part| states.contains(part.trim()))
                    })
            }
        };
        (first + 1..width).filter(is_remarks).collect()
    }
}

impl Reader<'_, '_, '_> {
    pub fn error(&self, cell: Cell<'_>, cause: impl Into<String>) -> ReadError {
        self.matrix.grid.error(cell, cause)
    }

    /// Finds out how the cells are written, and with that the kind.
    fn settle_cells(
        &mut self,
        columns: &Columns,
        kind: Option<Kind>,
        notes: &mut Vec<String>,
    ) -> Result<(), ReadError> {
        let (rows, names) = (self.matrix.rows, &self.states.names);
        let places = || {
            itertools::iproduct!(rows, &columns.inputs)
                .filter(|(row, at)| !is_undefined(&cell_at(row, at.target).value()))
        };
        let cells = || places().map(|(row, at)| cell_at(row, at.target));
        let is_state = |name: &str| names.find(&unquoted(name)).is_some();
        let is_pair = |cell: Cell<'_>| {
            let value = cell.value();
            !is_state(&value) && !value.starts_with('{') && cut(inside(&value), b',').is_some()
        };
        let apart = !self.matrix.output_rows.is_empty()
            || columns.inputs.iter().any(|at| at.output.is_some());
        let slashed = cells()
            .find(|cell| cut(inside(&cell.value()), b'/').is_some() && !is_state(&cell.value()));
        let may_be_mealy = kind.is_none_or(|kind| kind == Kind::Mealy);
        self.mark = match slashed {
            _ if apart => None,
            Some(_) => Some(b'/'),
            None => (may_be_mealy && cells().all(is_pair)).then_some(b','),
        };
        let has_outputs = apart || self.mark.is_some();
        self.builder.kind = match kind {
            Some(Kind::Moore | Kind::Acceptor) if has_outputs => {
                let cell = slashed.or(cells().next()).unwrap_or(Cell(""));
                return Err(self.error(cell, draft::TWO_KINDS_OF_OUTPUT));
            }
            Some(kind) => kind,
            None if has_outputs => Kind::Mealy,
            None => Kind::Acceptor,
        };
        // The usual order holds unless only the other one gives states as targets.
        let are_states = |second: bool| {
            places().all(|(row, at)| match self.mark {
                Some(mark) => cut(inside(&cell_at(row, at.target).value()), mark)
                    .is_some_and(|(one, other)| is_state(if second { other } else { one })),
                None => is_state(
                    &cell_at(row, at.output.filter(|_| second).unwrap_or(at.target)).value(),
                ),
            })
        };
        if (self.mark.is_some() || columns.order_is_open) && are_states(true) {
            self.output_first = !are_states(false);
        }
        if self.output_first {
            notes.push("took it that the output comes first, and then the next state".into());
        }
        Ok(())
    }

    fn add_transitions(&mut self, first: usize, columns: &Columns) -> Result<(), ReadError> {
        let Matrix {
            rows, output_rows, ..
        } = *self.matrix;
        let mut below = vec![None; output_rows.len().min(1) * rows.len()];
        for &row in output_rows {
            let cell = cell_at(row, first);
            let state = self.target(RowHead::of(&cell.value()).name, cell)?;
            below[state.index()] = Some(row);
        }
        let cells = itertools::iproduct!(self.states.names.ids().zip(rows), &columns.inputs);
        ReadError::gather(cells.map(|((source, row), &at)| {
            let mut pair = (
                cell_at(row, at.target),
                at.output.map(|column| cell_at(row, column)),
            );
            if let Some(output_row) = below.get(source.index()) {
                let missing =
                    || self.error(row[0], "this state has no row in the table of outputs");
                pair.1 = Some(cell_at(output_row.ok_or_else(missing)?, at.target));
            }
            match pair {
                (one, Some(other)) if self.output_first => {
                    self.add_cell(source, at, other, Some(one))
                }
                (one, other) => self.add_cell(source, at, one, other),
            }
        }))
    }

    fn add_cell(
        &mut self,
        source: StateId,
        at: InputColumns,
        cell: Cell<'_>,
        output_cell: Option<Cell<'_>>,
    ) -> Result<(), ReadError> {
        if self.mark == Some(b'/')
            && !self.output_first
            && let Some((target, output)) = plain_pair(cell.0)
        {
            let (target, output) = (
                self.target(target, cell)?,
                self.builder.outputs.intern(output),
            );
            let input = at.input;
            self.builder.transitions.push(Transition {
                source,
                input,
                output,
                target,
            });
            return Ok(());
        }
        let value = cell.value();
        if is_undefined(&value) {
            return match output_cell.filter(|output| !is_undefined(&output.value())) {
                Some(output) => Err(self.error(output, "this output has no next state")),
                None => Ok(()),
            };
        }
        let add = |reader: &mut Self, target: &str, output: OutputId| {
            let (input, target) = (at.input, reader.target(target, cell)?);
            reader.builder.transitions.push(Transition {
                source,
                input,
                output,
                target,
            });
            Ok(())
        };
        let Some(mark) = self.mark else {
            let output = match self.builder.kind {
                Kind::Mealy => self.output(
                    &output_cell.unwrap_or(Cell("")).value(),
                    output_cell.unwrap_or(cell),
                )?,
                Kind::Moore | Kind::Acceptor => OutputId::default(),
            };
            if self.states.find(&unquoted(&value)).is_some() {
                return add(self, &value, output);
            }
            return members(&value).try_for_each(|target| add(self, target, output));
        };
        let add_pair = |reader: &mut Self, pair: &str| {
            let halves = cut(pair, mark).or_else(|| cut(inside(pair), mark));
            let (one, other) = halves.ok_or_else(|| {
                reader.error(cell, format!("expected `target{}output`", char::from(mark)))
            })?;
            let (target, output) = if reader.output_first {
                (other, one)
            } else {
                (one, other)
            };
            let output = reader.output(output, cell)?;
            add(reader, target, output)
        };
        let (pairs, marks) = match mark {
            b'/' => (inside(&value), &b",|;\n"[..]),
            _ => (&*value, &b"|;\n"[..]),
        };
        let is_pair = |pair: &str| cut(inside(pair.trim()), mark).is_some();
        if pairs.bytes().any(|byte| marks.contains(&byte)) && split_outer(pairs, marks).all(is_pair)
        {
            return split_outer(pairs, marks).try_for_each(|pair| add_pair(self, pair.trim()));
        }
        add_pair(self, &value)
    }

    #[inline]
    fn target(&mut self, name: &str, cell: Cell<'_>) -> Result<StateId, ReadError> {
        self.states.find(&unquoted(name)).ok_or_else(|| {
            let hint = did_you_mean(name, self.states.names.iter());
            self.error(cell, format!("the next state `{name}` has no row{hint}"))
        })
    }

    #[inline]
    pub fn output(&mut self, name: &str, cell: Cell<'_>) -> Result<OutputId, ReadError> {
        self.has_blank_output |= name.is_empty();
        let name = output_name(name).map_err(|cause| self.error(cell, cause))?;
        Ok(self.builder.outputs.intern(&name))
    }
}
