use itertools::iproduct;

use super::machines;
use crate::engine::budget::Budget;
use crate::engine::generate::ring;
use crate::engine::identify::*;
use crate::engine::minimize::{is_minimal, minimal};
use crate::engine::model::{InputId, Mealy};
use crate::engine::random::Random;
use crate::engine::testing::{mathur, random_machine, thesis, word, words_up_to};

fn separators(machine: &Mealy) -> Separators<'_> {
    Separators::of(machine, &mut Budget::default()).unwrap()
}

/// Each machine as usual, and a partial one again as if it were too large for a table of pairs.
fn both_ways(machines: impl Iterator<Item = Mealy>, check: impl Fn(&Mealy, &Separators)) {
    let gappy = larger_machines().zip(0..).map(|(mut machine, seed)| {
        let random = &mut Random::new(seed);
        for (state, input, _) in machine.clone().transitions() {
            if random.one_in(2 + seed as usize) {
                machine.set(state, input, None);
            }
        }
        machine
    });
    for machine in machines.chain(gappy) {
        let usual = separators(&machine);
        check(&machine, &usual);
        if !machine.is_complete() {
            let untabled = Separators::tabling(&machine, 0, &mut Budget::default()).unwrap();
            let mut inseparable = usual.inseparable();
            inseparable.sort();
            assert_eq!(untabled.inseparable(), inseparable);
            assert!(all_pairs(&machine).all(|(a, b)| untabled.word(b, a) == usual.word(a, b)));
            check(&machine, &untabled);
        }
    }
}

fn larger_machines() -> impl Iterator<Item = Mealy> {
    (0..40).map(|seed| random_machine(&mut Random::new(seed), 30, 1 + seed as usize % 3, 2))
}

#[test]
fn separating_words_are_as_short_as_exhaustive_search_finds() {
    for machine in machines(200) {
        let words = words_up_to(machine.inputs().len(), 6);
        let separators = separators(&machine);
        for (one, other) in all_pairs(&machine) {
            let parted = |word: &Vec<_>| separated_after(&machine, word, one, other);
            let shortest = words.iter().find_map(parted);
            let found = separators.word(one, other);
            assert_eq!(found.as_ref().map(Vec::len), shortest);
            assert_eq!(found.as_ref().and_then(parted), shortest);
            let alone = separating_word(&machine, one, other, &mut Budget::default());
            assert_eq!(alone.unwrap(), found);
        }
    }
}

#[test]
fn a_characterization_set_separates_every_pair_that_can_be() {
    both_ways(
        machines(300).chain(larger_machines()),
        |machine, separators| {
            let words = separators.characterization_set(&mut Budget::default());
            let words = words.unwrap();
            for (one, other) in all_pairs(machine) {
                let parts = |word: &Vec<_>| separated_after(machine, word, one, other).is_some();
                let separable = separators.word(one, other).is_some();
                assert_eq!(words.iter().any(parts), separable);
            }
            assert!(!machine.is_complete() || words.len() < machine.states().len().max(2));
        },
    );
}

#[test]
fn identifiers_are_defined_and_harmonized() {
    both_ways(
        machines(500).chain(larger_machines()),
        |machine, separators| {
            let identifiers = separators.identifiers(&mut Budget::default()).unwrap();
            for state in machine.states().ids() {
                assert_ne!(identifiers.of(state).len(), 0);
                assert!((identifiers.of(state)).all(|word| machine.after(state, word).is_some()));
            }
            for (one, other) in all_pairs(machine) {
                let share = |(a, b): (&[InputId], &[InputId])| {
                    separated_after(machine, a, one, other).is_some_and(|n| b.starts_with(&a[..n]))
                };
                let shared = iproduct!(identifiers.of(one), identifiers.of(other)).any(share);
                assert_eq!(shared, separators.word(one, other).is_some());
            }
        },
    );
}

#[test]
fn a_long_ring_needs_one_word() {
    let machine = ring(600, 2).unwrap();
    let words = separators(&machine).characterization_set(&mut Budget::default());
    assert_eq!(words.unwrap(), [vec![InputId::new(0); 599]]);
}

#[test]
fn words_read_back_from_the_rounds_are_shortest() {
    for machine in machines(200)
        .chain(larger_machines())
        .filter(Mealy::is_complete)
    {
        let tables = RoundTables::of(&machine, &mut Budget::default()).unwrap();
        let separators = separators(&machine);
        for (one, other) in all_pairs(&machine) {
            let read = tables.word(&machine, one, other);
            let shortest = separators.word(one, other).map(|word| word.len());
            assert_eq!(separated_after(&machine, &read, one, other), shortest);
            assert_eq!(read.len(), shortest.unwrap_or(0));
            assert_eq!(tables.separating_round(one, other), shortest);
        }
        let readings = tables.readings(&machine, &mut Budget::default()).unwrap();
        let words = readings.iter().map(|r| r.iter().map(|s| s.input).collect());
        assert_eq!(separators.missed_by(&words.collect::<Vec<_>>()), None);
        assert!(readings.len() < machine.states().len());
        let words = tables.characterization_set(&machine, &mut Budget::default());
        assert_eq!(separators.missed_by(&words.unwrap()), None);
    }
}

#[test]
fn the_textbook_sets_are_characterization_sets() {
    let cases = [
        (minimal(&thesis()), &["t80", "t86", "t80 t86"][..], true),
        (minimal(&thesis()), &["t80", "t86"], false),
        (mathur(), &["a", "a a", "a a a", "b a a a"], true),
        (mathur(), &["a a a", "b a a a"], true),
        (mathur(), &["a a a"], false),
    ];
    for (machine, words, valid) in cases {
        let words: Vec<_> = words.iter().map(|text| word(&machine, text)).collect();
        assert_eq!(separators(&machine).missed_by(&words).is_none(), valid);
    }
}

#[test]
fn no_characterization_set_is_cheaper_than_the_cheapest() {
    for machine in machines(150).filter(|m| m.is_complete() && is_minimal(m)) {
        let words = cheapest_characterization_set(&machine, &mut Budget::default());
        let words = words.found().unwrap();
        assert!(classes_by_answers(&machine, &words).is_discrete());
        let cost: usize = words.iter().map(|word| word.len() + 1).sum();
        // A set is spelled as one word, with an extra symbol between its members.
        let gap = InputId::new(machine.inputs().len());
        for joined in cost
            .checked_sub(2)
            .map_or(vec![], |n| words_up_to(gap.index() + 1, n))
        {
            let cheaper: Vec<_> = joined.split(|&i| i == gap).map(<[_]>::to_vec).collect();
            assert!(!classes_by_answers(&machine, &cheaper).is_discrete());
        }
    }
}
