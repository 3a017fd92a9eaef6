//! Testing a real program against a machine, over standard input and output: an input a line, an
//! output a line.

mod junit;
mod process;
mod report;
mod results;

use std::ffi::OsString;
use std::io;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use unicode_normalization::UnicodeNormalization;

pub use junit::{is_junit, write_junit};
pub use report::RunReport;
pub use results::{Failure, Results, Seen, TestResult};

use crate::analysis::Oracle;
use crate::engine::model::{InputId, Word};
use process::{GRACE, Process, Stopped};
use results::stderr_lines;

/// How long a program gets to end once its input is closed.
const TIME_TO_END: Duration = Duration::from_secs(2);
/// How long to listen for a further line from a program that is known to stay on.
const TIME_TO_LISTEN: Duration = Duration::from_millis(100);

/// The program under test, and how to drive it.
#[derive(Clone, Debug)]
pub struct Program {
    pub command: OsString,
    pub arguments: Vec<OsString>,
    pub reset: Reset,
    /// How long one answer may take.
    pub patience: Duration,
    /// Whether to run the other tests after one has hung. Each may cost the whole patience.
    pub go_on_after_hang: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reset {
    /// Each test starts the program afresh.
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
    /// Runs the tests in order, and tells `progress` of each result. Setting `stop` ends the run.
    /// However it ends, so do the program and the processes in its group.
    pub fn run(
        &self,
        oracle: &mut Oracle,
        tests: &[Word],
        stop: &AtomicBool,
        mut progress: impl FnMut(&TestResult),
    ) -> Result<Results, RunError> {
        self.check_lines(oracle)?;
        let mut session = Session {
            program: self,
            stop,
            running: None,
            ends_by_itself: true,
            can_start: false,
        };
        let mut results = Vec::with_capacity(tests.len());
        for test in tests {
            let start = Instant::now();
            let is_last = results.len() + 1 == tests.len();
            let failure = session.run(oracle, test, is_last)?.map(Box::new);
            let hung = failure
                .as_ref()
                .is_some_and(|f| matches!(f.seen, Seen::Hung(_)));
            let result = TestResult {
                time: start.elapsed(),
                failure,
            };
            progress(&result);
            results.push(result);
            if hung && !self.go_on_after_hang {
                break;
            }
        }
        Ok(Results {
            skipped: tests.len() - results.len(),
            results,
        })
    }

    fn check_lines(&self, oracle: &Oracle) -> Result<(), RunError> {
        if let Some(name) = oracle.inputs().iter().find(|name| name.contains('\n')) {
            return Err(RunError::NotOneLine(name.to_owned()));
        }
        match &self.reset {
            Reset::Line { line, .. } if oracle.inputs().find(line).is_some() => {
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
}

impl Session<'_> {
    fn run(
        &mut self,
        oracle: &mut Oracle,
        test: &[InputId],
        is_last: bool,
    ) -> Result<Option<Failure>, RunError> {
        let (is_fresh, start) = (self.running.is_none(), Instant::now());
        let mut process = match self.running.take() {
            Some(process) => process,
            None => Process::start(self.program, self.stop)?,
        };
        let mut so_far = Exchange::default();
        let reset = match &self.program.reset {
            Reset::Line { line, answer } if !is_fresh => {
                so_far.reset(&mut process, line, answer.as_deref())
            }
            _ => Ok(()),
        };
        let goes_on = self.program.reset != Reset::Restart && !is_last;
        let mut outcome = reset.and_then(|()| so_far.test(&mut process, oracle, test));
        if outcome.is_ok() && !goes_on {
            so_far.expected.clear();
            outcome = self.let_end(&mut process);
        }
        self.can_start |= !so_far.accepted.is_empty();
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
        if let Some(seen) = process.ends_within(limit)? {
            return Err(RunError::EndsAtOnce {
                command: self.program.command.display().to_string(),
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
        let exact = self.expected.iter().find(|name| **name == line);
        let loosely = |name: &&String| name.trim().nfc().eq(line.trim().nfc());
        let Some(output) = exact.or_else(|| self.expected.iter().find(loosely)) else {
            return Err(Seen::Line(line).into());
        };
        process.require_silence()?;
        Ok(output.clone())
    }
}
