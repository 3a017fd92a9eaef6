//! State and transition coverage, on paths that can really run.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::engine::budget::Budget;
use crate::engine::efsm::{Alphabet, Goal, Interpreter, Miss, ModelError, reach};
use crate::engine::fault::TestTree;
use crate::engine::model::efsm::Efsm;

/// Tests that meet a list of goals.
#[derive(Clone, Debug)]
pub struct Covering {
    /// The inputs, with their arguments, that the tests are made of.
    pub alphabet: Alphabet,
    /// The suite.
    pub tests: TestTree,
    /// The goals that no test meets, each with the reason.
    pub missed: Vec<(Goal, Miss)>,
}

/// Tests that meet each of `goals` that a word of at most `depth` inputs meets.
pub fn covering(
    machine: &Efsm,
    goals: &[Goal],
    depth: Option<usize>,
    budget: &mut Budget,
) -> Result<Covering, ModelError> {
    let (mut found, mut missed) = (Vec::new(), Vec::new());
    for (&goal, word) in goals.iter().zip(reach(machine, goals, depth, budget)?) {
        match word {
            Ok(word) => found.push((goal, word)),
            Err(why) => missed.push((goal, why)),
        }
    }
    // A long word meets other goals on its way, and spares them a test.
    found.sort_by_key(|(_, word)| Reverse(word.len()));
    let (mut alphabet, mut tests) = (Alphabet::for_search(machine), TestTree::new());
    let (interpreter, mut met) = (Interpreter::of(machine), FxHashSet::default());
    for (goal, word) in found {
        if !met.contains(&goal) {
            for firing in interpreter.run(&word)? {
                met.extend([
                    Goal::Fire(firing.transition),
                    Goal::Enter(firing.next.state),
                ]);
            }
            tests.insert(&alphabet.intern_word(&machine.vocabulary, &word));
        }
    }
    Ok(Covering {
        alphabet,
        tests,
        missed,
    })
}
