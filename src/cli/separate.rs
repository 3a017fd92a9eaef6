//! `separate`: a shortest word to which two machines have no common answer.

use super::{Limits, Output, Result, TreeFlags, TwoMachines};
use crate::analysis::separate;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    tree: TreeFlags,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    files: TwoMachines,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let models = self.files.models()?;
        self.limits.run(&models, output, |budget| {
            separate(models.each_ref(), self.tree.style(), budget)
        })
    }
}
