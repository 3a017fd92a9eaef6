//! The plainest faults with extra states: a word that leads through copies of the states on its
//! way, and one wrong transition in the last copy. Unlike the exact search, this suits any size.

use itertools::Itertools;

use super::graph::Graph;
use super::reference::Reference;
use super::sieve::{Answers, Sieve};
use super::survivor::Draft;
use super::windows::Windows;
use super::{NodeId, Survivor, TestTree};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Mealy, OutputId, StateId, Word};

/// A survivor of that kind with `copies` extra states, if one is found.
pub(super) fn hidden_fault(
    reference: &Reference,
    suite: &TestTree,
    copies: usize,
    budget: &mut Budget,
) -> Result<Option<Survivor>, GaveUp> {
    let machine = &reference.machine;
    let graph = Graph::of(reference, suite, budget)?;
    let Some(windows) = Windows::of(&graph, suite, copies + 1, budget)? else {
        return Ok(None);
    };
    let mut sieve = Sieve::new(machine.states().ids().map(|state| (state, state)));
    for &source in reference.cover.states() {
        let first = machine.moves(source);
        let first =
            first.filter(|&(input, step)| !reference.cover.takes(source, input, step.target));
        let mut pending = first
            .map(|(input, s)| (vec![input], s.target))
            .collect_vec();
        while let Some((word, end)) = pending.pop() {
            budget.spend(machine.inputs().len() + word.len())?;
            if word.len() <= copies {
                let longer = |input| [&word[..], &[input]].concat();
                pending.extend(machine.moves(end).map(|(i, step)| (longer(i), step.target)));
                continue;
            }
            let nodes = windows.ends(source, &word).collect_vec();
            let mut changes = vec![None; usize::from(nodes.is_empty())];
            for rival in
                sieve.suspects(&Faultless(&graph), &nodes[..nodes.len().min(4)], 1, budget)?
            {
                if rival != end && answers_alike(&graph, &nodes, rival, budget)? {
                    changes.push(Some(rival));
                }
            }
            for target in changes {
                let mutant = mutant(reference, source, &word, target, budget)?;
                if let Some(survivor) = mutant.survivor(suite, budget)? {
                    return Ok(Some(survivor));
                }
            }
        }
    }
    Ok(None)
}

/// The last input of `word` leads to `wrong_target`, or else gives a wrong output.
fn mutant<'a>(
    reference: &'a Reference,
    source: StateId,
    word: &Word,
    wrong_target: Option<StateId>,
    budget: &mut Budget,
) -> Result<Draft<'a>, GaveUp> {
    let machine: &Mealy = &reference.machine;
    budget.spend(8 * machine.states().len() * machine.inputs().len())?;
    let (run, last) = (machine.run(source, word), word.len() - 1);
    let colours = machine
        .states()
        .ids()
        .chain(run.states[1..=last].iter().copied());
    let mut draft = Draft::new(reference, colours.collect())?;
    let mut state = source;
    for (at, &input) in word[..last].iter().enumerate() {
        let copy = StateId::new(reference.state_count() + at);
        draft.set(state, input, copy, run.outputs[at]);
        state = copy;
    }
    match wrong_target {
        Some(target) => draft.set(state, word[last], target, run.outputs[last]),
        None => draft.spoil(state, word[last])?,
    }
    Ok(draft)
}

/// Whether the reference, from `state`, gives the expected answers below all of `nodes`.
fn answers_alike(
    graph: &Graph,
    nodes: &[NodeId],
    state: StateId,
    budget: &mut Budget,
) -> Result<bool, GaveUp> {
    let mut pending = Vec::new();
    for &node in nodes {
        pending.push((node, state));
        while let Some((node, state)) = pending.pop() {
            budget.spend(4)?;
            for (input, output, child) in graph.below(node) {
                match graph.reference.machine.step(state, input) {
                    Some(step) if step.output != output => return Ok(false),
                    Some(step) if step.target != graph.colour(child) => {
                        pending.push((child, step.target));
                    }
                    _ => {}
                }
            }
        }
    }
    Ok(true)
}

/// Rivals that answer as the reference does.
struct Faultless<'a>(&'a Graph<'a>);

impl Answers for Faultless<'_> {
    type Place = StateId;

    fn below(&self, node: NodeId) -> impl Iterator<Item = (InputId, OutputId, NodeId)> {
        self.0.below(node)
    }

    fn answer(&self, state: StateId, input: InputId) -> Option<(OutputId, StateId)> {
        let step = self.0.reference.machine.step(state, input)?;
        Some((step.output, step.target))
    }
}
