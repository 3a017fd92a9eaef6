//! Printed tables.

use itertools::Itertools;

use super::diagram::EMPTY_MOVE;
use super::{Cells, Charset, Place, Row, Sheet, printable};
use crate::engine::model::{Automaton, InputId, Kind, StateId, Transition};

/// What a state does on an input, or with `None` its empty moves: `s24/0`, several with commas
/// between them, or `-`. The text is [`printable`].
pub fn cell_text(machine: &Automaton, state: StateId, input: Option<InputId>) -> String {
    let step = |transition: &Transition| {
        let target = &machine.states()[transition.target];
        (machine.written_output(transition))
            .map_or(target.to_owned(), |output| format!("{target}/{output}"))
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
        let shown = match (self.get(column), machine.state_output(state)) {
            (Column::On(input), _) => return cell_text(machine, state, input),
            _ if machine.is_accepting(state) => "yes",
            _ if machine.kind() == Kind::Acceptor => "no",
            (_, output) => output.map_or("", |output| &machine.outputs()[output]),
        };
        printable(shown).into_owned()
    }
}

/// The transition table, with a row for each state and the initial ones marked.
#[derive(Clone, Copy)]
pub struct TransitionTable<'a> {
    pub machine: &'a Automaton,
    /// Finding them takes a pass over the machine, so whoever draws often keeps them.
    pub columns: Columns,
}

impl<'a> TransitionTable<'a> {
    pub fn of(machine: &'a Automaton) -> Self {
        Self {
            machine,
            columns: Columns::of(machine),
        }
    }

    fn marker(&self, state: StateId) -> char {
        if self.machine.initial_states().contains(&state) {
            '►'
        } else {
            ' '
        }
    }

    pub fn sheet(&self) -> Sheet {
        let (rows, columns) = self.shape();
        let row = |row| {
            let state = StateId::new(row - 1);
            let cells = (1..columns).map(|column| self.text((row, column)));
            Row {
                marker: self.marker(state).into(),
                ..Row::new(&self.machine.states()[state], cells)
            }
        };
        Sheet {
            corner: String::new(),
            columns: (1..columns).map(|column| self.text((0, column))).collect(),
            rows: (1..rows).map(row).collect(),
        }
    }
}

impl Cells for TransitionTable<'_> {
    fn shape(&self) -> Place {
        (self.machine.states().len() + 1, self.columns.len() + 1)
    }

    fn text(&self, (row, column): Place) -> String {
        match (row.checked_sub(1).map(StateId::new), column.checked_sub(1)) {
            (None, None) => String::new(),
            (None, Some(column)) => self.columns.heading(self.machine, column).to_owned(),
            (Some(state), None) => {
                format!("{}{}", self.marker(state), &self.machine.states()[state])
            }
            (Some(state), Some(column)) => self.columns.cell(self.machine, state, column),
        }
    }
}

/// The [`TransitionTable`] as lines of text.
pub fn table(machine: &Automaton, charset: Charset) -> String {
    TransitionTable::of(machine).printed(charset)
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
