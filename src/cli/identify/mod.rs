//! Commands that tell states apart.

mod by_state;
pub mod preset;
mod sets;

use anyhow::{anyhow, bail};

use super::input::{Input, refusal};
use super::limits::Limits;
use super::output::note;
use super::{Output, Result};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{NoSubject, Obstacle, Sequence, Subject};
use crate::engine::model::{Kind, Mealy, StateId};
use crate::format::known_state;
use crate::format::sequences::reasons::why_none;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find words that tell states apart, bring them together or visit them
    #[command(subcommand)]
    Find(Find),
}

#[derive(clap::Subcommand)]
pub enum Find {
    /// A shortest word that every state answers differently
    Distinguishing(preset::Preset),
    /// A shortest word whose answer tells the final state
    Homing(preset::Preset),
    /// A shortest word that ends in one state, whatever the start
    Synchronizing(preset::Preset),
    /// For each state, a shortest word that no other state answers as it does
    Uio(by_state::Uio),
    /// A decision tree that tells the starting state
    Adaptive(by_state::Adaptive),
    /// A shortest word that two states answer differently, for one pair or for all
    Separating(sets::Separating),
    /// A set of words that separates every pair of states
    Characterizing(sets::Characterizing),
    /// For each state, words that share a separating prefix with those of every other
    Identifiers(Search),
    /// A shortest word to each state
    StateCover(Search),
    /// The state cover, and each of its words followed by each input
    TransitionCover(Search),
    /// The shortest walk that takes every transition, or as few walks as will do
    Tour(Search),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result {
        let Command::Find(find) = self;
        match find {
            Find::Distinguishing(preset) => preset.run(Sequence::Distinguishing, output),
            Find::Homing(preset) => preset.run(Sequence::Homing, output),
            Find::Synchronizing(preset) => preset.run(Sequence::Synchronizing, output),
            Find::Uio(uio) => uio.run(output),
            Find::Adaptive(adaptive) => adaptive.run(output),
            Find::Separating(separating) => separating.run(output),
            Find::Characterizing(characterizing) => characterizing.run(output),
            Find::Identifiers(search) => sets::identifiers(&search, output),
            Find::StateCover(search) => sets::state_cover(&search, output),
            Find::TransitionCover(search) => sets::transition_cover(&search, output),
            Find::Tour(search) => sets::tour(&search, output),
        }
    }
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
    fn subject(&self) -> Result<Subject> {
        let automaton = self.input.automaton()?;
        match Subject::of(&automaton) {
            Ok(subject) => {
                if automaton.kind() != Kind::Mealy {
                    note("a state's own output counts: a step from 0 to 1 is shown as 0>1");
                }
                Ok(subject)
            }
            Err(NoSubject::NoTable(why)) => Err(refusal(&automaton, &why)),
            Err(partial) => bail!("{partial}; add `--complete sink` or `--complete loop`"),
        }
    }

    fn run<T>(&self, search: impl FnOnce(&mut Budget) -> T) -> T {
        self.limits.search(Budget::DEFAULT_WORK, search)
    }
}

fn state_named(machine: &Mealy, name: &str) -> Result<StateId> {
    known_state(machine.states(), name, 0..0).map_err(|error| anyhow!("{error}"))
}

/// Why a search has no result.
fn reason<T>(outcome: &Outcome<T, Obstacle>, machine: &Mealy) -> Option<String> {
    match outcome {
        Outcome::Found(_) => None,
        Outcome::Absent(obstacle) => Some(why_none(obstacle, machine)),
        Outcome::GaveUp(why) => Some(why.to_string()),
    }
}

/// Says, for people, that `wanted` was not found.
fn explain<T>(
    outcome: &Outcome<T, Obstacle>,
    wanted: &str,
    machine: &Mealy,
    output: &mut Output,
) -> Result<()> {
    match outcome {
        Outcome::Found(_) => {}
        Outcome::Absent(why) => output.line(format!("no {wanted}: {}", why_none(why, machine)))?,
        Outcome::GaveUp(why) => output.line(format!("{why}: there may still be a {wanted}"))?,
    }
    Ok(())
}
