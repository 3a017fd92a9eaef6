//! A run as the report of a job.

use std::io::Write;

use itertools::Itertools;
use serde_json::json;

use super::{Cause, Reset, Results, Seen};
use crate::analysis::{Lines, Report, Result, Status};
use crate::engine::model::{InputId, Names};
use crate::format::wording::counted;
use crate::format::words::write_word;

/// How many causes the text shows, and how many suspects of each.
const FAILURES_SHOWN: usize = 5;
const SUSPECTS_SHOWN: usize = 5;

pub struct RunReport<'a> {
    pub results: &'a Results,
    pub inputs: &'a Names<InputId>,
    pub causes: &'a [Cause],
    pub reset: &'a Reset,
}

impl Report for RunReport<'_> {
    const KEYS: &'static [&'static str] = &["passed", "failed"];

    fn status(&self) -> Status {
        (self.results.failed() == 0).into()
    }

    /// They point to the usual causes of a program that cannot be tested at all.
    fn notes(&self) -> Vec<String> {
        let failures = self
            .results
            .failures()
            .into_iter()
            .map(|(failure, _)| failure)
            .collect_vec();
        let mut at_first_input = failures.iter().filter(|failure| failure.word.len() == 1);
        let is_unanswered = matches!(self.reset, Reset::Line { answer: None, .. });
        let advice = [
            (
                at_first_input
                    .clone()
                    .any(|failure| matches!(failure.seen, Seen::Hung(_))),
                "the program must flush its output after each line; a slow one needs a longer `--timeout`",
            ),
            (
                self.results.skipped > 0,
                "the run stopped because a test hung or got no answer; `--keep-going` runs the rest",
            ),
            (
                failures
                    .iter()
                    .any(|failure| failure.expected.is_empty() && !failure.word.is_empty()),
                "when its input ends, the program must print nothing more and exit with status 0",
            ),
            (
                is_unanswered && at_first_input.any(|failure| failure.accepted.is_empty()),
                "if the program answers the reset line, name that answer with `--reset-answer`",
            ),
        ];
        advice
            .into_iter()
            .filter(|&(applies, _)| applies)
            .map(|(_, text)| text.to_owned())
            .collect()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        let Self {
            results, inputs, ..
        } = self;
        let failures = results.failures();
        for cause in self.causes.iter().take(FAILURES_SHOWN) {
            let (places, failure) = (
                cause
                    .failures
                    .iter()
                    .flat_map(|&place| &failures[place].1)
                    .collect_vec(),
                &cause.shrunk,
            );
            let others = match places.len() - 1 {
                0 => String::new(),
                others => format!(" and {}", counted(others, "other")),
            };
            let verdict = if cause.is_flaky { "FLAKY" } else { "FAILED" };
            out.line(format_args!(
                "{verdict} test {}{others}, at {}",
                places[0] + 1,
                write_word(&failure.word, inputs)
            ))?;
            let (longest, suspects) = (failures[cause.failures[0]].0.word.len(), &cause.suspects);
            let remarks = itertools::chain!(
                cause.is_flaky.then(|| "it went another way on a fresh start: the program is flaky, or its reset leaves something behind".to_owned()),
                (failure.word.len() < longest).then(|| format!("shrunk from {}", counted(longest, "input"))),
                suspects.iter().take(SUSPECTS_SHOWN).map(|suspect| format!("suspect: {}", suspect.fault)),
                (suspects.len() > SUSPECTS_SHOWN).then(|| format!("and {} more", suspects.len() - SUSPECTS_SHOWN)),
            );
            for text in [failure.summary(), failure.details(inputs, &cause.states)]
                .into_iter()
                .chain(remarks)
            {
                text.lines()
                    .try_for_each(|line| out.line(format_args!("  {line}")))?;
            }
            out.line("")?;
        }
        if self.causes.len() > FAILURES_SHOWN {
            out.line(format_args!(
                "These are the shortest of {} causes; `--json` lists all.",
                self.causes.len()
            ))?;
        }
        let skipped = match results.skipped {
            0 => String::new(),
            skipped => format!(", {skipped} not run"),
        };
        Ok(out.line(format_args!(
            "{} passed, {} failed{skipped}",
            results.passed(),
            results.failed()
        ))?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let Self {
            results, inputs, ..
        } = self;
        let owners = (1..).zip(self.causes).flat_map(|(number, cause)| {
            cause
                .failures
                .iter()
                .map(move |&place| (place, number, cause))
        });
        let failures = results
            .failures()
            .into_iter()
            .zip(owners.sorted_by_key(|&(place, ..)| place))
            .map(|((failure, places), (_, number, cause))| {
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
                    "cause": number,
                    "shrunk": inputs.spell(&cause.shrunk.word),
                    "states": cause.states,
                    "suspects": cause.suspects,
                    "flaky": cause.is_flaky,
                    "tests": places.iter().map(|place| place + 1).collect_vec(),
                })
            });
        Ok(json!({
            "passed": results.passed(),
            "failed": results.failed(),
            "skipped": results.skipped,
            "failures": failures.collect_vec(),
            "suspects": self.causes.iter().exactly_one().map_or(&[][..], |only| &only.suspects),
        }))
    }
}
