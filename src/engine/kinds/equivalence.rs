//! Equivalence for every kind of machine.

use super::determinize;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::compare::{Difference, shortest_difference};
use crate::engine::model::{Automaton, Completion, Kind, Mealy, NoTable};

/// Why there is no verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotCompared {
    /// One machine is not deterministic, or is too large.
    #[error(transparent)]
    NoTable(#[from] NoTable),
    /// The budget ran out.
    #[error(transparent)]
    GaveUp(#[from] GaveUp),
}

/// A shortest word on which two machines differ. Symbols are matched by name.
///
/// Two acceptors, deterministic or not, are compared by the words that they accept. Any other two
/// must be deterministic, and are compared by the inputs that they define and their outputs.
/// Where both give outputs in their states, the empty word counts too.
pub fn difference(
    left: &Automaton,
    right: &Automaton,
    budget: &mut Budget,
) -> Result<Option<Difference>, NotCompared> {
    let (left, right) = if left.kind() == Kind::Acceptor && right.kind() == Kind::Acceptor {
        (total(left, right, budget)?, total(right, left, budget)?)
    } else {
        (Table::of(left)?, Table::of(right)?)
    };
    if let (Some(one), Some(other)) = (&left.first_output, &right.first_output)
        && one != other
    {
        let (inputs, word) = (left.steps.inputs().clone(), Vec::new());
        return Ok(Some(Difference { inputs, word }));
    }
    Ok(shortest_difference(&left.steps, &right.steps))
}

struct Table {
    steps: Mealy,
    /// The answer to the empty word, where states give the outputs.
    first_output: Option<String>,
}

impl Table {
    fn of(machine: &Automaton) -> Result<Self, NoTable> {
        let first = machine.state_output(machine.initial());
        Ok(Self {
            steps: machine.to_mealy()?,
            first_output: first.map(|output| machine.outputs()[output].to_owned()),
        })
    }
}

/// A deterministic acceptor for the same words, with an answer for every input of both machines.
fn total(
    acceptor: &Automaton,
    other: &Automaton,
    budget: &mut Budget,
) -> Result<Table, NotCompared> {
    let mut builder = if acceptor.is_deterministic() {
        acceptor.clone().into_builder()
    } else {
        determinize(acceptor, budget)?.acceptor.into_builder()
    };
    for input in other.inputs().iter() {
        builder.inputs.intern(input);
    }
    let completed = builder.build().completed(Completion::Sink, None);
    Ok(Table::of(&completed.map_err(NoTable::from)?.automaton)?)
}
