//! Commands that build, judge and run test suites.

mod extended;
mod judge;
mod run;
mod separating;
mod strength;
mod suite;
mod suite_file;

use super::{Output, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build a test suite, a test a line
    Suite(suite::Arguments),
    /// Decide whether a suite is complete
    Judge(judge::Arguments),
    /// Test a real program against the machine
    Run(run::Arguments),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result {
        match self {
            Command::Suite(arguments) => arguments.run(output),
            Command::Judge(arguments) => arguments.run(output),
            Command::Run(arguments) => arguments.run(output),
        }
    }
}
