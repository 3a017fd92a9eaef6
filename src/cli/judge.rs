//! `judge`: whether a suite is complete, and what each of its tests does.

use super::{FaultFlags, Limits, MachineAndSuite, Output, Result};
use crate::analysis::{JudgeOptions, Tests, judge};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many more states than the minimal machine an implementation may have
    #[arg(long, short = 'k', value_name = "K", default_value_t = 0)]
    extra_states: u32,
    /// List the single faults that each test kills
    #[arg(long)]
    kills: bool,
    /// Within a mutation machine, count only mutants whose faults lie in one class of
    /// transitions, as `suite --method mutation` does
    #[arg(long)]
    by_class: bool,
    #[command(flatten)]
    faults: FaultFlags,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    files: MachineAndSuite,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let options = JudgeOptions {
            extra_states: self.extra_states as usize,
            kills: self.kills,
            faults: self.faults.into(),
            by_class: self.by_class,
        };
        let (model, suite) = self.files.read()?;
        // The report borrows the tests, and outlives the job.
        let tests = &mut None;
        let judged = self.limits.run([&model], output, |budget| {
            let tests = tests.insert(Tests::read(&suite.text, &model, budget)?);
            judge(&model, tests, &options, budget)
        });
        judged.map_err(|error| suite.blame(error))
    }
}
