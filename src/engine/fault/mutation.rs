//! Mutation machines: a machine with alternatives for some of its transitions.

use super::MutationMachine;
use super::graph::Graph;
use super::reference::Reference;
use super::search::{Domain, Search};
use super::single::first_failure;
use super::{Survivor, TestTree};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::cover::StateCover;
use crate::engine::model::InputId;

impl MutationMachine {
    /// A mutant that passes `suite` and does not conform, if there is one.
    pub fn survivor(
        &self,
        suite: &TestTree,
        budget: &mut Budget,
    ) -> Result<Option<Survivor>, GaveUp> {
        let reference = Reference::as_written(&self.machine);
        let mut graph = Graph::of(&reference, suite, budget)?;
        let states = self.machine.states().ids();
        let nodes: Vec<_> = states.map(|state| graph.add_node(state)).collect();
        nodes.iter().for_each(|&node| graph.add_name(node));
        for (state, input, step) in self.machine.transitions() {
            if self.alternatives[self.cell(state, input)].is_empty() {
                let (source, target) = (nodes[state.index()], nodes[step.target.index()]);
                graph.connect(source, input, step.output, target);
            }
        }
        let initial = self.machine.initial();
        graph.merge(TestTree::ROOT, nodes[initial.index()], budget)?;
        Search::new(&mut graph, Domain::Mutants(self)).find(budget, |graph, budget| {
            let mut mutant = self.machine.clone();
            for (state, input, written) in self.machine.transitions() {
                mutant.set(
                    state,
                    input,
                    graph.named_step(state, input).or(Some(written)),
                );
            }
            Survivor::if_it_fails(&self.machine, mutant, None, budget)
        })
    }

    /// Adds to `suite` until no mutant survives it.
    pub fn complete(&self, suite: &mut TestTree, budget: &mut Budget) -> Result<(), GaveUp> {
        self.kill_lone_faults(suite, budget)?;
        while let Some(survivor) = self.survivor(suite, budget)? {
            suite.insert(&survivor.word);
        }
        Ok(())
    }

    /// Spares the search a round for each of the many mutants with one wrong transition.
    fn kill_lone_faults(&self, suite: &mut TestTree, budget: &mut Budget) -> Result<(), GaveUp> {
        let (machine, cover) = (&self.machine, StateCover::of(&self.machine));
        for &state in cover.states() {
            for (input, right) in machine.moves(state) {
                let alternatives = &self.alternatives[self.cell(state, input)];
                if alternatives.is_empty() {
                    continue;
                }
                let node = suite.insert(&[&cover.word(state)[..], &[input]].concat());
                let mut checks: Vec<Vec<InputId>> = Vec::new();
                for &wrong in alternatives.iter().filter(|s| s.output == right.output) {
                    let mutant = |s, i| match (s, i) == (state, input) {
                        true => Some(wrong),
                        false => machine.step(s, i),
                    };
                    let fails = |check: &Vec<InputId>| {
                        let mut current = wrong.target;
                        let mut steps = check.iter().zip(machine.walk(right.target, check));
                        !steps.all(|(&input, expected)| {
                            let step = mutant(current, input).inspect(|s| current = s.target);
                            step.is_some_and(|step| step.output == expected.output)
                        })
                    };
                    budget.spend(checks.len())?;
                    if !checks.iter().any(fails) {
                        let start = (right.target, wrong.target);
                        checks.extend(first_failure(machine, start, mutant, budget)?);
                    }
                }
                checks
                    .iter()
                    .for_each(|check| _ = suite.extend(node, check));
            }
        }
        Ok(())
    }
}
