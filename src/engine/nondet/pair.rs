//! Two machines over one alphabet.

use crate::engine::model::{Automaton, Builder, Id, Kind, Names, StateId, Transition};

/// One of two machines that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first.
    Left = 0,
    /// The second.
    Right = 1,
}

impl Side {
    /// The first, then the second.
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// The machine that this is not.
    pub fn other(self) -> Side {
        Side::BOTH[1 - self as usize]
    }
}

/// A machine has a move without input, so its answers are not one output for each input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("state {state} has an empty move, so the answer to a word has no fixed length")]
pub struct EmptyMove {
    /// The state that the move leaves.
    pub state: String,
}

impl EmptyMove {
    /// Fails if the machine has such a move.
    pub fn check(machine: &Automaton) -> Result<(), EmptyMove> {
        let found = machine.transitions().iter().find(|t| t.input.is_none());
        let state = found.map(|t| machine.states()[t.source].to_owned());
        state.map_or(Ok(()), |state| Err(EmptyMove { state }))
    }
}

/// Two machines without empty moves, in which a symbol has one id. The left one's ids are kept.
#[derive(Clone, Debug)]
pub struct Pair([Automaton; 2]);

/// Adds the names of `more`, and returns the id that each of them has now.
fn unite<I: Id>(names: &mut Names<I>, more: &Names<I>) -> Vec<I> {
    more.iter().map(|name| names.intern(name)).collect()
}

/// Matches symbols by name. Unless both machines give outputs in their states, both become
/// Mealy machines.
fn aligned(left: &Automaton, right: &Automaton) -> [Automaton; 2] {
    let kind = match (left.kind(), right.kind()) {
        (Kind::Mealy, _) | (_, Kind::Mealy) => Kind::Mealy,
        (Kind::Acceptor, Kind::Acceptor) => Kind::Acceptor,
        _ => Kind::Moore,
    };
    let (mut left, mut right) = (left.clone().into_builder(), right.clone().into_builder());
    let inputs = unite(&mut left.inputs, &right.inputs);
    let outputs = unite(&mut left.outputs, &right.outputs);
    (right.inputs, right.outputs) = (left.inputs.clone(), left.outputs.clone());
    for transition in &mut right.transitions {
        transition.input = transition.input.map(|input| inputs[input.index()]);
        transition.output = outputs[transition.output.index()];
    }
    for output in right.state_outputs.iter_mut().flatten() {
        *output = outputs[output.index()];
    }
    [left, right].map(|side| Builder { kind, ..side }.build())
}

impl Pair {
    /// Gives two machines the same ids for inputs and outputs of the same name.
    pub fn of(left: &Automaton, right: &Automaton) -> Result<Self, EmptyMove> {
        EmptyMove::check(left)?;
        EmptyMove::check(right)?;
        Ok(Self(aligned(left, right)))
    }

    /// One of the two.
    pub fn machine(&self, side: Side) -> &Automaton {
        &self.0[side as usize]
    }

    /// Both, the left one first.
    pub fn into_machines(self) -> [Automaton; 2] {
        self.0
    }
}

/// One machine that holds both side by side, and starts in the initial states of either.
/// A state of the right one whose name is taken gets a prime.
pub fn direct_sum(left: &Automaton, right: &Automaton) -> Automaton {
    let [left, right] = aligned(left, right);
    let offset = left.states().len();
    let moved = |state: StateId| StateId::new(offset + state.index());
    let mut sum = left.into_builder();
    for (state, name) in right.states().ids().zip(right.states().iter()) {
        let prime = sum.states.find(name).map_or("", |_| "'");
        sum.states.add_fresh(&format!("{name}{prime}"));
        if let Some(output) = right.state_output(state) {
            sum.set_state_output(moved(state), output);
        }
    }
    (sum.initial).extend(right.initial_states().iter().copied().map(moved));
    (sum.transitions).extend(right.transitions().iter().map(|t| Transition {
        source: moved(t.source),
        target: moved(t.target),
        ..*t
    }));
    sum.build()
}
