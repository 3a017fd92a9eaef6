//! Testing a real program against a machine, over standard input and output or over TCP: an input
//! a line, an output a line.

mod black_box;
mod causes;
mod junit;
mod log;
mod process;
mod protocol;
mod report;
mod results;

use std::ffi::OsString;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

pub use black_box::BlackBox;
pub use causes::{Cause, Inquiry, causes};
pub use junit::{is_junit, write_junit};
pub use log::Log;
pub use protocol::Protocol;
pub use report::RunReport;
pub use results::{Failure, Results, Seen, TestResult};

use crate::analysis::Oracle;
use crate::engine::model::{InputId, Names, Word};
use process::{GRACE, Process, Stopped};
use results::stderr_lines;

/// How long a program gets to end once its input is closed.
const TIME_TO_END: Duration = Duration::from_secs(2);
/// How long to listen for a further line from a program that is known to stay on.
const TIME_TO_LISTEN: Duration = Duration::from_millis(100);

/// How long an answer may take, and how often a failure is run again, unless the user says.
pub const USUAL_PATIENCE: Duration = Duration::from_secs(5);
pub const USUAL_RETRIES: usize = 2;

/// The program under test, and how to drive it.
#[derive(Clone, Debug)]
pub struct Program {
    pub target: Target,
    pub reset: Reset,
    /// How long one answer may take.
    pub patience: Duration,
    /// Whether to run the other tests after one has hung. Each may cost the whole patience.
    pub go_on_after_hang: bool,
}

#[derive(Clone, Debug)]
pub enum Target {
    /// With its arguments.
    Command(OsString, Vec<OsString>),
    /// At `HOST:PORT`.
    Server(String, Protocol),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reset {
    /// Each test starts the program afresh, or makes a new connection.
    Restart,
    /// This line goes between tests. After a failure the program is restarted all the same.
    Line {
        line: String,
        answer: Option<String>,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("cannot start {command}")]
    Start { command: String, source: io::Error },
    #[error(
        "cannot start {command}: before it was sent any input, {seen}{}",
        stderr_lines(errors)
    )]
    EndsAtOnce {
        command: String,
        seen: Seen,
        errors: String,
    },
    #[error("cannot connect to {address}")]
    Connect { address: String, source: io::Error },
    #[error("the input {0:?} has a line break in it, so it cannot be sent as one line")]
    NotOneLine(String),
    #[error("the reset line {0:?} is also an input of the machine")]
    ResetIsInput(String),
    #[error("interrupted")]
    Interrupted,
    #[error("cannot talk to the program")]
    Io(#[from] io::Error),
}

impl Program {
    /// Runs the tests, as many at once as there are oracles, and tells `progress` of each result.
    /// Setting `stop` ends the run. However it ends, so do the program and the processes in its group.
    pub fn run(
        &self,
        oracles: &mut [Oracle],
        tests: &[Word],
        stop: &AtomicBool,
        progress: impl Fn(&TestResult) + Sync,
    ) -> Result<Results, RunError> {
        oracles
            .iter()
            .try_for_each(|oracle| self.check_lines(oracle.inputs()))?;
        let next = AtomicUsize::new(0);
        let work = |oracle: &mut Oracle| {
            let (mut session, mut results) = (Session::new(self, stop), Vec::new());
            let mut upcoming = next.fetch_add(1, Ordering::Relaxed);
            while let Some(test) = tests.get(upcoming) {
                let (start, place) = (Instant::now(), upcoming);
                let failure =
                    session.run(oracle, test, next.load(Ordering::Relaxed) >= tests.len());
                let failure = failure
                    .inspect_err(|_| next.store(tests.len(), Ordering::Relaxed))?
                    .map(Box::new);
                if !self.go_on_after_hang
                    && failure
                        .as_ref()
                        .is_some_and(|failure| failure.seen.is_stuck())
                {
                    next.store(tests.len(), Ordering::Relaxed);
                }
                let result = TestResult {
                    time: start.elapsed(),
                    failure,
                };
                progress(&result);
                results.push((place, result));
                upcoming = next.fetch_add(1, Ordering::Relaxed);
            }
            Ok(results)
        };
        let parts: Vec<Result<Vec<_>, RunError>> = std::thread::scope(|scope| {
            let workers = oracles
                .iter_mut()
                .map(|oracle| scope.spawn(|| work(oracle)))
                .collect_vec();
            workers
                .into_iter()
                .map(|worker| {
                    worker
                        .join()
                        .unwrap_or_else(|why| std::panic::resume_unwind(why))
                })
                .collect()
        });
        // Tests are taken in order, and each that is taken is finished, so these are the first ones.
        let mut results: Vec<_> = parts.into_iter().flatten_ok().try_collect()?;
        results.sort_unstable_by_key(|&(place, _)| place);
        Ok(Results {
            skipped: tests.len() - results.len(),
            results: results.into_iter().map(|(_, result)| result).collect(),
        })
    }

    /// Runs one word on a fresh start of the program.
    pub fn probe(
        &self,
        oracle: &mut Oracle,
        word: &[InputId],
        stop: &AtomicBool,
    ) -> Result<Option<Failure>, RunError> {
        let mut session = Session {
            can_start: true,
            waits_for_the_end: false,
            ..Session::new(self, stop)
        };
        session.run(oracle, word, true)
    }

    fn check_lines(&self, inputs: &Names<InputId>) -> Result<(), RunError> {
        if let Some(name) = inputs.iter().find(|name| name.contains('\n')) {
            return Err(RunError::NotOneLine(name.to_owned()));
        }
        match &self.reset {
            Reset::Line { line, .. } if inputs.find(line).is_some() => {
                Err(RunError::ResetIsInput(line.clone()))
            }
            _ => Ok(()),
        }
    }
}

struct Session<'a> {
    program: &'a Program,
    stop: &'a AtomicBool,
    /// The program, if it has passed a test and waits for its reset line.
    running: Option<Process<'a>>,
    /// Whether the program last ended with its input. If not, a long wait would be in vain.
    ends_by_itself: bool,
    /// Whether the program has been seen to answer, or to wait for its input.
    can_start: bool,
    /// Whether the way in which the program ends is part of the test.
    waits_for_the_end: bool,
}

impl<'a> Session<'a> {
    fn new(program: &'a Program, stop: &'a AtomicBool) -> Self {
        Self {
            program,
            stop,
            running: None,
            ends_by_itself: true,
            can_start: false,
            waits_for_the_end: true,
        }
    }

    fn run(
        &mut self,
        oracle: &mut Oracle,
        test: &[InputId],
        is_last: bool,
    ) -> Result<Option<Failure>, RunError> {
        let (is_fresh, start) = (self.running.is_none(), Instant::now());
        let mut process = match self.running.take() {
            Some(process) => process,
            None => match Process::start(self.program, self.stop) {
                // An earlier test may have brought the server down, which is a finding.
                Err(RunError::Connect { .. }) if self.can_start => {
                    return Ok(Some(Failure {
                        word: Word::new(),
                        accepted: Vec::new(),
                        expected: Vec::new(),
                        seen: Seen::Refused,
                        errors: String::new(),
                    }));
                }
                started => started?,
            },
        };
        let mut so_far = Exchange::default();
        let reset = match &self.program.reset {
            Reset::Line { line, answer } if !is_fresh => {
                so_far.reset(&mut process, line, answer.as_deref())
            }
            _ => process.greet(),
        };
        let goes_on = self.program.reset != Reset::Restart && !is_last;
        let mut outcome = reset.and_then(|()| so_far.test(&mut process, oracle, test));
        if outcome.is_ok() && !goes_on && self.waits_for_the_end {
            so_far.expected.clear();
            outcome = self.let_end(&mut process);
        }
        self.can_start |=
            !so_far.accepted.is_empty() || matches!(self.program.target, Target::Server(..));
        let seen = match outcome {
            Ok(()) => {
                self.running = goes_on.then_some(process);
                return Ok(None);
            }
            Err(Stopped::Misbehaved(seen)) => seen,
            Err(Stopped::Broke(error)) => return Err(error),
        };
        let errors = process.last_errors();
        drop(process);
        if !self.can_start && matches!(seen, Seen::Exited(_) | Seen::Killed(_)) {
            self.check_start(2 * start.elapsed() + GRACE)?;
        }
        Ok(Some(Failure {
            word: test[..so_far.sent].to_vec(),
            accepted: so_far.accepted,
            expected: so_far.expected,
            seen,
            errors,
        }))
    }

    fn let_end(&mut self, process: &mut Process) -> Result<(), Stopped> {
        self.ends_by_itself = process.let_end(match self.ends_by_itself {
            true => TIME_TO_END,
            false => TIME_TO_LISTEN,
        })?;
        Ok(())
    }

    /// Tells a program that its first input kills from one that dies anyway, as an interpreter
    /// does when its script is missing.
    fn check_start(&mut self, limit: Duration) -> Result<(), RunError> {
        let mut process = Process::start(self.program, self.stop)?;
        if let (Some(seen), Target::Command(command, _)) =
            (process.ends_within(limit)?, &self.program.target)
        {
            return Err(RunError::EndsAtOnce {
                command: command.display().to_string(),
                seen,
                errors: process.last_errors(),
            });
        }
        self.can_start = true;
        Ok(())
    }
}

/// How far a test has come.
#[derive(Default)]
struct Exchange {
    sent: usize,
    accepted: Vec<String>,
    expected: Vec<String>,
}

impl Exchange {
    fn reset(
        &mut self,
        process: &mut Process,
        line: &str,
        answer: Option<&str>,
    ) -> Result<(), Stopped> {
        self.expected.extend(answer.map(str::to_owned));
        process.send(line);
        if answer.is_some() {
            self.receive(process)?;
        }
        Ok(())
    }

    fn test(
        &mut self,
        process: &mut Process,
        oracle: &mut Oracle,
        test: &[InputId],
    ) -> Result<(), Stopped> {
        oracle.reset();
        for &input in test {
            self.expected = oracle.allowed(input);
            if self.expected.is_empty() {
                break;
            }
            self.sent += 1;
            process.send(&oracle.inputs()[input]);
            let output = self.receive(process)?;
            oracle.advance(input, &output);
            self.accepted.push(output);
        }
        Ok(())
    }

    /// The expected output that the program's next line spells.
    fn receive(&mut self, process: &mut Process) -> Result<String, Stopped> {
        let line = process.receive()?;
        let Some(output) = spelled_by(&line, &self.expected) else {
            return Err(Seen::Line(line).into());
        };
        process.require_silence()?;
        Ok(output.clone())
    }
}

/// The one of these outputs that a line spells: exactly, or else but for spaces at its ends and the form of its accents.
fn spelled_by<'a>(line: &str, outputs: &'a [String]) -> Option<&'a String> {
    let loosely = |name: &&String| name.trim().nfc().eq(line.trim().nfc());
    outputs
        .iter()
        .find(|name| *name == line)
        .or_else(|| outputs.iter().find(loosely))
}
