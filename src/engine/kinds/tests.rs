use itertools::{Itertools, iproduct};

use super::*;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{ACCEPT, Automaton, Builder, InputId, Kind, Names, StateId, Word};
use crate::engine::random::Random;
use crate::engine::testing::{small_partial_machines, words_up_to};

/// Up to three states over `a` and `b`, with choices, empty moves and several initial states.
fn random_acceptor(seed: u64) -> Automaton {
    let random = &mut Random::new(seed);
    let mut builder = Builder::new(Kind::Acceptor);
    let states: Names<StateId> = Names::numbered("q", random.between(1, 3));
    builder.states = states.clone();
    builder.inputs = ["a", "b"].into_iter().collect();
    for (source, input, target) in
        iproduct!(states.iter(), [None, Some("a"), Some("b")], states.iter())
    {
        if random.one_in(if input.is_none() { 7 } else { 3 }) {
            builder.add(source, input, "", target);
        }
    }
    for state in states.ids() {
        if random.one_in(2) {
            builder.set_state_output(state, ACCEPT);
        }
        builder.initial.extend(random.one_in(3).then_some(state));
    }
    builder.build()
}

/// Whether some path spells `word` and ends in an accepting state.
fn accepts(machine: &Automaton, word: &[InputId]) -> bool {
    let mut places: Vec<_> = machine.initial_states().iter().map(|&s| (s, 0)).collect();
    let mut head = 0;
    while let Some(&(state, read)) = places.get(head) {
        for t in machine.leaving(state) {
            let place = (t.target, read + usize::from(t.input.is_some()));
            if t.input.is_none_or(|input| word.get(read) == Some(&input))
                && !places.contains(&place)
            {
                places.push(place);
            }
        }
        head += 1;
    }
    (places.iter()).any(|&(state, read)| read == word.len() && machine.is_accepting(state))
}

#[test]
fn determinizing_keeps_the_language_and_records_the_subsets() {
    for machine in (0..200).map(random_acceptor) {
        let Determinized { acceptor, subsets } =
            determinize(&machine, &mut Budget::default()).unwrap();
        assert!(acceptor.is_deterministic() && acceptor.is_connected());
        assert!(subsets.iter().all_unique());
        let (table, mut sets) = (acceptor.to_mealy().unwrap(), StateSets::of(&machine));
        for word in words_up_to(2, 5) {
            assert_eq!(accepts(&acceptor, &word), accepts(&machine, &word));
            let set = (word.iter()).fold(sets.start(), |set, &input| sets.after(&set, input));
            let recorded = table
                .after(table.initial(), &word)
                .map(|s| subsets[s.index()].clone());
            assert_eq!(recorded.unwrap_or_default(), set);
        }
    }
}

#[test]
fn determinizing_gives_up_at_its_budget() {
    // The words whose twentieth input from the end is `a` need a million subsets.
    let mut builder = Builder::new(Kind::Acceptor);
    for (input, target) in [("a", "0"), ("b", "0"), ("a", "1")] {
        builder.add("0", Some(input), "", target);
    }
    for (at, input) in iproduct!(1..20, ["a", "b"]) {
        builder.add(&at.to_string(), Some(input), "", &(at + 1).to_string());
    }
    let result = determinize(&builder.build(), &mut Budget::new(10_000));
    assert_eq!(result.err(), Some(GaveUp::Work));
}

#[test]
fn acceptors_differ_on_a_shortest_word_that_only_one_accepts() {
    let words = words_up_to(2, 7);
    let mut lengths = Vec::new();
    for (left, right) in (0..400).map(random_acceptor).tuples() {
        let parts = |word: &Word| accepts(&left, word) != accepts(&right, word);
        let found = difference(&left, &right, &mut Budget::default()).unwrap();
        let word = found.map(|difference| difference.word);
        assert!(word.iter().all(parts));
        let length = word.map(|word| word.len());
        assert_eq!(length, words.iter().find(|word| parts(word)).map(Vec::len));
        lengths.push(length);
    }
    assert!(
        [None, Some(0), Some(2)]
            .iter()
            .all(|length| lengths.contains(length))
    );
}

#[test]
fn converting_keeps_every_answer() {
    for machine in small_partial_machines(200) {
        let Split { moore, origins } = as_moore(&machine.to_automaton()).unwrap();
        let (table, back) = (moore.to_mealy().unwrap(), as_mealy(&moore));
        assert_eq!((moore.kind(), back.kind()), (Kind::Moore, Kind::Mealy));
        assert_eq!(back.to_mealy().unwrap(), table);
        for word in words_up_to(machine.inputs().len(), 4) {
            let (run, copy) = (
                machine.run(machine.initial(), &word),
                table.run(table.initial(), &word),
            );
            let shown = copy.states[1..]
                .iter()
                .map(|&state| moore.state_output(state).unwrap());
            assert_eq!(shown.collect_vec(), run.outputs);
            assert_eq!(
                copy.states.iter().map(|s| origins[s.index()]).collect_vec(),
                run.states
            );
        }
    }
}

#[test]
fn the_first_output_counts_only_where_both_machines_have_one() {
    let moore = |first| {
        let mut builder = Builder::new(Kind::Moore);
        builder.add("A", Some("a"), "", "B");
        for (state, output) in builder.states.ids().zip([first, "1"]) {
            let output = builder.outputs.intern(output);
            builder.set_state_output(state, output);
        }
        builder.build()
    };
    let word = |left, right| {
        difference(&left, &right, &mut Budget::default())
            .unwrap()
            .map(|d| d.word)
    };
    assert_eq!(word(moore("0"), moore("1")), Some(vec![]));
    assert_eq!(word(moore("0"), as_mealy(&moore("1"))), None);
}
