//! From failures to their causes: each is confirmed, put with its like, and shrunk.
//!
//! Where the machine has a table, the single faults that explain a failure are its suspects. The
//! shortest word of each suspect is then run, which either fails and is the shrunk word, or clears
//! that suspect. Without suspects, stretches of the word are cut out for as long as it still fails.

use std::sync::atomic::AtomicBool;

use itertools::Itertools;

use super::{Failure, Program, Results, RunError, Seen};
use crate::analysis::prose::faults::describe_fault;
use crate::analysis::{Model, Oracle};
use crate::engine::budget::Budget;
use crate::engine::compare::shortest_difference;
use crate::engine::fault::{Fault, Observation};
use crate::engine::model::{InputId, Mealy, Word};

/// Further causes are listed as they failed, since each costs runs of the program.
const MOST_EXAMINED: usize = 10;
/// The most further tests for one cause: against its suspects, and to cut its word.
const MOST_PROBES: usize = 30;
const MOST_CUTS: usize = 100;

/// A single fault that explains the failures of a cause.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Suspect {
    pub state: String,
    pub input: String,
    pub fault: String,
}

/// Failures that seem to have one reason.
#[derive(Clone, Debug)]
pub struct Cause {
    /// By their places in [`Results::failures`].
    pub failures: Vec<usize>,
    /// The shortest that was found.
    pub shrunk: Failure,
    /// The state in which each of its inputs is read, if the machine has a table.
    pub states: Vec<String>,
    pub suspects: Vec<Suspect>,
    /// Whether it went another way when it was run again.
    pub is_flaky: bool,
}

/// Runs a word on a fresh start of the program.
type Probe<'a> = &'a mut dyn FnMut(&[InputId]) -> Result<Option<Failure>, RunError>;

pub struct Inquiry<'a> {
    /// The machine over the inputs of the tests, if it is deterministic and not too large.
    pub table: Option<Mealy>,
    /// There is none for a log, or if the program is to be left alone.
    pub probe: Option<Probe<'a>>,
    /// How often a failure is run again.
    pub retries: usize,
}

/// Whether two failures end alike.
fn are_alike(one: &Failure, other: &Failure) -> bool {
    (one.word.last(), &one.seen) == (other.word.last(), &other.seen)
}

/// The causes of a run's failures. Without a `program` no further word is tried.
pub fn causes(
    model: &Model,
    oracle: &mut Oracle,
    (program, retries): (Option<&Program>, usize),
    tests: &[Word],
    results: &Results,
    stop: &AtomicBool,
) -> Result<Vec<Cause>, RunError> {
    /// Suspects are worth a moment of unfolding, and no more.
    const UNFOLDING_WORK: u64 = 5_000_000;
    let table = (results.failed() > 0)
        .then(|| oracle.table(model, &mut Budget::new(UNFOLDING_WORK)))
        .flatten();
    let mut probe = program.map(|program| |word: &[InputId]| program.probe(oracle, word, stop));
    Inquiry {
        table,
        probe: probe.as_mut().map(|probe| probe as _),
        retries,
    }
    .causes(tests, results)
}

impl Inquiry<'_> {
    /// Every failure is in one cause. The shortest come first.
    pub fn causes(&mut self, tests: &[Word], results: &Results) -> Result<Vec<Cause>, RunError> {
        let failures = results
            .failures()
            .into_iter()
            .map(|(failure, _)| failure)
            .collect_vec();
        let observed = failures
            .iter()
            .map(|failure| self.observation(failure))
            .collect_vec();
        let passed = tests
            .iter()
            .zip(&results.results)
            .filter(|(_, result)| result.failure.is_none());
        let passed = passed.map(|(test, _)| Observation {
            word: test.clone(),
            wrong_answer: None,
        });
        let passed = passed.take_while(|_| !failures.is_empty()).collect_vec();
        let (mut left, mut causes) = ((0..failures.len()).collect_vec(), Vec::<Cause>::new());
        while let Some(&first) = left.first() {
            let mut cause = Cause {
                failures: vec![first],
                shrunk: failures[first].clone(),
                states: Vec::new(),
                suspects: Vec::new(),
                is_flaky: false,
            };
            // Waiting for an answer again and again would take too long.
            if causes.len() < MOST_EXAMINED
                && !cause.shrunk.seen.is_stuck()
                && !cause.shrunk.expected.is_empty()
                && !cause.shrunk.word.is_empty()
            {
                cause.is_flaky = self.is_flaky(&cause.shrunk)?;
                if !cause.is_flaky {
                    let others = left
                        .iter()
                        .filter_map(|&place| Some((place, observed[place].as_ref()?)))
                        .collect_vec();
                    self.examine(&mut cause, &others, &passed)?;
                }
            }
            left.retain(|place| cause.failures.binary_search(place).is_err());
            let examined = causes.iter_mut().take(MOST_EXAMINED);
            match examined.into_iter().find(|known| {
                known.shrunk.word == cause.shrunk.word && known.is_flaky == cause.is_flaky
            }) {
                Some(known) => known.failures.extend(cause.failures),
                None => causes.push(cause),
            }
        }
        if let Some(table) = &self.table {
            for cause in &mut causes {
                let states = [table.initial()].into_iter().chain(
                    table
                        .walk(table.initial(), &cause.shrunk.word)
                        .map(|step| step.target),
                );
                cause.states = states
                    .take(cause.shrunk.word.len())
                    .map(|state| table.states()[state].to_owned())
                    .collect();
            }
        }
        Ok(causes)
    }

    /// A wrong answer in the table's terms.
    fn observation(&mut self, failure: &Failure) -> Option<Observation> {
        let (Seen::Line(line), Some(table), false) =
            (&failure.seen, &mut self.table, failure.word.is_empty())
        else {
            return None;
        };
        Some(Observation {
            word: failure.word.clone(),
            wrong_answer: Some(table.outputs_mut().intern(line.trim())),
        })
    }

    fn is_flaky(&mut self, failure: &Failure) -> Result<bool, RunError> {
        let Some(probe) = &mut self.probe else {
            return Ok(false);
        };
        for _ in 0..self.retries {
            // A server that is down now says nothing about the failure.
            if !probe(&failure.word)?.is_some_and(|again| {
                again.seen == Seen::Refused
                    || again.word == failure.word && again.seen.kind() == failure.seen.kind()
            }) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `others` are the wrong answers that have no cause yet, this one's among them if it is one.
    fn examine(
        &mut self,
        cause: &mut Cause,
        others: &[(usize, &Observation)],
        passed: &[Observation],
    ) -> Result<(), RunError> {
        let mut suspects = Vec::new();
        if let (Some(table), Some((_, own))) = (
            &self.table,
            others
                .first()
                .filter(|(place, _)| *place == cause.failures[0]),
        ) {
            let fitting = own
                .suspects(table)
                .into_iter()
                .filter(|&fault| passed.iter().all(|test| test.is_explained_by(fault, table)));
            suspects = fitting.max_set_by_key(|&fault| {
                others
                    .iter()
                    .filter(|(_, other)| other.is_explained_by(fault, table))
                    .count()
            });
        }
        self.narrow(cause, &mut suspects)?;
        let (Some(table), Some(&likeliest)) = (&self.table, suspects.first()) else {
            return self.cut(&mut cause.shrunk);
        };
        cause.failures = others
            .iter()
            .filter(|(_, other)| other.is_explained_by(likeliest, table))
            .map(|&(place, _)| place)
            .collect();
        let named = |fault: Fault| Suspect {
            state: table.states()[fault.state].to_owned(),
            input: table.inputs()[fault.input].to_owned(),
            fault: describe_fault(table, fault),
        };
        cause.suspects = suspects.into_iter().map(named).collect();
        Ok(())
    }

    fn narrow(&mut self, cause: &mut Cause, suspects: &mut Vec<Fault>) -> Result<(), RunError> {
        let Some(table) = self.table.as_ref().filter(|_| self.probe.is_some()) else {
            return Ok(());
        };
        let words = suspects.iter().filter_map(|&fault| {
            Some((shortest_difference(table, &fault.apply(table))?.word, fault))
        });
        let (words, mut tried) = (
            words.sorted_by_key(|(word, _)| word.len()).collect_vec(),
            Vec::new(),
        );
        for (word, fault) in words {
            let Some(probe) = self.probe.as_mut().filter(|_| {
                tried.len() < MOST_PROBES && suspects.contains(&fault) && !tried.contains(&word)
            }) else {
                continue;
            };
            let failure = probe(&word)?;
            let observed = match &failure {
                Some(failure) => self.observation(failure),
                None => Some(Observation {
                    word: word.clone(),
                    wrong_answer: None,
                }),
            };
            tried.push(word);
            let (Some(observed), Some(table)) = (observed, &self.table) else {
                continue;
            };
            // A wrong answer that no suspect explains comes of another fault.
            if failure.is_none()
                || suspects
                    .iter()
                    .any(|&fault| observed.is_explained_by(fault, table))
            {
                suspects.retain(|&fault| observed.is_explained_by(fault, table));
                cause.shrunk = failure
                    .filter(|failure| failure.word.len() < cause.shrunk.word.len())
                    .unwrap_or(cause.shrunk.clone());
            }
        }
        Ok(())
    }

    /// Cuts stretches out of a failure's word, the long ones first.
    fn cut(&mut self, failure: &mut Failure) -> Result<(), RunError> {
        let Some(probe) = &mut self.probe else {
            return Ok(());
        };
        let mut tries = 0..MOST_CUTS;
        'shorter: loop {
            let before_last = failure.word.len().saturating_sub(1);
            let lengths = std::iter::successors(Some(before_last), |&length| {
                length
                    .checked_sub(1)
                    .map(|less| if less > 3 { less.div_ceil(2) } else { less })
            })
            .filter(|&length| length > 0);
            for cut in lengths.flat_map(|length| {
                (0..=before_last - length)
                    .step_by(length.div_ceil(3))
                    .map(move |start| start..start + length)
            }) {
                let word = [&failure.word[..cut.start], &failure.word[cut.end..]].concat();
                match tries.next().map(|_| probe(&word)).transpose()? {
                    Some(Some(shorter)) if are_alike(&shorter, failure) => {
                        *failure = shorter;
                        continue 'shorter;
                    }
                    Some(Some(other)) if other.seen.is_stuck() => return Ok(()),
                    Some(_) => {}
                    None => return Ok(()),
                }
            }
            return Ok(());
        }
    }
}
