//! `minimize`: the smallest equivalent machine.

use super::{Input, Limits, Output, Printing, Result};
use crate::analysis::walkthrough::Minimizing;
use crate::analysis::{minimize, minimize_in_steps};

#[derive(clap::Args)]
pub struct Arguments {
    /// First show each step as it is taught: dropping, completing, the rounds, the merge
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let (reading, format) = (&self.input.reading, self.printing.to);
        if !self.steps {
            let model = self.input.model()?;
            return self
                .limits
                .run([&model], output, |budget| minimize(&model, format, budget));
        }
        // Filling the gaps is one of the steps.
        let model = reading.uncompleted(&self.input.file)?;
        self.limits.run([&model], output, |budget| {
            let steps = Minimizing::of(
                &model,
                reading.completion(),
                reading.complete_output.as_deref(),
                budget,
            )?;
            minimize_in_steps(steps, format, budget)
        })
    }
}
