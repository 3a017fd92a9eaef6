//! Adding to a suite of the unfolding until it kills the single faults of the machine as written.

use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::{FaultClass, Faults, Mutants, Tally};
use crate::engine::efsm::{Alphabet, Stopped};
use crate::engine::fault::TestTree;
use crate::engine::model::Word;
use crate::engine::model::efsm::Efsm;

/// Some seconds of work on mutants.
pub const MUTANT_WORK: u64 = Budget::DEFAULT_WORK / 2;

/// `tests` are over the whole alphabet. Returns them with those that were added, and how the
/// mutants stand.
pub fn top_up(
    machine: &Efsm,
    tests: &[Word],
    budget: &mut Budget,
) -> Result<(TestTree, Tally), Stopped> {
    let mut mutations = Faults::of_classes(&FaultClass::OF_MODELS).list(machine, budget)?;
    if !machine.alternatives.is_empty() {
        mutations.extend(Faults::default().list(machine, budget)?);
    }
    let each = 0..mutations.len();
    let mut mutants = Mutants::new(machine, mutations, Alphabet::whole(&machine.vocabulary)?);
    let mut trial = mutants.trial(tests)?;
    let standings = mutants.kill_each(each, &mut trial, budget)?;
    Ok((trial.into_tests(), Tally::of(&standings)))
}
