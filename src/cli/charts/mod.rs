//! Commands on statecharts, and what the other commands do when they are given one.

mod configurations;
mod coverage;
mod flatten;
mod info;
mod pairs;
mod show;
mod subject;
mod trace;

pub use coverage::{Traversal, suite};
pub use info::info;
pub use show::show;
pub use trace::Tracing;

use anyhow::bail;

use super::input::Input;
use super::{Output, Result};
use crate::engine::model::Machine;
use crate::engine::statechart::Plan;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Turn a statechart into an extended machine with a state for each configuration
    Flatten(flatten::Arguments),
    /// List a statechart's configurations, and which of them a run can reach
    Configurations(configurations::Arguments),
    /// List the definition-use pairs of a statechart or an extended machine
    Pairs(pairs::Arguments),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result {
        match self {
            Command::Flatten(arguments) => arguments.run(output),
            Command::Configurations(arguments) => arguments.run(output),
            Command::Pairs(arguments) => arguments.run(output),
        }
    }
}

fn plan(input: &Input) -> Result<Plan> {
    match input.as_written()? {
        Machine::Chart(chart) => Ok(Plan::new(*chart)),
        _ => bail!(
            "{} is flat already; this needs a statechart",
            input.file.display()
        ),
    }
}
