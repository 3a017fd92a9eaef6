//! `experiment tree-heuristic`: a preamble and a postamble against the exact search.

use std::path::PathBuf;

use anyhow::Context;
use itertools::Itertools;
use serde_json::{Value, json};

use super::bars::{self, Block, Row};
use crate::cli::input::{Reading, plain};
use crate::cli::limits::Limits;
use crate::cli::machines::two::with_answers;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::draw::{Charset, aligned};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::kinds::as_mealy;
use crate::engine::model::Automaton;
use crate::engine::nondet::{Sample, Trial, random_machine, random_tree};
use crate::engine::random::Random;

const CLAIM: &str = "Kushik (2015): the deeper the fault, the shorter the postamble should be; the \
                     heuristic's worth is left unmeasured.";

/// A name, and the machines that are measured under it.
pub type Subject = (String, Vec<Automaton>);

/// The user's machines, else random trees and, to set beside them, machines with cycles.
pub fn subjects(files: &[PathBuf], reading: &Reading, seed: u64) -> Result<Vec<Subject>> {
    let own = |path: &PathBuf| {
        let (name, machine) = (
            path.display().to_string(),
            plain(reading.load(path)?.machine)?,
        );
        with_answers(&machine).context(name.clone())?;
        Ok((name, vec![as_mealy(&machine)]))
    };
    if !files.is_empty() {
        return files.iter().map(own).collect();
    }
    let random = &mut Random::new(seed);
    let trees = (0..8)
        .map(|_| random_tree((80, 2, 2), Some(5), random))
        .try_collect()?;
    let cyclic = (0..40)
        .map(|_| random_machine((8, 2, 2), 2, random))
        .try_collect()?;
    Ok(vec![
        ("8 trees of 80 states".to_owned(), trees),
        ("40 machines of 8 states with cycles".to_owned(), cyclic),
    ])
}

pub fn run(subjects: &[Subject], limits: &Limits, charset: Charset, output: &mut Output) -> Result {
    let mut trials = vec![Trial::default(); subjects.len()];
    let ended: std::result::Result<(), GaveUp> = limits.search(Budget::DEFAULT_WORK, |budget| {
        let mut each = subjects.iter().zip(&mut trials);
        each.try_for_each(|((_, all), trial)| all.iter().try_for_each(|own| trial.add(own, budget)))
    });
    let results = subjects
        .iter()
        .map(|subject| subject.0.as_str())
        .zip(&trials)
        .collect_vec();
    let blocks = results
        .iter()
        .map(|&(name, trial)| successes(name, trial))
        .collect_vec();
    if output.wants_json() {
        let depths = (results.iter())
            .flat_map(|&(name, trial)| by_depth(trial).map(move |row| to_json(name, row)));
        output.json(&json!({
            "claim": CLAIM,
            "status": ended.map_or("gave_up", |()| "found"),
            "rows": bars::as_json(&blocks),
            "depths": depths.collect::<Value>(),
        }))?;
    } else {
        output.line(format_args!(
            "{CLAIM}\nOurs: the mutants that it separates, among those that any word does."
        ))?;
        output.line(bars::as_text(&blocks, charset))?;
        output.line(
            "Means: the length of the words that it finds, and the steps of work for a mutant.",
        )?;
        for &(name, trial) in &results {
            output.line(format_args!("\n{name}\n{}", means(trial).trim_end()))?;
        }
    }
    std::io::Write::flush(output)?;
    // The clock differs from run to run, so it stays out of the results.
    for (name, trial) in results {
        let ratio = |(_, own): (_, &Sample)| {
            format!("{:.1}", own.exact.time.div_duration_f64(own.heuristic.time))
        };
        let ratios = by_depth(trial).map(ratio).join(", ");
        note(format_args!(
            "{name}: by depth, the exact search took {ratios} times the time"
        ));
    }
    if let Err(why) = ended {
        note(format_args!(
            "the search {why}; only the mutants before that are counted"
        ));
    }
    Ok(ended.map_or(Status::GaveUp, |()| Status::Yes))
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
        "work": work,
        "exact_work": exact_work,
    })
}
