//! Whether a flat machine can stand for its chart, with each failure told in the chart's names.

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::Words;
use crate::engine::budget::Budget;
use crate::engine::dataflow::first_undefined;
use crate::engine::efsm::Stopped;
use crate::engine::model::TooLarge;
use crate::engine::model::efsm::Stimulus;
use crate::engine::statechart::{Failure, Flat, NotFlattened, Plan, Situation};
use crate::format::words::quote;

/// The flat machine, unless some word leads to a step that never settles. `note` is told if
/// that could not be decided.
pub fn checked(
    plan: &Plan,
    flat: Result<Flat, NotFlattened>,
    budget: &mut Budget,
    note: impl FnOnce(&'static str),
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

pub fn at_start(plan: &Plan, failure: &Failure) -> anyhow::Error {
    anyhow!("at the start, {}", Words(plan.chart()).failure(failure))
}

pub fn stopped(plan: &Plan, flat: &Flat, why: Stopped) -> anyhow::Error {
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
