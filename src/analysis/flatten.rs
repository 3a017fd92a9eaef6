//! From a statechart to an extended machine.

use itertools::Itertools;
use serde_json::json;

use super::expansion::flattened;
use super::walkthrough::Flattening;
use super::{MachineReport, Model, Result};
use crate::engine::budget::Budget;
use crate::engine::chart;
use crate::engine::model::Machine;
use crate::format::Format;

/// The extended machine with a state for each configuration of a statechart. With `steps`, the
/// state tree, the rehung tree and the configurations stand before it, as comments.
pub fn flatten(
    model: &Model,
    steps: bool,
    format: Format,
    budget: &mut Budget,
) -> Result<MachineReport<'static>> {
    let chart = model.chart()?.chart();
    let flat = flattened(
        model.as_written().chart()?,
        chart::flatten,
        budget,
        |note| model.note(note),
    )?;
    model.as_written().note_start();
    let lines = steps.then(|| Flattening::outline(chart));
    let leaves = flat
        .efsm
        .states
        .ids()
        .map(|state| chart.tree.names().spell(flat.configuration(state)));
    let keys = json!({
        "states": flat.efsm.states.iter().collect_vec(),
        "configurations": leaves.collect_vec(),
        "steps": lines,
    });
    let comments = lines
        .iter()
        .flatten()
        .map(|line| format!("# {line}").trim_end().to_owned() + "\n");
    Ok(MachineReport {
        keys,
        preface: comments.collect(),
        ..MachineReport::owning(Machine::Efsm(flat.efsm), format, budget)?
    })
}
