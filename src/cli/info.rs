//! `info`: a machine's size and properties.

use super::{Input, Limits, Output, Result};
use crate::analysis::info;

#[derive(clap::Args)]
pub struct Arguments {
    /// Also list how many transitions enter and leave each state
    #[arg(long)]
    degrees: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let model = self.input.model()?;
        self.limits.run([&model], output, |budget| {
            info(&model, self.degrees, budget)
        })
    }
}
