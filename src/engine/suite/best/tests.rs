//! The suites against the definition of completeness.

use itertools::Itertools;

use super::*;
use crate::engine::fault::oracle::is_complete;
use crate::engine::fault::{judge, surviving_faults};
use crate::engine::generate::{ring, uniform};
use crate::engine::model::{OutputId, StateId, Step};
use crate::engine::random::Random;
use crate::engine::testing::{small_machines, small_partial_machines};

fn is_separable(machine: &Mealy) -> bool {
    let (minimal, budget) = (minimal(machine), &mut Budget::unlimited());
    Separators::of(&minimal, budget)
        .unwrap()
        .inseparable()
        .is_empty()
}

fn suite_within(machine: &Mealy, k: usize, work: u64) -> TestTree {
    best(machine, k, Effort::Quick, 0, &mut Budget::new(work)).unwrap()
}

/// The suite of the first pass alone.
fn routed(machine: &Mealy, k: usize) -> TestTree {
    let (machine, budget) = (&minimal(machine), &mut Budget::unlimited());
    let cover = StateCover::of(machine);
    let separators = Separators::of(machine, budget).unwrap();
    let identifiers = separators.identifiers(budget).unwrap();
    let routed = route::route(&Plan::new(machine, &cover, &identifiers, k), budget).unwrap();
    routed.tests.iter().map(|test| &test.inputs).collect()
}

/// Like a protocol: most inputs are ignored or end the session, and most outputs are alike.
fn protocol(states: usize, inputs: usize, random: &mut Random) -> Mealy {
    let mut machine = uniform(states, inputs, 3, random).unwrap();
    let cover = StateCover::of(&machine);
    for (state, input, step) in machine.clone().transitions() {
        if !cover.takes(state, input, step.target) && !random.one_in(4) {
            let target = if random.one_in(3) {
                StateId::new(states - 1)
            } else {
                state
            };
            let output = OutputId::new(usize::from(random.one_in(4)));
            machine.set(state, input, Some(Step { target, output }));
        }
    }
    machine
}

#[test]
fn no_small_machine_survives() {
    for k in 0..3 {
        let (mut checked, mut improved) = (0, 0);
        for machine in small_machines(1600).chain(small_partial_machines(900)) {
            let bound = minimal(&machine).states().len() + k;
            let most_cells = if machine.is_complete() { 10 } else { 8 };
            if bound * machine.inputs().len() > most_cells || !is_separable(&machine) {
                continue;
            }
            let (first, suite) = (routed(&machine, k), suite_within(&machine, k, 80_000));
            assert!(is_complete(&machine, &first, bound), "{k} {machine:?}");
            assert!(is_complete(&machine, &suite, bound), "{k} {machine:?}");
            let defined = |test: Vec<_>| machine.after(machine.initial(), &test).is_some();
            assert!(suite.tests().all(defined));
            let alive = surviving_faults(&machine, &suite, &mut Budget::unlimited());
            assert_eq!(alive, Ok(vec![]));
            checked += 1;
            improved += usize::from(suite.cost().total() < first.cost().total());
        }
        assert!(
            checked > 1000 && improved > 100,
            "{k}: {checked} {improved}"
        );
    }
}

#[test]
fn larger_suites_kill_every_single_fault_and_are_certified() {
    let random = &mut Random::new(1);
    let mut cases = vec![
        (ring(40, 2).unwrap(), 1),
        (uniform(2000, 4, 3, random).unwrap(), 0),
    ];
    for (states, k) in [(8, 2), (10, 1), (14, 1), (12, 0), (20, 0), (40, 0)] {
        cases.push((protocol(states, 4, random), k));
        cases.push((uniform(states, 3, 2, random).unwrap(), k));
    }
    for (machine, k) in cases {
        let (suite, budget) = (suite_within(&machine, k, 4_000_000), &mut Budget::default());
        assert_eq!(surviving_faults(&machine, &suite, budget), Ok(vec![]));
        assert_eq!(
            is_certified(&minimal(&machine), &suite, k, budget),
            Ok(true)
        );
        assert_eq!(
            judge(&machine, &suite, k, budget).outcome.status(),
            "absent"
        );
    }
}

#[test]
fn the_search_gains_and_repeats_itself() {
    let machine = minimal(&protocol(12, 5, &mut Random::new(2)));
    for k in 0..2 {
        let [one, again] = [(); 2].map(|()| suite_within(&machine, k, 5_000_000));
        assert_eq!(one.tests().collect_vec(), again.tests().collect_vec());
        assert!(one.cost().total() * 10 < routed(&machine, k).cost().total() * 9);
    }
}

#[test]
fn with_little_work_for_each_symbol_weaving_gains_and_is_complete() {
    let random = &mut Random::new(4);
    for states in [6, 10, 16] {
        let machine = minimal(&protocol(states, 5, random));
        let first = routed(&machine, 2).cost().total();
        // Too little for annealing.
        let suite = suite_within(&machine, 2, 200 * first);
        assert!(suite.cost().total() < first, "{states}");
        assert_eq!(
            is_certified(&machine, &suite, 2, &mut Budget::default()),
            Ok(true)
        );
    }
}

#[test]
fn a_cancelled_search_still_gives_a_complete_suite() {
    let machine = protocol(12, 5, &mut Random::new(3));
    let mut budget = Budget::new(Effort::Thorough.budget());
    let watch = budget.watch();
    let suite = std::thread::scope(|scope| {
        let search = scope.spawn(|| best(&machine, 0, Effort::Thorough, 0, &mut budget));
        while watch.progress() < Some(1e-4) && !search.is_finished() {
            std::thread::yield_now();
        }
        watch.cancel();
        search.join().unwrap().unwrap()
    });
    assert_eq!(budget.spend(1 << 20), Err(GaveUp::Cancelled));
    let outcome = judge(&machine, &suite, 0, &mut Budget::default()).outcome;
    assert_eq!(outcome.status(), "absent");
}

#[test]
fn a_very_large_k_is_served_where_the_suite_stays_small() {
    let machine = ring(3, 1).unwrap();
    for k in [15, 16, Chain::LONGEST, Chain::LONGEST + 1, 500] {
        let suite = suite_within(&machine, k, 1_000_000);
        let outcome = judge(&machine, &suite, k, &mut Budget::default()).outcome;
        assert_eq!(outcome.status(), "absent");
    }
}
