//! Flattening and unfolding, with each failure told in the machine's own names.

use super::{Error, Result};
use crate::analysis::prose;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::chart::{Failure, Flat, NotFlattened, Plan, Situation};
use crate::engine::dataflow::first_undefined;
use crate::engine::efsm::{Stopped, Unfolding, unfold};
use crate::engine::model::efsm::{Domain, Efsm, Stimulus};
use crate::format::chart::Words;

/// The engine's `flatten`, with or without trails.
type Flattening = fn(&Plan, &mut Budget) -> std::result::Result<Flat, NotFlattened>;

/// A chart's flat machine, unless some word leads to a step that never settles.
/// `note` is told if that could not be decided.
pub(super) fn flattened(
    plan: &Plan,
    flatten: Flattening,
    budget: &mut Budget,
    note: impl FnOnce(&str),
) -> Result<Flat> {
    budget.search(|budget| {
        let flat = flatten(plan, budget).map_err(|why| match why {
            NotFlattened::Start(failure) => fails_at_start(plan, &failure),
            NotFlattened::GaveUp(why) => Error::during("flattening")(why),
            NotFlattened::TooLarge(why) => why.into(),
            NotFlattened::Loop { .. } => Error::Unsuitable(why.to_string()),
        })?;
        if flat.has_gaps {
            match first_undefined(&flat.efsm, budget) {
                Ok(None) => {}
                Ok(Some(word)) => return Err(fails_on(plan, &flat, &word)),
                Err(Stopped::GaveUp(_)) => note(
                    "for some values a step never settles, and is left undefined; the search gave \
                     up before it could tell whether a word leads there",
                ),
                Err(why) => return Err(chart_stopped(plan, &flat, why)),
            }
        }
        Ok(flat)
    })
}

/// What a chart gives before its first input, if anything.
pub(super) fn outputs_at_start(plan: &Plan) -> Option<String> {
    let mut outputs = Vec::new();
    Situation::start(plan, |happening| {
        outputs.extend(happening.output().cloned())
    })
    .ok()?;
    (!outputs.is_empty()).then(|| plan.chart().vocabulary.answer_name(&outputs))
}

pub(super) fn fails_at_start(plan: &Plan, failure: &Failure) -> Error {
    Error::FaultyModel(format!(
        "at the start, {}",
        Words(plan.chart()).failure(failure)
    ))
}

/// Runs the chart on a word that the flat machine fails on, and tells what goes wrong.
fn fails_on(plan: &Plan, flat: &Flat, word: &[Stimulus]) -> Error {
    let run = Situation::start(plan, drop).and_then(|mut situation| {
        (word.iter()).try_for_each(|stimulus| situation.step(plan, &flat.trigger(stimulus), drop))
    });
    let cause = run.err().map_or("a step fails".into(), |why| {
        Words(plan.chart()).failure(&why)
    });
    Error::FaultyModel(format!(
        "on the word `{}`, {cause}",
        prose::word(&flat.efsm, word)
    ))
}

/// Why a search on a chart's flat machine stopped.
pub(super) fn chart_stopped(plan: &Plan, flat: &Flat, why: Stopped) -> Error {
    match why {
        Stopped::Model(error) => fails_on(plan, flat, &error.word),
        other => stopped(&flat.efsm, other),
    }
}

/// Why a search on an extended machine stopped.
pub(super) fn stopped(machine: &Efsm, why: impl Into<Stopped>) -> Error {
    match why.into() {
        Stopped::GaveUp(why) => why.into(),
        why @ Stopped::TooLarge => Error::TooLarge(prose::stopped(machine, &why)),
        why @ Stopped::Model(_) => Error::FaultyModel(prose::stopped(machine, &why)),
    }
}

/// The whole unfolding.
pub(super) fn unfolded(machine: &Efsm, budget: &mut Budget) -> Result<Unfolding> {
    let unfolding = budget.search(|budget| unfold(machine, None, budget));
    unfolding.map_err(|why| not_unfolded(machine, why))
}

/// As [`stopped`], with what can be done about a machine that is too large to unfold.
pub(super) fn not_unfolded(machine: &Efsm, why: Stopped) -> Error {
    const ADVICE: &str = "`unfold --bound N` gives a part of it, and `suite --method slices`, \
        `transitions` or `partial` need no whole unfolding";
    let (vocabulary, names) = (&machine.vocabulary, &machine.vocabulary.variable_names);
    let unbounded = names
        .ids()
        .find(|&variable| vocabulary.domain(variable) == Domain::Unbounded);
    let cause = match why {
        Stopped::Model(_) => return stopped(machine, why),
        Stopped::GaveUp(cause) => cause,
        // Without a range there may be no end to the configurations, so no limit would do.
        Stopped::TooLarge if unbounded.is_some() => GaveUp::Memory,
        Stopped::TooLarge => {
            return Error::TooLarge(format!("{}; {ADVICE}", stopped(machine, why)));
        }
    };
    let remark = unbounded.map_or(String::new(), |variable| {
        format!(" (`{}` has no range)", &names[variable])
    });
    let message = format!("the unfolding is unfinished{remark}: {cause}; {ADVICE}");
    Error::GaveUp { cause, message }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Model;

    #[test]
    fn a_chart_with_a_step_that_never_settles_is_refused() {
        let source = "kind = 'statechart'\ninitial = 'a'\n\
                      transitions = ['a -> a : up [n < 2] / n = n + 1', 'a -> b : go', 'b -> b : [n == 2]']\n\
                      [variables]\nn = { range = [0, 2] }";
        let model = Model::read(source).unwrap();
        let why = model
            .automaton(&mut Budget::default())
            .unwrap_err()
            .to_string();
        assert!(why.contains("`up up go`, the step never settles"), "{why}");
    }
}
