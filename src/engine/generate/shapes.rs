//! Machines of a given size that promise nothing about their difficulty.

use crate::engine::model::{InputId, Mealy, Names, OutputId, StateId, Step, TooLarge};
use crate::engine::random::Random;

/// `a`, `b`, … where 26 suffice, else `i0`, `i1`, ….
pub fn letters(count: usize) -> Names<InputId> {
    if count > 26 {
        return Names::numbered("i", count);
    }
    ('a'..='z').take(count).map(String::from).collect()
}

fn blank(states: usize, inputs: usize, outputs: usize) -> Result<Mealy, TooLarge> {
    TooLarge::check(states, inputs)?;
    TooLarge::check(outputs, 1)?;
    let outputs = Names::numbered("", outputs.max(1));
    Mealy::blank(Names::numbered("s", states), letters(inputs), outputs)
}

/// A complete machine in which the first state reaches every other: a random spanning tree,
/// then uniform targets in the other cells, and uniform outputs.
pub fn uniform(
    states: usize,
    inputs: usize,
    outputs: usize,
    random: &mut Random,
) -> Result<Mealy, TooLarge> {
    let mut machine = blank(states, inputs, outputs)?;
    let (states, inputs) = (machine.states().ids(), machine.inputs().ids());
    let state_count = states.len();
    let mut fill = |(state, input), target, random: &mut Random| {
        let output = OutputId::new(random.below(outputs));
        machine.set(state, input, Some(Step { target, output }));
    };
    let mut free: Vec<(StateId, InputId)> = Vec::new();
    for state in states {
        if !free.is_empty() {
            let cell = free.swap_remove(random.below(free.len()));
            fill(cell, state, random);
        }
        free.extend(inputs.clone().map(|input| (state, input)));
    }
    for cell in free {
        fill(cell, StateId::new(random.below(state_count)), random);
    }
    Ok(machine)
}

/// A cycle under the first input, with one transition whose output differs. The other inputs
/// stay put. It is minimal, and takes a round of refinement for each state.
pub fn ring(states: usize, inputs: usize) -> Result<Mealy, TooLarge> {
    let mut machine = blank(states, inputs, 2)?;
    for (state, input) in itertools::iproduct!(machine.states().ids(), machine.inputs().ids()) {
        let advance = usize::from(input.index() == 0);
        let next = state.index() + advance;
        let step = Step {
            target: StateId::new(next % states.max(1)),
            output: OutputId::new(usize::from(next == states)),
        };
        machine.set(state, input, Some(step));
    }
    Ok(machine)
}
