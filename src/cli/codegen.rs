//! `codegen`: a Python program for a machine, with a fault in it on request.

use super::{FaultFlags, Input, Limits, Output, Result};
use crate::analysis::{CodegenOptions, codegen};

#[derive(clap::Args)]
pub struct Arguments {
    /// Picks the fault
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Say which fault was put in, and a word that shows it
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    faults: FaultFlags,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let model = self.input.model()?;
        let options = CodegenOptions {
            faults: self.faults.into(),
            seed: self.seed,
            reveal: self.reveal,
        };
        self.limits
            .run([&model], output, |budget| codegen(&model, &options, budget))
    }
}
