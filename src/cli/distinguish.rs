//! `distinguish`: the distinguishing machine of two states, or of two machines.

use std::path::PathBuf;

use super::{Input, Limits, Output, Printing, Result};
use crate::analysis::distinguish;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the two sides start [default: the initial states]
    #[arg(long, num_args = 2, value_names = ["S", "Q"], required_unless_present = "other")]
    states: Vec<String>,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
    /// The second machine [default: the first]
    #[arg(help_heading = None::<&str>)]
    other: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let model = self.input.model()?;
        let other = self
            .other
            .map(|path| self.input.reading.model(&path))
            .transpose()?;
        let start = |side: usize| self.states.get(side).map(String::as_str);
        let sides = [
            (&model, start(0)),
            (other.as_ref().unwrap_or(&model), start(1)),
        ];
        self.limits
            .run(sides.map(|(model, _)| model), output, |budget| {
                distinguish(sides, self.printing.to, budget)
            })
    }
}
