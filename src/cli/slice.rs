//! `slice`: the R-slice or the FSM-slice.

use super::{Input, Limits, Output, Printing, Result};
use crate::analysis::{Keep, slice};

#[derive(clap::Args)]
pub struct Arguments {
    /// What the slice must keep
    #[arg(long, ignore_case = true)]
    keep: Keep,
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
            slice(&model, self.keep, self.printing.to, budget)
        })
    }
}
