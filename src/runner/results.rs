//! What a run found.

use std::fmt;
use std::time::Duration;

use itertools::Itertools;

use crate::draw::{aligned, printable};
use crate::engine::model::{InputId, Names, Word};
use crate::format::words::quote;

#[derive(Clone, Debug)]
pub struct Results {
    /// For the first tests, in order.
    pub results: Vec<TestResult>,
    /// How many tests after those were not run.
    pub skipped: usize,
}

#[derive(Clone, Debug)]
pub struct TestResult {
    pub time: Duration,
    pub failure: Option<Box<Failure>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The shortest prefix of the test that fails. It is empty if the reset did.
    pub word: Word,
    /// The right answers: to all but the last input, or to all if the failure came after them.
    pub accepted: Vec<String>,
    /// What may answer the last input. It is empty if the failure came after the last answer.
    pub expected: Vec<String>,
    pub seen: Seen,
    /// The end of what the program wrote to standard error.
    pub errors: String,
}

/// What the program did instead of giving one right answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Seen {
    /// A wrong answer.
    Line(String),
    /// A further line after the right one.
    Unasked(String),
    EndlessLine,
    Hung(Duration),
    /// With this status.
    Exited(i32),
    /// By this signal.
    Killed(i32),
    ClosedOutput,
    /// These three are a server's.
    Refused,
    Dropped,
    Silent(Duration),
}

impl Results {
    pub fn failed(&self) -> usize {
        self.results.iter().filter(|r| r.failure.is_some()).count()
    }

    pub fn passed(&self) -> usize {
        self.results.len() - self.failed()
    }

    /// A failure for each failing prefix, shortest first, with the places of the tests that share it.
    pub fn failures(&self) -> Vec<(&Failure, Vec<usize>)> {
        let results = self.results.iter().enumerate();
        let failures =
            results.filter_map(|(place, result)| Some((result.failure.as_deref()?, place)));
        let sorted = failures
            .sorted_by_key(|(failure, _)| (failure.word.len(), &failure.word))
            .collect_vec();
        let groups = sorted.chunk_by(|a, b| a.0.word == b.0.word);
        groups
            .map(|group| (group[0].0, group.iter().map(|item| item.1).collect()))
            .collect()
    }
}

impl Seen {
    /// Whether the next test is likely to wait in vain too.
    pub(super) fn is_stuck(&self) -> bool {
        matches!(self, Seen::Hung(_) | Seen::Silent(_) | Seen::Refused)
    }

    /// The word that JSON and JUnit use.
    pub fn kind(&self) -> &'static str {
        match self {
            Seen::Line(_) => "wrong_output",
            Seen::Unasked(_) | Seen::EndlessLine => "flooded",
            Seen::Hung(_) => "hung",
            Seen::Exited(_) | Seen::Killed(_) | Seen::ClosedOutput => "died",
            Seen::Refused => "refused",
            Seen::Dropped => "dropped",
            Seen::Silent(_) => "silent",
        }
    }
}

/// A line of the program's, cut to a length that a report can show.
fn excerpt(line: &str) -> String {
    const LONGEST: usize = 200;
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", quote(&line[..end])),
        None => quote(line).into_owned(),
    }
}

/// What the program wrote to standard error, each line after a line break.
pub(super) fn stderr_lines(errors: &str) -> String {
    let marked = |line| format!("\nstderr: {}", printable(line));
    errors.lines().map(marked).collect()
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Seen::Line(line) => write!(f, "the program answered {}", excerpt(line)),
            Seen::Unasked(line) => write!(
                f,
                "the program flooded its output: after the answer came {}",
                excerpt(line)
            ),
            Seen::EndlessLine => write!(
                f,
                "the program flooded its output: a line went on past 1 MiB"
            ),
            Seen::Hung(time) => write!(f, "the program hung: no answer in {time:?}"),
            Seen::Exited(status) => write!(f, "the program died: it exited with status {status}"),
            Seen::Killed(signal) => write!(f, "the program died: signal {signal} ended it"),
            Seen::ClosedOutput => write!(f, "the program closed its output"),
            Seen::Refused => write!(f, "the server took no new connection"),
            Seen::Dropped => write!(f, "the server dropped the connection"),
            Seen::Silent(time) => write!(f, "the server was silent: no answer in {time:?}"),
        }
    }
}

impl Failure {
    fn expectation(&self) -> String {
        self.expected.iter().map(|name| quote(name)).join(" or ")
    }

    /// What went wrong, in one line.
    pub fn summary(&self) -> String {
        if self.expected.is_empty()
            && self.word.is_empty()
            && matches!(self.seen, Seen::Refused | Seen::Dropped | Seen::Silent(_))
        {
            return format!("before the first input, {}", self.seen);
        } else if self.expected.is_empty() {
            return format!("every answer was right, but then {}", self.seen);
        }
        let when = if self.word.is_empty() {
            "to the reset line "
        } else {
            ""
        };
        format!(
            "{when}the answer should be {}, but {}",
            self.expectation(),
            self.seen
        )
    }

    /// The failing prefix, a step a row, and what the program last wrote to standard error. `states`
    /// are those in which the inputs are read, or none.
    pub fn details(&self, inputs: &Names<InputId>, states: &[String]) -> String {
        let seen = match &self.seen {
            Seen::Line(line) => excerpt(line),
            other => format!("({})", other.kind()),
        };
        let right = self
            .accepted
            .iter()
            .map(|output| [(); 2].map(|()| quote(output).into_owned()));
        let outputs = right.chain([[self.expectation(), seen]]);
        let steps =
            self.word
                .iter()
                .zip(outputs)
                .enumerate()
                .map(|(step, (&input, [expected, seen]))| {
                    states
                        .get(step)
                        .cloned()
                        .into_iter()
                        .chain([quote(&inputs[input]).into_owned(), expected, seen])
                        .collect()
                });
        let heading = ["state", "input", "expected", "seen"].map(str::to_owned)
            [usize::from(states.is_empty())..]
            .to_vec();
        let mut text = String::new();
        if !self.word.is_empty() {
            text = aligned(std::iter::once(heading).chain(steps));
        }
        text.truncate(text.trim_end_matches('\n').len());
        (text + &stderr_lines(&self.errors) + "\n")
            .trim_start()
            .to_owned()
    }
}
