//! Every result is held against the sets of answers, which are enumerated run by run.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::hopeless::Pruned;
use super::*;
use crate::engine::budget::{Budget, Outcome};
use crate::engine::fault::TestTree;
use crate::engine::identify::Tree;
use crate::engine::model::{Automaton, Builder, InputId, Kind, OutputId, StateId, Word};
use crate::engine::random::Random;
use crate::engine::testing::words_up_to;

/// Every run on the word, as its outputs and its last state.
fn runs(machine: &Automaton, word: &[InputId]) -> BTreeSet<(Vec<OutputId>, StateId)> {
    let start = machine.initial_states().iter().map(|&s| (Vec::new(), s));
    word.iter().fold(start.collect(), |runs, &input| {
        let longer = runs.iter().flat_map(|(outputs, state)| {
            let moves = machine.on(*state, Some(input)).iter();
            moves.map(move |t| ([outputs, &[t.output][..]].concat(), t.target))
        });
        longer.collect()
    })
}

fn answers(machine: &Automaton, word: &[InputId]) -> BTreeSet<Vec<OutputId>> {
    runs(machine, word).into_iter().map(|run| run.0).collect()
}

fn is_defined(machine: &Automaton, word: &[InputId]) -> bool {
    (0..word.len()).all(|done| {
        let defines = |run: &(_, StateId)| !machine.on(run.1, Some(word[done])).is_empty();
        runs(machine, &word[..done]).iter().all(defines)
    })
}

fn separates(left: &Automaton, right: &Automaton, word: &[InputId]) -> bool {
    answers(left, word).is_disjoint(&answers(right, word))
        && is_defined(left, word)
        && is_defined(right, word)
}

/// Up to four states and two inputs; some are partial, and some have two initial states.
fn machine(random: &mut Random) -> Automaton {
    let size = (random.between(1, 4), 2, random.between(2, 3));
    let machine = random_machine(size, random.below(4), random).unwrap();
    let mut builder = machine.into_builder();
    if random.one_in(3) {
        builder.transitions.retain(|_| !random.one_in(6));
    }
    if random.one_in(6) {
        builder.initial.push(StateId::new(size.0 - 1));
    }
    builder.build()
}

/// Unrelated machines, and machines with their mutants.
fn pairs(count: u64) -> impl Iterator<Item = Pair> {
    (0..count).map(|seed| {
        let random = &mut Random::new(seed);
        let left = machine(random);
        let mutants = Mutant::all(&left).collect_vec();
        let right = match random.pick(&mutants).filter(|_| seed % 2 == 0) {
            Some(mutant) => mutant.apply(&left),
            None => machine(random),
        };
        Pair::of(&left, &right).unwrap()
    })
}

const LONGEST: usize = 5;

/// The length of a shortest word, as far as enumeration can tell it.
fn within_reach(word: Option<&Word>) -> Option<usize> {
    word.map(Vec::len).filter(|&length| length <= LONGEST)
}

#[test]
fn answers_are_listed_and_counted_once_each() {
    for seed in 0..100 {
        let machine = machine(&mut Random::new(seed));
        for word in words_up_to(2, 4) {
            let listed = Answers::of(&machine, &word);
            let ends = listed.iter().flat_map(|Answer { outputs, states }| {
                states
                    .into_iter()
                    .map(move |state| (outputs.clone(), state))
            });
            assert_eq!(ends.collect_vec(), Vec::from_iter(runs(&machine, &word)));
            let count = listed.count(&mut Budget::unlimited()).unwrap();
            assert_eq!(count, answers(&machine, &word).len().into());
        }
    }
}

#[test]
fn the_observable_form_is_observable_and_gives_the_same_answers() {
    let mut hidden = 0;
    for seed in 0..200 {
        let machine = machine(&mut Random::new(seed));
        let labels = machine
            .transitions()
            .iter()
            .map(|t| (t.source, t.input, t.output));
        assert_eq!(
            hidden_choices(&machine).next().is_none(),
            labels.into_iter().all_unique()
        );
        hidden += usize::from(hidden_choices(&machine).next().is_some());
        let form = observable_form(&machine, &mut Budget::unlimited()).unwrap();
        assert_eq!(
            (hidden_choices(&form).next(), form.initial_states().len()),
            (None, 1)
        );
        for word in words_up_to(2, 4) {
            assert_eq!(answers(&form, &word), answers(&machine, &word));
        }
    }
    assert!(hidden > 20);
}

#[test]
fn the_direct_sum_answers_as_either_machine() {
    for pair in pairs(50) {
        let sum = direct_sum(pair.machine(Side::Left), pair.machine(Side::Right));
        for word in words_up_to(2, 3) {
            let [left, right] = Side::BOTH.map(|side| answers(pair.machine(side), &word));
            assert_eq!(answers(&sum, &word), &left | &right);
        }
    }
}

#[test]
fn equivalence_and_reduction_have_shortest_witnesses() {
    let (words, budget) = (words_up_to(2, LONGEST), &mut Budget::unlimited());
    for pair in pairs(300) {
        let of = |side, word: &Word| answers(pair.machine(side), word);
        let mut lengths = Vec::new();
        for side in Side::BOTH {
            let extra = |word: &Word| &of(side, word) - &of(side.other(), word);
            let trace = pair.extra_answer(side, budget).found();
            assert!(
                trace
                    .iter()
                    .all(|t| t.only == side && extra(&t.word).contains(&t.outputs))
            );
            let shortest = words.iter().find(|word| !extra(word).is_empty());
            assert_eq!(
                within_reach(trace.as_ref().map(|t| &t.word)),
                within_reach(shortest)
            );
            lengths.extend(trace.map(|trace| trace.word.len()));
        }
        let difference = pair.difference(budget).found();
        assert_eq!(
            difference.map(|trace| trace.word.len()),
            lengths.into_iter().min()
        );
    }
}

#[test]
fn a_separating_word_is_as_short_as_enumeration_finds() {
    let (words, budget) = (words_up_to(2, LONGEST), &mut Budget::unlimited());
    for pair in pairs(500) {
        let rule = Separation::of(pair);
        let [left, right] = Side::BOTH.map(|side| rule.machine(side));
        for word in &words[..15] {
            match rule.shortfall(word) {
                None => assert!(separates(left, right, word)),
                Some(Shortfall::Common(answer)) => {
                    assert!(
                        [left, right]
                            .iter()
                            .all(|m| answers(m, word).contains(&answer))
                    );
                }
                Some(Shortfall::Undefined { side, after, .. }) => {
                    assert!(!is_defined(rule.machine(side), &word[..=after]));
                }
            }
        }
        let found = rule.shortest(budget);
        let pruned = Pruned::of(&rule, budget).unwrap();
        assert_eq!(Tree::new(&pruned).search(&pruned, budget), found);
        let found = found.found();
        assert!(found.iter().all(|word| separates(left, right, word)));
        let shortest = words.iter().find(|word| separates(left, right, word));
        assert_eq!(within_reach(found.as_ref()), within_reach(shortest));
    }
}

#[test]
fn the_first_output_of_a_moore_machine_counts() {
    let [zero, one] = ["0", "1"].map(|name| {
        let mut builder = Builder::new(Kind::Moore);
        builder.add("p", Some("a"), "", "p");
        let shown = builder.outputs.intern(name);
        builder.set_state_output(StateId::new(0), shown);
        builder.build()
    });
    let (pair, budget) = (Pair::of(&zero, &one).unwrap(), &mut Budget::unlimited());
    assert_eq!(pair.difference(budget).found().unwrap().word, []);
    assert_eq!(
        Separation::of(pair).shortest(budget),
        Outcome::Found(Vec::new())
    );
}

fn trees(count: u64) -> impl Iterator<Item = Automaton> {
    (0..count).map(|seed| {
        let random = &mut Random::new(seed);
        random_tree((random.between(3, 22), 2, 2), None, random).unwrap()
    })
}

fn specifications() -> impl Iterator<Item = Automaton> {
    (0..120)
        .map(|seed| machine(&mut Random::new(seed)))
        .chain(trees(8))
}

#[test]
fn the_experiment_separates_every_mutant_that_can_be() {
    let (words, budget) = (words_up_to(2, 4), &mut Budget::unlimited());
    for machine in specifications() {
        let experiments =
            [Strategy::Exact, Strategy::Preamble].map(|s| Experiment::of(&machine, s, budget));
        let [exact, quick] = &experiments;
        assert_eq!(exact.tally(), quick.tally());
        assert_eq!(exact.tally().total(), Mutant::all(&machine).count());
        for ((mutant, fate), (_, quick_fate)) in exact.fates().zip(quick.fates()) {
            let faulty = mutant.apply(&machine);
            let parts = |word: &Word| separates(&machine, &faulty, word);
            let shortest = Separation::of(Pair::of(&machine, &faulty).unwrap()).shortest(budget);
            match (fate, quick_fate, shortest.found()) {
                (Fate::Separated(node), Fate::Separated(other), Some(shortest)) => {
                    assert_eq!(exact.word(node).len(), shortest.len());
                    assert_eq!(quick.word(other).len(), shortest.len());
                    assert!(parts(&exact.word(node)) && parts(&quick.word(other)));
                    assert!(
                        experiments
                            .iter()
                            .all(|e| e.tests().any(|test| parts(&test)))
                    );
                }
                (Fate::Inseparable, Fate::Inseparable, None) => assert!(!words.iter().any(parts)),
                other => panic!("{other:?}"),
            }
        }
    }
}

#[test]
fn a_small_budget_leaves_mutants_undecided_and_never_inseparable() {
    let machine = random_machine((6, 2, 2), 0, &mut Random::new(1)).unwrap();
    let whole = Experiment::of(&machine, Strategy::Preamble, &mut Budget::unlimited());
    let cut = Experiment::of(&machine, Strategy::Preamble, &mut Budget::new(2_000));
    assert!(cut.gave_up.is_some() && cut.tally().undecided > 0 && cut.tally().separated > 0);
    let mut both = cut.fates().zip(whole.fates());
    assert!(both.all(|(cut, whole)| cut == whole || cut.1 == Fate::Undecided));
}

#[test]
fn the_judge_finds_the_first_mutant_that_a_suite_misses() {
    let (words, budget) = (words_up_to(2, 4), &mut Budget::unlimited());
    let random = &mut Random::new(0);
    for machine in specifications() {
        let experiment = Experiment::of(&machine, Strategy::Preamble, budget);
        assert_eq!(
            survivor(&machine, &experiment.tests().collect(), budget),
            Ok(None)
        );
        let suite: TestTree = words.iter().filter(|_| random.one_in(2)).collect();
        let prefixes = suite.nodes().map(|node| suite.word_to(node)).collect_vec();
        let missed = experiment.fates().find(|&(mutant, fate)| {
            let faulty = mutant.apply(&machine);
            fate != Fate::Inseparable && !prefixes.iter().any(|w| separates(&machine, &faulty, w))
        });
        let found = survivor(&machine, &suite, budget).unwrap();
        assert!(
            found
                .iter()
                .all(|s| separates(&machine, &s.mutant.apply(&machine), &s.word))
        );
        assert_eq!(found.map(|s| s.mutant), missed.map(|missed| missed.0));
    }
}

#[test]
fn generated_trees_are_full_and_their_words_logarithmic() {
    for (states, inputs) in itertools::iproduct!(4..70, 1..4) {
        let tree = random_tree((states, inputs, 2), None, &mut Random::new(0)).unwrap();
        let shape = TreeShape::of(&tree).unwrap();
        assert!(shape.is_full && tree.states().len() == states);
        if inputs > 1 {
            assert!(shape.height <= states.ilog2() as usize);
            let experiment = Experiment::of(&tree, Strategy::Preamble, &mut Budget::unlimited());
            assert!(experiment.tests().all(|test| test.len() <= shape.height));
        }
    }
    assert!(random_tree((14, 2, 2), Some(3), &mut Random::new(0)).is_err());
}

#[test]
fn a_transfer_fault_or_a_missing_branch_spoils_a_tree() {
    let tree = trees(1).next().unwrap();
    for mutant in Mutant::all(&tree) {
        assert_eq!(
            TreeShape::of(&mutant.apply(&tree)).is_some(),
            mutant.is_output_fault()
        );
    }
    let mut lopsided = Builder::new(Kind::Mealy);
    [
        ("r", "a", "p"),
        ("r", "b", "q"),
        ("p", "a", "x"),
        ("p", "b", "y"),
    ]
    .into_iter()
    .for_each(|(source, input, target)| lopsided.add(source, Some(input), "0", target));
    let shape = TreeShape::of(&lopsided.build()).unwrap();
    assert_eq!((shape.height, shape.is_full), (2, false));
}

#[test]
fn on_a_tree_the_heuristic_finds_every_word_and_a_shortest() {
    let mut trial = Trial::default();
    trees(20).for_each(|tree| trial.add(&tree, &mut Budget::unlimited()).unwrap());
    for sample in trial.by_depth {
        assert!(sample.separable > 0);
        assert_eq!(sample.by_heuristic, sample.separable);
        assert_eq!(sample.heuristic_inputs, sample.shortest_inputs);
    }
}
