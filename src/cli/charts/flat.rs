//! Flattening for any command, with each failure told in the chart's own names.

use anyhow::anyhow;
use itertools::Itertools;

use crate::cli::Result;
use crate::cli::output::note;
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Coverage, Criterion, Order, cover, first_undefined};
use crate::engine::efsm::Stopped;
use crate::engine::model::chart::Chart;
use crate::engine::model::efsm::{Efsm, RuleId, Stimulus};
use crate::engine::model::{TooLarge, ids};
use crate::engine::statechart::{self, Failure, Flat, Happening, NotFlattened, Plan, Situation};
use crate::format::chart::Words;
use crate::format::words::quote;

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

pub(super) fn with_trails(plan: &Plan, budget: &mut Budget) -> Result<Flat> {
    let flat = statechart::flatten_with_trails(plan, budget);
    checked(plan, flat, budget)
}

/// The flat machine, unless some word leads to a step that never settles.
pub(super) fn checked(
    plan: &Plan,
    flat: std::result::Result<Flat, NotFlattened>,
    budget: &mut Budget,
) -> Result<Flat> {
    let flat = flat.map_err(|why| match why {
        NotFlattened::Start(failure) => at_start(plan, &failure),
        NotFlattened::GaveUp(why) => anyhow::Error::new(why).context("flattening"),
        other => other.into(),
    })?;
    if flat.has_gaps {
        match first_undefined(&flat.efsm, budget) {
            Ok(None) => {}
            Ok(Some(word)) => return Err(failure_on(plan, &flat, &word)),
            Err(Stopped::GaveUp(_)) => note(
                "for some values a step never settles, and is left undefined; the search gave up \
                 before it could tell whether a word leads there",
            ),
            Err(why) => return Err(stopped(plan, &flat, why)),
        }
    }
    Ok(flat)
}

pub(super) fn start(plan: &Plan, watch: impl FnMut(Happening)) -> Result<Situation> {
    Situation::start(plan, watch).map_err(|failure| at_start(plan, &failure))
}

fn at_start(plan: &Plan, failure: &Failure) -> anyhow::Error {
    anyhow!("at the start, {}", Words(plan.chart()).failure(failure))
}

/// A flat machine has no step before its first input.
pub(super) fn note_start(plan: &Plan) {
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
pub(super) fn reached(plan: &Plan, flat: &Flat, budget: &mut Budget) -> Result<Coverage> {
    let covered = cover(
        &flat.efsm,
        &flat.trails,
        Criterion::Configurations,
        Order::Breadth,
        budget,
    );
    covered.map_err(|why| stopped(plan, flat, why))
}

pub(super) fn stopped(plan: &Plan, flat: &Flat, why: Stopped) -> anyhow::Error {
    match why {
        Stopped::Model(error) => failure_on(plan, flat, &error.word),
        Stopped::TooLarge => TooLarge.into(),
        Stopped::GaveUp(why) => why.into(),
    }
}

/// Runs the chart on a word that the flat machine fails on, and tells what goes wrong.
fn failure_on(plan: &Plan, flat: &Flat, word: &[Stimulus]) -> anyhow::Error {
    let run = Situation::start(plan, drop).and_then(|mut situation| {
        (word.iter()).try_for_each(|stimulus| situation.step(plan, &flat.trigger(stimulus), drop))
    });
    let cause = run.err().map_or("a step fails".into(), |why| {
        Words(plan.chart()).failure(&why)
    });
    let names = word
        .iter()
        .map(|stimulus| flat.efsm.vocabulary.stimulus_name(stimulus));
    anyhow!(
        "on the word `{}`, {cause}",
        names.map(|name| quote(&name).into_owned()).format(" ")
    )
}
