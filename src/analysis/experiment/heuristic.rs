//! A preamble and a postamble, measured against the exact search.

use itertools::Itertools;
use serde_json::{Value, json};

use super::ExperimentReport;
use super::bars::{Block, Row};
use super::conclusion::Conclusion;
use crate::analysis::{Error, Model, Result};
use crate::draw::{Charset, aligned};
use crate::engine::budget::Budget;
use crate::engine::model::Automaton;
use crate::engine::nondet::{Sample, Trial, random_machine, random_tree};
use crate::engine::random::Random;

const CLAIM: &str = "Kushik (2015): the deeper the fault, the shorter the postamble should be; the \
                     heuristic's worth is left unmeasured.";

/// Random trees and, to set beside them, machines with cycles.
fn random_subjects(seed: u64) -> Result<Vec<(&'static str, Vec<Automaton>)>> {
    let random = &mut Random::new(seed);
    let trees = (0..8)
        .map(|_| random_tree((80, 2, 2), Some(5), random))
        .try_collect();
    let trees = trees.map_err(|why| Error::Unsuitable(why.to_string()))?;
    let cyclic = (0..40)
        .map(|_| random_machine((8, 2, 2), 2, random))
        .try_collect()?;
    Ok(vec![
        ("8 trees of 80 states", trees),
        ("40 machines of 8 states with cycles", cyclic),
    ])
}

pub(super) fn measure(
    models: &[Model],
    seed: u64,
    charset: Charset,
    budget: &mut Budget,
) -> Result<ExperimentReport> {
    let mut subjects = if models.is_empty() {
        random_subjects(seed)?
    } else {
        Vec::new()
    };
    for model in models {
        subjects.push((model.name(), vec![model.answering(budget)?]));
    }
    let mut trials = subjects
        .iter()
        .map(|&(name, _)| (name, Trial::default()))
        .collect_vec();
    let ended = budget.search(|budget| {
        let (mut done, all) = (
            0,
            subjects
                .iter()
                .flat_map(|(_, machines)| machines)
                .map(|machine| machine.states().len())
                .sum(),
        );
        let mut each = subjects.iter().zip(&mut trials);
        each.try_for_each(|((_, machines), (_, trial))| {
            machines.iter().try_for_each(|machine| {
                budget.report(done, all);
                done += machine.states().len();
                trial.add(machine, budget)
            })
        })
    });
    let depths = trials
        .iter()
        .flat_map(|(name, trial)| by_depth(trial).map(move |row| to_json(name, row)));
    let tables = trials
        .iter()
        .map(|(name, trial)| format!("\n{name}\n{}", means(trial)))
        .join("");
    // The clock differs from run to run, so it stays out of the results.
    let times = trials.iter().map(|(name, trial)| {
        let ratios = by_depth(trial)
            .map(|(_, sample)| sample.exact.time.div_duration_f64(sample.heuristic.time));
        format!(
            "{name}: by depth, the exact search took {:.1} times the time",
            ratios.format(", ")
        )
    });
    let cut = ended
        .err()
        .map(|why| format!("the search {why}; only the mutants before that are counted"));
    Ok(ExperimentReport {
        claim: CLAIM.to_owned(),
        counted: "the mutants that it separates, among those that any word does",
        blocks: trials
            .iter()
            .map(|(name, trial)| successes(name, trial))
            .collect(),
        charset,
        more: (
            format!(
                "\nMeans: the length of the words that it finds, and the steps of work for a mutant.\nThe last column has the longest postamble, and the number of states.\n{tables}"
            ),
            json!({ "depths": depths.collect::<Value>() }),
        ),
        notes: times.chain(cut).collect(),
        gave_up: ended.is_err(),
        conclusion: trials
            .first()
            .filter(|_| ended.is_ok())
            .and_then(|(name, trial)| conclude(name, trial)),
    })
}

fn conclude(name: &str, trial: &Trial) -> Option<Conclusion> {
    let longest = by_depth(trial)
        .filter(|(_, sample)| sample.by_heuristic > 0)
        .map(|(_, sample)| sample.longest_postamble)
        .collect_vec();
    (longest.len() > 1).then(|| Conclusion {
        held: longest.is_sorted_by(|one, deeper| one >= deeper) && longest.first() > longest.last(),
        because: format!(
            "on {name}, the longest postamble by depth is {}",
            longest.iter().format(", ")
        ),
    })
}

fn by_depth(trial: &Trial) -> impl Iterator<Item = (usize, &Sample)> {
    (1..)
        .zip(&trial.by_depth)
        .filter(|(_, sample)| sample.mutants > 0)
}

fn successes(name: &str, trial: &Trial) -> Block {
    let rows = by_depth(trial).map(|(depth, sample)| Row {
        subject: format!("fault at depth {depth}"),
        hits: sample.by_heuristic,
        out_of: sample.separable,
    });
    Block {
        measure: name.to_owned(),
        claimed: None,
        rows: rows.collect(),
    }
}

/// The length of the heuristic's words and of the shortest, then the work of each search.
fn averages(sample: &Sample) -> [Option<f64>; 4] {
    let mean = |sum: f64, count: usize| (count > 0).then(|| sum / count as f64);
    [
        mean(sample.heuristic_inputs as f64, sample.by_heuristic),
        mean(sample.shortest_inputs as f64, sample.by_heuristic),
        mean(sample.heuristic.work as f64, sample.mutants),
        mean(sample.exact.work as f64, sample.mutants),
    ]
}

fn means(trial: &Trial) -> String {
    let headings = [
        "  depth",
        "mutants",
        "separable",
        "length",
        "shortest",
        "work",
        "exact search",
        "postamble / states",
    ];
    let rows = by_depth(trial).map(|(depth, sample)| {
        let counts = [
            format!("  {depth}"),
            sample.mutants.to_string(),
            sample.separable.to_string(),
        ];
        let figure = |(mean, digits): (Option<f64>, usize)| {
            mean.map_or("-".into(), |mean| format!("{mean:.digits$}"))
        };
        counts
            .into_iter()
            .chain(averages(sample).into_iter().zip([2, 2, 0, 0]).map(figure))
            .chain([format!("{} / {}", sample.longest_postamble, sample.states)])
            .collect()
    });
    aligned(
        [headings.map(String::from).to_vec()]
            .into_iter()
            .chain(rows),
    )
}

fn to_json(name: &str, (depth, sample): (usize, &Sample)) -> Value {
    let [length, shortest, work, exact_work] = averages(sample);
    json!({
        "subject": name,
        "depth": depth,
        "mutants": sample.mutants,
        "separable": sample.separable,
        "by_heuristic": sample.by_heuristic,
        "length": length,
        "shortest": shortest,
        "longest_postamble": sample.longest_postamble,
        "states": sample.states,
        "work": work,
        "exact_work": exact_work,
    })
}
