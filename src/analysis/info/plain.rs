//! The properties of a machine without variables, each with a witness where it fails.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{InfoReport, count_and_first, first_names};
use crate::analysis::prose::nondet::{write_hidden_choice, write_tree_shape};
use crate::draw::aligned;
use crate::engine::minimize::Minimization;
use crate::engine::model::{Automaton, Kind, NoTable, StateId};
use crate::engine::nondet::{TreeShape, hidden_choices};
use crate::format::words::quote;

pub(super) fn describe(machine: &Automaton, degrees: bool, report: &mut InfoReport) {
    let (states, inputs) = (machine.states(), machine.inputs());
    report.add_told("kind", machine.kind().keyword(), machine.kind());
    let initial = states.spell(machine.initial_states());
    let value = if let [only] = initial[..] {
        json!(only)
    } else {
        json!(initial)
    };
    report.add_told("initial", value, initial.into_iter().map(quote).join(" "));
    report.add_names("states", states.iter());
    report.add_names("inputs", inputs.iter());
    if machine.kind() == Kind::Acceptor {
        let accepting = states
            .ids()
            .filter(|&state| machine.is_accepting(state))
            .map(|state| &states[state])
            .collect_vec();
        report.add_to_json("outputs", 0);
        report.add_told(
            "accepting",
            accepting.clone(),
            count_and_first(accepting.into_iter()),
        );
    } else {
        report.add_names("outputs", machine.outputs().iter());
    }
    report.add("transitions", machine.transitions().len());

    let reachable = machine.reachable();
    report.add("reachable", reachable.count_ones(..));
    report.add_unless("deterministic", machine.nondeterminism().map(choice));
    let gap = |(state, input)| {
        format!(
            "state {} has no transition on {}",
            &states[state], &inputs[input]
        )
    };
    report.add_unless("complete", machine.missing().next().map(gap));
    let unreached = reachable.zeroes().map(|state| &states[StateId::new(state)]);
    report.add_unless(
        "connected",
        (!reachable.is_full()).then(|| format!("nothing leads to {}", first_names(unreached))),
    );
    let one_way = |(from, to)| format!("nothing leads from {} to {}", &states[from], &states[to]);
    report.add_unless("strongly_connected", machine.one_way_pair().map(one_way));

    let least = Minimization::smallest(machine)
        .ok()
        .map(|found| found.classes.class_count());
    match least {
        Some(count) => report.add_unless(
            "minimal",
            (count < states.len()).then(|| format!("{count} of its states would do")),
        ),
        None => report.add_told(
            "minimal",
            Value::Null,
            "not decided for a nondeterministic machine",
        ),
    }
    report.add_to_json("minimal_states", least);
    report.add("loops", machine.loop_count());
    let cycle = machine.cycle().map(|cycle| states.spell(&cycle));
    report.add_to_text("a cycle", cycle.clone().map_or("none".into(), first_names));
    report.add_to_json("cycle", cycle);

    match machine.kind() {
        Kind::Acceptor => report.add_to_json("observable", Value::Null),
        _ if machine.is_deterministic() => report.add_to_json("observable", true),
        _ => report.add_unless(
            "observable",
            hidden_choices(machine)
                .next()
                .map(|pair| write_hidden_choice(machine, pair)),
        ),
    }
    let tree = TreeShape::of(machine);
    report.add_to_json("tree_height", tree.map(|tree| tree.height));
    if let Some(tree) = tree {
        report.add_to_text("tree", write_tree_shape(tree));
    }
    if degrees {
        add_degrees(machine, report);
    }
}

fn choice(why: NoTable) -> String {
    match why {
        NoTable::SeveralInitial(count) => format!("it has {count} initial states"),
        NoTable::EmptyMove { state } => format!("state {state} has an empty move"),
        NoTable::Choice { state, input } => {
            format!("state {state} has several transitions on {input}")
        }
        NoTable::TooLarge(why) => why.to_string(),
    }
}

fn add_degrees(machine: &Automaton, report: &mut InfoReport) {
    let degrees = machine.states().iter().zip(machine.degrees()).collect_vec();
    let entries = degrees.iter().map(|(name, degree)| {
        (
            *name,
            json!({ "in": degree.incoming, "out": degree.outgoing }),
        )
    });
    report.add_to_json("degrees", entries.collect::<Value>());
    let rows = degrees.iter().map(|(name, degree)| {
        [
            name.to_string(),
            degree.incoming.to_string(),
            degree.outgoing.to_string(),
        ]
    });
    let table = aligned(
        [["state", "in", "out"].map(String::from)]
            .into_iter()
            .chain(rows),
    );
    report.remarks.push(format!("\n{}", table.trim_end()));
}
