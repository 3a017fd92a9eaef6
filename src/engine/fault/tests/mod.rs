//! The judge and its parts against brute force.

mod judging;
mod mutants;
mod single;

use super::TestTree;
use crate::engine::model::{Mealy, Word};
use crate::engine::random::Random;

/// `count` random walks of up to `length` defined inputs.
pub(super) fn random_tests(
    machine: &Mealy,
    count: usize,
    length: usize,
    random: &mut Random,
) -> Vec<Word> {
    let mut walk = |_| {
        let (mut word, mut state) = (Word::new(), machine.initial());
        for _ in 0..random.between(1, length) {
            let moves: Vec<_> = machine.moves(state).collect();
            if let Some(&(input, step)) = random.pick(&moves) {
                word.push(input);
                state = step.target;
            }
        }
        word
    };
    (0..count).map(&mut walk).collect()
}

pub(super) fn passes(machine: &Mealy, implementation: &Mealy, suite: &TestTree) -> bool {
    suite
        .tests()
        .all(|test| !fails(machine, implementation, &test))
}

pub(super) fn fails(machine: &Mealy, implementation: &Mealy, test: &Word) -> bool {
    let expected = machine.answer(machine.initial(), test).unwrap();
    implementation.answer(implementation.initial(), test) != Some(expected)
}

fn conforms(machine: &Mealy, implementation: &Mealy) -> bool {
    let mut pairs = vec![(machine.initial(), implementation.initial())];
    let mut head = 0;
    while let Some(&(state, other)) = pairs.get(head) {
        for (input, right) in machine.moves(state) {
            let Some(step) = implementation
                .step(other, input)
                .filter(|s| s.output == right.output)
            else {
                return false;
            };
            if !pairs.contains(&(right.target, step.target)) {
                pairs.push((right.target, step.target));
            }
        }
        head += 1;
    }
    true
}
