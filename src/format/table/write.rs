//! Writing a table with a row for each state.

use std::borrow::Cow;
use std::io::{self, Write};

use itertools::Itertools;

use super::keywords::Keyword;
use crate::engine::model::{Automaton, InputId, Kind, StateId, TooLarge, Transition};
use crate::format::label::is_acceptors_empty_move;
use crate::format::notation::{EMPTY_MOVE, in_quotes};
use crate::format::words::{is_one_item, quote, split_symbols};
use crate::format::{draft, unsupported};

pub(in crate::format) fn write(
    machine: &Automaton,
    separator: u8,
    out: &mut impl Write,
) -> io::Result<()> {
    TooLarge::check(machine.states().len(), machine.inputs().len()).map_err(unsupported)?;
    let mut table = csv::WriterBuilder::new()
        .delimiter(separator)
        .flexible(true)
        .from_writer(out);
    let mut write_row = |cells: &[Cow<'_, str>]| {
        let written = table.write_record(cells.iter().map(|cell| cell.as_bytes()));
        written.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    };
    for (key, value) in draft::declarations(machine) {
        if key != "inputs" {
            let symbols = split_symbols(&value).map_err(io::Error::other)?;
            let mut spelled = symbols.iter().map(|symbol| match spell(symbol) {
                Cow::Borrowed(plain) => quote(plain),
                quoted => quoted,
            });
            write_row(&[key.into(), spelled.join(" ").into()])?;
        }
    }
    let has_empty_moves = machine.transitions().iter().any(|t| t.input.is_none());
    let empty = (has_empty_moves || machine.inputs().is_empty()).then_some(None);
    let inputs: Vec<_> = empty
        .into_iter()
        .chain(machine.inputs().ids().map(Some))
        .collect();
    let names = Spelled {
        machine,
        // Two bare targets in a cell would be read as a target and its output.
        with_outputs: machine.kind() == Kind::Mealy
            && !(machine.lacks_outputs() && machine.is_deterministic()),
        states: machine.states().iter().map(spell).collect(),
        outputs: machine.outputs().iter().map(spell).collect(),
    };
    let heading = |&input: &Option<InputId>| {
        input.map_or(EMPTY_MOVE[0].into(), |input| {
            heading(&machine.inputs()[input])
        })
    };
    let mut row: Vec<Cow<'_, str>> = vec!["state".into()];
    row.extend(inputs.iter().map(heading));
    row.extend(match machine.kind() {
        Kind::Mealy => None,
        Kind::Moore => Some("output".into()),
        Kind::Acceptor => Some("accepting".into()),
    });
    write_row(&row)?;
    let mut initial = vec![false; machine.states().len()];
    machine
        .initial_states()
        .iter()
        .for_each(|state| initial[state.index()] = true);
    for state in machine.states().ids() {
        let mark = if initial[state.index()] { ">" } else { "" };
        row.clear();
        row.push([mark, &names.states[state.index()]].concat().into());
        row.extend(inputs.iter().map(|&input| names.cell(state, input).into()));
        row.extend(names.own_output(state));
        write_row(&row)?;
    }
    table.flush()
}

struct Spelled<'a> {
    machine: &'a Automaton,
    with_outputs: bool,
    states: Vec<Cow<'a, str>>,
    outputs: Vec<Cow<'a, str>>,
}

impl Spelled<'_> {
    fn cell(&self, state: StateId, input: Option<InputId>) -> String {
        let step = |transition: &Transition| {
            let target = &*self.states[transition.target.index()];
            match self.with_outputs {
                true => [target, "/", &self.outputs[transition.output.index()]].concat(),
                false => target.to_owned(),
            }
        };
        self.machine.on(state, input).iter().map(step).join(", ")
    }

    fn own_output(&self, state: StateId) -> Option<Cow<'_, str>> {
        let output = self.machine.state_output(state)?;
        Some(Cow::Borrowed(match self.machine.kind() {
            Kind::Acceptor if self.machine.is_accepting(state) => "yes",
            Kind::Acceptor => "no",
            Kind::Mealy | Kind::Moore => &self.outputs[output.index()],
        }))
    }
}

/// A name, in our quotes if a reader could take it for a mark or a spreadsheet for a formula.
fn spell(name: &str) -> Cow<'_, str> {
    let is_plain = name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && !name.ends_with(' ')
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_.+-&(), ".contains(c))
        && is_one_item(name)
        && name != "Ø"
        && Keyword::of(name).is_none();
    if is_plain {
        name.into()
    } else {
        in_quotes(name).into()
    }
}

fn heading(input: &str) -> Cow<'_, str> {
    if is_acceptors_empty_move(input) || Keyword::with_input(input).is_some() {
        return in_quotes(input).into();
    }
    spell(input)
}
