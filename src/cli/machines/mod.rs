//! Commands that read, show and change machines.

pub mod answers;
mod compare;
mod convert;
mod extended;
mod info;
mod minimize;
mod relations;
mod show;
mod trace;
pub mod two;

use super::{Output, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a machine's size and properties
    Info(info::Info),
    /// Draw a machine as a table or a graph
    Show(show::Show),
    /// Run a word, and print the outputs and the states
    Trace(trace::Trace),
    /// Write a machine in another format, or as another kind
    Convert(convert::Convert),
    /// Print the smallest equivalent machine
    Minimize(minimize::Minimize),
    /// Tell whether two machines are equivalent, with a shortest difference
    Compare(compare::Compare),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result {
        match self {
            Command::Info(command) => command.run(output),
            Command::Show(command) => command.run(output),
            Command::Trace(command) => command.run(output),
            Command::Convert(command) => command.run(output),
            Command::Minimize(command) => command.run(output),
            Command::Compare(command) => command.run(output),
        }
    }
}
