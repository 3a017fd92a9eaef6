//! Every method against the definition of a complete suite.

use itertools::{Itertools, iproduct};

use super::*;
use crate::engine::budget::Budget;
use crate::engine::fault::oracle::{every_single_fault, is_complete, is_complete_moore};
use crate::engine::fault::{TestTree, judge, surviving_faults};
use crate::engine::generate::{ring, uniform};
use crate::engine::identify::{Separators, drop_prefixes};
use crate::engine::model::{InputId, Kind, Mealy, OutputId, StateId, Step, Word};
use crate::engine::random::Random;
use crate::engine::testing::{
    mealy, random_machine, small_machines, small_partial_machines, words_up_to,
};

const CLASSIC: [Method; 5] = [Method::W, Method::Wp, Method::Hsi, Method::H, Method::Spy];

fn tests_of(
    method: Method,
    specification: &Specification,
    extra: usize,
) -> Result<Vec<Word>, NoSuite> {
    // State counting is exponential. The largest of its suites would take the brute force too long.
    let is_complete = specification.written().is_complete();
    let budget = &mut Budget::new(if is_complete { u64::MAX } else { 5000 });
    Ok(method
        .build(specification, extra, budget)?
        .to_words(budget)?)
}

#[test]
fn w_streams_the_textbook_product_without_prefixes() {
    for (machine, extra) in iproduct!(small_machines(200).collect_vec(), 0..3) {
        let specification = Specification::of(Specification::of(&machine).minimal());
        let (machine, budget) = (specification.minimal(), &mut Budget::default());
        let set = Separators::of(machine, budget)
            .unwrap()
            .characterization_set(budget)
            .unwrap();
        let cover = transition_cover(machine, &StateCover::of(machine)).collect_vec();
        let product = iproduct!(cover, words_up_to(machine.inputs().len(), extra), set);
        let mut expected = product.map(|(p, x, w)| [p, x, w].concat()).collect_vec();
        drop_prefixes(&mut expected);
        assert_eq!(tests_of(Method::W, &specification, extra), Ok(expected));
    }
}

/// The suite of each method that serves the machine, once its form is checked.
fn suites(specification: &Specification, extra: usize) -> impl Iterator<Item = (Method, TestTree)> {
    let machine = specification.written();
    CLASSIC.into_iter().filter_map(move |method| {
        let tests = match tests_of(method, specification, extra) {
            Ok(tests) => tests,
            Err(why) => {
                let may_refuse = method != Method::Hsi || matches!(why, NoSuite::GaveUp(_));
                assert!(!machine.is_complete() && may_refuse, "{why}");
                return None;
            }
        };
        assert!(
            tests
                .iter()
                .all(|test| machine.after(machine.initial(), test).is_some())
        );
        let tree: TestTree = tests.iter().collect();
        assert_eq!(tree.tests().collect_vec(), tests, "sorted and prefix-free");
        Some((method, tree))
    })
}

/// Runs each test on each mutant that some defined word shows to be wrong.
fn assert_kills_single_faults(machine: &Mealy, method: Method, suite: &TestTree) {
    let tests = suite.tests().collect_vec();
    for fault in every_single_fault(machine) {
        let mutant = fault.apply(machine);
        let answer = |machine: &Mealy, test: &[InputId]| machine.answer(machine.initial(), test);
        if tests
            .iter()
            .all(|test| answer(machine, test) == answer(&mutant, test))
        {
            if !machine.reachable_from(machine.initial())[fault.state.index()] {
                continue;
            }
            let shown = fault.shown_by(machine, &mut Budget::default());
            assert_eq!(
                shown,
                Ok(None),
                "{method:?} misses {fault:?} of {machine:?}"
            );
        }
    }
}

/// Whether all implementations of `bound` states are few enough to enumerate in a moment.
fn is_enumerable(machine: &Mealy, bound: usize) -> bool {
    let most_states = if machine.is_complete() { 5 } else { 4 };
    bound <= most_states && bound * machine.inputs().len() <= 10
}

#[test]
fn no_small_machine_survives() {
    for extra in 0..3 {
        let mut checked = 0;
        for machine in small_machines(1600).chain(small_partial_machines(600)) {
            let specification = Specification::of(&machine);
            let bound = specification.minimal().states().len() + extra;
            if !is_enumerable(&machine, bound) {
                continue;
            }
            checked += 1;
            let all = suites(&specification, extra);
            for (method, suite) in all.unique_by(|(_, suite)| suite.tests().collect_vec()) {
                assert!(
                    is_complete(&machine, &suite, bound),
                    "{method:?} on {machine:?}"
                );
                let has_unreachable = specification.with_unreachable_states().is_some();
                if has_unreachable || (extra == 0 && !specification.is_minimal()) {
                    assert_kills_single_faults(&machine, method, &suite);
                }
            }
        }
        assert!(checked > 1000, "{checked}");
    }
}

#[test]
fn the_judge_accepts_the_suites_of_machines_too_large_to_enumerate() {
    let random = &mut Random::new(0);
    for (states, extra, _) in iproduct!([4, 5, 7], 0..3, 0..6) {
        let machine = uniform(states, 2 + usize::from(extra < 2), 2, random).unwrap();
        for (method, suite) in suites(&Specification::of(&machine), extra) {
            let outcome = judge(&machine, &suite, extra, &mut Budget::new(20_000_000)).outcome;
            assert_eq!(
                outcome.status(),
                "absent",
                "{method:?} for {extra} on {machine:?}"
            );
        }
    }
}

fn tiny(machine: &Mealy) -> bool {
    machine.states().len() * machine.inputs().len() <= 8
}

#[test]
fn no_moore_machine_survives_a_moore_machines_suite() {
    let mut only_own_outputs_differ = 0;
    for (seed, machine) in (0..).zip(
        small_machines(900)
            .chain(small_partial_machines(900))
            .filter(tiny),
    ) {
        let random = &mut Random::new(seed);
        let own_outputs = machine
            .states()
            .ids()
            .map(|_| random.below(machine.outputs().len()))
            .collect_vec();
        let mut builder = machine.to_automaton().into_builder();
        builder.kind = Kind::Moore;
        for (state, &output) in machine.states().ids().zip(&own_outputs) {
            builder.set_state_output(state, OutputId::new(output));
        }
        let moore = builder.build();
        let (specification, table) = (
            Specification::of_automaton(&moore).unwrap(),
            moore.to_mealy().unwrap(),
        );
        let states = specification.minimal().states().len();
        only_own_outputs_differ +=
            usize::from(!Specification::of(specification.minimal()).is_minimal());
        let extra = seed as usize % 2;
        for (method, suite) in suites(&specification, extra) {
            assert!(
                is_complete_moore(&table, &own_outputs, &suite, states + extra),
                "{method:?} on {moore:?}"
            );
            // In a partial table some single faults are no Moore machines, and may pass.
            if table.is_complete() {
                assert_kills_single_faults(&table, method, &suite);
            }
        }
    }
    assert!(only_own_outputs_differ > 20);
}

/// An equivalent machine with `copies` of each state.
fn unrolled(machine: &Mealy, copies: usize, random: &mut Random) -> Mealy {
    let (states, inputs) = (machine.states().len(), machine.inputs().len());
    let mut larger = random_machine(random, states * copies, inputs, machine.outputs().len());
    for ((state, input, step), copy) in iproduct!(machine.transitions(), 0..copies) {
        let target = StateId::new(step.target.index() + states * random.below(copies));
        let source = StateId::new(state.index() + states * copy);
        larger.set(source, input, Some(Step { target, ..step }));
    }
    larger
}

#[test]
fn every_single_fault_of_a_machine_with_many_equivalent_states_is_killed() {
    let random = &mut Random::new(0);
    for machine in small_machines(400).filter(tiny) {
        let machine = unrolled(&machine, 3, random);
        for (method, suite) in suites(&Specification::of(&machine), 0) {
            assert_kills_single_faults(&machine, method, &suite);
        }
    }
}

#[test]
fn best_kills_the_faults_that_lead_to_unreachable_states() {
    let best = Method::Best {
        effort: best::Effort::Quick,
        seed: 0,
    };
    let machines = small_machines(150).chain(small_partial_machines(150));
    let mut checked = 0;
    for machine in machines.chain([mealy("A a 0 A, U a 0 V, V a 1 V")]) {
        let specification = Specification::of(&machine);
        if specification.with_unreachable_states().is_some() && tiny(&machine) {
            let suite = best
                .build(&specification, 0, &mut Budget::new(200_000))
                .unwrap();
            let tests = suite.to_words(&mut Budget::default()).unwrap();
            assert_kills_single_faults(&machine, best, &tests.iter().collect());
            checked += 1;
        }
    }
    assert!(checked > 30, "{checked}");
}

#[test]
fn every_single_fault_of_a_large_machine_is_killed() {
    let random = &mut Random::new(0);
    let redundant = unrolled(&uniform(60, 3, 2, random).unwrap(), 4, random);
    for machine in [
        uniform(300, 4, 2, random).unwrap(),
        ring(60, 2).unwrap(),
        redundant,
    ] {
        for (method, suite) in suites(&Specification::of(&machine), 0) {
            let alive = surviving_faults(&machine, &suite, &mut Budget::default());
            assert_eq!(alive, Ok(Vec::new()), "{method:?}");
        }
    }
}

#[test]
fn a_method_that_cannot_serve_a_partial_machine_names_the_reason() {
    let refusal = |method, machine| tests_of(method, &Specification::of(&mealy(machine)), 0).err();
    let (separable, alike) = ("A a 0 B, A b 0 A, B a 1 A", "A a 0 B, B b 0 A");
    let undefined = NoSuite::Undefined {
        state: "B".into(),
        input: "b".into(),
    };
    assert_eq!(refusal(Method::Wp, separable), Some(undefined));
    assert_eq!(refusal(Method::Spy, separable), None);
    let inseparable = NoSuite::Inseparable {
        one: "A".into(),
        other: "B".into(),
    };
    assert_eq!(refusal(Method::H, alike), Some(inseparable));
}

#[test]
fn best_is_complete_where_states_cannot_be_told_apart() {
    let best = Method::Best {
        effort: best::Effort::Quick,
        seed: 0,
    };
    let mut checked = 0;
    for (extra, machine) in [0, 1].into_iter().cycle().zip(small_partial_machines(1200)) {
        let (specification, budget) = (Specification::of(&machine), &mut Budget::default());
        let bound = specification.minimal().states().len() + extra;
        let has_alike = matches!(
            tests_of(Method::Spy, &specification, 0),
            Err(NoSuite::Inseparable { .. })
        );
        if has_alike && is_enumerable(&machine, bound) {
            let suite = best.build(&specification, extra, budget).unwrap();
            assert_eq!(suite.guarantee, Guarantee::Complete);
            let tree = suite.to_words(budget).unwrap().iter().collect();
            assert!(is_complete(&machine, &tree, bound), "{machine:?}");
            assert_kills_single_faults(&machine, best, &tree);
            checked += 1;
        }
    }
    assert!(checked > 50, "{checked}");
}
