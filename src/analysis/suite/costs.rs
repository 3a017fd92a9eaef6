//! What each method's suite costs, and the single faults that each of its tests kills.

use super::{Method, SuiteOptions, SuiteReport, TestSink, stream_suite, suite};
use crate::analysis::error::require;
use crate::analysis::{Model, Result};
use crate::engine::budget::Budget;
use crate::engine::fault::{Fault, Kills};
use crate::engine::model::{InputId, Mealy, Names, Word};

/// Lets a suite go by unseen, up to some number of inputs.
struct Unseen(Budget);

impl TestSink for Unseen {
    fn start(&mut self, _: &Names<InputId>, _: f64) -> Result<()> {
        Ok(())
    }

    fn test(&mut self, test: &[InputId]) -> Result<()> {
        Ok(self.0.spend(test.len())?)
    }
}

/// The report of each method's suite, without its tests. Each may take half of what is left of the
/// budget, so one that gives up does not starve the others.
pub fn costs(
    model: &Model,
    methods: &[Method],
    extra_states: usize,
    budget: &mut Budget,
) -> Result<Vec<Result<SuiteReport>>> {
    const MOST_INPUTS: u64 = Budget::DEFAULT_WORK / 4;
    let measure = |&method: &Method| {
        let extra_states = if matches!(method, Method::States | Method::Transitions) {
            0
        } else {
            extra_states
        };
        let options = SuiteOptions {
            method,
            extra_states,
            ..SuiteOptions::default()
        };
        budget.within(budget.remaining() / 2, |budget| {
            stream_suite(
                model,
                &options,
                budget,
                &mut Unseen(Budget::new(MOST_INPUTS)),
            )
        })
    };
    Ok(methods.iter().map(measure).collect())
}

/// A method's tests against the single faults of a table or an unfolding.
#[derive(Debug)]
pub struct FaultGrid {
    /// The table.
    pub machine: Mealy,
    /// The method that built the tests.
    pub method: Method,
    /// At least one.
    pub tests: Vec<Word>,
    /// Which test kills which fault. There is at least one fault.
    pub kills: Kills,
}

impl FaultGrid {
    /// For a deterministic machine, with no extra states.
    pub fn of(model: &Model, method: Method, budget: &mut Budget) -> Result<Self> {
        let (machine, options) = (
            model.table(budget)?,
            SuiteOptions {
                method,
                ..SuiteOptions::default()
            },
        );
        let tests = suite(model, &options, budget)?
            .tests
            .for_table(&machine)?
            .into_owned();
        let kills = budget.search(|budget| Kills::of(&machine, &tests, budget))?;
        require!(
            !tests.is_empty(),
            "{}: the suite has no tests",
            method.name()
        );
        require!(
            !kills.faults().is_empty(),
            "no single fault changes what this machine does"
        );
        Ok(Self {
            machine,
            method,
            tests,
            kills,
        })
    }

    /// What a test does to a fault, in a sentence.
    pub fn outcome(&self, test: usize, fault: Fault) -> String {
        let (machine, test) = (&self.machine, &self.tests[test]);
        let (mut state, mut is_taken) = (machine.initial(), false);
        for (number, (&input, right)) in (1..).zip(test.iter().zip(machine.walk(state, test))) {
            is_taken |= (state, input) == (fault.state, fault.input);
            match fault.step(machine, state, input) {
                Some(step) if step.output == right.output => state = step.target,
                Some(step) => {
                    let [seen, expected] =
                        [step, right].map(|step| &machine.outputs()[step.output]);
                    return format!(
                        "It kills this fault: output {number} is {seen}, not {expected}."
                    );
                }
                None => return format!("It kills this fault: input {number} is refused."),
            }
        }
        match is_taken {
            true => "It takes the faulty transition, but no output shows that.".into(),
            false => "It never takes the faulty transition.".into(),
        }
    }
}
