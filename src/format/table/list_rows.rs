//! The rows of a table that has one for each transition.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::cells::{RowHead, inside, is_nothing, is_undefined, output_name};
use super::grid::{Cell, Grid, Row, cell_at};
use super::keywords::flag_in;
use super::list::List;
use crate::engine::model::{ACCEPT, Builder, InputId, Kind, Names, OutputId, StateId, Transition};
use crate::format::label::{
    has_guard_or_assignment, is_acceptors_empty_move, is_empty_move, listed,
};
use crate::format::notation::{split_outer, unquoted};
use crate::format::state_table::StateTable;
use crate::format::{ReadError, draft};

/// Nearly every cell names one thing.
type Few<T> = SmallVec<[T; 1]>;

pub(super) struct Reader<'r, 'a> {
    list: &'r List,
    grid: &'r Grid<'a>,
    rows: &'r [Row<'r, 'a>],
    builder: Builder,
    states: StateTable,
    /// The names in the columns, which only a cell that may be more than a name needs.
    named: OnceCell<Named>,
}

struct Named {
    sources: FxHashSet<String>,
    inputs: FxHashSet<String>,
    targets: FxHashSet<String>,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub fn new(
        list: &'r List,
        grid: &'r Grid<'a>,
        rows: &'r [Row<'r, 'a>],
        builder: Builder,
    ) -> Self {
        let (states, named) = (StateTable::for_size(grid.text.len()), OnceCell::new());
        Self {
            list,
            grid,
            rows,
            builder,
            states,
            named,
        }
    }

    pub fn finish(mut self) -> Builder {
        self.builder.states = self.states.names;
        self.builder
    }

    /// `from` is the row's source, which may stand in a row above.
    pub fn add_row(&mut self, row: Row<'_, '_>, from: Cell<'_>) -> Result<(), ReadError> {
        let (list, grid) = (self.list, self.grid);
        let to = cell_at(row, list.target);
        let [on, gives] = [list.input, list.output].map(|column| column.map(|at| cell_at(row, at)));
        if let (Some(on), Some(gives), None, None) = (on, gives, list.initial, list.accepting)
            && [from, on, gives, to].into_iter().all(is_numbered_name)
        {
            let transition = Transition {
                source: self.states.intern(from.0),
                target: self.states.intern(to.0),
                input: Some(self.builder.inputs.intern(on.0)),
                output: self.builder.outputs.intern(gives.0),
            };
            self.builder.transitions.push(transition);
            return draft::check_size(self.builder.transitions.len(), 0..0);
        }
        // So a Mermaid diagram, and a table made after one, says where the machine starts.
        if from.0 == "[*]" || !from.is_empty() && is_undefined(&from.value()) {
            let entered = self.states_in(to, End::Target)?;
            self.builder.initial.extend(entered);
            return Ok(());
        }
        let sources = self.states_in(from, End::Source)?;
        if flag_in(grid, row, list.initial)? {
            self.builder.initial.extend(&sources);
        }
        if flag_in(grid, row, list.accepting)? {
            (sources.iter()).for_each(|&state| self.builder.set_state_output(state, ACCEPT));
        }
        let target = to.value();
        if is_nothing(&target) && row.len() > 1 && !self.is_source(&target) {
            return match gives.filter(|output| !is_nothing(&output.value())) {
                Some(output) => Err(grid.error(output, "this output has no next state")),
                None if to.is_empty() && on.is_some_and(|on| !on.is_empty()) => {
                    Err(grid.error(to, "expected a state, or a dash for none"))
                }
                None => match on.filter(|on| !is_nothing(&on.value())) {
                    Some(on) => self.inputs_in(on, false).map(drop),
                    None => Ok(()),
                },
            };
        }
        let stays = says_same(&target) && !self.is_source(&target);
        let targets = match stays {
            true => smallvec![None],
            false => self
                .states_in(to, End::Target)?
                .into_iter()
                .map(Some)
                .collect::<Few<_>>(),
        };
        let is_merged = cell_at(row, list.source).is_empty();
        let inputs = on.map(|on| self.inputs_in(on, is_merged)).transpose()?;
        let mut output = OutputId::default();
        if let Some(cell) = gives {
            let value = cell.value();
            let name = output_name(&value).map_err(|cause| grid.error(cell, cause))?;
            output = self.builder.outputs.intern(&name);
        }
        let count = sources.len() * targets.len() * inputs.as_ref().map_or(1, Few::len);
        draft::check_size(self.builder.transitions.len() + count, 0..0)?;
        for &source in &sources {
            for &target in &targets {
                let target = target.unwrap_or(source);
                let step = |input| Transition {
                    source,
                    input,
                    output,
                    target,
                };
                match &inputs {
                    Some(inputs) => self
                        .builder
                        .transitions
                        .extend(inputs.iter().copied().map(step)),
                    None => {
                        let input = self
                            .builder
                            .inputs
                            .intern(&format!("to {}", &self.states.names[target]));
                        self.builder.transitions.push(step(Some(input)));
                    }
                }
            }
        }
        Ok(())
    }

    fn named(&self) -> &Named {
        let names = |column| {
            let name = |row: &Row<'_, '_>| {
                RowHead::of(&cell_at(row, column).value())
                    .with_words()
                    .name
                    .to_owned()
            };
            self.rows
                .iter()
                .map(name)
                .filter(|name| !name.is_empty())
                .collect()
        };
        self.named.get_or_init(|| Named {
            sources: names(self.list.source),
            inputs: self.list.input.map(names).unwrap_or_default(),
            targets: names(self.list.target),
        })
    }

    fn is_source(&self, name: &str) -> bool {
        !name.starts_with(['-', '–', '—']) && self.named().sources.contains(name)
    }

    /// The states in a cell. `A, B` is two, unless the other column shows that it is one name.
    fn states_in(&mut self, cell: Cell<'_>, end: End) -> Result<Few<StateId>, ReadError> {
        if is_numbered_name(cell) {
            return Ok(smallvec![self.states.intern(cell.0)]);
        }
        let value = cell.value();
        let head = RowHead::of(&value).with_words();
        let is_in_other_column = || match end {
            End::Source => self.named().targets.contains(head.name),
            End::Target => self.named().sources.contains(head.name),
        };
        if value == "*" || says_any(head.name, end) && !is_in_other_column() {
            let cause = format!("`{value}` stands for several states; name each, as in `A, B`");
            return Err(self.grid.error(cell, cause));
        }
        if head.name.is_empty() || is_undefined(head.name) && !is_in_other_column() {
            return Err(self.grid.error(cell, "expected a state"));
        }
        let mut names: Few<_> = smallvec![head.name];
        if head.name.bytes().any(|byte| b",/|{\n ".contains(&byte)) && !is_in_other_column() {
            let parts =
                split_outer(inside(head.name), b",/|\n").flat_map(|part| part.split(" or "));
            let parts: Few<_> = parts
                .map(str::trim)
                .filter(|part| !part.is_empty())
                .collect();
            let Named {
                sources, targets, ..
            } = self.named();
            // In `A/1`, the `1` is no state.
            let is_known = |part: &&str| sources.contains(*part) || targets.contains(*part);
            let is_number = |part: &&str| part.parse::<u64>().is_ok() && !is_known(part);
            if (parts.iter().any(is_known) || head.name.starts_with('{') && parts.len() == 1)
                && !parts.iter().any(is_number)
            {
                names = parts;
            }
        }
        let states: Few<_> = names
            .iter()
            .map(|name| self.states.intern(&unquoted(name)))
            .collect();
        for &state in &states {
            self.builder.initial.extend(head.initial.then_some(state));
            if head.accepting {
                self.builder.set_state_output(state, ACCEPT);
            }
        }
        Ok(states)
    }

    /// The inputs in a cell. `a, b` is two if each is a letter, or an input of another row.
    fn inputs_in(
        &mut self,
        cell: Cell<'_>,
        is_merged: bool,
    ) -> Result<Few<Option<InputId>>, ReadError> {
        let value = cell.value();
        let has_outputs = self.builder.kind == Kind::Mealy;
        if value.is_empty() && (has_outputs || is_merged) {
            return Err(self.grid.error(cell, "expected an input, or `ε` for none"));
        }
        let mut names: Few<_> = smallvec![&*value];
        if value.as_bytes().contains(&b',') && !value.starts_with('"') {
            let parts = listed(&value);
            let is_known = |part: &&str| self.named().inputs.contains(*part);
            // With outputs, `0,1` is more likely the values of two signals.
            let is_letter = |part: &&str| !has_outputs && part.chars().nth(1).is_none();
            if parts.iter().all(|part| is_letter(part) || is_known(part)) {
                names = parts.into();
            }
        }
        let input = |name: &&str| {
            let is_none = is_empty_move(name) || !has_outputs && is_acceptors_empty_move(name);
            (!is_none).then(|| self.builder.inputs.intern(&unquoted(name)))
        };
        Ok(names.iter().map(input).collect())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Source,
    Target,
}

/// Nearly every cell of a large table is like `s41`, which can be nothing but one name.
#[inline]
fn is_numbered_name(cell: Cell<'_>) -> bool {
    let bytes = cell.0.as_bytes();
    bytes.last().is_some_and(u8::is_ascii_digit) && bytes.iter().all(u8::is_ascii_alphanumeric)
}

/// Whether a cell is like `any state`. As a target, `all done` is only a name.
#[inline]
fn says_any(cell: &str, end: End) -> bool {
    let word = cell.trim_start_matches(['(', '[']).get(..3);
    word.is_some_and(|word| {
        word.eq_ignore_ascii_case("any") || end == End::Source && word.eq_ignore_ascii_case("all")
    }) && cell
        .split(['(', '[', ' ', ']', ')'])
        .find(|word| !word.is_empty())
        == word
}

fn says_same(cell: &str) -> bool {
    let words = cell
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .unwrap_or(cell);
    ["same", "same state", "unchanged", "no change"]
        .iter()
        .any(|same| same.eq_ignore_ascii_case(words))
}

impl List {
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

const GUARD: &str =
    "a guard makes this an extended machine; write it in TOML, with `kind = \"efsm\"`";

/// An input such as `1X`, where all the others are bits.
fn bit_pattern(inputs: &Names<InputId>) -> Option<&str> {
    let is_made_of = |input: &str, letters: &str| input.chars().all(|c| letters.contains(c));
    let are_bits = inputs.iter().all(|input| is_made_of(input, "01Xx-"))
        && inputs.iter().any(|input| is_made_of(input, "01"));
    inputs
        .iter()
        .find(|input| are_bits && !is_made_of(input, "01"))
}
