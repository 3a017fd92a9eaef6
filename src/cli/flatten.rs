//! `flatten`: from a statechart to an extended machine.

use super::{Input, Limits, Output, Printing, Result};
use crate::analysis::flatten;

#[derive(clap::Args)]
pub struct Arguments {
    /// First show the state tree, the rehung tree and the configurations, as comments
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
        let model = self.input.model()?;
        self.limits.run([&model], output, |budget| {
            flatten(&model, self.steps, self.printing.to, budget)
        })
    }
}
