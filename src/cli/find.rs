//! `find`: words that tell states apart, bring them together or visit them.

use super::{Input, Limits, Output, Result, TreeFlags};
use crate::analysis::find::{self, CharacterizingOptions, SequenceOptions};
use crate::analysis::walkthrough::{DocumentFormat, SearchTree, document};
use crate::analysis::{self, Model, Report};
use crate::engine::budget::Budget;
use crate::engine::identify::Sequence;

#[derive(clap::Subcommand)]
pub enum Command {
    /// A shortest word that every state answers differently
    Distinguishing(Preset),
    /// A shortest word whose answer tells the final state
    Homing(Preset),
    /// A shortest word that ends in one state, whatever the start
    Synchronizing(Preset),
    /// For each state, a shortest word that no other state answers as it does
    Uio {
        /// Only for this state
        #[arg(long, allow_hyphen_values = true)]
        state: Option<String>,
        #[command(flatten)]
        tree: TreeFlags,
        #[command(flatten)]
        search: Search,
    },
    /// A decision tree that tells the starting state
    Adaptive {
        #[command(flatten)]
        tree: TreeFlags,
        #[command(flatten)]
        search: Search,
    },
    /// A shortest word that two states answer differently, for one pair or for all
    Separating {
        #[command(flatten)]
        search: Search,
        /// The two states; without them, every pair
        #[arg(num_args = 2, value_name = "STATE", help_heading = None::<&str>)]
        pair: Vec<String>,
    },
    /// A set of words that separates every pair of states
    Characterizing {
        /// Read a word for every pair back from the rounds of minimization, and drop none
        #[arg(long)]
        rounds: bool,
        /// Print what every state answers to every word
        #[arg(long)]
        table: bool,
        #[command(flatten)]
        search: Search,
    },
    /// For each state, words that share a separating prefix with those of every other
    Identifiers(Search),
    /// A shortest word to each state
    StateCover(Search),
    /// The state cover, and each of its words followed by each input
    TransitionCover(Search),
    /// The shortest walk that takes every transition, or as few walks as will do
    Tour(Search),
}

#[derive(clap::Args)]
pub struct Preset {
    /// Any such word, not always a shortest; homing and synchronizing then take polynomial time
    #[arg(long, conflicts_with = "tree")]
    quick: bool,
    #[command(flatten)]
    tree: TreeFlags,
    #[command(flatten)]
    search: Search,
}

/// What every search takes.
#[derive(clap::Args)]
pub struct Search {
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Search {
    fn run<R: Report>(
        self,
        output: &mut Output,
        job: impl FnOnce(&Model, &mut Budget) -> analysis::Result<R>,
    ) -> Result {
        let model = self.input.model()?;
        self.limits
            .run([&model], output, |budget| job(&model, budget))
    }

    fn draw(
        self,
        format: DocumentFormat,
        output: &mut Output,
        tree: impl FnOnce(&Model, &mut Budget) -> analysis::Result<SearchTree>,
    ) -> Result {
        self.run(output, |model, budget| {
            document(&mut tree(model, budget)?, format, budget)
        })
    }
}

impl Preset {
    fn run(self, wanted: Sequence, output: &mut Output) -> Result {
        if let Some(format) = self.tree.to {
            return self.search.draw(format, output, |model, budget| {
                SearchTree::of_sequence(model, wanted, budget)
            });
        }
        let options = SequenceOptions {
            quick: self.quick,
            tree: self.tree.style(),
        };
        self.search.run(output, |model, budget| {
            find::sequence(model, wanted, options, budget)
        })
    }
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result {
        match self {
            Self::Distinguishing(preset) => preset.run(Sequence::Distinguishing, output),
            Self::Homing(preset) => preset.run(Sequence::Homing, output),
            Self::Synchronizing(preset) => preset.run(Sequence::Synchronizing, output),
            Self::Uio {
                state,
                tree: TreeFlags {
                    to: Some(format), ..
                },
                search,
            } => search.draw(format, output, |model, budget| {
                SearchTree::of_uio(model, state.as_deref(), budget)
            }),
            Self::Adaptive {
                tree: TreeFlags {
                    to: Some(format), ..
                },
                search,
            } => search.draw(format, output, SearchTree::of_adaptive_sequence),
            Self::Uio {
                state,
                tree,
                search,
            } => search.run(output, |model, budget| {
                find::uios(model, state.as_deref(), tree.style(), budget)
            }),
            Self::Adaptive { tree, search } => search.run(output, |model, budget| {
                find::adaptive(model, tree.style(), budget)
            }),
            Self::Separating { search, pair } => {
                let named = pair
                    .first_chunk()
                    .map(|pair: &[String; 2]| pair.each_ref().map(String::as_str));
                search.run(output, |model, budget| {
                    find::separating(model, named, budget)
                })
            }
            Self::Characterizing {
                rounds,
                table,
                search,
            } => {
                let options = CharacterizingOptions { rounds, table };
                search.run(output, |model, budget| {
                    find::characterizing(model, options, budget)
                })
            }
            Self::Identifiers(search) => search.run(output, find::identifiers),
            Self::StateCover(search) => search.run(output, find::state_cover),
            Self::TransitionCover(search) => search.run(output, find::transition_cover),
            Self::Tour(search) => search.run(output, find::tour),
        }
    }
}
