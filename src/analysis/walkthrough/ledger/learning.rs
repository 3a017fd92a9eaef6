//! Learning a machine as if it were a black box.

use std::sync::Arc;

use itertools::Itertools;

use super::{Ledger, Picture, Stage, run_of};
use crate::analysis::error::require;
use crate::analysis::learn::black_box;
use crate::analysis::{Model, Result};
use crate::draw::{Diagram, Edge, Marks, Node};
use crate::engine::budget::Budget;
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::learn::{Basis, Event, Halt, Observed, Plan, Simulated, learn};
use crate::engine::model::{Machine, Mealy, StateId, ids};
use crate::format::wording::counted;
use crate::format::words::write_word;

const RULE: &str = "The basis has nodes that are pairwise apart. Their children, the frontier, each show the states that they may still be.";

/// What the learner knows at one moment.
struct Moment<'a> {
    system: &'a Mealy,
    basis: &'a Basis,
    observed: &'a Observed,
}

impl Moment<'_> {
    fn word(&self, node: NodeId) -> String {
        write_word(&self.observed.tree().word_to(node), self.system.inputs())
    }

    fn answer(&self, node: NodeId) -> &str {
        &self.observed.outputs[self.observed.answer(node)]
    }

    fn states(&self) -> impl Iterator<Item = (StateId, NodeId)> {
        ids(self.basis.nodes().len()).zip(self.basis.nodes().iter().copied())
    }

    fn names(candidates: &[StateId]) -> String {
        if candidates.is_empty() {
            "?".to_owned()
        } else {
            candidates
                .iter()
                .map(|state| format!("q{}", state.index()))
                .join("|")
        }
    }

    fn table(&self, title: String) -> Stage {
        let mut stage = Stage::new(
            title,
            RULE,
            &["", "word"]
                .into_iter()
                .chain(self.system.inputs().iter())
                .collect_vec(),
        );
        for (state, node) in self.states() {
            let cell = |input| {
                self.observed
                    .tree()
                    .child(node, input)
                    .map_or("?".to_owned(), |child| {
                        format!(
                            "{}/{}",
                            Self::names(self.basis.candidates(state, input)),
                            self.answer(child)
                        )
                    })
            };
            stage.add(
                Self::names(&[state]),
                [self.word(node)]
                    .into_iter()
                    .chain(self.system.inputs().ids().map(cell)),
            );
        }
        stage
    }

    /// The top of the observation tree: the basis, and the frontier in brackets.
    fn tree(&self) -> Picture {
        let nodes = self.states().map(|(state, node)| Node {
            name: Self::names(&[state]),
            initial: node == TestTree::ROOT,
            ..Node::default()
        });
        let mut diagram = Diagram::new(nodes.collect(), Vec::new());
        for (state, node) in self.states() {
            for (input, child) in self.observed.tree().children(node) {
                let target = self
                    .basis
                    .nodes()
                    .iter()
                    .position(|&known| known == child)
                    .unwrap_or_else(|| {
                        diagram.nodes.push(Node {
                            name: format!("({})", Self::names(self.basis.candidates(state, input))),
                            ..Node::default()
                        });
                        diagram.nodes.len() - 1
                    });
                diagram.edges.push(Edge {
                    source: state.index(),
                    target,
                    label: format!("{}/{}", &self.system.inputs()[input], self.answer(child)),
                });
            }
        }
        Picture::Diagram(Arc::new(diagram))
    }

    fn why_apart(&self) -> String {
        const MOST_TOLD: usize = 3;
        let Some((&new, earlier)) = self.basis.nodes().split_last() else {
            return String::new();
        };
        let reasons = earlier
            .iter()
            .enumerate()
            .rev()
            .take(MOST_TOLD)
            .rev()
            .filter_map(|(state, &node)| {
                let word = self.observed.witness(new, node)?;
                let [own, other] = [new, node].map(|node| {
                    self.observed
                        .tree()
                        .find(node, &word)
                        .map_or("", |end| self.answer(end))
                });
                Some(format!(
                    "{} ends in {own}, but from q{state} in {other}",
                    write_word(&word, self.system.inputs())
                ))
            });
        format!(
            "The node {} is apart from the whole basis, and joins it as q{}. From there {}.",
            self.word(new),
            earlier.len(),
            reasons.format("; ")
        )
    }
}

impl Ledger {
    /// The most states that [`of_learning`](Self::of_learning) takes.
    pub const MOST_LEARNED: usize = 20;

    /// L# on a model as a black box: each new state, hypothesis and counterexample.
    pub fn of_learning(model: &Model, budget: &mut Budget) -> Result<Self> {
        let (system, mut stages, mut latest) = (&black_box(model, budget)?, Vec::new(), None);
        require!(
            system.states().len() <= Self::MOST_LEARNED,
            "learning more than {} states is too long to follow",
            Self::MOST_LEARNED
        );
        let plan = Plan {
            inputs: system.inputs().clone(),
            extra_states: 2,
            most_cost: u64::MAX,
            seed: 0,
            observed: Observed::default(),
            first_words: Vec::new(),
        };
        let learned = learn(
            &mut Simulated::of(system),
            plan,
            budget,
            &mut |event, basis, observed, cost| {
                let (moment, size) = (
                    Moment {
                        system,
                        basis,
                        observed,
                    },
                    counted(basis.nodes().len(), "state"),
                );
                let mut stage = moment.table(format!("{size}, at a cost of {cost}"));
                if let Event::Hypothesis(hypothesis) = event {
                    latest = Some((
                        Picture::Diagram(Arc::new(Diagram::of(&hypothesis.to_automaton()))),
                        Arc::new(Machine::from(hypothesis)),
                    ));
                }
                stage.picture = latest.as_ref().map(|(picture, _)| picture.clone());
                match event {
                Event::NewState => {
                    stage.picture = Some(moment.tree());
                    stage.tell(moment.why_apart()).marks = Marks::lit(vec![basis.nodes().len() - 1], Vec::new());
                }
                Event::Hypothesis(_) => _ = stage.sum_up(format!("Each cell has one state left. That makes a hypothesis of {size}, which is now tested.")),
                Event::Proved(bound) => _ = stage.sum_up(format!("It passes a complete suite, so it is right if the system has at most {}.", counted(bound, "state"))),
                Event::Counterexample(word) => {
                    let seen = observed.tree().find(TestTree::ROOT, word).map_or("", |end| moment.answer(end));
                    let why = format!("A counterexample: the system ends {} with {seen}, and the hypothesis does not. Halving the word finds a cell whose state is wrong.", write_word(word, system.inputs()));
                    let both = [("system", model.machine().clone())].into_iter().chain(latest.as_ref().map(|(_, machine)| ("hypothesis", machine.clone()))).collect_vec();
                    stage.sum_up(why).run = Some(run_of(system.inputs().spell_owned(word), move || both.clone()));
                }
            }
                stages.push(stage);
            },
        );
        match learned.halt {
            Some(Halt::GaveUp(why)) => Err(why.into()),
            _ => Ok(Self::new("Learn", stages)),
        }
    }
}
