use itertools::{Itertools, iproduct};

use super::machines::*;
use crate::engine::budget::Budget;
use crate::engine::efsm::table::table;
use crate::engine::efsm::*;
use crate::engine::identify::Separators;
use crate::engine::model::efsm::Efsm;
use crate::engine::random::Random;

#[test]
fn the_r_slice_takes_the_same_transitions() {
    let (random, mut smaller) = (&mut Random::new(2), 0);
    for machine in sound_machines(150) {
        let (slice, stimuli) = (
            ReachabilitySlice::of(&machine).machine,
            every_stimulus(&machine),
        );
        smaller += usize::from(slice.vocabulary.variables.len() < 3);
        for _ in 0..20 {
            let word = (0..10)
                .map(|_| random.pick(&stimuli).unwrap().clone())
                .collect_vec();
            let taken = |machine: &Efsm| {
                Interpreter::of(machine)
                    .run(&word)
                    .unwrap()
                    .iter()
                    .map(|firing| firing.transition)
                    .collect_vec()
            };
            assert_eq!(taken(&slice), taken(&machine));
        }
    }
    assert!(smaller > 20, "{smaller}");
}

#[test]
fn the_fsm_slice_keeps_exactly_what_is_enabled_in_every_configuration() {
    let mut narrowed = 0;
    for machine in (0..400).map(wild_machine) {
        let slice = FsmSlice::of(&machine, &mut Budget::default());
        let configurations = every_configuration(&machine);
        assert!(slice.inexact.is_empty() && slice.machine.vocabulary.variables.is_empty());
        narrowed += slice
            .fates
            .iter()
            .filter(|fate| matches!(fate, Fate::Narrowed(_)))
            .count();
        for (id, transition) in machine.numbered_transitions() {
            let kept = slice
                .origins
                .binary_search(&id)
                .ok()
                .map(|at| &slice.machine.transitions[at]);
            assert!(
                kept.is_none_or(|kept| kept.target == transition.target
                    && kept.signals().eq(transition.signals()))
            );
            for stimulus in every_stimulus(&machine)
                .iter()
                .filter(|stimulus| stimulus.event == transition.event)
            {
                let always = configurations
                    .iter()
                    .all(|at| holds(transition, at, stimulus) == Ok(true));
                let start = Configuration::initial(&slice.machine);
                let runs = kept.is_some_and(|kept| holds(kept, &start, stimulus) == Ok(true));
                assert_eq!(runs, always, "{transition:?}");
            }
        }
    }
    assert!(narrowed > 100, "{narrowed}");
}

#[test]
fn the_distinguishing_machine_reaches_fail_exactly_where_a_word_separates() {
    let (mut apart, budget) = (0, &mut Budget::default());
    for machine in sound_machines(200) {
        let slice = completed(
            &FsmSlice::of(&machine, budget).machine,
            crate::engine::model::Completion::Loop,
            None,
        )
        .unwrap();
        let (alphabet, interpreter) = (
            Alphabet::whole(&slice.vocabulary).unwrap(),
            Interpreter::of(&slice),
        );
        let mut cells = iproduct!(every_configuration(&slice), every_stimulus(&slice));
        if cells.any(|(at, stimulus)| !matches!(interpreter.step(&at, &stimulus), Ok(Some(_)))) {
            continue;
        }
        let flat = table(&slice, &alphabet, &alphabet.names().ids().collect_vec()).unwrap();
        let separators = Separators::of(&flat, budget).unwrap();
        for (one, other) in iproduct!(slice.states.ids(), slice.states.ids()) {
            let product = distinguishing((&slice, one), (&slice, other), budget).unwrap();
            assert_eq!(
                product.word.is_some(),
                separators.word(one, other).is_some()
            );
            let Some(word) = product.word else { continue };
            let from = |initial| {
                answers(
                    &Efsm {
                        initial,
                        ..slice.clone()
                    },
                    &word,
                )
            };
            assert_ne!(from(one), from(other));
            let end = Interpreter::of(&product.machine)
                .run(&word)
                .unwrap()
                .pop()
                .unwrap();
            assert_eq!(&product.machine.states[end.next.state], "fail");
            apart += 1;
        }
    }
    assert!(apart > 50, "{apart}");
}
