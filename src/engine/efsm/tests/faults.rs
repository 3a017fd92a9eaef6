use itertools::Itertools;

use super::machines::*;
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::*;
use crate::engine::efsm::suites::{by_mutation, by_slices, covering, from_partial_model};
use crate::engine::efsm::{Alphabet, Goal, Interpreter, Miss, reach};
use crate::engine::fault::TestTree;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId, Stimulus};
use crate::engine::random::Random;
use crate::engine::testing::small_partial_machines;

/// The tests, each of which the machine must define.
fn spelled(machine: &Efsm, alphabet: &Alphabet, tests: &TestTree) -> Vec<Vec<Stimulus>> {
    let tests = tests
        .tests()
        .map(|test| alphabet.stimuli(&test))
        .collect_vec();
    assert!(
        tests
            .iter()
            .all(|test| Interpreter::of(machine).run(test).unwrap().len() == test.len())
    );
    tests
}

fn escapes(machine: &Efsm, faulty: &Efsm, tests: &[Vec<Stimulus>]) -> bool {
    passes(machine, faulty, tests) && shortest_failure(machine, faulty).is_some()
}

/// Extended machines and plain ones, each with two alternatives for some of its transitions.
fn mutation_machines(count: usize) -> impl Iterator<Item = Efsm> {
    let plain = small_partial_machines(count).map(|table| Efsm::from(&table));
    sound_machines(count)
        .chain(plain)
        .zip(0..)
        .map(|(mut machine, seed)| {
            let mut all = Faults::default()
                .list(&machine, &mut Budget::default())
                .unwrap();
            Random::new(seed).shuffle(&mut all);
            // Output faults die at once, and so never hide one another.
            all.retain(|mutation| mutation.class != FaultClass::Output);
            machine.alternatives.extend(all.into_iter().take(7).map(
                |mutation| match mutation.edit {
                    Edit::Transition(id, transition) => (id, transition),
                    Edit::Initial(..) => unreachable!(),
                },
            ));
            machine
        })
}

/// Every mutant that picks among the alternatives of these transitions.
fn every_mutant(
    machine: &Efsm,
    mutations: &[Mutation],
    transitions: &[EfsmTransitionId],
) -> Vec<Efsm> {
    let choices = transitions.iter().map(|&id| {
        let of_transition = mutations
            .iter()
            .filter(|mutation| mutation.transition() == Some(id));
        of_transition.map(Some).chain([None]).collect_vec()
    });
    (choices
        .multi_cartesian_product()
        .map(|picked| mutant(machine, picked.into_iter().flatten())))
    .collect()
}

#[test]
fn each_mutant_is_killed_live_or_equivalent_as_the_definition_says() {
    let (mut total, budget) = (Vec::new(), &mut Budget::unlimited());
    let classes = [&FaultClass::OF_MODELS[..], &FaultClass::OF_PROGRAMS].concat();
    for machine in sound_machines(12) {
        let suite = covering(&machine, &Goal::every_transition(&machine), None, budget).unwrap();
        let tests = spelled(&machine, &suite.alphabet, &suite.tests);
        let mutations = Faults::of_classes(&classes).list(&machine, budget).unwrap();
        let mut mutants = Mutants::new(&machine, mutations.clone(), suite.alphabet);
        let trial = mutants.trial(suite.tests.tests()).unwrap();
        for (mutation, standing) in mutations
            .iter()
            .zip(mutants.standings(&trial, budget).unwrap())
        {
            let faulty = mutant(&machine, [mutation]);
            assert_eq!(
                standing == Standing::Killed,
                !passes(&machine, &faulty, &tests)
            );
            if standing != Standing::Killed {
                assert_eq!(
                    standing.word().map(Vec::len),
                    shortest_failure(&machine, &faulty)
                );
            }
            if let Standing::Live(word) = &standing {
                assert!(!passes(
                    &machine,
                    &faulty,
                    &[mutants.alphabet.stimuli(word)]
                ));
            }
            total.push(standing);
        }
    }
    let tally = Tally::of(&total);
    assert!(
        tally.killed.min(tally.live).min(tally.equivalent) > 50 && tally.undecided == 0,
        "{tally:?}"
    );
}

#[test]
fn the_survivor_search_agrees_with_trying_every_mutant() {
    let (mut found, budget) = (0, &mut Budget::unlimited());
    for machine in mutation_machines(80).filter(|machine| !machine.alternatives.is_empty()) {
        let mutations = Faults::default().list(&machine, budget).unwrap();
        let all = (0..mutations.len()).collect_vec();
        let mut mutants = Mutants::new(&machine, mutations.clone(), Alphabet::for_search(&machine));
        let mut trial = Trial::default();
        mutants.kill_each(all.clone(), &mut trial, budget).unwrap();
        let domain = every_mutant(&machine, &mutations, &Faults::default().suspects(&machine));
        let tests = spelled(&machine, &mutants.alphabet, trial.tests());
        let Some(escape) = mutants.survivor(&all, &trial, budget).unwrap() else {
            assert!(
                !domain
                    .iter()
                    .any(|faulty| escapes(&machine, faulty, &tests))
            );
            continue;
        };
        let faulty = mutant(
            &machine,
            escape.mutations.iter().map(|&index| &mutations[index]),
        );
        assert!(passes(&machine, &faulty, &tests));
        assert!(!passes(
            &machine,
            &faulty,
            &[mutants.alphabet.stimuli(&escape.word)]
        ));
        mutants.kill_all(&all, &mut trial, budget).unwrap();
        let tests = spelled(&machine, &mutants.alphabet, trial.tests());
        assert!(
            !domain
                .iter()
                .any(|faulty| escapes(&machine, faulty, &tests))
        );
        found += 1;
    }
    assert!(found > 10, "{found}");
}

#[test]
fn algorithm_1_has_classes_as_large_as_can_be_and_catches_all_within_each() {
    let budget = &mut Budget::unlimited();
    for machine in mutation_machines(40).filter(|machine| !machine.alternatives.is_empty()) {
        let suite = by_mutation(&machine, &Faults::default(), budget).unwrap();
        let tests = spelled(&machine, &suite.mutants.alphabet, suite.trial.tests());
        let entered = |without: &[EfsmTransitionId]| {
            let rest = machine
                .numbered_transitions()
                .filter(|(id, _)| !without.contains(id));
            let rest =
                machine.with_transitions(rest.map(|(_, transition)| transition.clone()).collect());
            let words = reach(
                &rest,
                &Goal::every_state(&rest),
                None,
                &mut Budget::default(),
            );
            words.unwrap().iter().flatten().count()
        };
        let suspects = machine
            .alternatives
            .iter()
            .map(|&(id, _)| id)
            .sorted()
            .dedup();
        assert!(
            suite
                .classes
                .iter()
                .flat_map(|class| class.transitions.clone())
                .sorted()
                .eq(suspects)
        );
        for (at, found) in suite.classes.iter().enumerate() {
            let class = &found.transitions;
            assert!(found.proved);
            assert!(class.len() == 1 || entered(class) == entered(&[]));
            let later = suite.classes[at + 1..]
                .iter()
                .flat_map(|class| &class.transitions);
            assert!(
                later
                    .into_iter()
                    .all(|id| entered(&[&class[..], &[*id]].concat()) < entered(&[]))
            );
            let domain = every_mutant(&machine, suite.mutants.mutations(), class);
            assert!(
                !domain
                    .iter()
                    .any(|faulty| escapes(&machine, faulty, &tests))
            );
        }
    }
}

#[test]
fn algorithm_4_catches_every_fault_that_it_claims() {
    let (mut transfers, budget) = (0, &mut Budget::unlimited());
    let plain = small_partial_machines(100).map(|table| Efsm::from(&table));
    for machine in sound_machines(150).chain(plain) {
        let faults = Faults::of_classes(&[FaultClass::Output, FaultClass::Transfer]);
        let suite = by_slices(&machine, &faults.suspects(&machine), None, budget).unwrap();
        let tests = spelled(&machine, &suite.alphabet, &suite.tests);
        for mutation in faults.list(&machine, budget).unwrap() {
            let Edit::Transition(id, changed) = &mutation.edit else {
                unreachable!()
            };
            let ends = [machine.transition(*id).target, changed.target];
            let excused = suite.unreached.contains(&(*id, Miss::Impossible))
                || suite
                    .inseparable
                    .contains(&(ends[0].min(ends[1]), ends[0].max(ends[1])))
                || suite.masked.contains(&(*id, changed.target));
            assert!(excused || !passes(&machine, &mutant(&machine, [&mutation]), &tests));
            transfers += usize::from(!excused && mutation.class == FaultClass::Transfer);
        }
    }
    assert!(transfers > 500, "{transfers}");
}

#[test]
fn a_suite_from_a_partial_model_runs_on_the_machine_and_kills_the_faults_of_that_model() {
    let budget = &mut Budget::default();
    for machine in sound_machines(3) {
        let suite = from_partial_model(
            &machine,
            3,
            0,
            crate::engine::suite::best::Effort::Quick,
            budget,
        )
        .unwrap();
        spelled(&machine, &suite.model.alphabet, &suite.tests);
        let surviving =
            crate::engine::fault::surviving_faults(&suite.model.mealy, &suite.tests, budget);
        assert_eq!(surviving.unwrap(), []);
    }
}
