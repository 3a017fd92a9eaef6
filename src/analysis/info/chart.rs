//! The properties of a statechart.

use itertools::Itertools;
use serde_json::{Value, json};

use super::InfoReport;
use crate::analysis::coverage::Covered;
use crate::analysis::{Error, Model, Result, Simulator};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::chart::count_configurations;
use crate::engine::dataflow::{Criterion, Order, Verdict};
use crate::engine::model::chart::Shape;

/// The flattening, and a search for each of the three criteria.
const STAGES: u64 = 4;
/// `info` should answer at once; `suite` and `configurations` search further.
const WORK: u64 = STAGES * 300_000_000;

/// The states, the configurations and the transitions, each with what a run can meet of them.
fn search<'a>(model: &'a Model, budget: &mut Budget) -> Result<[Covered<'a>; 3]> {
    let share = budget.remaining() / STAGES;
    budget.within(share, |budget| model.flat(budget))?;
    let mut covered = |criterion| {
        budget.within(share, |budget| {
            Covered::of(model, criterion, Order::Breadth, budget)
        })
    };
    Ok([
        covered(Criterion::States)?,
        covered(Criterion::Configurations)?,
        covered(Criterion::Transitions)?,
    ])
}

/// Returns why a search stopped, if one did.
pub(super) fn describe(
    model: &Model,
    report: &mut InfoReport,
    budget: &mut Budget,
) -> Result<Option<GaveUp>> {
    let (chart, simulator) = (model.chart()?.chart(), Simulator::of(model));
    let (tree, vocabulary, inputs) = (&chart.tree, &chart.vocabulary, chart.inputs());
    report.add("kind", "statechart");
    report.add("initial", simulator.place(&simulator.start()?.position));
    let count = |wanted: fn(Shape) -> bool| {
        tree.states()
            .filter(|&state| wanted(tree.shape(state)))
            .count()
    };
    report.add("states", count(|shape| !shape.is_history()));
    report.add("basic_states", count(Shape::is_leaf));
    report.add("or_states", count(|shape| shape == Shape::Or));
    report.add("and_states", count(|shape| shape == Shape::And));
    report.add("history_states", count(Shape::is_history));
    report.add("inputs", inputs.len());
    report.add("outputs", vocabulary.signals.len());
    report.add("variables", vocabulary.variables.len());
    report.add("transitions", chart.transitions.len());

    let found = budget.stage(WORK, |budget| search(model, budget));
    let [states, configurations, transitions] =
        [0, 1, 2].map(|index| found.as_ref().ok().map(|all| &all[index]));
    let feasible = |covered: Option<&Covered>| {
        let decided = covered.filter(|covered| covered.coverage.gave_up.is_none())?;
        Some(decided.goals(Verdict::Feasible).count())
    };
    let infeasible = |covered: &Covered| covered.names(Verdict::Infeasible);
    report.add("reachable", feasible(states));
    let exact_or_rounded =
        |count: u128| u64::try_from(count).map_or(json!(count as f64), Value::from);
    report.add(
        "configurations",
        count_configurations(tree).map(exact_or_rounded),
    );
    report.add("reachable_configurations", feasible(configurations));
    report.add("deterministic", true);
    report.add("complete", true);
    report.add("events", vocabulary.events.spell(&inputs));
    report.add("choices", chart.choices.iter().collect_vec());
    report.add("unreachable", states.map(infeasible));
    report.add("never_fire", transitions.map(infeasible));
    Ok(match found {
        Ok(all) => all.iter().find_map(|covered| covered.coverage.gave_up),
        Err(why) => {
            report
                .notes
                .push(format!("what can be reached is not known: {why}"));
            if let Error::GaveUp { cause, .. } = why {
                Some(cause)
            } else {
                None
            }
        }
    })
}
