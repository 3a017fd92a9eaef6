//! `separate`: a shortest word to which two machines have no common answer.

use super::{Limits, Output, Result, TreeFlags, TwoMachines};
use crate::analysis::separate;
use crate::analysis::walkthrough::{SearchTree, document};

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
        if let Some(format) = self.tree.to {
            return self.limits.run(&models, output, |budget| {
                document(
                    &mut SearchTree::of_separation(models.each_ref(), budget)?,
                    format,
                    budget,
                )
            });
        }
        self.limits.run(&models, output, |budget| {
            separate(models.each_ref(), self.tree.style(), budget)
        })
    }
}
