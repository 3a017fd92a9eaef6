//! Kolomeets's algorithm 1: a complete suite for the mutation machine of each class of transitions.

use itertools::Itertools;

use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::{Faults, Mutants, Standing, Trial, transition_classes};
use crate::engine::efsm::{Alphabet, Stopped};
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};

/// A suite that kills every mutant that can be killed.
#[derive(Debug)]
pub struct MutationSuite<'a> {
    /// The mutants that it was built against.
    pub mutants: Mutants<'a>,
    /// The tests, with the specification's answers.
    pub trial: Trial,
    /// By mutation. None is live.
    pub standings: Vec<Standing>,
    /// The transitions that may be faulty, in classes.
    pub classes: Vec<TransitionClass>,
}

/// Transitions whose faults are tested together.
#[derive(Clone, Debug)]
pub struct TransitionClass {
    /// Its members, sorted.
    pub transitions: Vec<EfsmTransitionId>,
    /// Whether the tests are proved to catch every mutant whose faults lie within it.
    pub proved: bool,
}

/// Adds tests until no mutant with one of these faults is live.
pub fn by_mutation<'a>(
    machine: &'a Efsm,
    faults: &Faults,
    budget: &mut Budget,
) -> Result<MutationSuite<'a>, Stopped> {
    let mutations = faults.list(machine, budget)?;
    let by_transition = mutations.iter().enumerate();
    let by_transition = (by_transition
        .filter_map(|(index, mutation)| Some((mutation.transition()?, index))))
    .into_group_map();
    let suspects = by_transition.keys().copied().sorted().collect_vec();
    let split = |budget: &mut Budget| transition_classes(machine, &suspects, budget);
    let classes = budget.within(budget.remaining() / 4, split)?;

    let each = 0..mutations.len();
    let mut mutants = Mutants::new(machine, mutations, Alphabet::for_search(machine));
    let mut trial = Trial::default();
    let standings = mutants.kill_each(each, &mut trial, budget)?;
    let mut proved = Vec::new();
    for (done, class) in classes.iter().enumerate() {
        let within = class
            .iter()
            .flat_map(|id| &by_transition[id])
            .copied()
            .collect_vec();
        let decided = within
            .iter()
            .all(|&mutation| standings[mutation] != Standing::Undecided);
        if class.len() == 1 || !decided {
            proved.push(decided);
            continue;
        }
        let later = classes[done..]
            .iter()
            .filter(|class| class.len() > 1)
            .count();
        let search = |budget: &mut Budget| mutants.kill_all(&within, &mut trial, budget);
        proved.push(
            match budget.within(budget.remaining() / later as u64, search) {
                Err(Stopped::Model(error)) => return Err(error.into()),
                result => result.is_ok() && mutants.alphabet.is_exhaustive(),
            },
        );
    }
    Ok(MutationSuite {
        mutants,
        trial,
        standings,
        classes: classes
            .into_iter()
            .zip(proved)
            .map(|(transitions, proved)| TransitionClass {
                transitions,
                proved,
            })
            .collect(),
    })
}
