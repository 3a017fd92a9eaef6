//! Commands on nondeterministic machines and on paths.

use super::{Output, Result};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _output: &mut Output) -> Result {
        match self {}
    }
}
