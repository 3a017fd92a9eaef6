//! `minimize`: the smallest equivalent machine.

use super::{Input, Limits, Output, PrintingSteps, Result, Target};
use crate::analysis::walkthrough::Minimizing;
use crate::analysis::{minimize, minimize_as_document, minimize_in_steps};

#[derive(clap::Args)]
pub struct Arguments {
    /// First show each step as it is taught: dropping, completing, the rounds, the merge
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    printing: PrintingSteps,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let (reading, target) = (&self.input.reading, self.printing.target(self.steps)?);
        if let (false, Target::Machine(format)) = (self.steps, &target) {
            let model = self.input.model()?;
            return self
                .limits
                .run([&model], output, |budget| minimize(&model, *format, budget));
        }
        // Filling the gaps is one of the steps.
        let model = reading.uncompleted(&self.input.file)?;
        let steps = |budget: &mut _| {
            Minimizing::of(
                &model,
                reading.completion(),
                reading.complete_output.as_deref(),
                budget,
            )
        };
        match target {
            Target::Machine(format) => self.limits.run([&model], output, |budget| {
                minimize_in_steps(steps(budget)?, format, budget)
            }),
            Target::Document(format) => self.limits.run([&model], output, |budget| {
                minimize_as_document(steps(budget)?, format, budget)
            }),
        }
    }
}
