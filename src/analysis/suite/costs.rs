//! What a method's suite costs, and how many mutants of an extended machine it kills.

use super::{Method, SuiteOptions, SuiteReport, TestSink, stream_suite};
use crate::analysis::judge::Score;
use crate::analysis::{FaultChoice, Model, Result, Tests};
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::Tally;
use crate::engine::model::{InputId, Names};

/// A suite of more inputs is only counted, and one of far more not even that.
const MOST_HELD: u64 = 1_000_000;
const MOST_COUNTED: u64 = Budget::DEFAULT_WORK / 4;

struct Sample {
    inputs: Budget,
    held: Option<Tests>,
}

impl TestSink for Sample {
    fn start(&mut self, inputs: &Names<InputId>, _: f64) -> Result<()> {
        self.held
            .iter_mut()
            .for_each(|held| held.inputs = inputs.clone());
        Ok(())
    }

    fn test(&mut self, test: &[InputId]) -> Result<()> {
        self.held.take_if(|_| self.inputs.spent() > MOST_HELD);
        self.held
            .iter_mut()
            .for_each(|held| held.words.push(test.to_vec()));
        Ok(self.inputs.spend(test.len())?)
    }
}

/// A suite without its tests.
pub struct Costed {
    /// Its cost and its guarantee.
    pub report: SuiteReport,
    /// For an extended machine or a chart, and unless the suite is huge: how its single mutants fare.
    pub mutants: Option<Tally>,
}

/// Builds a suite to measure it. `extra_states` counts only for a method that takes them.
pub fn cost_of(
    model: &Model,
    method: Method,
    extra_states: usize,
    budget: &mut Budget,
) -> Result<Costed> {
    let mut options = SuiteOptions {
        method,
        extra_states,
        ..SuiteOptions::default()
    };
    if options.require_use_of_each(method).is_err() {
        options.extra_states = 0;
    }
    let mut sample = Sample {
        inputs: Budget::new(MOST_COUNTED),
        held: model.machine().as_plain().is_none().then(Tests::default),
    };
    let report = stream_suite(model, &options, budget, &mut sample)?;
    let score = sample.held.map(|tests| {
        Score::of(
            model.extended(budget)?,
            &tests,
            &FaultChoice::default(),
            budget,
        )
    });
    Ok(Costed {
        report,
        mutants: score.transpose()?.map(|score| Tally::of(&score.standings)),
    })
}
