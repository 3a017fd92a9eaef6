//! `generate`: a random machine of a stated difficulty.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::limits::Limits;
use super::nondet::generate::Choices;
use super::output::note;
use super::print_machine::Printer;
use super::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::generate::{Naming, Profile, ProfileError, Wanted};
use crate::engine::model::Machine;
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
    /// It has this sequence; a UIO is the initial state's
    #[arg(long, value_name = "SEQUENCE", value_parser = one_of::<Wanted>(SEQUENCES))]
    with: Option<Wanted>,
    /// It has no such sequence
    #[arg(long, value_name = "SEQUENCE", value_parser = one_of::<Wanted>(SEQUENCES))]
    #[arg(conflicts_with = "with")]
    without: Option<Wanted>,
    /// The length of a shortest such sequence; for an adaptive one, its worst case
    #[arg(long, value_name = "N", requires = "with", conflicts_with = "without")]
    length: Option<usize>,
    /// Like s0 s1, like A B, or like s24 and t64
    #[arg(long, default_value = "numbered", value_parser = one_of::<Naming>(&["numbered", "letters", "random"]))]
    names: Naming,
    #[command(flatten)]
    printer: Printer,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    choices: Choices,
}

const SEQUENCES: &[&str] = &[
    "distinguishing",
    "homing",
    "synchronizing",
    "uio",
    "adaptive",
];

/// Reads one of `words` as a profile's file would have it.
fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: serde::de::DeserializeOwned + Clone + Send + Sync + 'static,
{
    let words = PossibleValuesParser::new(words);
    words.try_map(|word| toml::Value::from(word).try_into())
}

impl Generate {
    pub fn run(self, output: &mut Output) -> Result {
        let size = (self.states, self.inputs, self.outputs);
        if let Some(machine) = self.choices.generate(size, self.seed)? {
            self.printer.print(&Machine::Plain(machine), output)?;
            return Ok(Status::Yes);
        }
        let profile = Profile {
            merges: self.merges.or(self.minimal.then_some(0)),
            rounds: self.rounds,
            unreachable: self.unreachable,
            missing: self.missing,
            names: self.names,
            sequence: self.with.or(self.without),
            exists: self.without.map(|_| false),
            length: self.length,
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
