//! The properties of an extended machine, its errors, and what can never happen in it.

use itertools::Itertools;
use serde_json::json;

use super::InfoReport;
use crate::analysis::prose;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::{Checkup, Defect, Goal, Miss, Stopped};
use crate::engine::model::efsm::Efsm;
use crate::format::efsm::ranges;
use crate::format::words::quote;

/// Well under a second. `unfold` goes on to the limit.
const WORK: u64 = 50_000_000;

/// Returns why the search stopped, if it did.
pub(super) fn describe(
    machine: &Efsm,
    report: &mut InfoReport,
    budget: &mut Budget,
) -> Option<GaveUp> {
    let checkup = budget.stage(WORK, |budget| Checkup::of(machine, budget));
    let (vocabulary, size) = (&machine.vocabulary, checkup.size.as_ref().ok());
    let is_mutation_machine = !machine.alternatives.is_empty();
    report.add(
        "kind",
        if is_mutation_machine && machine.is_plain() {
            "mealy"
        } else {
            "efsm"
        },
    );
    let initial = &machine.states[machine.initial];
    report.add_told("initial", initial, quote(initial));
    report.add_names("states", machine.states.iter());
    report.add_names("inputs", vocabulary.events.iter());
    report.add_names("outputs", vocabulary.signals.iter());
    report.add("transitions", machine.transitions.len());
    match is_mutation_machine {
        true => report.add("alternatives", machine.alternatives.len()),
        false => report.add_to_json("alternatives", 0),
    }
    report.add_to_json("variables", vocabulary.variables.len());
    for (row, range) in ranges(machine).into_iter().enumerate() {
        report.add_to_text(if row == 0 { "ranges" } else { "" }, range);
    }

    let reachable = checkup.missed.as_ref().and_then(|missed| {
        let mut states = missed
            .iter()
            .filter(|(goal, _)| matches!(goal, Goal::Enter(_)));
        let entered = machine.states.len() - states.clone().count();
        states
            .all(|&(_, why)| why == Miss::Impossible)
            .then_some(entered)
    });
    report.add("reachable", reachable);
    let overlaps = checkup
        .error()
        .is_some_and(|error| matches!(error.defect, Defect::Overlap(..)));
    report.add(
        "deterministic",
        size.map(|_| true).or(overlaps.then_some(false)),
    );
    report.add("complete", size.map(|size| size.is_complete()));
    report.add_to_json("configurations", size.map(|size| size.configurations));
    report.add_to_json("unfolded_inputs", size.map(|size| size.inputs));
    report.add_to_json("unfolded_transitions", size.map(|size| size.transitions));
    report.add_to_text(
        "unfolding",
        match &checkup.size {
            Ok(size) => format!(
                "{} configurations, {} inputs, {} transitions",
                size.configurations, size.inputs, size.transitions
            ),
            Err(Stopped::Model(_)) => "stops at an error".into(),
            Err(Stopped::TooLarge) => "past the limit of 50 million transitions".into(),
            Err(Stopped::GaveUp(_)) => "too large for a quick look; `unfold` goes further".into(),
        },
    );

    let unfired = |never: bool| {
        let named = |&(goal, why): &(Goal, Miss)| match goal {
            Goal::Fire(id) if (why == Miss::Impossible) == never => Some(id.to_string()),
            _ => None,
        };
        (checkup.missed.as_ref()).map(|missed| missed.iter().filter_map(named).collect_vec())
    };
    report.add_to_json("never_fire", unfired(true));
    report.add_to_json("not_reached", unfired(false));
    report.add_to_json(
        "error",
        checkup.error().map(|error| {
            let word = error
                .word
                .iter()
                .map(|input| vocabulary.stimulus_name(input));
            json!({ "cause": error.defect.describe(machine), "word": word.collect_vec() })
        }),
    );
    let mut missed = checkup.missed.iter().flatten();
    report.remarks.extend(
        missed
            .clone()
            .map(|&(goal, why)| prose::missed(machine, goal, why)),
    );
    report.remarks.extend(
        checkup
            .error()
            .map(|error| format!("error: {}", prose::model_error(machine, error))),
    );
    match checkup.size {
        Err(Stopped::GaveUp(why)) => Some(why),
        _ => missed
            .any(|&(_, why)| why == Miss::GaveUp)
            .then_some(GaveUp::Work),
    }
}
