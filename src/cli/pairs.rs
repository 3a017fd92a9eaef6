//! `pairs`: the definition-use pairs, each with a word that covers it.

use super::{Input, Limits, Output, Result};
use crate::analysis::pairs;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let model = self.input.model()?;
        self.limits
            .run([&model], output, |budget| pairs(&model, budget))
    }
}
