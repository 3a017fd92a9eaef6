//! `compare`: whether two machines are equivalent.

use anyhow::Context;

use super::{Limits, Output, Result, TwoMachines};
use crate::analysis::{Overlooking, Relation, compare, differences};

#[derive(clap::Args)]
pub struct Arguments {
    /// Ask only whether every answer of the first machine is an answer of the second
    #[arg(long)]
    reduction: bool,
    /// List every difference, each with a shortest word
    #[arg(long, conflicts_with = "reduction")]
    all: bool,
    /// Leave out the inputs that only one machine has
    #[arg(long)]
    common_inputs: bool,
    /// Read this output as that one, in both machines; may be given again
    #[arg(long, value_name = "OLD=NEW", value_parser = renaming)]
    rename: Vec<(String, String)>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    files: TwoMachines,
}

fn renaming(text: &str) -> anyhow::Result<(String, String)> {
    let (old, new) = text
        .split_once('=')
        .context("write the old output, `=`, and the new one")?;
    Ok((old.to_owned(), new.to_owned()))
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let models = self.files.models()?;
        let relation = if self.reduction {
            Relation::Reduction
        } else {
            Relation::Equivalence
        };
        let overlooking = Overlooking {
            uncommon_inputs: self.common_inputs,
            renamed: self.rename,
        };
        match self.all {
            true => self.limits.run(&models, output, |budget| {
                let changed = overlooking.applied_to(models.each_ref(), budget)?;
                differences(changed.as_ref().unwrap_or(&models).each_ref(), budget)
            }),
            false => self.limits.run(&models, output, |budget| {
                let changed = overlooking.applied_to(models.each_ref(), budget)?;
                compare(
                    changed.as_ref().unwrap_or(&models).each_ref(),
                    relation,
                    budget,
                )
            }),
        }
    }
}
