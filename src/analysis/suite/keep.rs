//! Topping an old suite up, so that a change of the machine changes few tests.

use itertools::Itertools;

use super::{SuiteOptions, SuiteReport, suite};
use crate::analysis::error::require;
use crate::analysis::{JudgeOptions, Model, Result, Tests, judge};
use crate::engine::budget::Budget;
use crate::engine::fault::Cost;
use crate::engine::model::Word;
use crate::format::wording::counted;

/// Past so many added words, the judge is slower than a new suite is dear.
const MOST_ADDED: usize = 300;

/// The old tests as they are, and then tests that make the suite complete again.
///
/// A word is added for each faulty machine that still passes. If that does not end soon, the tests of a new suite are.
pub fn topped_up(
    model: &Model,
    old: Tests,
    options: &SuiteOptions,
    budget: &mut Budget,
) -> Result<SuiteReport> {
    let fresh = suite(model, options, budget)?;
    require!(
        fresh.bound.is_some() || fresh.gave_up,
        "`--keep` needs a method whose suite is complete"
    );
    let (kept, mut tests) = (old.words.len(), old);
    let (judging, mut is_complete) = (
        JudgeOptions {
            extra_states: options.extra_states,
            ..JudgeOptions::default()
        },
        false,
    );
    let add = |tests: &mut Tests, names: &[&str]| {
        let word: Word = names.iter().map(|name| tests.inputs.intern(name)).collect();
        if !tests.words.iter().any(|known| known.starts_with(&word)) {
            let added = tests
                .words
                .split_off(kept)
                .into_iter()
                .filter(|earlier| !word.starts_with(earlier))
                .collect_vec();
            tests.words.extend(added.into_iter().chain([word]));
        }
    };
    budget.search(|budget| -> Result<()> {
        for _ in 0..MOST_ADDED {
            let report = budget.within(budget.remaining() / 2, |budget| {
                judge(model, &tests, &judging, budget)
            })?;
            is_complete = report.complete == Some(true);
            let Some(word) = report.survivor.map(|survivor| survivor.word) else {
                break;
            };
            add(&mut tests, &word.iter().map(String::as_str).collect_vec());
        }
        Ok(())
    })?;
    if !is_complete {
        tests.words.truncate(kept);
        fresh
            .tests
            .spelled()
            .for_each(|test| add(&mut tests, &test));
    }
    model.note(format!(
        "{} kept and {} added; a new suite would cost {}",
        counted(kept, "test"),
        tests.words.len() - kept,
        fresh.cost.total()
    ));
    let cost = Cost {
        tests: tests.words.len() as u64,
        inputs: tests.words.iter().map(|test| test.len() as u64).sum(),
    };
    Ok(SuiteReport {
        tests,
        cost,
        ..fresh
    })
}
