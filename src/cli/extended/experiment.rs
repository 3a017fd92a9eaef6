//! `experiment`: our figures beside those of a source.

use std::path::PathBuf;

use clap::ValueEnum;
use itertools::Itertools;
use serde_json::json;

use super::bars::{self, Block, Row};
use super::heuristic;
use crate::cli::input::Reading;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::terminal::charset;
use crate::cli::unfolding::{efsm_of, failure};
use crate::cli::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::efsm::experiments::{self, Measures};
use crate::engine::efsm::mutation::Tally;
use crate::engine::efsm::{Stopped, completed};
use crate::engine::model::Completion;
use crate::engine::model::efsm::Efsm;
use crate::format;

const MACHINES: [(&str, &str); 4] = [
    (
        "connection",
        include_str!("../../../machines/connection.toml"),
    ),
    ("inres", include_str!("../../../machines/inres.toml")),
    ("cash", include_str!("../../../machines/cash.toml")),
    ("lift", include_str!("../../../machines/lift.toml")),
];

#[derive(clap::Args)]
pub struct Experiment {
    #[arg(ignore_case = true)]
    name: Name,
    /// The machines to try it on [default: some of our own]
    files: Vec<PathBuf>,
    /// Picks the samples
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Use ASCII characters only
    #[arg(long)]
    ascii: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Name {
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
}

impl Name {
    /// `None` for an experiment that is not on extended machines.
    fn plan(self) -> Option<Plan> {
        Some(match self {
            Name::TreeHeuristic => return None,
            Name::DoubleFaults => Plan {
                claim: "suites for single faults catch nearly all double faults",
                measure: experiments::double_faults,
                figures: &[("slices", "nearly all")],
            },
            Name::SliceFaults => Plan {
                claim: "suites from the slices also do well on predicate and assignment faults",
                measure: |machine, _, budget| experiments::slice_faults(machine, budget),
                figures: &[
                    ("output", "all"),
                    ("transfer", "all, where the slice separates the states"),
                    ("", "good, with no figure"),
                ],
            },
            Name::PartialModel => Plan {
                claim: "a partial model of half the states catches about 80% of the faults",
                measure: |machine, _, budget| experiments::partial_model(machine, budget),
                figures: &[("half", "about 80%")],
            },
            Name::ProgramFaults => Plan {
                claim: "up to 80% of some kinds of fault put into programs are caught",
                measure: |machine, _, budget| experiments::program_faults(machine, budget),
                figures: &[("", "up to 80%")],
            },
        })
    }
}

impl Experiment {
    pub fn run(self, output: &mut Output) -> Result {
        let Some(plan) = self.name.plan() else {
            let subjects = heuristic::subjects(&self.files, &self.reading, self.seed)?;
            return heuristic::run(&subjects, &self.limits, charset(self.ascii), output);
        };
        let claim = format!("Kolomeets (2010): {}.", plan.claim);
        let counted = "Ours: the mutants killed, among those that are not equivalent.";
        let blocks = self.on_extended_machines(&plan)?;
        if output.wants_json() {
            output.json(&json!({ "claim": claim, "rows": bars::as_json(&blocks) }))?;
        } else {
            let table = bars::as_text(&blocks, charset(self.ascii));
            output.line(format_args!("{claim}\n{counted}\n{}", table.trim_end()))?;
        }
        Ok(Status::Yes)
    }

    fn machines(&self) -> Result<Vec<(String, Efsm)>> {
        let bundled = MACHINES.iter().filter(|_| self.files.is_empty());
        let bundled = bundled.map(|&(name, text)| Ok((name.to_owned(), format::read(text, None)?)));
        let given =
            (self.files.iter()).map(|own| Ok((own.display().to_string(), self.reading.load(own)?)));
        let extended = |loaded: Result<(String, format::Loaded)>| {
            loaded.and_then(|(name, own)| Ok((name, efsm_of(own.machine)?)))
        };
        bundled.chain(given).map(extended).collect()
    }

    fn on_extended_machines(&self, plan: &Plan) -> Result<Vec<Block>> {
        let measured = |machine: &Efsm| {
            let work = |budget: &mut Budget| (plan.measure)(machine, self.seed, budget);
            (self.limits.search(Budget::DEFAULT_WORK, work)).map_err(|why| failure(machine, why))
        };
        // The source's machines define every input everywhere, which makes faults harder to see.
        let (machines, mut results) = (self.machines()?, Vec::new());
        for (_, machine) in &machines {
            let filled = completed(machine, Completion::Loop, None)?;
            results.push((measured(machine)?, measured(&filled)?));
        }
        let tallies = results.iter().flat_map(|own| own.0.iter().chain(&own.1));
        if let undecided @ 1.. = tallies.map(|own| own.1.undecided).sum() {
            note(format_args!(
                "{undecided} undecided mutants are counted as not killed"
            ));
        }
        let labels = results.iter().take(1).flat_map(|own| &own.0).enumerate();
        let blocks = labels.map(|(at, (label, _))| {
            let each = machines.iter().zip(&results);
            let mut tallies = each
                .map(|(own, result)| (&*own.0, result.0[at].1))
                .collect_vec();
            let all: Tally = tallies.iter().map(|own| own.1).sum();
            tallies.retain(|_| self.name != Name::ProgramFaults && machines.len() > 1);
            let filled = results.iter().map(|own| own.1[at].1).sum();
            tallies.extend([
                ("all, as written", all),
                ("all, gaps filled by loops", filled),
            ]);
            let rows = tallies.into_iter().map(|(subject, tally)| Row {
                subject: subject.to_owned(),
                hits: tally.killed,
                out_of: tally.at_stake(),
            });
            let figure = plan.figures.iter().find(|own| label.contains(own.0));
            Block {
                measure: label.clone(),
                claimed: figure.map(|own| own.1),
                rows: rows.collect(),
            }
        });
        Ok(blocks.collect())
    }
}
