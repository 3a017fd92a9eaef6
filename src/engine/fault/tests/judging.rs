use itertools::Itertools;

use super::single::survivors_by_definition;
use super::{conforms, fails, passes, random_tests};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::fault::oracle::{is_complete, is_complete_moore};
use crate::engine::fault::{Judgement, Proof, TestTree, judge, judge_moore, surviving_faults};
use crate::engine::minimize::minimal;
use crate::engine::model::{Builder, Kind, Mealy, OutputId, Step, Word};
use crate::engine::random::Random;
use crate::engine::testing::{
    mealy, small_machines, small_partial_machines, thesis, trap, word, words_up_to,
};

/// How often each verdict came: a single fault, another survivor, a certificate, a search.
type Tally = [usize; 4];

/// Grows a random suite by the words that expose survivors, then prunes it, so that most of the
/// suites judged are on the edge of completeness. Each verdict is checked.
fn probe(
    machine: &Mealy,
    random: &mut Random,
    tally: &mut Tally,
    judge: impl Fn(&TestTree) -> Judgement,
    is_complete: impl Fn(&TestTree, usize) -> bool,
) {
    let mut check = |tests: &[Word]| {
        let suite: TestTree = tests.iter().collect();
        let Judgement { bound, outcome } = judge(&suite);
        match outcome {
            Outcome::Found(mut survivor) => {
                assert!(passes(machine, &survivor.machine, &suite));
                assert!(fails(machine, &survivor.machine, &survivor.word));
                let states = survivor.machine.states().len();
                assert!(survivor.fault.is_some() || states <= bound.states());
                survivor.fill_gaps(machine).unwrap();
                assert!(survivor.machine.is_complete());
                assert!(passes(machine, &survivor.machine, &suite));
                assert!(fails(machine, &survivor.machine, &survivor.word));
                for (.., step) in survivor.machine.transitions() {
                    let own_outputs = survivor.own_outputs.as_ref();
                    assert!(
                        own_outputs
                            .is_none_or(|outputs| outputs[step.target.index()] == step.output)
                    );
                }
                tally[usize::from(survivor.fault.is_none())] += 1;
                return Some(survivor.word);
            }
            Outcome::Absent(proof) => tally[2 + usize::from(proof == Proof::Search)] += 1,
            Outcome::GaveUp(why) => panic!("{why}"),
        }
        assert!(is_complete(&suite, bound.states()), "{machine:?} {tests:?}");
        None
    };
    let mut tests = random_tests(machine, random.below(5), 10, random);
    while let Some(word) = check(&tests) {
        tests.push(word);
    }
    for _ in 0..tests.len().min(8) {
        let (mut shorter, at) = (tests.clone(), random.below(tests.len()));
        shorter[at].pop();
        if check(&shorter).is_none() {
            tests = shorter;
        }
    }
}

fn small_enough(machine: &Mealy, k: usize) -> bool {
    (minimal(machine).states().len() + k) * machine.inputs().len() <= 10
}

#[test]
fn verdicts_agree_with_brute_force() {
    let random = &mut Random::new(5);
    for (k, count) in [(0, 500), (1, 250), (2, 100)] {
        let mut tally = Tally::default();
        let machines = small_machines(count).chain(small_partial_machines(count));
        for machine in machines.filter(|machine| small_enough(machine, k)) {
            let budget = Budget::unlimited;
            let judge = |suite: &TestTree| judge(&machine, suite, k, &mut budget());
            let is_complete = |suite: &TestTree, states| {
                survivors_by_definition(&machine, suite).is_empty()
                    && is_complete(&machine, suite, states)
            };
            probe(&machine, random, &mut tally, judge, is_complete);
        }
        assert!(tally.iter().all(|&count| count > 20), "{k}: {tally:?}");
    }
}

#[test]
fn moore_verdicts_agree_with_brute_force() {
    let (random, mut tally) = (&mut Random::new(6), Tally::default());
    for (k, mut table) in (0..3)
        .cycle()
        .zip(small_machines(450).chain(small_partial_machines(450)))
    {
        let own_outputs = table
            .states()
            .ids()
            .map(|_| random.below(table.outputs().len()));
        let own_outputs = own_outputs.collect_vec();
        let outputs = own_outputs
            .iter()
            .map(|&output| OutputId::new(output))
            .collect_vec();
        for (state, input, Step { target, .. }) in table.clone().transitions() {
            let output = outputs[target.index()];
            table.set(state, input, Some(Step { target, output }));
        }
        if small_enough(&table, k + 1) {
            let judge =
                |suite: &_| judge_moore(&table, &outputs, suite, k, &mut Budget::unlimited());
            let is_complete = |suite: &_, states| {
                let mut faults =
                    itertools::iproduct!(table.transitions().collect_vec(), table.states().ids());
                let none_survives = faults.all(|((state, input, _), target)| {
                    let (mut mutant, output) = (table.clone(), outputs[target.index()]);
                    mutant.set(state, input, Some(Step { target, output }));
                    !passes(&table, &mutant, suite) || conforms(&table, &mutant)
                });
                none_survives && is_complete_moore(&table, &own_outputs, suite, states)
            };
            probe(&table, random, &mut tally, judge, is_complete);
        }
    }
    assert!(tally.iter().all(|&count| count > 20), "{tally:?}");
}

fn product(machine: &Mealy, cover: &[&str], middle: usize, checks: &[&str]) -> Vec<Word> {
    let middles = words_up_to(machine.inputs().len(), middle);
    let parts = itertools::iproduct!(cover, middles, checks);
    parts
        .map(|(a, b, c)| [word(machine, a), b, word(machine, c)].concat())
        .collect()
}

#[test]
fn the_textbook_suites_are_complete_for_their_k_and_no_more() {
    let (written, machine) = (thesis(), minimal(&thesis()));
    let (cover, checks) = (["", "t64", "t80", "t64 t80"], ["t80", "t86", "t80 t86"]);
    for k in 0..2 {
        let suite: TestTree = product(&machine, &cover, k + 1, &checks).iter().collect();
        let outcome = |machine, k| judge(machine, &suite, k, &mut Budget::default()).outcome;
        assert_eq!(outcome(&machine, k), Outcome::Absent(Proof::Certificate));
        let survivor = outcome(&machine, k + 1).found().unwrap();
        assert_eq!(survivor.machine.states().len(), 4 + k + 1);
        let missed = surviving_faults(&written, &suite, &mut Budget::default()).unwrap();
        assert_eq!(missed.len(), [8, 0][k]);
        assert_eq!(outcome(&written, k).found().is_some(), k == 0);
    }
}

#[test]
fn the_trap_needs_one_more_test() {
    let machine = trap();
    let mut tests = product(&machine, &["", "a", "a a"], 1, &["b a"]);
    tests.retain(|test| *test != word(&machine, "b a"));
    let mut suite: TestTree = tests.iter().collect();
    let outcome = |suite: &_| judge(&machine, suite, 0, &mut Budget::default()).outcome;
    assert_eq!(outcome(&suite).found().unwrap().machine.states().len(), 3);
    suite.insert(&word(&machine, "b a"));
    assert!(matches!(outcome(&suite), Outcome::Absent(_)));
}

#[test]
fn a_spent_budget_is_no_verdict() {
    let machine = trap();
    let suite: TestTree = words_up_to(2, 6).iter().collect();
    let outcome = judge(&machine, &suite, 1, &mut Budget::new(100)).outcome;
    assert_eq!(outcome, Outcome::GaveUp(GaveUp::Work));
}

#[test]
fn an_acceptors_survivor_accepts_what_a_gap_would_only_reject() {
    let mut builder = Builder::new(Kind::Acceptor);
    for (source, input, target) in [("A", "a", "B"), ("A", "b", "C"), ("B", "b", "B")] {
        builder.add(source, Some(input), "reject", target);
    }
    let acceptor = builder.build();
    let table = acceptor.to_mealy().unwrap();
    let own_outputs = table.states().ids().flat_map(|s| acceptor.state_output(s));
    let suite: TestTree = [word(&table, "a")].iter().collect();
    let judgement = judge_moore(
        &table,
        &own_outputs.collect_vec(),
        &suite,
        0,
        &mut Budget::default(),
    );
    let mut survivor = judgement.outcome.found().unwrap();
    survivor.fill_gaps(&table).unwrap();
    let (machine, own_outputs) = (&survivor.machine, survivor.own_outputs.unwrap());
    assert!(machine.is_complete() && passes(&table, machine, &suite));
    let end = machine.after(machine.initial(), &survivor.word).unwrap();
    assert_eq!(&machine.outputs()[own_outputs[end.index()]], "accept");
}

#[test]
fn a_survivor_may_show_an_output_that_no_state_of_the_specification_shows() {
    let table = mealy("A a 0 A");
    for (extra, length) in itertools::iproduct!(0..5, 0..6) {
        let suite: TestTree = [vec![Default::default(); length]].iter().collect();
        let budget = &mut Budget::default();
        let moore = judge_moore(&table, &[Default::default()], &suite, extra, budget).outcome;
        let mealy = judge(&table, &suite, extra, budget).outcome;
        assert_eq!(
            is_complete_moore(&table, &[0], &suite, 1 + extra),
            length >= extra
        );
        for (outcome, needed) in [(moore, extra), (mealy, extra + 1)] {
            assert_eq!(outcome.status() == "absent", length >= needed);
            if let Some(survivor) = outcome.found() {
                assert!(survivor.machine.states().len() <= 1 + extra);
                assert!(passes(&table, &survivor.machine, &suite));
                assert!(fails(&table, &survivor.machine, &survivor.word));
            }
        }
    }
}
