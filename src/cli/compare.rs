//! `compare`: whether two machines are equivalent.

use super::{Limits, Output, Result, TwoMachines};
use crate::analysis::{Relation, compare};

#[derive(clap::Args)]
pub struct Arguments {
    /// Ask only whether every answer of the first machine is an answer of the second
    #[arg(long)]
    reduction: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    files: TwoMachines,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let models = self.files.models()?;
        let relation = if self.reduction {
            Relation::Reduction
        } else {
            Relation::Equivalence
        };
        self.limits.run(&models, output, |budget| {
            compare(models.each_ref(), relation, budget)
        })
    }
}
