use std::collections::BTreeSet;

use super::*;
use crate::engine::budget::Budget;
use crate::engine::compare::shortest_difference;
use crate::engine::generate::ring;
use crate::engine::kinds::difference;
use crate::engine::model::{ACCEPT, Kind, Word};
use crate::engine::testing::{self, small_machines, small_partial_machines, words_up_to};

fn by_definition(machine: &Mealy, length: usize) -> Partition {
    let words = words_up_to(machine.inputs().len(), length);
    Partition::by_key(machine.states().ids().map(|state| {
        let answers = words.iter().map(|word| machine.answer(state, word));
        answers.collect::<Vec<_>>()
    }))
}

fn spelled(machine: &Mealy, partition: &Partition) -> String {
    let spell = |class: &Vec<StateId>| {
        let mut names = machine.states().spell(class);
        names.sort_unstable();
        format!("({})", names.join(" "))
    };
    let mut classes: Vec<_> = partition.classes().iter().map(spell).collect();
    classes.sort();
    classes.concat()
}

#[test]
fn round_k_is_k_equivalence_and_both_algorithms_end_at_equivalence() {
    for machine in small_machines(300).chain(small_partial_machines(300)) {
        let states = machine.states().len();
        let all = Partition::single(states);
        let mut before = all.clone();
        for (length, round) in (1..).zip(rounds(&machine, &all)) {
            assert_eq!(round, by_definition(&machine, length));
            before = round;
        }
        let equivalence = by_definition(&machine, states);
        assert_eq!(before, equivalence);
        assert_eq!(equivalent_states(&machine), equivalence);
        let first = first_round(&machine, &all);
        assert_eq!(hopcroft::refine(&machine, &first), equivalence);
    }
}

#[test]
fn hopcroft_agrees_with_the_rounds_where_outputs_are_rare() {
    let mut random = crate::engine::random::Random::new(1);
    for _ in 0..200 {
        let mut machine = testing::random_machine(&mut random, 60, 2, 1);
        for _ in 0..3 {
            let state = StateId::new(random.below(60));
            machine.set(state, machine.inputs().ids().next().unwrap(), None);
        }
        let all = Partition::single(60);
        let fast = hopcroft::refine(&machine, &first_round(&machine, &all));
        assert_eq!(Some(fast), rounds(&machine, &all).last());
    }
}

#[test]
fn the_minimal_machine_is_equivalent_and_minimal() {
    for machine in small_machines(200).chain(small_partial_machines(200)) {
        let small = minimal(&machine);
        assert_eq!(shortest_difference(&machine, &small), None);
        assert!(is_minimal(&small));
        let general = Minimization::of(&machine.to_automaton()).unwrap();
        assert_eq!(general.minimal(), small.to_automaton());
    }
}

#[test]
fn the_worked_examples_come_out_as_in_the_books() {
    let thesis = testing::thesis();
    let steps: Vec<_> = rounds(&thesis, &Partition::single(5))
        .map(|round| spelled(&thesis, &round))
        .collect();
    assert_eq!(steps, ["(s24 s26 s3)(s40)(s7)", "(s24 s26)(s3)(s40)(s7)"]);
    let seven = testing::seven();
    let classes = spelled(&seven, &equivalent_states(&seven));
    assert_eq!(classes, "(A)(B D)(C G)(E)(F)");
}

#[test]
fn a_ring_needs_a_round_for_each_state() {
    let machine = ring(500, 2).unwrap();
    assert_eq!(rounds(&machine, &Partition::single(500)).count(), 499);
    assert!(is_minimal(&machine));
}

#[test]
fn a_partial_acceptor_needs_a_state_for_each_language_that_is_not_empty() {
    for machine in small_partial_machines(300) {
        let mut builder = machine.to_automaton().into_builder();
        builder.kind = Kind::Acceptor;
        builder.set_state_output(StateId::new(machine.states().len() / 2), ACCEPT);
        let acceptor = builder.build();
        let words = words_up_to(machine.inputs().len(), machine.states().len());
        let language = |state| {
            let accepts = |word: &&Word| {
                machine
                    .after(state, word)
                    .is_some_and(|end| acceptor.is_accepting(end))
            };
            words.iter().filter(accepts).collect::<Vec<_>>()
        };
        let reachable = acceptor.reachable();
        let mut languages: BTreeSet<_> = reachable.ones().map(StateId::new).map(language).collect();
        if !acceptor.reachable_part().is_complete() {
            languages.remove(&Vec::new());
        }
        let smallest = Minimization::smallest(&acceptor).unwrap().minimal();
        assert_eq!(smallest.states().len(), languages.len().max(1));
        assert_eq!(
            difference(&acceptor, &smallest, &mut Budget::default()),
            Ok(None)
        );
    }
}
