//! The experiments of Kolomeets's abstract, on any machine. Each counts the mutants that a suite
//! kills among those that are not equivalent.

use itertools::Itertools;

use super::mutation::{FaultClass, Faults, Mutants, Tally, Trial};
use super::suites::{by_mutation, by_slices, covering, from_partial_model};
use super::{Alphabet, Goal, Size, Stopped};
use crate::engine::budget::Budget;
use crate::engine::fault::TestTree;
use crate::engine::model::efsm::Efsm;
use crate::engine::random::Random;
use crate::engine::suite::best::Effort;

/// What was measured, and the result.
pub type Measures = Vec<(String, Tally)>;

/// The one measure of [`partial_model`] that counts transitions, and not mutants.
pub const IN_HALF: &str = "the transitions that fire in the first half";

/// More pairs of faults than this are sampled.
const MOST_PAIRS: usize = 5000;

type Tests = (Alphabet, TestTree);

fn slices_suite(machine: &Efsm, budget: &mut Budget) -> Result<Tests, Stopped> {
    let suite = by_slices(machine, &Faults::default().suspects(machine), None, budget)?;
    Ok((suite.alphabet, suite.tests))
}

fn against<'a>(
    machine: &'a Efsm,
    classes: &[FaultClass],
    (alphabet, tests): Tests,
    budget: &mut Budget,
) -> Result<(Mutants<'a>, Trial), Stopped> {
    let mutations = Faults::of_classes(classes).list(machine, budget)?;
    let mut mutants = Mutants::new(machine, mutations, alphabet);
    let trial = mutants.trial(tests.tests())?;
    Ok((mutants, trial))
}

fn by_class(
    machine: &Efsm,
    classes: &[FaultClass],
    tests: Tests,
    budget: &mut Budget,
) -> Result<impl Iterator<Item = (FaultClass, Tally)>, Stopped> {
    let (mut mutants, trial) = against(machine, classes, tests, budget)?;
    let standings = mutants.standings(&trial, budget)?;
    let tallies = mutants.by_class(&standings);
    let of_class = move |&class| (class, tallies.get(&class).copied().unwrap_or_default());
    Ok(classes.iter().map(of_class))
}

/// Suites for single faults, against mutants with a fault in each of two transitions.
pub fn double_faults(machine: &Efsm, seed: u64, budget: &mut Budget) -> Result<Measures, Stopped> {
    use FaultClass::{Output, Transfer};
    let (slices, none) = (slices_suite(machine, budget)?, TestTree::new());
    let (mut all, mut grown) = against(
        machine,
        &FaultClass::OF_MODELS,
        (slices.0.clone(), none),
        budget,
    )?;
    all.kill_each(0..all.mutations().len(), &mut grown, budget)?;
    let cases = [
        (
            "two output or transfer faults, suite from the slices",
            against(machine, &[Output, Transfer], slices, budget)?,
        ),
        (
            "two faults of any class, suite that kills each single fault",
            (all, grown),
        ),
    ];
    let mut measures = Measures::new();
    for (label, (mut mutants, trial)) in cases {
        let mut standings = Vec::new();
        for pair in pairs(&mutants, &mut Random::named(seed, label)) {
            standings.push(mutants.standing(&pair, &trial, budget)?);
        }
        measures.push((label.to_owned(), Tally::of(&standings)));
    }
    Ok(measures)
}

fn pairs(mutants: &Mutants<'_>, random: &mut Random) -> Vec<[usize; 2]> {
    let all = mutants.mutations();
    let apart = |&[one, other]: &[usize; 2]| all[one].transition() != all[other].transition();
    if all.len().saturating_mul(all.len()) <= 2 * MOST_PAIRS {
        return (0..all.len()).array_combinations().filter(apart).collect();
    }
    let drawn = (0..MOST_PAIRS).map(|_| [(); 2].map(|()| random.below(all.len())));
    drawn.filter(apart).collect()
}

/// Algorithm 4's suite, against single faults of each class.
pub fn slice_faults(machine: &Efsm, budget: &mut Budget) -> Result<Measures, Stopped> {
    let tests = slices_suite(machine, budget)?;
    let tallies = by_class(machine, &FaultClass::OF_MODELS, tests, budget)?;
    Ok((tallies.map(|(class, tally)| (format!("{} faults", class.keyword()), tally))).collect())
}

/// Suites from ever larger parts of the unfolding, against single faults of the four classes.
pub fn partial_model(machine: &Efsm, budget: &mut Budget) -> Result<Measures, Stopped> {
    let whole = Size::of(machine, budget)?.configurations;
    let mut measures = Measures::new();
    for (part, label) in [(10, "a tenth"), (4, "a quarter"), (2, "half"), (1, "all")] {
        let suite = from_partial_model(machine, whole.div_ceil(part), 0, Effort::None, budget)?;
        if part == 2 {
            let live = suite.model.unfired.count_ones(..);
            let killed = machine.transitions.len() - live;
            measures.push((
                IN_HALF.to_owned(),
                Tally {
                    killed,
                    live,
                    ..Tally::default()
                },
            ));
        }
        let tests = (suite.model.alphabet, suite.tests);
        let tallies = by_class(machine, &FaultClass::OF_MODELS, tests, budget)?;
        let label = format!("a model of {label} of the configurations");
        measures.push((label, tallies.map(|(_, tally)| tally).sum()));
    }
    Ok(measures)
}

/// Three suites, against the slips that only programs have.
pub fn program_faults(machine: &Efsm, budget: &mut Budget) -> Result<Measures, Stopped> {
    let tour = covering(machine, &Goal::every_transition(machine), None, budget)?;
    let mutation = by_mutation(machine, &Faults::of_classes(&FaultClass::OF_MODELS), budget)?;
    let suites = [
        ("transitions", (tour.alphabet, tour.tests)),
        ("slices", slices_suite(machine, budget)?),
        (
            "mutation",
            (mutation.mutants.alphabet, mutation.trial.into_tests()),
        ),
    ];
    let mut measures = Measures::new();
    for (method, tests) in suites {
        let tallies = by_class(machine, &FaultClass::OF_PROGRAMS, tests, budget)?;
        measures.extend(
            tallies.map(|(class, tally)| (format!("{method}: {}", class.keyword()), tally)),
        );
    }
    Ok(measures)
}
