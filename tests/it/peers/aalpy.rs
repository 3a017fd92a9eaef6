use std::process::Command;

use fsmtutor::engine::model::{Automaton, Kind, Machine};
use fsmtutor::format::{Format, to_text};
use serde_json::{Map, Value, json};

use super::{STATES, machine, output_of};
use crate::support::Sandbox;

/// Prints each machine on a line, with its states by their places in the file.
const LOADER: &str = r#"
import json, pathlib
from aalpy.utils import load_automaton_from_file

for path in sorted(pathlib.Path().glob("*.dot")):
    kind = path.stem.split("-")[1]
    machine = load_automaton_from_file(path, kind)
    place = machine.states.index
    def step(state, symbol):
        target = state.transitions[symbol]
        return [place(target), str(state.output_fun[symbol]) if kind == "mealy" else None]
    def shown(state):
        return {"mealy": lambda: None, "moore": lambda: str(state.output), "dfa": lambda: state.is_accepting}[kind]()
    states = [[shown(s), {str(a): step(s, a) for a in s.transitions}] for s in machine.states]
    print(json.dumps([place(machine.initial_state), states]))
"#;

fn as_loaded(machine: &Automaton) -> Value {
    let is_mealy = machine.kind() == Kind::Mealy;
    let state = |state| {
        let steps = machine.transitions().iter().filter(|t| t.source == state);
        let steps = steps.map(|t| {
            let output = is_mealy.then(|| &machine.outputs()[t.output]);
            (
                machine.inputs()[t.input.unwrap()].to_owned(),
                json!([t.target.index(), output]),
            )
        });
        let shown = match machine.kind() {
            Kind::Mealy => Value::Null,
            Kind::Moore => machine.outputs()[machine.state_output(state).unwrap()].into(),
            Kind::Acceptor => machine.is_accepting(state).into(),
        };
        json!([shown, steps.collect::<Map<_, _>>()])
    };
    json!([
        machine.initial().index(),
        machine.states().ids().map(state).collect::<Vec<_>>()
    ])
}

#[test]
#[ignore = "needs AALpy for python3; .ci/run installs it and runs this"]
fn it_loads_the_machines_that_we_write() {
    let symbols = [
        "coin",
        "0",
        "1",
        "long tick",
        "ACK(1,2)",
        "a, b",
        "x & y",
        "é",
        "label",
        "-1",
        "n > 0",
        "a;b",
    ];
    let sandbox = Sandbox::new();
    let machines: Vec<_> = (0..150)
        .map(|seed| machine(seed, &STATES, &symbols))
        .collect();
    for (number, machine) in machines.iter().enumerate() {
        let kind = machine.kind().keyword().replace("acceptor", "dfa");
        let text = to_text(&Machine::Plain(machine.clone()), Format::Dot).unwrap();
        sandbox.write(&format!("{number:03}-{kind}.dot"), text);
    }
    let mut python = Command::new("python3");
    python
        .args(["-X", "utf8", "-c", LOADER])
        .current_dir(sandbox.path());
    let loaded = output_of(&mut python);
    for (machine, line) in itertools::zip_eq(&machines, loaded.lines()) {
        assert_eq!(line.parse::<Value>().unwrap(), as_loaded(machine));
    }
}
