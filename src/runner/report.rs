//! A run as the report of a job.

use std::io::Write;

use itertools::Itertools;
use serde_json::json;

use super::{Program, Reset, Results, Seen};
use crate::analysis::{Lines, Report, Result, Status};
use crate::engine::model::{InputId, Names};
use crate::format::wording::counted;
use crate::format::words::write_word;

/// How many failing prefixes the text shows.
const FAILURES_SHOWN: usize = 5;

pub struct RunReport<'a> {
    pub results: &'a Results,
    pub inputs: &'a Names<InputId>,
    pub program: &'a Program,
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
        let is_unanswered = matches!(self.program.reset, Reset::Line { answer: None, .. });
        let advice = [
            (
                at_first_input
                    .clone()
                    .any(|failure| matches!(failure.seen, Seen::Hung(_))),
                "the program must flush its output after each line; a slow one needs a longer `--timeout`",
            ),
            (
                self.results.skipped > 0,
                "the run stopped because a test hung; `--keep-going` runs the rest",
            ),
            (
                failures.iter().any(|failure| failure.expected.is_empty()),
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
        for (failure, places) in failures.iter().take(FAILURES_SHOWN) {
            let others = match places.len() - 1 {
                0 => String::new(),
                others => format!(" and {}", counted(others, "other")),
            };
            let prefix = write_word(&failure.word, inputs);
            out.line(format_args!(
                "FAILED test {}{others}, at {prefix}",
                places[0] + 1
            ))?;
            for line in [failure.summary(), failure.details(inputs)]
                .iter()
                .flat_map(|text| text.lines())
            {
                out.line(format_args!("  {line}"))?;
            }
            out.line("")?;
        }
        if failures.len() > FAILURES_SHOWN {
            let all = failures.len();
            out.line(format_args!(
                "These are the shortest of {all} failing prefixes; `--json` lists all."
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
        let failures = results.failures().into_iter().map(|(failure, places)| {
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
        Ok(json!({
            "passed": results.passed(),
            "failed": results.failed(),
            "skipped": results.skipped,
            "failures": failures.collect_vec(),
        }))
    }
}
