//! The flags of `generate` that make a nondeterministic machine.

use anyhow::ensure;

use crate::cli::Result;
use crate::engine::model::Automaton;
use crate::engine::nondet::{random_machine, random_tree};
use crate::engine::random::Random;

#[derive(clap::Args)]
#[command(next_help_heading = "Nondeterministic machines")]
#[group(conflicts_with_all = ["merges", "minimal", "rounds", "unreachable", "missing", "with", "without", "names"])]
pub struct Choices {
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

impl Choices {
    /// The machine of so many states, inputs and outputs, if any of these flags is given.
    pub fn generate(&self, size: (usize, usize, usize), seed: u64) -> Result<Option<Automaton>> {
        let is_asked = self.tree || self.choices.is_some();
        ensure!(
            !is_asked || size.0.min(size.1).min(size.2) > 0,
            "a machine needs at least one state, input and output"
        );
        let random = &mut Random::new(seed);
        Ok(match self.choices {
            Some(choices) => Some(random_machine(size, choices, random)?),
            None if self.tree => Some(random_tree(size, self.height, random)?),
            None => None,
        })
    }
}
