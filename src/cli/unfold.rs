//! `unfold`: the Mealy machine of an extended machine's configurations.

use std::num::NonZeroUsize;

use super::{Input, Limits, Output, Printing, Result};
use crate::analysis::unfold;

#[derive(clap::Args)]
pub struct Arguments {
    /// Stop at this many configurations, and leave the transitions to others undefined
    #[arg(long, value_name = "N")]
    bound: Option<NonZeroUsize>,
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
            unfold(
                &model,
                self.bound.map(usize::from),
                self.printing.to,
                budget,
            )
        })
    }
}
