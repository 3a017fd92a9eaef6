//! Commands that build, judge and run test suites.

use super::{Output, Result};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _output: &mut Output) -> Result {
        match self {}
    }
}
