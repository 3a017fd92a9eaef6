//! `info` on a statechart.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::cli::flat::{start, with_trails};
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Coverage, Criterion, Goal, Order, Verdict, cover};
use crate::engine::model::chart::{Chart, Shape};
use crate::engine::statechart::{Plan, configuration_name, count_configurations};
use crate::format::chart::Words;
use crate::format::chart::flat::stopped;

/// The flattening, and a search for each of the findings.
const STAGES: u64 = 4;
/// `info` should answer at once; `suite` and `configurations` search further.
const WORK: u64 = STAGES * 300_000_000;

/// What takes a search to find out.
struct Findings {
    states: Coverage,
    configurations: Coverage,
    transitions: Coverage,
}

fn search(plan: &Plan, budget: &mut Budget) -> Result<Findings> {
    let share = budget.remaining() / STAGES;
    let flat = budget.within(share, |budget| with_trails(plan, budget))?;
    let mut covered = |criterion| {
        let found = budget.within(share, |budget| {
            cover(&flat.efsm, &flat.trails, criterion, Order::Breadth, budget)
        });
        found.map_err(|why| stopped(plan, &flat, why))
    };
    Ok(Findings {
        states: covered(Criterion::States)?,
        configurations: covered(Criterion::Configurations)?,
        transitions: covered(Criterion::Transitions)?,
    })
}

/// How many goals can be met, if that is decided.
fn feasible(coverage: &Coverage) -> Option<usize> {
    let met = coverage
        .candidates
        .iter()
        .filter(|&&goal| coverage.verdict(goal) == Verdict::Feasible);
    coverage.gave_up.is_none().then(|| met.count())
}

pub fn info(chart: Chart, output: &mut Output) -> Result {
    let plan = Plan::new(chart);
    let (chart, tree, words) = (plan.chart(), &plan.chart().tree, Words(plan.chart()));
    let start = start(&plan, drop)?;
    let findings = Limits::given()
        .search(WORK, |budget| search(&plan, budget))
        .inspect_err(|why| note(format_args!("what can be reached is not known: {why:#}")))
        .ok();
    let findings = findings.as_ref();
    let unreachable = findings.map(|own| {
        let states = tree
            .proper_states()
            .filter(|&s| own.states.verdict(Goal::State(s)) == Verdict::Infeasible);
        states.map(|state| tree.name(state)).collect_vec()
    });
    let dead = findings.map(|own| {
        let arrows = chart
            .arrow_ids()
            .filter(|&a| own.transitions.verdict(Goal::Transition(a)) == Verdict::Infeasible);
        arrows.map(|arrow| words.arrow(arrow)).collect_vec()
    });
    let count = |wanted: fn(Shape) -> bool| {
        tree.states()
            .filter(|&state| wanted(tree.shape(state)))
            .count()
    };
    let inputs = chart.inputs();
    let configurations = count_configurations(tree);
    let object = json!({
        "kind": "statechart",
        "initial": configuration_name(tree, &start.active.leaves(tree)),
        "states": count(|shape| !shape.is_history()),
        "basic_states": count(Shape::is_leaf),
        "or_states": count(|shape| shape == Shape::Or),
        "and_states": count(|shape| shape == Shape::And),
        "history_states": count(Shape::is_history),
        "inputs": inputs.len(),
        "outputs": chart.vocabulary.signals.len(),
        "variables": chart.vocabulary.variables.len(),
        "transitions": chart.arrows.len(),
        "reachable": findings.and_then(|own| feasible(&own.states)),
        "configurations": configurations.map(|count| u64::try_from(count).map_or(json!(count as f64), Value::from)),
        "reachable_configurations": findings.and_then(|own| feasible(&own.configurations)),
        "deterministic": true,
        "complete": true,
        "events": chart.vocabulary.events.spell(&inputs),
        "choices": chart.choices.iter().collect_vec(),
        "unreachable": unreachable,
        "never_fire": dead,
    });
    if output.wants_json() {
        output.json(&object)?;
    } else {
        let rows = object.as_object().into_iter().flatten();
        let rows = rows.map(|(key, value)| [key.replace('_', " "), in_words(value)]);
        output.line(aligned(rows.filter(|row| !row[1].is_empty())).trim_end())?;
    }
    Ok(Status::Yes)
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Null => "not known".into(),
        Value::Bool(holds) => if *holds { "yes" } else { "no" }.into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(in_words).join(", "),
        other => other.to_string(),
    }
}
