//! Whether a suite is a checking experiment: it separates every mutant that some word does.

use super::{Mutant, MutantSeparator, Strategy};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::identify::{End, Rule, Vector};
use crate::engine::model::{Automaton, Word};

/// A mutant that no test separates, though `word` does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survivor {
    /// The fault.
    pub mutant: Mutant,
    /// A word that is sure to show it.
    pub word: Word,
}

/// The first survivor among the mutants of a Mealy machine without empty moves. A test counts
/// as far as it is defined, since a fault shows as soon as a prefix separates it.
pub fn survivor(
    machine: &Automaton,
    suite: &TestTree,
    budget: &mut Budget,
) -> Result<Option<Survivor>, GaveUp> {
    let separator = MutantSeparator::of(machine);
    for &transition in machine.transitions() {
        let Some(preamble) = separator.forcing_word(transition, budget)? else {
            continue;
        };
        let forcing = separator.forcing(transition, budget)?;
        let mut forced = Goals::below(TestTree::ROOT, forcing.root());
        // Most mutants fall to the first test that forces the transition, so later ones wait.
        let mut known: Vec<(NodeId, Word)> = Vec::new();
        'mutants: for mutant in Mutant::of(machine, transition) {
            let rule = separator.rule(mutant);
            for place in 0.. {
                if place == known.len() {
                    let Some(node) = forced.next(&forcing, suite, budget)? else {
                        break;
                    };
                    known.push((node, suite.word_to(node)));
                }
                let (node, word) = &known[place];
                if let Some(vector) = rule.walk(rule.root(), word, budget)?
                    && Goals::below(*node, vector)
                        .next(&rule, suite, budget)?
                        .is_some()
                {
                    continue 'mutants;
                }
            }
            if let Some(word) = separator.separate(mutant, &preamble, Strategy::Preamble, budget)? {
                return Ok(Some(Survivor { mutant, word }));
            }
        }
    }
    Ok(None)
}

/// A walk down the tests to where they first reach the goal of a rule.
struct Goals(Vec<(NodeId, Vector)>);

impl Goals {
    fn below(node: NodeId, vector: Vector) -> Self {
        Self(vec![(node, vector)])
    }

    fn next(
        &mut self,
        rule: &impl Rule,
        suite: &TestTree,
        budget: &mut Budget,
    ) -> Result<Option<NodeId>, GaveUp> {
        while let Some((node, vector)) = self.0.pop() {
            match rule.end(&vector) {
                Some(End::Goal) => return Ok(Some(node)),
                Some(_) => continue,
                None => {}
            }
            let before = self.0.len();
            for (input, child) in suite.children(node) {
                budget.spend(16 + 8 * vector.states().len())?;
                let mut next = Vector::default();
                if rule.follow(&vector, input, &mut next) {
                    self.0.push((child, next));
                }
            }
            self.0[before..].reverse();
        }
        Ok(None)
    }
}
