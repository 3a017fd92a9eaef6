//! `flatten`: from a statechart to an extended machine.

use super::{Input, Limits, Output, PrintingSteps, Result, Target};
use crate::analysis::flatten;
use crate::analysis::walkthrough::{Flattening, document};

#[derive(clap::Args)]
pub struct Arguments {
    /// First show the state tree, the rehung tree and the configurations, as comments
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
        let (target, model) = (
            self.printing.target(self.steps)?,
            std::sync::Arc::new(self.input.model()?),
        );
        match target {
            Target::Machine(format) => self.limits.run([&*model], output, |budget| {
                flatten(&model, self.steps, format, budget)
            }),
            Target::Document(format) => self.limits.run([&*model], output, |budget| {
                document(&mut Flattening::of(&model, budget)?, format, budget)
            }),
        }
    }
}
