//! The suites that work on an extended machine as it is written.

use itertools::Itertools;
use serde_json::json;

use super::{Method, SuiteOptions, SuiteReport, TestSink};
use crate::analysis::expansion::stopped;
use crate::analysis::report::merge;
use crate::analysis::unfold::unfired_notes;
use crate::analysis::{Model, Result, prose};
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::{Faults, Standing, Tally};
use crate::engine::efsm::suites::{
    MUTANT_WORK, by_mutation, by_slices, covering, from_partial_model,
};
use crate::engine::efsm::{Alphabet, Goal, Miss, Stopped};
use crate::engine::fault::TestTree;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};
use crate::engine::suite::best::Effort;
use crate::format::wording::counted;

type Built = std::result::Result<(Alphabet, TestTree, SuiteReport), Stopped>;

pub(super) fn build(
    model: &Model,
    options: &SuiteOptions,
    budget: &mut Budget,
    sink: &mut impl TestSink,
) -> Result<SuiteReport> {
    let machine = model.extended(budget)?;
    let faults = options.faults.in_machine(machine)?;
    let chosen = faults.suspects(machine);
    let built = budget.stage(MUTANT_WORK, |budget| match options.method {
        Method::Mutation => mutation(machine, &faults, budget),
        Method::Slices => slices(machine, &chosen, options.depth, budget),
        Method::Partial => partial(
            machine,
            options.bound.unwrap_or(100),
            options.extra_states,
            budget,
        ),
        Method::States => coverage(machine, &Goal::every_state(machine), budget),
        _ => coverage(
            machine,
            &chosen.iter().copied().map(Goal::Fire).collect_vec(),
            budget,
        ),
    });
    let (alphabet, tests, mut report) = built.map_err(|why| stopped(machine, why))?;
    sink.take_all(alphabet.names(), tests.tests())?;
    let more = std::mem::replace(&mut report.keys, json!({ "uncovered": report.gaps }));
    merge(&mut report.keys, more);
    Ok(report)
}

fn coverage(machine: &Efsm, goals: &[Goal], budget: &mut Budget) -> Built {
    let suite = covering(machine, goals, None, budget)?;
    let (met, all) = (goals.len() - suite.missed.len(), goals.len());
    let what = match goals {
        [Goal::Enter(_), ..] => format!("visit {met} of {}", counted(all, "state")),
        _ => format!("fire {met} of {}", counted(all, "transition")),
    };
    let report = SuiteReport {
        guarantee: format!("the tests {what}, on paths that can really run; faults may go unseen"),
        gaps: suite
            .missed
            .iter()
            .map(|&(goal, why)| prose::missed(machine, goal, why))
            .collect(),
        gave_up: suite.missed.iter().any(|&(_, why)| why == Miss::GaveUp),
        ..SuiteReport::default()
    };
    Ok((suite.alphabet, suite.tests, report))
}

fn mutation(machine: &Efsm, faults: &Faults, budget: &mut Budget) -> Built {
    let suite = by_mutation(machine, faults, budget)?;
    let (tally, mutations) = (Tally::of(&suite.standings), suite.mutants.mutations());
    let is_plain = machine.is_plain() && machine.alternatives.is_empty();
    let names = |class: &[EfsmTransitionId]| {
        class
            .iter()
            .map(|&id| prose::transition_name(machine, id, is_plain))
            .collect_vec()
    };
    let listed =
        |class: &[EfsmTransitionId]| format!("({})", prose::some(names(class).into_iter()));
    let unproved = suite
        .classes
        .iter()
        .filter(|class| !class.proved && class.transitions.len() > 1);
    let mut gaps = unproved
        .map(|class| {
            format!(
                "not proved for several faults at once in {}",
                listed(&class.transitions)
            )
        })
        .collect_vec();
    let open = mutations
        .iter()
        .zip(&suite.standings)
        .filter(|(_, standing)| **standing == Standing::Undecided);
    gaps.extend(
        open.map(|(mutation, _)| format!("undecided: {}", prose::mutation(machine, mutation))),
    );
    let report = SuiteReport {
        guarantee: format!(
            "the tests kill {} of {} single mutants ({} are equivalent), and{} every mutant that is not \
             equivalent and has a fault in any number of the transitions of one class: {}",
            tally.killed,
            mutations.len(),
            tally.equivalent,
            if gaps.is_empty() {
                ""
            } else {
                ", but for what is listed below,"
            },
            prose::some(suite.classes.iter().map(|class| listed(&class.transitions))),
        ),
        // Where only some parameter values are tried, no budget would decide them all.
        gave_up: !gaps.is_empty() && suite.mutants.alphabet.is_exhaustive(),
        gaps,
        keys: json!({ "classes": suite.classes.iter().map(|class| names(&class.transitions)).collect_vec() }),
        ..SuiteReport::default()
    };
    Ok((suite.mutants.alphabet, suite.trial.into_tests(), report))
}

fn slices(
    machine: &Efsm,
    chosen: &[EfsmTransitionId],
    depth: Option<usize>,
    budget: &mut Budget,
) -> Built {
    let suite = by_slices(machine, chosen, depth, budget)?;
    let pairs = suite
        .inseparable
        .iter()
        .map(|&(one, other)| [&machine.states[one], &machine.states[other]]);
    let unreached = &suite.unreached;
    let gaps = itertools::chain!(
        unreached
            .iter()
            .map(|&(id, why)| prose::missed(machine, Goal::Fire(id), why)),
        pairs
            .clone()
            .map(|[one, other]| format!("not separated: {one} and {other}")),
        (suite.masked.iter()).map(|&(id, to)| format!(
            "not caught: {} leading to {}",
            machine.transition_name(id),
            &machine.states[to]
        )),
    );
    let report = SuiteReport {
        guarantee: format!(
            "the tests fire {} of {}. In those they catch every single output fault, and every \
             single transfer fault to a state that the FSM-slice separates from the right one",
            chosen.len() - unreached.len(),
            counted(chosen.len(), "transition")
        ),
        gaps: gaps.collect(),
        gave_up: unreached.iter().any(|&(_, why)| why == Miss::GaveUp),
        keys: json!({
            "unreached": unreached.iter().map(|&(id, _)| machine.transition_name(id)).collect_vec(),
            "inseparable": pairs.collect_vec(),
        }),
        ..SuiteReport::default()
    };
    Ok((suite.alphabet, suite.tests, report))
}

fn partial(machine: &Efsm, bound: usize, extra_states: usize, budget: &mut Budget) -> Built {
    let suite = from_partial_model(machine, bound, extra_states, Effort::Brief, budget)?;
    let (size, is_cut) = (
        counted(suite.model.mealy.states().len(), "configuration"),
        suite.model.is_cut,
    );
    let model = match is_cut {
        true => format!("the partial model of the first {size}"),
        false => format!("the whole unfolding of {size}"),
    };
    let beyond = "not covered: every transition that leads past the bound, and all behind those";
    let report = SuiteReport {
        guarantee: match suite.complete_up_to {
            Some(states) => format!(
                "complete for {model}: an implementation of at most {} that passes agrees with it \
                 on every word that it defines",
                counted(states, "state")
            ),
            None => format!(
                "the tests catch every single output or transfer fault of {model}. Some of its \
                 states cannot be told apart, which makes a complete suite very large"
            ),
        },
        gaps: is_cut
            .then(|| beyond.to_owned())
            .into_iter()
            .chain(unfired_notes(machine, &suite.model.unfired, is_cut))
            .collect(),
        bound: suite.complete_up_to,
        ..SuiteReport::default()
    };
    Ok((suite.model.alphabet, suite.tests, report))
}
