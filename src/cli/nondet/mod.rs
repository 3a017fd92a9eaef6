//! Commands on nondeterministic machines and on paths.

pub mod generate;
mod paths;
mod separate;

use super::{Output, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find a shortest word to which two nondeterministic machines have no common answer
    Separate(separate::Separate),
    /// List the walks of a power of the transition matrix, and cover the transitions with few
    Paths(paths::Paths),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result {
        match self {
            Command::Separate(command) => command.run(output),
            Command::Paths(command) => command.run(output),
        }
    }
}
