//! Printed tables.

use std::iter::{once, repeat_n};

use itertools::Itertools;

use super::diagram::EMPTY_MOVE;
use super::{Charset, printable};
use crate::engine::model::{Automaton, InputId, Kind, StateId, Transition};

/// A wider cell pushes the rest of its own row along, and leaves the other rows alone.
const MAX_COLUMN_WIDTH: usize = 120;
const GUTTER: usize = 2;

/// What a state does on an input, or with `None` its empty moves: `s24/0`, several with commas
/// between them, or `-`. The text is [`printable`].
pub fn cell_text(machine: &Automaton, state: StateId, input: Option<InputId>) -> String {
    let step = |transition: &Transition| {
        let target = &machine.states()[transition.target];
        match machine.kind() {
            Kind::Mealy if !machine.lacks_outputs() => {
                format!("{target}/{}", &machine.outputs()[transition.output])
            }
            _ => target.to_owned(),
        }
    };
    match machine.on(state, input) {
        [] => "-".to_owned(),
        transitions => printable(&transitions.iter().map(step).join(", ")).into_owned(),
    }
}

/// The columns of a transition table: the inputs, then empty moves if there are any, then the
/// states' own outputs if they have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns {
    inputs: usize,
    empty_moves: bool,
    own_outputs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// The transitions on an input, or the empty moves.
    On(Option<InputId>),
    OwnOutput,
}

impl Columns {
    pub fn of(machine: &Automaton) -> Self {
        Self {
            inputs: machine.inputs().len(),
            empty_moves: machine.transitions().iter().any(|t| t.input.is_none()),
            own_outputs: machine.kind() != Kind::Mealy,
        }
    }

    /// The same, with a column for empty moves even if there are none yet.
    pub fn with_empty_moves(self) -> Self {
        Self {
            empty_moves: true,
            ..self
        }
    }

    pub fn len(&self) -> usize {
        self.inputs + usize::from(self.empty_moves) + usize::from(self.own_outputs)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What a column below [`len`](Self::len) holds.
    pub fn get(&self, column: usize) -> Column {
        match column.checked_sub(self.inputs) {
            None => Column::On(Some(InputId::new(column))),
            Some(0) if self.empty_moves => Column::On(None),
            Some(_) => Column::OwnOutput,
        }
    }

    pub fn heading<'a>(&self, machine: &'a Automaton, column: usize) -> &'a str {
        match self.get(column) {
            Column::On(input) => input.map_or(EMPTY_MOVE, |input| &machine.inputs()[input]),
            Column::OwnOutput if machine.kind() == Kind::Acceptor => "accepts",
            Column::OwnOutput => "output",
        }
    }

    /// The [`printable`] text of a cell.
    pub fn cell(&self, machine: &Automaton, state: StateId, column: usize) -> String {
        let own = match (self.get(column), machine.state_output(state)) {
            (Column::On(input), _) => return cell_text(machine, state, input),
            _ if machine.is_accepting(state) => "yes",
            _ if machine.kind() == Kind::Acceptor => "no",
            (_, output) => output.map_or("", |output| &machine.outputs()[output]),
        };
        printable(own).into_owned()
    }
}

/// The transition table, with a row for each state and the initial ones marked.
pub fn table(machine: &Automaton, charset: Charset) -> String {
    let columns = Columns::of(machine);
    let headings = (0..columns.len()).map(|column| columns.heading(machine, column));
    let headings = once("")
        .chain(headings)
        .map(|text| charset.spell(text).into_owned());
    let mut marks = vec![' '; machine.states().len()];
    for state in machine.initial_states() {
        marks[state.index()] = '►';
    }
    let rows = machine.states().ids().zip(marks).map(|(state, mark)| {
        let name = format!("{mark}{}", &machine.states()[state]);
        let cells = (0..columns.len()).map(|column| columns.cell(machine, state, column));
        let row = once(name).chain(cells);
        row.map(|text| charset.spell(&text).into_owned())
            .collect_vec()
    });
    aligned(once(headings.collect_vec()).chain(rows))
}

/// The name of the group with this index: `I`, `II`, … and decimal where Roman numerals end.
pub fn numeral(index: usize) -> String {
    const PLACES: [[&str; 10]; 4] = [
        ["", "M", "MM", "MMM", "", "", "", "", "", ""],
        ["", "C", "CC", "CCC", "CD", "D", "DC", "DCC", "DCCC", "CM"],
        ["", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"],
        ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"],
    ];
    match index.saturating_add(1) {
        number @ 4000.. => number.to_string(),
        number => PLACES
            .iter()
            .zip([1000, 100, 10, 1])
            .map(|(digits, place)| digits[number / place % 10])
            .collect(),
    }
}

/// Rows of cells as lines of [`printable`] text, in columns that line up on the left.
pub fn aligned<S: AsRef<str>>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = S>>,
) -> String {
    let (mut cells, mut row_lengths, mut widths) = (String::new(), Vec::new(), Vec::new());
    for row in rows {
        let mut length = 0;
        for cell in row {
            let cell = printable(cell.as_ref());
            widths.resize(widths.len().max(length + 1), 0);
            widths[length] = super::width(&cell)
                .min(MAX_COLUMN_WIDTH)
                .max(widths[length]);
            // Printable text holds no tab, so one string can keep all the cells.
            cells.extend([&cell, "\t"]);
            length += 1;
        }
        row_lengths.push(length);
    }
    let (mut text, mut cells) = (String::new(), cells.split('\t'));
    for length in row_lengths {
        for (width, cell) in widths[..length].iter().zip(&mut cells) {
            text.push_str(cell);
            text.extend(repeat_n(
                ' ',
                width.saturating_sub(super::width(cell)) + GUTTER,
            ));
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}
