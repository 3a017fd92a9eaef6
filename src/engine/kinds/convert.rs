//! Moore machine to Mealy machine, and back.

use crate::engine::model::{
    Automaton, Builder, Kind, MAX_TRANSITIONS, OutputId, StateId, TooLarge, Transition,
};

/// The Mealy machine in which each transition gives the output of the state that it enters.
/// Only the initial state's own output, which comes before any input, is lost.
pub fn as_mealy(machine: &Automaton) -> Automaton {
    let mut builder = machine.clone().into_builder();
    builder.kind = Kind::Mealy;
    builder.build()
}

/// A Moore machine, and where its states came from.
#[derive(Clone, Debug)]
pub struct Split {
    /// The Moore machine.
    pub moore: Automaton,
    /// By state of `moore`, the state that it is a copy of.
    pub origins: Vec<StateId>,
}

/// The Moore machine that gives the same output for every step.
///
/// A Mealy state gets a copy for each output with which it is entered, named `state_output` if
/// there are several. One that nothing enters is silent. The machine starts in the first copy.
pub fn as_moore(machine: &Automaton) -> Result<Split, TooLarge> {
    let states = machine.states();
    let mut builder = Builder::new(Kind::Moore);
    builder.inputs = machine.inputs().clone();
    builder.outputs = machine.outputs().clone();
    builder.default_output = machine.default_output().map(str::to_owned);

    let entries = machine.transitions().iter().map(|t| (t.target, t.output));
    let mut copies: Vec<(StateId, OutputId)> = entries.collect();
    for (state, degree) in states.ids().zip(machine.degrees()) {
        if degree.incoming == 0 {
            let shown = machine.state_output(state);
            copies.push((state, shown.unwrap_or_else(|| builder.outputs.intern(""))));
        }
    }
    copies.sort_unstable();
    copies.dedup();
    let leaving = copies
        .iter()
        .map(|&(state, _)| machine.leaving(state).len());
    if leaving.sum::<usize>() > MAX_TRANSITIONS {
        return Err(TooLarge);
    }

    for group in copies.chunk_by(|one, other| one.0 == other.0) {
        for &(state, output) in group {
            let name = match group {
                [_] => states[state].to_owned(),
                _ => format!("{}_{}", &states[state], &builder.outputs[output]),
            };
            let copy = builder.states.add_fresh(&name);
            builder.set_state_output(copy, output);
            builder
                .transitions
                .extend(machine.leaving(state).iter().map(|t| Transition {
                    source: copy,
                    target: StateId::new(
                        copies.partition_point(|&copy| copy < (t.target, t.output)),
                    ),
                    ..*t
                }));
        }
    }
    let first_copy = |&state: &StateId| StateId::new(copies.partition_point(|copy| copy.0 < state));
    builder.initial = machine.initial_states().iter().map(first_copy).collect();
    Ok(Split {
        moore: builder.build(),
        origins: copies.into_iter().map(|(state, _)| state).collect(),
    })
}
