//! A random machine.

use super::error::require;
use super::{Error, MachineReport, Result};
use crate::engine::budget::Budget;
use crate::engine::generate::{Profile, ProfileError};
use crate::engine::model::Machine;
use crate::engine::nondet::{random_machine, random_tree};
use crate::engine::random::Random;
use crate::format::Format;

/// How a random machine is made nondeterministic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nondeterminism {
    /// A tree whose inner states define every input, and whose leaves are on one level.
    Tree {
        /// A lower tree has more choices. Without it, the highest that has any.
        height: Option<usize>,
    },
    /// A complete machine with this many more transitions drawn.
    Choices(usize),
}

/// A machine with this profile; or, if it is to be nondeterministic, of its size. The same seed
/// gives the same machine everywhere.
pub fn generate(
    profile: &Profile,
    nondeterminism: Option<Nondeterminism>,
    seed: u64,
    format: Format,
    budget: &mut Budget,
) -> Result<MachineReport<'static>> {
    let (size, random) = (
        (profile.states, profile.inputs, profile.outputs),
        &mut Random::new(seed),
    );
    let refused = |why: &dyn std::error::Error| Error::Unsuitable(why.to_string());
    require!(
        nondeterminism.is_none() || size.0.min(size.1).min(size.2) > 0,
        "a machine needs at least one state, input and output"
    );
    let machine = match nondeterminism {
        Some(Nondeterminism::Choices(count)) => {
            random_machine(size, count, random).map_err(|why| refused(&why))?
        }
        Some(Nondeterminism::Tree { height }) => {
            random_tree(size, height, random).map_err(|why| refused(&why))?
        }
        None => match budget.search(|budget| profile.generate(random, budget)) {
            Ok(machine) => machine.to_automaton(),
            Err(why @ ProfileError::GaveUp(cause)) => {
                return Err(Error::GaveUp {
                    cause,
                    message: why.to_string(),
                });
            }
            Err(why) => return Err(refused(&why)),
        },
    };
    MachineReport::owning(Machine::Plain(machine), format, budget)
}
