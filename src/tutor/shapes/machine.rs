//! A machine as an answer: its transition table, with the initial state's row first.

use itertools::Itertools;

use super::grid::{Entry, Grid, empty_cell};
use super::{pieces, quoted, unquoted};
use crate::engine::model::{ACCEPT, Automaton, Builder, InputId, Kind, Names, REJECT, StateId};
use crate::format::{self, ReadError, did_you_mean};
use crate::tutor::{Code, Fail, Mistake, Row};

const UNDEFINED: &str = "-";

pub fn cell_form(kind: Kind) -> &'static str {
    match kind {
        Kind::Mealy => "target/output",
        Kind::Moore => "the target; last the state's own output",
        Kind::Acceptor => "the target; last yes or no",
    }
}

/// A grid with a column for each input, and one for a state's own output where it has one.
pub fn grid(kind: Kind, inputs: &Names<InputId>) -> Grid {
    let last_column = match kind {
        Kind::Mealy => None,
        Kind::Moore => Some("output"),
        Kind::Acceptor => Some("accepts"),
    };
    Grid::new(
        "state",
        [""; 0],
        inputs.iter().chain(last_column),
        cell_form(kind),
    )
}

pub(super) fn without_initial_mark(label: &str) -> &str {
    let marks = ["->", ">", "►", "→"];
    let unmarked = marks.iter().find_map(|mark| label.strip_prefix(mark));
    unmarked.map_or(label, str::trim_start)
}

/// The target and the output that a cell names, or `None` for a dash.
pub fn read_step(cell: &Entry) -> Result<Option<(String, String)>, ReadError> {
    if cell.text == UNDEFINED {
        return Ok(None);
    }
    let halves = |text: &str| {
        ['/', ',', ' '].into_iter().find_map(|separator| {
            let (output_start, _) = *pieces(text, &[separator]).get(1)?;
            Some((
                unquoted(&text[..output_start - 1]),
                unquoted(&text[output_start..]),
            ))
        })
    };
    // A spreadsheet may put the whole cell in quotes.
    let halves = halves(cell.text).or_else(|| halves(&unquoted(cell.text)));
    let cause = format!("`{}` is not a target, a slash and an output", cell.text);
    halves.map(Some).ok_or_else(|| cell.error(cause))
}

/// A cell as [`read`] and [`read_step`] take it.
pub fn write_cell(machine: &Automaton, state: StateId, input: InputId) -> String {
    let steps = machine.on(state, Some(input)).iter().map(|transition| {
        let target = quoted(&machine.states()[transition.target]);
        match machine.kind() {
            Kind::Mealy => format!("{target}/{}", quoted(&machine.outputs()[transition.output])),
            Kind::Moore | Kind::Acceptor => target,
        }
    });
    match steps.collect_vec().join(", ") {
        none if none.is_empty() => UNDEFINED.to_owned(),
        steps => steps,
    }
}

/// A deterministic machine as its table.
pub fn write(machine: &Automaton) -> String {
    let others = machine.states().ids().filter(|&s| s != machine.initial());
    let rows = [machine.initial()].into_iter().chain(others).map(|state| {
        let cells = machine.inputs().ids();
        let cells = cells.map(|input| write_cell(machine, state, input));
        let shown = machine
            .state_output(state)
            .map(|output| match machine.kind() {
                Kind::Acceptor if output == ACCEPT => "yes".to_owned(),
                Kind::Acceptor => "no".to_owned(),
                Kind::Mealy | Kind::Moore => quoted(&machine.outputs()[output]),
            });
        Row::new(&machine.states()[state], cells.chain(shown))
    });
    grid(machine.kind(), machine.inputs()).write(&rows.collect_vec())
}

/// Reads a deterministic machine from its table, or from a machine file in TOML or DOT.
pub fn read(text: &str, kind: Kind, inputs: &Names<InputId>) -> Result<Automaton, Fail> {
    let is_file = |line: &str| without_initial_mark(line.trim_start()).contains("->");
    if !text.lines().any(is_file) {
        return read_table(text, kind, inputs);
    }
    let loaded = format::read(text, None)?.machine;
    let Some(machine) = loaded.as_plain().filter(|machine| machine.kind() == kind) else {
        return Mistake::new(Code::WrongKind, format!("The kind asked for is {kind}.")).fail();
    };
    match machine.nondeterminism() {
        Some(why) => Mistake::new(Code::NotDeterministic, format!("In your answer {why}.")).fail(),
        None => Ok(machine.clone()),
    }
}

fn read_table(text: &str, kind: Kind, inputs: &Names<InputId>) -> Result<Automaton, Fail> {
    let grid = grid(kind, inputs);
    let lines = grid.lines(text)?;
    if lines.is_empty() {
        return Mistake::new(Code::Blank, "The table has no rows yet.").fail();
    }
    let mut builder = Builder::new(kind);
    builder.inputs = inputs.clone();
    for line in &lines {
        let unmarked = without_initial_mark(line.label.text);
        let name = unquoted(unmarked);
        if name.is_empty() {
            return Err(line.label.error("a row needs its state's name").into());
        }
        if builder.states.find(&name).is_some() {
            return Err(line.label.error(format!("{name} has two rows")).into());
        }
        let state = builder.states.intern(&name);
        if unmarked != line.label.text {
            builder.initial = vec![state];
        }
    }
    let states = builder.states.clone();
    for (state, line) in states.ids().zip(&lines) {
        if let Some(column) = line.cells.iter().position(|cell| cell.text.is_empty()) {
            return empty_cell(&states[state], &grid.columns[column]).fail();
        }
        for (input, cell) in inputs.iter().zip(&line.cells) {
            let step = match kind {
                Kind::Mealy => read_step(cell)?,
                _ => (cell.text != UNDEFINED).then(|| (unquoted(cell.text), String::new())),
            };
            let Some((target, output)) = step else {
                continue;
            };
            if states.find(&target).is_none() {
                let suggestion = did_you_mean(&target, states.iter());
                let cause = format!("`{target}` has no row in your table{suggestion}");
                return Err(cell.error(cause).into());
            }
            builder.add(&states[state], Some(input), &output, &target);
        }
        if let Some(shown) = line.cells.get(inputs.len()) {
            let output = match (kind, shown.text.to_lowercase().as_str()) {
                (Kind::Acceptor, "yes" | "y" | "1" | "true" | "accept") => ACCEPT,
                (Kind::Acceptor, "no" | "n" | "0" | "false" | "reject") => REJECT,
                (Kind::Acceptor, _) => return Err(shown.error("write yes or no").into()),
                (Kind::Mealy | Kind::Moore, _) => builder.outputs.intern(&unquoted(shown.text)),
            };
            builder.set_state_output(state, output);
        }
    }
    Ok(builder.build())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::compare::shortest_difference;
    use crate::engine::testing::small_partial_machines;

    #[test]
    fn a_written_machine_comes_back_equivalent() {
        for mut machine in small_partial_machines(100) {
            machine.set_initial(machine.states().ids().next_back().unwrap());
            let text = write(&machine.to_automaton());
            let back = read(&text, Kind::Mealy, machine.inputs()).unwrap();
            assert_eq!(back.states().len(), machine.states().len());
            let back = back.to_mealy().unwrap();
            assert_eq!(shortest_difference(&machine, &back), None, "{text}");
        }
    }
}
