//! The user's suite on a real program, a server or a log.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow, ensure};

use super::file_sync::typed_path;
use super::preparing::allowance;
use crate::analysis::{Model, Oracle, Report, Tests};
use crate::engine::budget::Budget;
use crate::format::{Encoding, ReadError};
use crate::runner::{
    Log, Program, Protocol, Reset, RunReport, Target, USUAL_PATIENCE, USUAL_RETRIES, causes,
};
use crate::store::files::read_text;
use crate::tui::job::Job;

pub const HOW_TO_NAME_IT: &str = "A shell command; or `connect HOST:PORT`, with a protocol file after it if it needs one; or `log FILE`.";

/// Whether every test passed, and the report.
type Ran = Result<(bool, String)>;

/// Dropping it ends the run, and the program with it.
pub struct Running {
    job: Job<Ran>,
    stop: Arc<AtomicBool>,
}

fn read_file<T>(name: &str, reader: impl FnOnce(&str) -> Result<T, ReadError>) -> Result<T> {
    let text = read_text(&typed_path(name), Encoding::UTF_8)
        .map_err(|why| anyhow!("cannot read {name}: {why}"))?;
    reader(&text).map_err(|why| anyhow!(why.render(name, &text)))
}

fn run(model: &Model, suite: &str, named: &str, stop: &AtomicBool, budget: &mut Budget) -> Ran {
    let log = named
        .strip_prefix("log ")
        .map(|name| read_file(name.trim(), Log::read))
        .transpose()?;
    let tests = log.as_ref().map_or_else(
        || Tests::read(suite, model, budget),
        |log| Ok(log.tests.clone()),
    )?;
    let (mut oracle, tests) = Oracle::for_tests(model, &tests, budget)?;
    ensure!(!tests.is_empty(), "there are no tests");
    let target = match named
        .strip_prefix("connect ")
        .map(|rest| rest.trim().split_once(' ').unwrap_or((rest.trim(), "")))
    {
        Some((address, "")) => Target::Server(address.to_owned(), Protocol::default()),
        Some((address, file)) => {
            Target::Server(address.to_owned(), read_file(file.trim(), Protocol::read)?)
        }
        None => Target::Command("sh".into(), vec!["-c".into(), named.into()]),
    };
    let program = Program {
        target,
        reset: Reset::Restart,
        patience: USUAL_PATIENCE,
        go_on_after_hang: false,
    };
    let results = match &log {
        Some(log) => log.check(&mut oracle, &tests),
        None => program.run(std::slice::from_mut(&mut oracle), &tests, stop, |_| {})?,
    };
    let causes = causes(
        model,
        &mut oracle,
        (log.is_none().then_some(&program), USUAL_RETRIES),
        &tests,
        &results,
        stop,
    )?;
    let report = RunReport {
        results: &results,
        inputs: oracle.inputs(),
        causes: &causes,
        reset: &program.reset,
    };
    Ok((results.failed() == 0, report.text()?))
}

impl Running {
    pub fn start(model: Arc<Model>, suite: String, named: String) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let flag = stop.clone();
        Self {
            job: Job::start(allowance(true), move |budget| {
                run(&model, &suite, named.trim(), &flag, budget)
            }),
            stop,
        }
    }

    pub fn poll(&self) -> Option<Ran> {
        self.job
            .poll()
            .inspect(|_| self.stop.store(true, Ordering::Relaxed))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        /// Each is a millisecond. The tutor may be quitting, and must not leave the program behind.
        const POLLS: usize = 200;
        if !self.stop.swap(true, Ordering::Relaxed) {
            drop((0..POLLS).find_map(|_| self.job.poll()));
        }
    }
}
