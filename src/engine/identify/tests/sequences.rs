use std::collections::{HashSet, VecDeque};

use super::machines;
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::identify::*;
use crate::engine::minimize::minimal;
use crate::engine::model::{InputId, Mealy, Partition, StateId, Word};
use crate::engine::random::Random;
use crate::engine::testing::*;

const PRESET: [Sequence; 3] = [
    Sequence::Distinguishing,
    Sequence::Homing,
    Sequence::Synchronizing,
];

fn sequences(machine: &Mealy) -> impl Iterator<Item = Sequence> + use<> {
    PRESET
        .into_iter()
        .chain(machine.states().ids().map(Sequence::Uio))
}

/// The definitions, pair by pair.
fn is_valid(machine: &Mealy, sequence: Sequence, word: &[InputId]) -> bool {
    let defined = |state| machine.after(state, word).is_some();
    let apart = |a, b| separated_after(machine, word, a, b).is_some();
    let together = |a, b| machine.after(a, word) == machine.after(b, word);
    let mut states = machine.states().ids();
    let mut pairs = all_pairs(machine);
    match sequence {
        Sequence::Uio(owner) => defined(owner) && states.all(|s| s == owner || apart(owner, s)),
        _ if !states.all(defined) => false,
        Sequence::Distinguishing => pairs.all(|(a, b)| apart(a, b)),
        Sequence::Homing => pairs.all(|(a, b)| apart(a, b) || together(a, b)),
        Sequence::Synchronizing => pairs.all(|(a, b)| together(a, b)),
    }
}

/// A shortest word for each thing that a word can do: where it takes every state, and which
/// states it has told apart.
fn all_behaviours(machine: &Mealy) -> Vec<Word> {
    let (mut seen, mut words) = (HashSet::new(), Vec::new());
    let mut queue = VecDeque::from([Word::new()]);
    while let Some(word) = queue.pop_front() {
        let ends: Vec<_> = machine
            .states()
            .ids()
            .map(|s| machine.after(s, &word))
            .collect();
        let apart =
            all_pairs(machine).map(|(a, b)| separated_after(machine, &word, a, b).is_some());
        if seen.insert((ends, apart.collect::<Vec<_>>())) {
            queue.extend(machine.inputs().ids().map(|i| [&word[..], &[i]].concat()));
            words.push(word);
        }
    }
    words
}

fn assert_obstacle_holds(machine: &Mealy, obstacle: &Obstacle, words: &[Word]) {
    let apart = |a, b| (words.iter()).any(|w| separated_after(machine, w, a, b).is_some());
    let meet_in = |a, b, w| {
        machine
            .after(a, w)
            .is_some_and(|s| machine.after(b, w) == Some(s))
    };
    let meet = |a, b| words.iter().any(|w| meet_in(a, b, w));
    match *obstacle {
        Obstacle::Inseparable(a, b) => assert!(a != b && !apart(a, b)),
        Obstacle::NeverMeet(a, b) => assert!(!meet(a, b)),
        Obstacle::NeitherApartNorTogether(a, b) => assert!(!apart(a, b) && !meet(a, b)),
        Obstacle::Stuck(ref states, ref failures) => {
            assert_eq!(failures.len(), machine.inputs().len());
            for (input, failure) in machine.inputs().ids().zip(failures) {
                let step = |state| machine.step(state, input);
                assert!(match *failure {
                    Failure::Merges(a, b) => a != b && step(a) == step(b),
                    Failure::Undefined(state) => step(state).is_none(),
                    Failure::OnlyMoves => {
                        let outputs = states.iter().map(|&s| step(s).unwrap().output);
                        Partition::by_key(outputs).class_count() == 1
                    }
                });
            }
        }
        Obstacle::Closed => {}
    }
}

#[test]
fn every_search_agrees_with_exhaustive_search() {
    for machine in machines(250) {
        let words = all_behaviours(&machine);
        let uios = shortest_uios(&machine, &mut Budget::default());
        for sequence in sequences(&machine) {
            let budget = &mut Budget::default();
            let first = words.iter().find(|w| is_valid(&machine, sequence, w));
            let rule = Successors::new(&machine, sequence);
            assert_eq!(
                Tree::new(&rule).search(&rule, budget).found().as_ref(),
                first
            );

            let outcome = shortest(&machine, sequence, budget);
            assert_eq!(outcome.clone().found().as_ref(), first);
            if let Sequence::Uio(owner) = sequence {
                assert_eq!(uios[owner.index()], outcome);
            }
            for outcome in [outcome, quick(&machine, sequence, budget)] {
                match outcome {
                    Outcome::Found(word) => assert!(is_valid(&machine, sequence, &word)),
                    Outcome::Absent(obstacle) => {
                        assert_eq!(first, None);
                        assert_obstacle_holds(&machine, &obstacle, &words);
                    }
                    Outcome::GaveUp(why) => panic!("{why}"),
                }
            }
        }
    }
}

#[test]
fn a_flaw_is_found_in_just_the_words_that_break_the_definition() {
    for machine in machines(60) {
        for word in words_up_to(machine.inputs().len(), 3) {
            for sequence in sequences(&machine) {
                let flaw = sequence.flaw(&machine, &word);
                assert_eq!(flaw.is_none(), is_valid(&machine, sequence, &word));
            }
        }
    }
}

#[test]
fn the_worked_examples_come_out() {
    let cases = [
        (
            minimal(&thesis()),
            [Some("t86 t80 t80"), Some("t64 t80"), Some("t64 t80")],
            true,
            &[][..],
        ),
        (
            mathur(),
            [None, Some("a a a"), Some("a a a a")],
            false,
            &["q1", "q2"],
        ),
        (
            trees(),
            [Some("1 0 0"), Some("0 0"), Some("0 1 0 1 0")],
            true,
            &[],
        ),
        (
            no_distinguishing(),
            [None, Some("0 1 0"), Some("0 1 0 1 0")],
            false,
            &[],
        ),
    ];
    for (machine, words, has_adaptive, without_uio) in cases {
        let budget = &mut Budget::default();
        for (sequence, text) in PRESET.into_iter().zip(words) {
            let found = shortest(&machine, sequence, budget).found();
            assert_eq!(found, text.map(|text| word(&machine, text)));
        }
        assert_eq!(adaptive(&machine, budget).found().is_some(), has_adaptive);
        let uios = machine.states().iter().zip(shortest_uios(&machine, budget));
        let lacking = uios.filter(|(_, uio)| uio.status() == "absent");
        assert_eq!(
            lacking.map(|(name, _)| name).collect::<Vec<_>>(),
            without_uio
        );
    }
}

#[test]
fn cerny_machines_need_the_square() {
    for states in [2, 4, 9, 20] {
        let moves =
            (0..states).map(|s| format!("{s} a 0 {}, {s} b 0 {}", (s + 1) % states, s.max(1)));
        let machine = mealy(&moves.collect::<Vec<_>>().join(","));
        let word = shortest(&machine, Sequence::Synchronizing, &mut Budget::default());
        let word = word.found().unwrap();
        assert_eq!(word.len(), (states - 1) * (states - 1));
        assert!(is_valid(&machine, Sequence::Synchronizing, &word));
    }
}

#[test]
fn quick_words_are_valid_on_machines_too_large_for_a_table_of_pairs() {
    let machine = random_machine(&mut Random::new(3), 5_000, 2, 2);
    for sequence in [Sequence::Homing, Sequence::Synchronizing] {
        let word = quick(&machine, sequence, &mut Budget::default()).found();
        assert_eq!(sequence.flaw(&machine, &word.unwrap()), None);
    }
}

#[test]
fn a_small_budget_gives_up_and_never_claims_that_none_exists() {
    for machine in machines(60) {
        for sequence in sequences(&machine) {
            let truth = shortest(&machine, sequence, &mut Budget::default()).status();
            for work in [0, 100, 1_000] {
                let status = shortest(&machine, sequence, &mut Budget::new(work)).status();
                assert!([truth, "gave_up"].contains(&status));
            }
        }
    }
    let uios = shortest_uios(&mathur(), &mut Budget::new(0));
    assert_eq!(uios[StateId::new(0).index()], Outcome::GaveUp(GaveUp::Work));
}
