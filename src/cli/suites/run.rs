//! `run`: test a real program against the machine.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use serde_json::{Value, json};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::consts::signal::SIGHUP;

use super::extended::{InterpreterOracle, read_tests};
use super::suite_file::MachineAndSuite;
use crate::cli::input::table;
use crate::cli::limits::seconds;
use crate::cli::output::note;
use crate::cli::unfolding::efsm_of;
use crate::cli::{Output, Result};
use crate::engine::model::{InputId, Machine, Names, Word};
use crate::format::wording::counted;
use crate::format::words::write_word;
use crate::runner::{
    AnswerOracle, Failure, Oracle, Program, Report, Reset, Seen, TableOracle, is_junit, write_junit,
};
use crate::store::files::write_atomically;

/// How many failing prefixes the text shows.
const FAILURES_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// Reset the program by sending this line, not by starting it again
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    reset: Option<String>,
    /// The line that answers the reset line, if the program prints one
    #[arg(
        long,
        value_name = "LINE",
        requires = "reset",
        allow_hyphen_values = true
    )]
    reset_answer: Option<String>,
    /// How long one answer may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "5")]
    timeout: Duration,
    /// Run the other tests even after one has hung
    #[arg(long)]
    keep_going: bool,
    /// Write a JUnit XML report; only an earlier report is replaced
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    files: MachineAndSuite,
    /// The program and its arguments. It reads an input a line and prints an output a line
    #[arg(last = true, required = true, help_heading = None::<&str>)]
    program: Vec<OsString>,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        self.junit.as_deref().map(check_replaceable).transpose()?;
        let machine = match self.files.machine()? {
            Machine::Plain(automaton) if !automaton.is_deterministic() => {
                let (machine, tests) = super::separating::load(&automaton, &self.files)?;
                return self.test(&mut AnswerOracle::new(&machine), &tests, output);
            }
            Machine::Plain(automaton) => table(&automaton)?,
            other => {
                let machine = efsm_of(other)?;
                let (alphabet, tests) = read_tests(&machine, &self.files)?;
                return self.test(
                    &mut InterpreterOracle::new(&machine, &alphabet),
                    &tests,
                    output,
                );
            }
        };
        let tests = self.files.defined_tests(&machine)?;
        self.test(&mut TableOracle::new(&machine), &tests, output)
    }

    /// Runs the tests against a specification of any kind, and reports.
    fn test(&self, oracle: &mut dyn Oracle, tests: &[Word], output: &mut Output) -> Result {
        ensure!(
            tests.iter().any(|test| !test.is_empty()),
            "the suite has no tests"
        );
        // A wrong path then comes to light at once, and a run that is cut short leaves no old report.
        let not_run = Report {
            results: Vec::new(),
            skipped: tests.len(),
        };
        self.save(&not_run, oracle.inputs(), tests)?;
        let report = self.drive(oracle, tests)?;
        self.save(&report, oracle.inputs(), tests)?;
        if output.wants_json() {
            output.json(&to_json(&report, oracle.inputs()))?;
        } else {
            print(&report, oracle.inputs(), output)?;
        }
        self.advise(&report);
        Ok(Some(report.failed() == 0).into())
    }

    fn save(&self, report: &Report, inputs: &Names<InputId>, tests: &[Word]) -> Result<()> {
        let Some(path) = &self.junit else {
            return Ok(());
        };
        let name = self.files.input.file.display().to_string();
        let saved = write_atomically(path, |file| write_junit(&name, inputs, tests, report, file));
        saved.with_context(|| format!("cannot write {}", path.display()))
    }

    fn drive(&self, oracle: &mut dyn Oracle, tests: &[Word]) -> Result<Report> {
        let (command, arguments) = self.program.split_first().context("no program is named")?;
        let answer = self.reset_answer.clone();
        let program = Program {
            command: command.clone(),
            arguments: arguments.to_vec(),
            reset: (self.reset.clone()).map_or(Reset::Restart, |line| Reset::Line { line, answer }),
            patience: self.timeout,
            go_on_after_hang: self.keep_going,
        };
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} tests{msg}, {eta} left")?;
        let bar = ProgressBar::new(tests.len() as u64).with_style(style);
        let bar = bar.with_finish(ProgressFinish::AndClear);
        let mut failed = 0;
        let report = holding_signals(move |stop| {
            program.run(oracle, tests, stop, |result| {
                if result.failure.is_some() {
                    failed += 1;
                    bar.set_message(format!(", {failed} failed"));
                }
                bar.inc(1);
            })
        });
        Ok(report??)
    }

    /// Points to the usual causes of a program that cannot be tested at all.
    fn advise(&self, report: &Report) {
        let failures = report.failures();
        let never_answered =
            |failure: &Failure| failure.word.len() == 1 && matches!(failure.seen, Seen::Hung(_));
        if failures.iter().any(|(failure, _)| never_answered(failure)) {
            note(
                "the program must flush its output after each line; a slow one needs a longer `--timeout`",
            );
        }
        if report.skipped > 0 {
            note("the run stopped because a test hung; `--keep-going` runs the rest");
        }
        if failures
            .iter()
            .any(|(failure, _)| failure.expected.is_empty())
        {
            note("when its input ends, the program must print nothing more and exit with status 0");
        }
        let after_reset =
            |&(failure, _): &(&Failure, _)| failure.word.len() == 1 && failure.accepted.is_empty();
        if self.reset.is_some() && self.reset_answer.is_none() && failures.iter().any(after_reset) {
            note("if the program answers the reset line, name that answer with `--reset-answer`");
        }
    }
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

/// Runs `job` with a flag that is set when we are told to quit, and only then quits. The program
/// under test has a process group of its own, so Ctrl-C would not reach it.
fn holding_signals<T>(job: impl FnOnce(&AtomicBool) -> T) -> Result<T> {
    let [stop, finished] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    let received = Arc::new(AtomicUsize::new(0));
    for &signal in TERM_SIGNALS.iter().chain(&[SIGHUP]) {
        signal_hook::flag::register_conditional_default(signal, finished.clone())?;
        signal_hook::flag::register_usize(signal, received.clone(), signal as usize)?;
        signal_hook::flag::register(signal, stop.clone())?;
    }
    let result = job(&stop);
    finished.store(true, Ordering::SeqCst);
    if let signal @ 1.. = received.load(Ordering::SeqCst) {
        signal_hook::low_level::emulate_default_handler(signal as i32)?;
    }
    Ok(result)
}

fn to_json(report: &Report, inputs: &Names<InputId>) -> Value {
    let failures = report.failures().into_iter().map(|(failure, places)| {
        let seen = match &failure.seen {
            Seen::Line(line) => Some(line),
            _ => None,
        };
        json!({
            "word": inputs.spell(&failure.word),
            "accepted": failure.accepted,
            "expected": failure.expected,
            "seen": seen,
            "kind": failure.seen.kind(),
            "message": failure.summary(),
            "stderr": failure.errors,
            "tests": places.iter().map(|place| place + 1).collect_vec(),
        })
    });
    json!({
        "passed": report.passed(),
        "failed": report.failed(),
        "skipped": report.skipped,
        "failures": failures.collect_vec(),
    })
}

fn print(report: &Report, inputs: &Names<InputId>, output: &mut Output) -> Result<()> {
    let failures = report.failures();
    for (failure, places) in failures.iter().take(FAILURES_SHOWN) {
        let others = match places.len() - 1 {
            0 => String::new(),
            others => format!(" and {}", counted(others, "other")),
        };
        let prefix = write_word(&failure.word, inputs);
        output.line(format_args!(
            "FAILED test {}{others}, at {prefix}",
            places[0] + 1
        ))?;
        for line in [failure.summary(), failure.details(inputs)]
            .iter()
            .flat_map(|text| text.lines())
        {
            output.line(format_args!("  {line}"))?;
        }
        output.line("")?;
    }
    if failures.len() > FAILURES_SHOWN {
        let all = failures.len();
        output.line(format_args!(
            "These are the shortest of {all} failing prefixes; `--json` lists all."
        ))?;
    }
    let skipped = match report.skipped {
        0 => String::new(),
        skipped => format!(", {skipped} not run"),
    };
    Ok(output.line(format_args!(
        "{} passed, {} failed{skipped}",
        report.passed(),
        report.failed()
    ))?)
}
