//! `generate`: a random machine of a stated difficulty.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::limits::Limits;
use super::machines::print::Printer;
use super::output::note;
use super::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::generate::{Naming, Profile, ProfileError};
use crate::engine::random::Random;

#[derive(clap::Args)]
pub struct Generate {
    /// All states, with the unreachable ones and those that merge away
    #[arg(long, value_name = "N")]
    states: usize,
    #[arg(long, value_name = "P", default_value_t = 2)]
    inputs: usize,
    #[arg(long, value_name = "Q", default_value_t = 2)]
    outputs: usize,
    /// The same seed gives the same machine everywhere
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// How many reachable states minimization removes [default: left to chance]
    #[arg(long, value_name = "N")]
    merges: Option<usize>,
    /// The same as --merges 0
    #[arg(long, conflicts_with = "merges")]
    minimal: bool,
    /// The number of the last round that splits a group [default: left to chance]
    #[arg(long, value_name = "N")]
    rounds: Option<usize>,
    /// How many states no word reaches
    #[arg(long, value_name = "N", default_value_t = 0)]
    unreachable: usize,
    /// How many transitions are undefined
    #[arg(long, value_name = "N", default_value_t = 0)]
    missing: usize,
    /// Like s0 s1, like A B, or like s24 and t64
    #[arg(long, default_value = "numbered", value_parser = naming())]
    names: Naming,
    #[command(flatten)]
    printer: Printer,
    #[command(flatten)]
    limits: Limits,
}

fn naming() -> impl TypedValueParser<Value = Naming> {
    let words = PossibleValuesParser::new(["numbered", "letters", "random"]);
    words.try_map(|word| toml::Value::from(word).try_into())
}

impl Generate {
    pub fn run(self, output: &mut Output) -> Result {
        let profile = Profile {
            merges: self.merges.or(self.minimal.then_some(0)),
            rounds: self.rounds,
            unreachable: self.unreachable,
            missing: self.missing,
            names: self.names,
            ..Profile::sized(self.states, self.inputs, self.outputs)
        };
        let generate = |budget: &mut _| profile.generate(&mut Random::new(self.seed), budget);
        match self.limits.search(Budget::DEFAULT_WORK, generate) {
            Ok(machine) => self.printer.print(&(&machine).into(), output)?,
            Err(gave_up @ ProfileError::GaveUp(_)) => {
                note(gave_up);
                if output.wants_json() {
                    output.json(&serde_json::json!({ "status": "gave_up", "machine": null }))?;
                }
                return Ok(Status::GaveUp);
            }
            Err(refusal) => return Err(refusal.into()),
        }
        Ok(Status::Yes)
    }
}
