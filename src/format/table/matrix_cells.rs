//! The transitions in the cells of a table with a row for each state.

use rustc_hash::FxHashMap;

use super::cells::{
    RowHead, as_set, cut, inside, is_date, is_nothing, members, output_name, plain_pair,
};
use super::columns::{Columns, InputColumns, Matrix};
use super::grid::{Cell, cell_at};
use crate::engine::model::{Builder, Kind, OutputId, StateId, Transition};
use crate::format::notation::{split_outer, unquoted};
use crate::format::state_table::StateTable;
use crate::format::{ReadError, did_you_mean, draft};

const DATES: &str = "a spreadsheet has turned this cell into a date; format the cells as text and \
                     type them again";

pub(super) struct Reader<'m, 'r, 'a> {
    pub matrix: &'m Matrix<'r, 'a>,
    pub builder: Builder,
    pub states: StateTable,
    /// The states that are named like sets, by [`as_set`].
    pub sets: FxHashMap<String, StateId>,
    /// What parts the target from the output in a cell that holds both.
    mark: Option<u8>,
    output_first: bool,
    pub has_blank_output: bool,
}

impl<'m, 'r, 'a> Reader<'m, 'r, 'a> {
    pub fn new(matrix: &'m Matrix<'r, 'a>, builder: Builder) -> Self {
        Self {
            matrix,
            builder,
            states: StateTable::for_size(matrix.grid.text.len()),
            sets: FxHashMap::default(),
            mark: None,
            output_first: false,
            has_blank_output: false,
        }
    }

    pub fn error(&self, cell: Cell<'_>, cause: impl Into<String>) -> ReadError {
        self.matrix.grid.error(cell, cause)
    }

    /// Finds out how the cells are written, and with that the kind.
    pub fn settle_cells(
        &mut self,
        columns: &Columns,
        kind: Option<Kind>,
        notes: &mut Vec<String>,
    ) -> Result<(), ReadError> {
        let (rows, names) = (self.matrix.rows, &self.states.names);
        let is_state = |name: &str| names.find(&unquoted(name)).is_some();
        let is_step = |value: &str| !is_nothing(value) || !value.is_empty() && is_state(value);
        let places = || {
            itertools::iproduct!(rows, &columns.inputs)
                .filter(|(row, at)| is_step(&cell_at(row, at.target).value()))
        };
        let cells = || places().map(|(row, at)| cell_at(row, at.target));

        let is_pair = |cell: Cell<'_>| {
            let value = cell.value();
            !is_state(&value)
                && !self.sets.contains_key(&as_set(&value))
                && !value.starts_with('{')
                && cut(inside(&value), b',').is_some()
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

    pub fn add_transitions(&mut self, first: usize, columns: &Columns) -> Result<(), ReadError> {
        let Matrix {
            rows, output_rows, ..
        } = *self.matrix;
        let mut below = vec![None; output_rows.len().min(1) * rows.len()];
        for &row in output_rows {
            let cell = cell_at(row, first);
            let state = self.target(RowHead::of(&cell.value()).with_words().name, cell)?;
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
            self.push((source, at), output, target);
            return Ok(());
        }
        let value = cell.value();
        if self.mark.is_none()
            && self.builder.kind != Kind::Mealy
            && let Some(target) = self
                .states
                .find(&unquoted(&value))
                .filter(|_| !value.is_empty())
        {
            self.push((source, at), OutputId::default(), target);
            return Ok(());
        }
        let is_state = |reader: &mut Self| {
            !value.is_empty() && reader.states.find(&unquoted(&value)).is_some()
        };
        if is_date(&value) && !is_state(self) {
            return Err(self.error(cell, DATES));
        }
        if is_nothing(&value) && !is_state(self) {
            return match output_cell.filter(|output| !is_nothing(&output.value())) {
                Some(output) => Err(self.error(output, "this output has no next state")),
                None => Ok(()),
            };
        }
        let add = |reader: &mut Self, target: &str, output: OutputId| {
            let target = reader.target(target, cell)?;
            reader.push((source, at), output, target);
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
            if self.find(&value).is_some() {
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
    fn push(&mut self, (source, at): (StateId, InputColumns), output: OutputId, target: StateId) {
        self.builder.transitions.push(Transition {
            source,
            input: at.input,
            output,
            target,
        });
    }

    /// Refuses the table of a Turing machine, whose cells are like `(q1, B, R)`.
    pub fn refuse_tape(&self, corner: Cell<'_>) -> Result<(), ReadError> {
        let moves_head = |output: &str| {
            let (_, way) = output.rsplit_once(',').unwrap_or_default();
            ["L", "R", "S", "N", "←", "→"].contains(&way.trim())
        };
        let outputs = &self.builder.outputs;
        if self.mark == Some(b',') && !outputs.is_empty() && outputs.iter().all(moves_head) {
            let cause =
                "the cells move along a tape: this is a Turing machine, not a finite-state one";
            return Err(self.error(corner, cause));
        }
        Ok(())
    }

    /// The state of that name, or the one that is the same set, or that name with its marks.
    #[inline]
    fn find(&mut self, name: &str) -> Option<StateId> {
        self.states.find(&unquoted(name)).or_else(|| {
            let unmarked = RowHead::of(name).name;
            let as_set = (!self.sets.is_empty()).then(|| self.sets.get(&as_set(unmarked)).copied());
            as_set
                .flatten()
                .or_else(|| (unmarked != name).then(|| self.states.find(unmarked))?)
        })
    }

    #[inline]
    fn target(&mut self, name: &str, cell: Cell<'_>) -> Result<StateId, ReadError> {
        self.find(name).ok_or_else(|| {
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
