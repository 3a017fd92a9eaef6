//! `run`: test a real program against the machine.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::limits::seconds;
use super::system::{SystemFlags, holding_signals};
use super::{Limits, MachineAndSuite, Output, Result};
use crate::analysis::{Oracle, Report, Tests};
use crate::engine::model::Word;
use crate::runner::{
    Log, Program, Reset, Results, RunReport, USUAL_RETRIES, causes, is_junit, write_junit,
};
use crate::store::files::write_atomically;

#[derive(clap::Args)]
pub struct Arguments {
    /// How long one answer may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "5")]
    timeout: Duration,
    /// Run the other tests even after one has hung
    #[arg(long)]
    keep_going: bool,
    /// How often to run a failure again, to tell a flaky program from a wrong one
    #[arg(long, value_name = "N", default_value_t = USUAL_RETRIES)]
    retries: usize,
    /// Run nothing but the suite: do not confirm or shrink a failure
    #[arg(long, conflicts_with = "retries")]
    no_shrink: bool,
    /// How many tests to run at once, each on a program or a connection of its own
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    jobs: u8,
    /// Run nothing: the suite file is a recorded log, with an input and its output on each line
    #[arg(long, conflicts_with_all = ["program", "connect", "reset", "timeout", "keep_going", "retries", "no_shrink", "jobs"])]
    log: bool,
    /// Write a JUnit XML report; only an earlier report is replaced
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Give up flattening a statechart after this many steps of work
    #[arg(long, value_name = "WORK")]
    budget: Option<u64>,
    #[command(flatten)]
    files: MachineAndSuite,
    #[command(flatten)]
    system: SystemFlags,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        self.junit.as_deref().map(check_replaceable).transpose()?;
        let (model, suite) = self.files.read()?;
        output.promise(RunReport::KEYS);
        let limits = Limits {
            budget: self.budget,
            timeout: None,
        };
        let log = self.log.then(|| suite.parse(Log::read)).transpose()?;
        let prepared = limits.spend([&model], |budget| {
            let tests = log.as_ref().map_or_else(
                || Tests::read(&suite.text, &model, budget),
                |log| Ok(log.tests.clone()),
            )?;
            Oracle::for_tests(&model, &tests, budget)
        });
        let (mut oracle, tests) = prepared.map_err(|error| suite.blame(error.into()))?;
        ensure!(
            tests.iter().any(|test| !test.is_empty()),
            "the suite has no tests"
        );

        let (program, inputs) = (
            (!self.log)
                .then(|| self.system.program(self.timeout, self.keep_going))
                .transpose()?,
            oracle.inputs().clone(),
        );
        let save = |results: &Results| -> Result<()> {
            let Some(path) = &self.junit else {
                return Ok(());
            };
            let saved = write_atomically(path, |file| {
                write_junit(model.name(), &inputs, &tests, results, file)
            });
            saved.with_context(|| format!("cannot write {}", path.display()))
        };
        // A wrong path then comes to light at once, and a run that is cut short leaves no old report.
        save(&Results {
            results: Vec::new(),
            skipped: tests.len(),
        })?;
        let results = match (&program, &log) {
            (Some(program), _) => {
                drive(program, &mut vec![oracle.clone(); self.jobs.into()], &tests)?
            }
            (None, log) => log
                .as_ref()
                .context("no program is named")?
                .check(&mut oracle, &tests),
        };
        save(&results)?;
        let probed = (program.as_ref().filter(|_| !self.no_shrink), self.retries);
        let causes =
            holding_signals(|stop| causes(&model, &mut oracle, probed, &tests, &results, stop))??;
        output.report(&RunReport {
            results: &results,
            inputs: &inputs,
            causes: &causes,
            reset: program
                .as_ref()
                .map_or(&Reset::Restart, |program| &program.reset),
        })
    }
}

fn drive(program: &Program, oracles: &mut [Oracle], tests: &[Word]) -> Result<Results> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} tests{msg}, {eta} left")?;
    let bar = ProgressBar::new(tests.len() as u64).with_style(style);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    let failed = AtomicUsize::new(0);
    let report = holding_signals(move |stop| {
        program.run(oracles, tests, stop, |result| {
            if result.failure.is_some() {
                bar.set_message(format!(
                    ", {} failed",
                    failed.fetch_add(1, Ordering::Relaxed) + 1
                ));
            }
            bar.inc(1);
        })
    });
    Ok(report??)
}

/// A slip such as `--junit suite.txt` must not cost the user a file. A device or a pipe holds none.
fn check_replaceable(path: &Path) -> Result<()> {
    const ENOUGH: u64 = 1 << 16;
    if path.is_file() {
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(ENOUGH).read_to_end(&mut start));
        read.with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            start.is_empty() || is_junit(&String::from_utf8_lossy(&start)),
            "{} is not a JUnit report, so `--junit` will not replace it",
            path.display()
        );
    }
    Ok(())
}
