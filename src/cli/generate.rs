//! `generate`: a random machine of a stated difficulty.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Limits, Output, Printing, Result};
use crate::analysis::{Nondeterminism, generate};
use crate::engine::generate::{Naming, Profile, Wanted};

#[derive(clap::Args)]
pub struct Arguments {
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
    printing: Printing,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    choices: Choices,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Nondeterministic machines")]
#[group(conflicts_with_all = ["merges", "minimal", "rounds", "unreachable", "missing", "with", "without", "names"])]
struct Choices {
    /// A tree whose inner states define every input, and whose leaves are on one level
    #[arg(long)]
    tree: bool,
    /// The tree's height; a lower one has more choices [default: the highest that has any]
    #[arg(long, value_name = "H", requires = "tree")]
    height: Option<usize>,
    /// A complete machine with this many more transitions drawn, beside those that it has
    #[arg(long, value_name = "N", conflicts_with = "tree")]
    choices: Option<usize>,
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

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let Choices {
            tree,
            height,
            choices,
        } = self.choices;
        let nondeterminism = choices
            .map(Nondeterminism::Choices)
            .or(tree.then_some(Nondeterminism::Tree { height }));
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
        self.limits.run([], output, |budget| {
            generate(
                &profile,
                nondeterminism,
                self.seed,
                self.printing.to,
                budget,
            )
        })
    }
}
