//! The checking experiment for a specification that may be nondeterministic.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{SuiteOptions, SuiteReport, TestSink};
use crate::analysis::prose::nondet::{write_change, write_mutant, write_transition};
use crate::analysis::{Model, Result};
use crate::engine::budget::Budget;
use crate::engine::model::Transition;
use crate::engine::nondet::{Experiment, Fate, Mutant, Strategy};
use crate::format::wording::{counted, listed};
use crate::format::words::write_word;

/// There is a search for each mutant, and a million mutants are common.
pub(in crate::analysis) const WORK: u64 = 10 * Budget::DEFAULT_WORK;

/// Every single fault of a machine, each with a word that shows it for sure, if there is one.
pub fn checking_experiment(
    model: &Model,
    strategy: Strategy,
    budget: &mut Budget,
) -> Result<Experiment> {
    let machine = model.answering(budget)?;
    Ok(budget.stage(WORK, |budget| Experiment::of(&machine, strategy, budget)))
}

pub(super) fn build(
    model: &Model,
    options: &SuiteOptions,
    budget: &mut Budget,
    sink: &mut impl TestSink,
) -> Result<SuiteReport> {
    let experiment = checking_experiment(
        model,
        if options.exact {
            Strategy::Exact
        } else {
            Strategy::Preamble
        },
        budget,
    )?;
    sink.take_all(experiment.machine().inputs(), experiment.tests())?;
    let tally = experiment.tally();
    let mut guarantee = format!(
        "the tests separate {} of {} with a single output or transfer fault; no word separates {}",
        tally.separated,
        counted(tally.total(), "mutant"),
        tally.inseparable
    );
    guarantee.extend(
        experiment
            .gave_up
            .map(|why| format!("; NOT COMPLETE: for {} the search {why}", tally.undecided)),
    );
    Ok(SuiteReport {
        guarantee,
        gave_up: experiment.gave_up.is_some(),
        gaps: if options.mutants {
            Vec::new()
        } else {
            first_inseparable(&experiment)
        },
        experiment: Some((experiment, options.mutants)),
        ..SuiteReport::default()
    })
}

/// Some mutants of a transition; `None` for all, so that a tree's list grows only with its size.
type Group = (Transition, Option<Vec<Mutant>>);

fn with_fate(experiment: &Experiment, wanted: Fate) -> impl Iterator<Item = Group> {
    experiment.places().filter_map(move |place| {
        let tally = experiment.tally_at(place);
        let count = if wanted == Fate::Undecided {
            tally.undecided
        } else {
            tally.inseparable
        };
        let mutants = experiment
            .fates_at(place)
            .filter(|&(_, fate)| fate == wanted);
        let some = (1..tally.total())
            .contains(&count)
            .then(|| mutants.map(|(mutant, _)| mutant).collect());
        (count > 0).then_some((experiment.machine().transitions()[place], some))
    })
}

fn first_inseparable(experiment: &Experiment) -> Vec<String> {
    const MOST_TRANSITIONS: usize = 8;
    let (machine, mut groups) = (
        experiment.machine(),
        with_fate(experiment, Fate::Inseparable),
    );
    let told = groups
        .by_ref()
        .take(MOST_TRANSITIONS)
        .map(|(transition, mutants)| {
            let transition = write_transition(machine, transition);
            match mutants {
                Some(some) => format!(
                    "inseparable: {transition} {}",
                    listed(some.iter().map(|&mutant| write_change(machine, mutant)))
                ),
                None => format!("inseparable: every fault of {transition}"),
            }
        });
    let mut told = told.collect_vec();
    told.extend(
        groups
            .next()
            .map(|_| "there are more: `--mutants` lists every mutant".to_owned()),
    );
    told
}

pub(super) fn mutant_lines(experiment: &Experiment) -> impl Iterator<Item = String> {
    let machine = experiment.machine();
    experiment.fates().map(move |(mutant, fate)| {
        let word = match fate {
            Fate::Separated(node) => write_word(&experiment.word(node), machine.inputs()),
            Fate::Inseparable => "nothing separates it".into(),
            Fate::Undecided => "undecided".into(),
        };
        format!("{}: {word}", write_mutant(machine, mutant))
    })
}

pub(super) fn keys(experiment: &Experiment, lists_mutants: bool) -> Value {
    let (machine, tally) = (experiment.machine(), experiment.tally());
    let group = |(transition, mutants): Group| {
        let mut group = json!({ "transition": write_transition(machine, transition), "all": mutants.is_none() });
        if let Some(mutants) = mutants {
            let (outputs, targets): (Vec<&Mutant>, _) =
                mutants.iter().partition(|mutant| mutant.is_output_fault());
            group["outputs"] = outputs
                .iter()
                .map(|mutant| &machine.outputs()[mutant.changed.output])
                .collect();
            group["targets"] = targets
                .iter()
                .map(|mutant| &machine.states()[mutant.changed.target])
                .collect();
        }
        group
    };
    let mut keys = json!({ "mutants": tally.total(), "separated": tally.separated });
    keys["inseparable"] = with_fate(experiment, Fate::Inseparable)
        .map(group)
        .collect();
    keys["undecided"] = with_fate(experiment, Fate::Undecided).map(group).collect();
    if lists_mutants {
        let words = experiment.fates().filter_map(|(mutant, fate)| match fate {
            Fate::Separated(node) => Some(json!({
                "mutant": write_mutant(machine, mutant),
                "word": machine.inputs().spell(&experiment.word(node)),
            })),
            Fate::Inseparable | Fate::Undecided => None,
        });
        keys["words"] = words.collect();
    }
    keys
}
