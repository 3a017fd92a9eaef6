use itertools::Itertools;

use super::{conforms, fails, passes, random_tests};
use crate::engine::budget::Budget;
use crate::engine::fault::oracle::every_single_fault;
use crate::engine::fault::{
    Coverage, Fault, Kills, TestTree, kill_single_faults, single_faults, surviving_faults,
};
use crate::engine::model::Mealy;
use crate::engine::random::Random;
use crate::engine::testing::{random_machine, small_machines, small_partial_machines};

pub(super) fn survivors_by_definition(machine: &Mealy, suite: &TestTree) -> Vec<Fault> {
    let survives = |fault: &Fault| {
        let mutant = fault.apply(machine);
        passes(machine, &mutant, suite) && !conforms(machine, &mutant)
    };
    every_single_fault(machine)
        .into_iter()
        .filter(survives)
        .collect()
}

/// The last ones are large enough for the sieve to work.
fn machines() -> impl Iterator<Item = Mealy> {
    let large = (0..3).map(|seed| random_machine(&mut Random::new(seed), 36, 2, 2));
    (small_machines(300).chain(small_partial_machines(300))).chain(large)
}

#[test]
fn survivors_are_found_and_then_killed() {
    let (random, budget) = (&mut Random::new(1), &mut Budget::unlimited());
    for machine in machines() {
        let (count, length) = (random.below(6) + machine.states().len() - 1, 14);
        let mut suite: TestTree = random_tests(&machine, count, length, random)
            .iter()
            .collect();
        let found = surviving_faults(&machine, &suite, budget).unwrap();
        assert_eq!(found, survivors_by_definition(&machine, &suite));
        kill_single_faults(&machine, &mut suite, budget).unwrap();
        assert_eq!(survivors_by_definition(&machine, &suite), []);
    }
}

#[test]
fn the_grid_says_which_tests_kill_which_faults() {
    let random = &mut Random::new(2);
    for machine in small_machines(200).chain(small_partial_machines(200)) {
        let tests = random_tests(&machine, 6, 7, random);
        let kills = Kills::of(&machine, &tests, &mut Budget::unlimited()).unwrap();
        let (harmless, faults): (Vec<_>, Vec<_>) =
            single_faults(&machine).partition(|fault| conforms(&machine, &fault.apply(&machine)));
        assert_eq!(
            (kills.faults(), kills.harmless()),
            (&faults[..], harmless.len())
        );
        for (column, fault) in faults.iter().enumerate() {
            let mutant = fault.apply(&machine);
            let killers = tests
                .iter()
                .positions(|test| fails(&machine, &mutant, test));
            assert_eq!(kills.killers(column), killers.clone().count());
            itertools::assert_equal(
                (0..tests.len()).filter(|&t| kills.kills(t, column)),
                killers,
            );
        }
        let redundant = kills.redundant_tests();
        let needed = (0..tests.len()).filter(|test| !redundant.contains(test));
        let survivors_without = |dropped| {
            let kept = needed.clone().filter(|&test| Some(test) != dropped);
            survivors_by_definition(&machine, &kept.map(|test| &tests[test]).collect())
        };
        let survivors = kills.survivors().collect_vec();
        assert_eq!(survivors_without(None), survivors);
        assert!(
            needed
                .clone()
                .all(|test| survivors_without(Some(test)) != survivors)
        );
    }
}

#[test]
fn coverage_lists_what_no_test_reaches() {
    let random = &mut Random::new(3);
    for machine in small_partial_machines(200) {
        let tests = random_tests(&machine, 2, 4, random);
        let runs = tests
            .iter()
            .map(|test| machine.run(machine.initial(), test).states);
        let taken = runs
            .clone()
            .zip(&tests)
            .flat_map(|(run, test)| run.into_iter().zip(test.clone()));
        let (states, transitions) = (runs.flatten().unique().count(), taken.unique().count());
        let (coverage, reachable) = (Coverage::of(&machine, &tests), machine.reachable_part());
        assert_eq!(coverage.states, reachable.states().len());
        assert_eq!(coverage.transitions, reachable.transitions().count());
        assert_eq!(coverage.states - coverage.missed_states.len(), states);
        assert_eq!(
            coverage.transitions - coverage.missed_transitions.len(),
            transitions
        );
    }
}
