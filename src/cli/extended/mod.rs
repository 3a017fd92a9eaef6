//! Commands on extended machines.

mod bars;
mod codegen;
mod distinguish;
mod experiment;
mod heuristic;
mod slice;
mod unfold;

use super::{Output, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Turn an extended machine into a Mealy machine of its configurations
    Unfold(unfold::Unfold),
    /// Print a simpler copy of an extended machine
    Slice(slice::Slice),
    /// Print the distinguishing machine of two states or two machines
    Distinguish(distinguish::Distinguish),
    /// Write a Python program that `run` can test, with a fault in it if you wish
    Codegen(codegen::Codegen),
    /// Repeat an experiment from the literature
    Experiment(experiment::Experiment),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result {
        match self {
            Command::Unfold(command) => command.run(output),
            Command::Slice(command) => command.run(output),
            Command::Distinguish(command) => command.run(output),
            Command::Codegen(command) => command.run(output),
            Command::Experiment(command) => command.run(output),
        }
    }
}
