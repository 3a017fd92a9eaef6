//! Observability: state, input and output fix the target.

use itertools::Itertools;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::kinds::determinize;
use crate::engine::model::{Automaton, Builder, InputId, Kind, Names, OutputId, Transition};

/// Pairs of transitions that differ only in their targets. A machine is observable if it has none.
pub fn hidden_choices(machine: &Automaton) -> impl Iterator<Item = (Transition, Transition)> {
    let seen = |t: &Transition| (t.source, t.input, t.output);
    let neighbours = machine.transitions().iter().copied().tuple_windows();
    neighbours.filter(move |(one, other)| seen(one) == seen(other))
}

/// The pairs of an input and an output that some transition has, in order.
pub(super) fn labels<'a>(
    machines: impl IntoIterator<Item = &'a Automaton>,
) -> Vec<(InputId, OutputId)> {
    let transitions = machines.into_iter().flat_map(Automaton::transitions);
    let labels = transitions.filter_map(|t| Some((t.input?, t.output)));
    labels.sorted_unstable().dedup().collect()
}

/// The observable Mealy machine with one initial state that gives the same answers. Its states
/// are the sets of states that the inputs and outputs so far leave possible.
pub fn observable_form(machine: &Automaton, budget: &mut Budget) -> Result<Automaton, GaveUp> {
    // It is the subset construction, with each pair of an input and an output as one letter.
    let labels = labels([machine]);
    let mut lettered = machine.clone().into_builder();
    lettered.inputs = Names::numbered("", labels.len());
    for t in &mut lettered.transitions {
        let letter = |input| labels.partition_point(|&label| label < (input, t.output));
        t.input = t.input.map(|input| InputId::new(letter(input)));
    }
    let subsets = determinize(&lettered.build(), budget)?.acceptor;
    let mut form = Builder {
        kind: Kind::Mealy,
        inputs: machine.inputs().clone(),
        outputs: machine.outputs().clone(),
        default_output: machine.default_output().map(str::to_owned),
        ..subsets.into_builder()
    };
    for t in &mut form.transitions {
        if let Some((input, output)) = t.input.map(|letter| labels[letter.index()]) {
            (t.input, t.output) = (Some(input), output);
        }
    }
    Ok(form.build())
}
