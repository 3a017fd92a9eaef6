//! `lab`: a lecturer's round trip.

mod assign;
mod grade;
pub mod hand_in;

use super::course::Study;
use super::{Output, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Give each student of a roster machines of their own
    Assign(assign::Assign),
    /// Write a hand-in, or check one for its form
    HandIn(hand_in::HandInCommand),
    /// Mark all hand-ins from the lecturer's copy of the lab
    Grade(grade::Grade),
}

impl Command {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        match self {
            Command::Assign(command) => command.run(study, output),
            Command::HandIn(command) => command.run(study, output),
            Command::Grade(command) => command.run(study, output),
        }
    }
}
