//! `info`: the properties of a machine.

use itertools::Itertools;
use serde_json::json;

use super::extended;
use crate::cli::input::{Input, plain};
use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::minimize::Minimization;
use crate::engine::model::{Automaton, Kind, Machine, StateId};
use crate::engine::nondet::{TreeShape, hidden_choices};
use crate::format::nondet::{write_hidden_choice, write_tree_shape};
use crate::format::words::quote;

#[derive(clap::Args)]
pub struct Info {
    #[command(flatten)]
    input: Input,
    /// Also list how many transitions enter and leave each state
    #[arg(long)]
    degrees: bool,
}

/// What takes a search to find out. Each `Option` is a witness against a property.
struct Findings {
    unreachable: Vec<StateId>,
    one_way: Option<(StateId, StateId)>,
    cycle: Option<Vec<StateId>>,
    /// `None` for a nondeterministic machine.
    minimal_states: Option<usize>,
}

impl Info {
    pub fn run(self, output: &mut Output) -> Result {
        let machine = match self.input.machine()? {
            Machine::Chart(own) if !self.degrees => return crate::cli::charts::info(*own, output),
            Machine::Efsm(own) if !self.degrees => return extended::info::run(&own, output),
            other => plain(other)?,
        };
        let findings = Findings {
            unreachable: machine.reachable().zeroes().map(StateId::new).collect(),
            one_way: machine.one_way_pair(),
            cycle: machine.cycle(),
            minimal_states: (Minimization::smallest(&machine).ok())
                .map(|m| m.classes.class_count()),
        };
        let degrees = || machine.states().iter().zip(machine.degrees());
        if output.wants_json() {
            let mut object = as_json(&machine, &findings);
            if self.degrees {
                let entries = degrees().map(|(name, degree)| {
                    (
                        name,
                        json!({ "in": degree.incoming, "out": degree.outgoing }),
                    )
                });
                object["degrees"] = entries.collect();
            }
            output.json(&object)?;
            return Ok(Status::Yes);
        }
        let rows = as_rows(&machine, &findings).into_iter();
        output.line(aligned(rows.map(|(key, value)| [key.to_owned(), value])).trim_end())?;
        if self.degrees {
            let rows = degrees().map(|(name, degree)| {
                [
                    name.to_owned(),
                    degree.incoming.to_string(),
                    degree.outgoing.to_string(),
                ]
            });
            let header = ["state", "in", "out"].map(String::from);
            output.line(format_args!(
                "\n{}",
                aligned([header].into_iter().chain(rows)).trim_end()
            ))?;
        }
        Ok(Status::Yes)
    }
}

fn as_json(machine: &Automaton, findings: &Findings) -> serde_json::Value {
    let states = machine.states();
    let mut object = json!({
        "kind": machine.kind().keyword(),
        "initial": match machine.initial_states() {
            &[only] => json!(&states[only]),
            several => json!(states.spell(several)),
        },
        "states": states.len(),
        "inputs": machine.inputs().len(),
        "outputs": if machine.kind() == Kind::Acceptor { 0 } else { machine.outputs().len() },
        "transitions": machine.transitions().len(),
        "reachable": states.len() - findings.unreachable.len(),
        "deterministic": machine.is_deterministic(),
        "complete": machine.is_complete(),
        "observable": (machine.kind() != Kind::Acceptor).then(|| hidden_choices(machine).next().is_none()),
        "tree_height": TreeShape::of(machine).map(|tree| tree.height),
        "connected": findings.unreachable.is_empty(),
        "strongly_connected": findings.one_way.is_none(),
        "minimal": findings.minimal_states.map(|count| count == states.len()),
        "minimal_states": findings.minimal_states,
        "loops": machine.loop_count(),
        "cycle": findings.cycle.as_ref().map(|cycle| states.spell(cycle)),
    });
    if machine.kind() == Kind::Acceptor {
        object["accepting"] = json!(states.spell(&accepting(machine)));
    }
    object
}

fn accepting(machine: &Automaton) -> Vec<StateId> {
    let states = machine.states().ids();
    states
        .filter(|&state| machine.is_accepting(state))
        .collect()
}

/// The first few names, as many as fit on a line.
fn some<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const ROOM: usize = 48;
    let mut text = String::new();
    for name in names.into_iter().map(quote) {
        if !text.is_empty() && text.len() + name.len() > ROOM {
            return text + "...";
        }
        text = text + &name + " ";
    }
    text.trim_end().to_owned()
}

fn counted<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    match names.len() {
        0 => "0".into(),
        count => format!("{count}: {}", some(names)),
    }
}

fn as_rows(machine: &Automaton, findings: &Findings) -> Vec<(&'static str, String)> {
    let states = machine.states();
    let unless = |why: Option<String>| why.map_or("yes".into(), |why| format!("no: {why}"));
    let choice = machine.nondeterminism().map(|why| {
        let sentence = why.to_string();
        let reason = sentence
            .split_once(": ")
            .map(|(_, reason)| reason.to_owned());
        reason.unwrap_or(sentence)
    });
    let gap = machine.missing().next().map(|(state, input)| {
        let (state, input) = (&states[state], &machine.inputs()[input]);
        format!("state {state} has no transition on {input}")
    });
    let unreached = (!findings.unreachable.is_empty()).then(|| {
        format!(
            "nothing leads to {}",
            some(states.spell(&findings.unreachable))
        )
    });
    let one_way = (findings.one_way)
        .map(|(from, to)| format!("nothing leads from {} to {}", &states[from], &states[to]));
    let minimal = match findings.minimal_states {
        Some(count) => {
            unless((count < states.len()).then(|| format!("{count} of its states would do")))
        }
        None => "not decided for a nondeterministic machine".into(),
    };
    let cycle = findings
        .cycle
        .as_ref()
        .map(|cycle| some(states.spell(cycle)));
    let answers = match machine.kind() {
        Kind::Acceptor => (
            "accepting",
            counted(states.spell(&accepting(machine)).into_iter()),
        ),
        Kind::Mealy | Kind::Moore => ("outputs", counted(machine.outputs().iter())),
    };
    let initial = machine
        .initial_states()
        .iter()
        .map(|&state| quote(&states[state]));
    let mut rows = vec![
        ("kind", machine.kind().to_string()),
        ("initial", initial.format(" ").to_string()),
        ("states", counted(states.iter())),
        ("inputs", counted(machine.inputs().iter())),
        answers,
        ("transitions", machine.transitions().len().to_string()),
        (
            "reachable",
            (states.len() - findings.unreachable.len()).to_string(),
        ),
        ("deterministic", unless(choice)),
        ("complete", unless(gap)),
        ("connected", unless(unreached)),
        ("strongly connected", unless(one_way)),
        ("minimal", minimal),
        ("loops", machine.loop_count().to_string()),
        ("a cycle", cycle.unwrap_or("none".into())),
    ];
    if machine.kind() != Kind::Acceptor && !machine.is_deterministic() {
        let hidden = hidden_choices(machine)
            .next()
            .map(|pair| write_hidden_choice(machine, pair));
        rows.push(("observable", unless(hidden)));
    }
    rows.extend(TreeShape::of(machine).map(|tree| ("tree", write_tree_shape(tree))));
    rows
}
