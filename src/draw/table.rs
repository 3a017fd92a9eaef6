//! Printed tables.

use std::iter::{once, repeat_n};

use itertools::Itertools;

use super::diagram::EMPTY_MOVE;
use super::glyph::columns;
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
            Kind::Mealy => format!("{target}/{}", &machine.outputs()[transition.output]),
            Kind::Moore | Kind::Acceptor => target.to_owned(),
        }
    };
    match machine.on(state, input) {
        [] => "-".to_owned(),
        transitions => printable(&transitions.iter().map(step).join(", ")).into_owned(),
    }
}

/// The transition table, with a row for each state and the initial ones marked.
pub fn table(machine: &Automaton, charset: Charset) -> String {
    let has_empty_moves = machine.transitions().iter().any(|t| t.input.is_none());
    let inputs = machine.inputs().ids().map(Some);
    let inputs = inputs.chain(has_empty_moves.then_some(None)).collect_vec();
    let own_heading = match machine.kind() {
        Kind::Mealy => None,
        Kind::Moore => Some("output"),
        Kind::Acceptor => Some("accepts"),
    };
    let headings = inputs
        .iter()
        .map(|input| input.map_or(EMPTY_MOVE, |input| &machine.inputs()[input]));
    let headings = once("").chain(headings).chain(own_heading);
    let headings = headings.map(|text| charset.spell(text).into_owned());
    let mut marks = vec![' '; machine.states().len()];
    for state in machine.initial_states() {
        marks[state.index()] = charset.pick('►', '>');
    }
    let rows = machine.states().ids().zip(marks).map(|(state, mark)| {
        let name = format!("{mark}{}", &machine.states()[state]);
        let cells = inputs.iter().map(|&input| cell_text(machine, state, input));
        let own = machine
            .state_output(state)
            .map(|output| match machine.kind() {
                Kind::Acceptor if machine.is_accepting(state) => "yes",
                Kind::Acceptor => "no",
                Kind::Mealy | Kind::Moore => &machine.outputs()[output],
            });
        let row = once(name).chain(cells).chain(own.map(str::to_owned));
        row.map(|text| charset.spell(&text).into_owned())
            .collect_vec()
    });
    aligned(once(headings.collect_vec()).chain(rows))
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
            widths[length] = columns(&cell).min(MAX_COLUMN_WIDTH).max(widths[length]);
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
            text.extend(repeat_n(' ', width.saturating_sub(columns(cell)) + GUTTER));
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}
