//! `configurations`: a statechart's, and the reachable ones.

use super::{Input, Limits, Output, Result};
use crate::analysis::configurations;

#[derive(clap::Args)]
pub struct Arguments {
    /// List only those that some word leads to
    #[arg(long)]
    reachable: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let model = self.input.model()?;
        self.limits.run([&model], output, |budget| {
            configurations(&model, self.reachable, budget)
        })
    }
}
