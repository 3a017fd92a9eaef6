//! A recorded log, checked as if its program were running.

use std::time::Duration;

use super::{Failure, Results, Seen, TestResult, spelled_by};
use crate::analysis::{Oracle, Tests};
use crate::engine::fault::TestTree;
use crate::engine::learn::Observed;
use crate::engine::model::{InputId, Names, Word};
use crate::format::ReadError;

/// Runs from the initial state, each with the answer to every input.
#[derive(Debug, Default)]
pub struct Log {
    pub tests: Tests,
    answers: Vec<Vec<String>>,
}

impl Log {
    /// A step is a line: an input, a tab or a slash, and its output. An empty line starts a new run.
    pub fn read(text: &str) -> Result<Self, ReadError> {
        let (mut log, mut end, mut is_new) = (Self::default(), 0, true);
        for line in text.split_inclusive('\n') {
            end += line.len();
            if line.trim().is_empty() || line.starts_with('#') {
                is_new |= !line.starts_with('#');
                continue;
            }
            let halves = ["\t", " / ", "/"]
                .into_iter()
                .find_map(|separator| line.split_once(separator));
            let (input, output) = halves.ok_or_else(|| {
                ReadError::at(
                    end - line.len()..end - line.len() + line.trim_end().len(),
                    "a step is an input, a tab or a slash, and its output",
                )
            })?;
            if std::mem::take(&mut is_new) {
                log.tests.words.push(Word::new());
                log.answers.push(Vec::new());
            }
            let (run, input) = (log.answers.len() - 1, log.tests.inputs.intern(input.trim()));
            log.tests.words[run].push(input);
            log.answers[run].push(output.trim().to_owned());
        }
        Ok(log)
    }

    /// Its answers as a tree. A run counts up to its first input that is not one of these.
    pub fn observed(&self, inputs: &Names<InputId>) -> anyhow::Result<Observed> {
        let mut observed = Observed::default();
        for (number, test, answers) in itertools::izip!(1.., self.tests.spelled(), &self.answers) {
            let mut steps = test
                .into_iter()
                .map_while(|input| inputs.find(input))
                .zip(answers);
            let recorded = steps.try_fold(TestTree::ROOT, |node, (input, answer)| {
                observed.record(node, input, answer)
            });
            anyhow::ensure!(
                recorded.is_ok(),
                "run {number} answers a word otherwise than an earlier run"
            );
        }
        Ok(observed)
    }

    /// `tests` are its own, over the oracle's inputs.
    pub fn check(&self, oracle: &mut Oracle, tests: &[Word]) -> Results {
        let mut check = |test: &Word, answers: &Vec<String>| {
            oracle.reset();
            test.iter()
                .zip(answers)
                .enumerate()
                .find_map(|(done, (&input, answer))| {
                    let expected = oracle.allowed(input);
                    let Some(output) = spelled_by(answer, &expected) else {
                        return Some(Box::new(Failure {
                            word: test[..=done].to_vec(),
                            accepted: answers[..done].to_vec(),
                            expected,
                            seen: Seen::Line(answer.clone()),
                            errors: String::new(),
                        }));
                    };
                    oracle.advance(input, output);
                    None
                })
        };
        let results = tests
            .iter()
            .zip(&self.answers)
            .map(|(test, answers)| TestResult {
                time: Duration::ZERO,
                failure: check(test, answers),
            });
        Results {
            results: results.collect(),
            skipped: 0,
        }
    }
}
