//! Experiments from the literature: our figures beside those of their sources.

mod bars;
mod conclusion;
mod heuristic;

use std::io::Write;

use itertools::Itertools;
use serde_json::{Value, json};

use super::error::require;
use super::expansion::stopped;
use super::report::{Lines, merge};
use super::{Model, Report, Result, Status};
use crate::draw::Charset;
use crate::engine::budget::Budget;
use crate::engine::efsm::experiments::{self, Measures};
use crate::engine::efsm::mutation::Tally;
use crate::engine::efsm::{Stopped, completed};
use crate::engine::model::Completion;
use crate::engine::model::efsm::Efsm;
use bars::{Block, Row};
use conclusion::Conclusion;

const MACHINES: [(&str, &str); 4] = [
    (
        "connection",
        include_str!("../../../machines/connection.toml"),
    ),
    ("inres", include_str!("../../../machines/inres.toml")),
    ("cash", include_str!("../../../machines/cash.toml")),
    ("lift", include_str!("../../../machines/lift.toml")),
];

/// Machines in which most transitions fire only after a long run.
const DEEP_MACHINES: [(&str, &str); 2] = [
    ("washer", include_str!("../../../machines/washer.toml")),
    ("upload", include_str!("../../../machines/upload.toml")),
];
const ALL: &str = "all machines";
const DEEP: &str = "washer and upload";

/// A claim of one of the sources, which can be put to the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "terminal", derive(clap::ValueEnum))]
pub enum Claim {
    /// Do suites for single faults catch double ones?
    DoubleFaults,
    /// Does a suite from the slices catch predicate and assignment faults?
    SliceFaults,
    /// How much does a suite from a part of the unfolding catch?
    PartialModel,
    /// Do suites from the machine catch a programmer's slips?
    ProgramFaults,
    /// How good are a preamble and a postamble, against the exact search?
    TreeHeuristic,
}

type Measure = fn(&Efsm, u64, &mut Budget) -> std::result::Result<Measures, Stopped>;

/// What the source says, how to measure it, and its figure for the measures with some word in them.
struct Plan {
    claim: &'static str,
    measure: Measure,
    figures: &'static [(&'static str, &'static str)],
    conclude: fn(&[Block]) -> Option<Conclusion>,
}

impl Claim {
    /// `None` for an experiment that is not on extended machines.
    fn plan(self) -> Option<Plan> {
        Some(match self {
            Claim::TreeHeuristic => return None,
            Claim::DoubleFaults => Plan {
                claim: "suites for single faults catch nearly all double faults",
                measure: experiments::double_faults,
                figures: &[("slices", "nearly all")],
                conclude: conclusion::on_double_faults,
            },
            Claim::SliceFaults => Plan {
                claim: "suites from the slices also do well on predicate and assignment faults",
                measure: |machine, _, budget| experiments::slice_faults(machine, budget),
                figures: &[
                    ("output", "all"),
                    ("transfer", "all, where the slice separates the states"),
                    ("", "good, with no figure"),
                ],
                conclude: conclusion::on_slice_faults,
            },
            Claim::PartialModel => Plan {
                claim: "a partial model of half the states catches about 80% of the faults",
                measure: |machine, _, budget| experiments::partial_model(machine, budget),
                figures: &[("model of half", "about 80%")],
                conclude: conclusion::on_partial_model,
            },
            Claim::ProgramFaults => Plan {
                claim: "up to 80% of some kinds of fault put into programs are caught",
                measure: |machine, _, budget| experiments::program_faults(machine, budget),
                figures: &[("", "up to 80%")],
                conclude: conclusion::on_program_faults,
            },
        })
    }
}

/// What a source claims, and what we measure.
#[derive(Default)]
pub struct ExperimentReport {
    claim: String,
    /// What the bars count.
    counted: &'static str,
    blocks: Vec<Block>,
    charset: Charset,
    /// Text that follows the bars, and the same in JSON.
    more: (String, Value),
    notes: Vec<String>,
    gave_up: bool,
    /// There is none if the work was cut short, or if the machines have nothing to measure.
    conclusion: Option<Conclusion>,
}

/// Tries a claim on these machines, or without any on some of our own. `seed` picks the samples.
pub fn experiment(
    claim: Claim,
    models: &[Model],
    seed: u64,
    charset: Charset,
    budget: &mut Budget,
) -> Result<ExperimentReport> {
    let is_sampled =
        claim == Claim::DoubleFaults || claim == Claim::TreeHeuristic && models.is_empty();
    require!(
        is_sampled || seed == 0,
        "this experiment draws nothing at random, so `--seed` does not apply"
    );
    let Some(plan) = claim.plan() else {
        return heuristic::measure(models, seed, charset, budget);
    };
    let read = |machines: &[(&str, &str)]| {
        machines
            .iter()
            .filter(|_| models.is_empty())
            .map(|&(name, text)| Model::read(text).map(|model| model.named(name)))
            .try_collect()
    };
    let (bundled, deep): (Vec<_>, Vec<_>) = (
        read(&MACHINES)?,
        read(if claim == Claim::PartialModel {
            &DEEP_MACHINES
        } else {
            &[]
        })?,
    );
    let models = bundled.iter().chain(models).collect_vec();
    let (mut done, all) = (0, 2 * models.len() + deep.len());
    let mut measure = |model: &Model, fills_gaps: bool| {
        budget.report(done, all);
        done += 1;
        let machine = model.extended(budget)?;
        let machine = if fills_gaps {
            &completed(machine, Completion::Loop, None)?
        } else {
            machine
        };
        budget
            .search(|budget| (plan.measure)(machine, seed, budget))
            .map_err(|why| stopped(machine, why))
    };
    let as_written: Vec<_> = models
        .iter()
        .map(|model| measure(model, false))
        .try_collect()?;
    // The source's machines define every input everywhere, which makes faults harder to see.
    let filled: Vec<_> = models
        .iter()
        .map(|model| measure(model, true))
        .try_collect()?;
    let deep: Vec<_> = deep
        .iter()
        .map(|model| measure(model, false))
        .try_collect()?;
    let labels = as_written.iter().take(1).flatten().enumerate();
    let blocks = labels.map(|(at, (label, _))| {
        let tallies =
            |results: &[Measures]| results.iter().map(|measures| measures[at].1).collect_vec();
        let each = models
            .iter()
            .map(|model| model.name())
            .zip(tallies(&as_written));
        let each = each.filter(|_| claim != Claim::ProgramFaults && models.len() > 1);
        let all = [
            (ALL, &as_written),
            ("all, gaps filled by loops", &filled),
            (DEEP, &deep),
        ];
        let all = all
            .into_iter()
            .filter(|(_, results)| !results.is_empty())
            .map(|(subject, results)| (subject, tallies(results).into_iter().sum::<Tally>()));
        let row = |(subject, tally): (&str, Tally)| Row {
            subject: subject.to_owned(),
            hits: tally.killed,
            out_of: tally.at_stake(),
        };
        Block {
            measure: label.clone(),
            claimed: plan
                .figures
                .iter()
                .find(|(word, _)| label.contains(word))
                .map(|&(_, figure)| figure),
            rows: each.chain(all).map(row).collect(),
        }
    });
    let undecided: usize = as_written
        .iter()
        .chain(&filled)
        .flatten()
        .map(|(_, tally)| tally.undecided)
        .sum();
    let (blocks, gave_up) = (
        blocks.collect_vec(),
        undecided > 0 && budget.spend(0).is_err(),
    );
    Ok(ExperimentReport {
        conclusion: (plan.conclude)(&blocks).filter(|_| undecided == 0),
        claim: format!("Kolomeets (2010): {}.", plan.claim),
        counted: "the mutants killed, among those that are not equivalent",
        blocks,
        charset,
        notes: Vec::from_iter(
            (undecided > 0)
                .then(|| format!("{undecided} undecided mutants are counted as not killed")),
        ),
        gave_up,
        ..ExperimentReport::default()
    })
}

impl Report for ExperimentReport {
    const KEYS: &'static [&'static str] = &["rows", "held"];

    fn status(&self) -> Status {
        Status::done_unless(self.gave_up)
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        let figures = bars::as_text(&self.blocks, self.charset) + &self.more.0;
        Ok(out.line(format_args!(
            "{}\nOurs: {}.\n{}\n\n{}",
            self.claim,
            self.counted,
            figures.trim_end(),
            self.conclusion.as_ref().map_or(
                "These figures do not decide the claim.".to_owned(),
                Conclusion::to_string
            )
        ))?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let mut object = json!({ "claim": self.claim, "status": self.status().keyword(), "rows": bars::as_json(&self.blocks) });
        let conclusion = self.conclusion.as_ref();
        merge(
            &mut object,
            json!({ "held": conclusion.map(|conclusion| conclusion.held), "conclusion": conclusion.map(Conclusion::to_string) }),
        );
        merge(&mut object, self.more.1.clone());
        Ok(object)
    }
}
