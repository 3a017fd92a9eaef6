//! Names for a generated machine.

use serde::Deserialize;

use crate::engine::model::{Id, InputId, Mealy, Names, StateId, Step, TooLarge};
use crate::engine::random::Random;

/// How a random machine's states and inputs are named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Naming {
    /// States `s0`, `s1`, … and inputs `a`, `b`, ….
    #[default]
    Numbered,
    /// States `A`, `B`, … while 26 suffice.
    Letters,
    /// States like `s24` and inputs like `t64`, so that no two students' sheets look alike.
    Random,
}

/// Rising numbers with random gaps, below 100 where there is room.
fn scattered<I: Id>(prefix: &str, count: usize, random: &mut Random) -> Names<I> {
    let widest_gap = (99 / count.max(1)).max(3);
    let numbers = (0..count).scan(0, |number, _| {
        *number += random.between(1, widest_gap);
        Some(format!("{prefix}{number}"))
    });
    numbers.collect()
}

impl Naming {
    /// Also shuffles all states but the first, so that their order says nothing of their role.
    pub(super) fn apply(self, machine: Mealy, random: &mut Random) -> Result<Mealy, TooLarge> {
        let count = machine.states().len();
        let mut inputs = machine.inputs().clone();
        let states = match self {
            Naming::Letters if count <= 26 => ('A'..='Z').take(count).map(String::from).collect(),
            Naming::Letters | Naming::Numbered => machine.states().clone(),
            Naming::Random => {
                inputs = scattered("t", inputs.len(), random);
                scattered("s", count, random)
            }
        };
        shuffled(&machine, states, inputs, random)
    }
}

/// The machine under new names, with its initial state first and the others in random order.
pub(super) fn shuffled(
    machine: &Mealy,
    states: Names<StateId>,
    inputs: Names<InputId>,
    random: &mut Random,
) -> Result<Mealy, TooLarge> {
    let mut image: Vec<StateId> = states.ids().collect();
    random.shuffle(&mut image[1..]);
    image.swap(0, machine.initial().index());
    let mut named = Mealy::blank(states, inputs, machine.outputs().clone())?;
    for (state, input, step) in machine.transitions() {
        let target = image[step.target.index()];
        named.set(image[state.index()], input, Some(Step { target, ..step }));
    }
    Ok(named)
}
