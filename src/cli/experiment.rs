//! `experiment`: our figures beside those of a source.

use std::path::PathBuf;

use itertools::Itertools;

use super::terminal::charset;
use super::{Limits, Output, Reading, Result};
use crate::analysis::{Claim, experiment};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(ignore_case = true)]
    name: Claim,
    /// The machines to try it on [default: some of our own]
    files: Vec<PathBuf>,
    /// Picks the samples
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Use ASCII characters only
    #[arg(long)]
    ascii: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        anyhow::ensure!(
            !self.files.is_empty() || self.reading.is_plain(),
            "the flags that say how to read a machine need a file"
        );
        let models: Vec<_> = self
            .files
            .iter()
            .map(|path| self.reading.model(path))
            .try_collect()?;
        self.limits.run(&models, output, |budget| {
            experiment(self.name, &models, self.seed, charset(self.ascii), budget)
        })
    }
}
