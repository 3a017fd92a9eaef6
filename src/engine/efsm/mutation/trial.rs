//! Tests with their right answers, and whether a mutant passes them.

use rustc_hash::FxHashMap;

use super::Mutants;
use super::mutants::{Picks, Split, Turn};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::ModelError;
use crate::engine::efsm::space::Space;
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::model::efsm::EventId;
use crate::engine::model::{InputId, OutputId, StateId, Step};

/// A suite with the specification's answers, indexed so that a mutant is run only where it differs.
#[derive(Clone, Debug)]
pub struct Trial {
    pub(super) tree: TestTree,
    /// By node: the specification's last output, and its configuration.
    pub(super) right: Vec<Step>,
    /// The nodes that are entered from a state on an input, in order.
    hits: FxHashMap<(StateId, EventId), Vec<NodeId>>,
}

impl Trial {
    /// The tests so far.
    pub fn tests(&self) -> &TestTree {
        &self.tree
    }

    /// The tests, without the answers.
    pub fn into_tests(self) -> TestTree {
        self.tree
    }
}

impl Default for Trial {
    fn default() -> Self {
        let start = Step {
            target: Space::START,
            output: OutputId::default(),
        };
        Self {
            tree: TestTree::new(),
            right: vec![start],
            hits: FxHashMap::default(),
        }
    }
}

pub(super) type Strays = FxHashMap<NodeId, StateId>;

/// How a set of mutants gets through the tests.
pub(super) enum Passage {
    AllFail,
    /// They go different ways here, so each group must be followed on its own.
    Splits(Split),
    /// All pass, and this is their configuration at each node.
    AllPass(Vec<StateId>),
}

impl Mutants<'_> {
    /// Each test counts up to its first undefined input.
    pub fn trial(
        &mut self,
        tests: impl IntoIterator<Item = impl AsRef<[InputId]>>,
    ) -> Result<Trial, ModelError> {
        let mut trial = Trial::default();
        for test in tests {
            self.extend(&mut trial, TestTree::ROOT, test.as_ref())?;
        }
        Ok(trial)
    }

    pub(super) fn extend(
        &mut self,
        trial: &mut Trial,
        mut node: NodeId,
        word: &[InputId],
    ) -> Result<(), ModelError> {
        for &input in word {
            if let Some(child) = trial.tree.child(node, input) {
                node = child;
                continue;
            }
            let at = trial.right[node.index()].target;
            let step = self.expected(at, input).map_err(|defect| {
                let word = [trial.tree.word_to(node), vec![input]].concat();
                let word = self.alphabet.stimuli(&word);
                ModelError { defect, word }
            })?;
            let Some(step) = step else { break };
            node = trial.tree.grow(node, input);
            trial.right.push(step);
            let cell = (self.space.enter(at), self.alphabet.event(input));
            trial.hits.entry(cell).or_default().push(node);
        }
        Ok(())
    }

    /// Runs the tests on the one mutant that has all of these mutations. If it passes, the result
    /// has its configuration at each node where that may not be the specification's.
    pub(super) fn strays(
        &mut self,
        mutations: &[usize],
        trial: &Trial,
        budget: &mut Budget,
    ) -> Result<Option<Strays>, GaveUp> {
        let mut picks = self.picks(mutations, false);
        let (&[(transition, _)], Space::START) = (&picks.choices[..], picks.start) else {
            return Ok(match self.passage(&mut picks, trial, budget)? {
                Passage::AllPass(places) => Some(trial.tree.nodes().zip(places).collect()),
                Passage::AllFail | Passage::Splits(_) => None,
            });
        };
        // With one wrong transition, it is in step with the specification until it meets that.
        let (transition, mut strays) = (self.machine.transition(transition), Strays::default());
        for &hit in trial
            .hits
            .get(&(transition.source, transition.event))
            .into_iter()
            .flatten()
        {
            let entry = trial
                .tree
                .parent(hit)
                .filter(|(parent, _)| !strays.contains_key(parent));
            let entry =
                entry.map(|(parent, input)| (trial.right[parent.index()].target, input, hit));
            let mut waiting = Vec::from_iter(entry);
            while let Some((at, input, node)) = waiting.pop() {
                let (right, mut work) = (trial.right[node.index()], 0);
                let Turn::Agrees(next) = self.turn(&picks, (at, input, right.output), &mut work)
                else {
                    return Ok(None);
                };
                budget.spend(work)?;
                if next != right.target {
                    strays.insert(node, next);
                    waiting.extend(
                        trial
                            .tree
                            .children(node)
                            .map(|(input, child)| (next, input, child)),
                    );
                }
            }
        }
        Ok(Some(strays))
    }

    /// Runs all tests, and takes the mutants that fail on the way out of `picks`.
    pub(super) fn passage(
        &mut self,
        picks: &mut Picks,
        trial: &Trial,
        budget: &mut Budget,
    ) -> Result<Passage, GaveUp> {
        let mut places = vec![None; trial.right.len()];
        places[0] = Some(picks.start);
        loop {
            let (mut split, mut narrowed) = (None::<Split>, false);
            budget.spend(places.len())?;
            for node in trial.tree.nodes() {
                let entry = trial
                    .tree
                    .parent(node)
                    .filter(|_| places[node.index()].is_none());
                let Some((Some(at), input)) = entry.map(|(up, input)| (places[up.index()], input))
                else {
                    continue;
                };
                let (right, mut work) = (trial.right[node.index()].output, 0);
                match self.turn(picks, (at, input, right), &mut work) {
                    Turn::AllFail => return Ok(Passage::AllFail),
                    Turn::Agrees(next) => places[node.index()] = Some(next),
                    Turn::SomeFail {
                        transition, others, ..
                    } => {
                        picks.confine(transition, others);
                        narrowed = true;
                    }
                    Turn::Splits(groups) => _ = split.get_or_insert(groups),
                }
                budget.spend(work)?;
            }
            if !narrowed {
                let passed = || Passage::AllPass(places.into_iter().flatten().collect());
                return Ok(split.map_or_else(passed, Passage::Splits));
            }
        }
    }
}
