//! An extended machine as a table or a graph of text.

use itertools::Itertools;

use crate::cli::Result;
use crate::draw::{self, Fit, aligned};
use crate::engine::model::efsm::{Efsm, Rule};
use crate::format::efsm::{HEADINGS, brief_diagram, cells, diagram, ranges};
use crate::format::known_state;

/// Unless `as_graph` says which, it is a graph if the machine is small enough, else a table.
pub fn text(
    machine: &Efsm,
    around: Option<String>,
    as_graph: Option<bool>,
    fit: Fit,
) -> Result<String> {
    if let Some(name) = around {
        let state = known_state(&machine.states, &name, 0..0)?;
        return Ok(diagram(machine)
            .neighbourhood(state.index(), fit)
            .to_string());
    }
    let is_small = draw::graph_is_practical(machine.states.len(), machine.rules.len());
    Ok(match as_graph.unwrap_or(is_small) {
        true => graph(machine, fit),
        false => table(machine, fit),
    })
}

/// The numbered transitions, each followed by its alternatives, and then the ranges.
fn table(machine: &Efsm, fit: Fit) -> String {
    let row =
        |mark: String, rule: &Rule| [mark].into_iter().chain(cells(machine, rule)).collect_vec();
    let own = machine
        .numbered_rules()
        .map(|(id, rule)| (id, row(id.to_string(), rule)));
    let others = (machine.alternatives.iter()).map(|(id, rule)| (*id, row(" or".into(), rule)));
    let rows = own
        .chain(others)
        .sorted_by_key(|own| own.0)
        .map(|own| own.1);
    let headings = [""].into_iter().chain(HEADINGS).map(String::from).collect();
    let spelled = |row: Vec<String>| {
        row.into_iter()
            .map(|own| fit.charset.spell(&own).into_owned())
    };
    let start = format!("initial state: {}", &machine.states[machine.initial]);
    let notes = [start]
        .into_iter()
        .chain(ranges(machine))
        .map(|own| vec![own]);
    let table = aligned([headings].into_iter().chain(rows).map(spelled));
    format!("{table}\n{}", aligned(notes.map(spelled)))
}

/// With whole labels where they fit; else with numbers on the edges, and the table below.
fn graph(machine: &Efsm, fit: Fit) -> String {
    let whole = draw::graph(&diagram(machine), fit).to_string();
    if whole.lines().all(|line| draw::width(line) <= fit.width) {
        return whole;
    }
    let brief = draw::graph(&brief_diagram(machine), fit).to_string();
    format!("{}\n\n{}", brief.trim_end(), table(machine, fit))
}
