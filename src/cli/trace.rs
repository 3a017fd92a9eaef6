//! `trace`: running a word.

use super::{Input, Limits, Output, Result};
use crate::analysis::{TraceOptions, trace};

#[derive(clap::Args)]
pub struct Arguments {
    /// For a statechart: list each step's exits, actions, raised events and entries
    #[arg(long)]
    steps: bool,
    /// For a statechart: answer yes to this choice whenever it is asked; all others get no
    #[arg(long, value_name = "CHOICE", allow_hyphen_values = true)]
    yes: Vec<String>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
    /// The word, a symbol an argument; put `--` before one that starts with a dash
    #[arg(value_name = "INPUT", allow_negative_numbers = true, help_heading = None::<&str>)]
    word: Vec<String>,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let model = self.input.model()?;
        let options = TraceOptions {
            steps: self.steps,
            yes: self.yes,
        };
        self.limits.run([&model], output, |budget| {
            trace(&model, &self.word, &options, budget)
        })
    }
}
