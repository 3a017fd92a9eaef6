//! Flattening for any command, with each failure told in the chart's own names.

use itertools::Itertools;

use crate::cli::Result;
use crate::cli::output::note;
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Coverage, Criterion, Order, cover};
use crate::engine::model::chart::Chart;
use crate::engine::model::efsm::{Efsm, RuleId};
use crate::engine::model::ids;
use crate::engine::statechart::{self, Flat, Happening, Plan, Situation};
use crate::format::chart::flat::{at_start, checked, stopped};

/// The flat machine of a chart, for a command that knows no charts.
pub fn flattened(chart: Chart, budget: &mut Budget) -> Result<Efsm> {
    let plan = Plan::new(chart);
    note_start(&plan);
    let Flat {
        mut efsm, trails, ..
    } = with_trails(&plan, budget)?;
    let fired = |rule| {
        trails
            .fired(rule)
            .unique()
            .map(|arrow| RuleId::new(arrow.index()))
            .collect()
    };
    efsm.origins = ids(efsm.rules.len()).map(fired).collect();
    Ok(efsm)
}

pub fn with_trails(plan: &Plan, budget: &mut Budget) -> Result<Flat> {
    let flat = statechart::flatten_with_trails(plan, budget);
    checked(plan, flat, budget, note)
}

pub fn start(plan: &Plan, watch: impl FnMut(Happening)) -> Result<Situation> {
    Situation::start(plan, watch).map_err(|failure| at_start(plan, &failure))
}

/// A flat machine has no step before its first input.
pub fn note_start(plan: &Plan) {
    let mut outputs = Vec::new();
    let started = Situation::start(plan, |happening| {
        outputs.extend(happening.output().cloned())
    });
    if started.is_ok() && !outputs.is_empty() {
        let outputs = plan.chart().vocabulary.answer_name(&outputs);
        note(format_args!(
            "the chart gives `{outputs}` as it starts; that answers no input, so the flat machine leaves it out"
        ));
    }
}

/// What can really be reached of the flat machine's states.
pub fn reached(plan: &Plan, flat: &Flat, budget: &mut Budget) -> Result<Coverage> {
    let covered = cover(
        &flat.efsm,
        &flat.trails,
        Criterion::Configurations,
        Order::Breadth,
        budget,
    );
    covered.map_err(|why| stopped(plan, flat, why))
}
