//! What exploring an extended machine shows about it.

use super::reach::reachable;
use super::{Goal, Miss, ModelError, Stopped, Unfolder};
use crate::engine::budget::Budget;
use crate::engine::model::TooLarge;
use crate::engine::model::efsm::Efsm;

/// The size of a whole unfolding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The reachable pairs of a state and values.
    pub configurations: usize,
    /// The events, counted once for each choice of arguments.
    pub inputs: usize,
    /// The pairs of a configuration and an input that are defined.
    pub transitions: usize,
}

impl Size {
    /// Explores the machine and counts, without keeping the transitions.
    pub fn of(machine: &Efsm, budget: &mut Budget) -> Result<Self, Stopped> {
        let (mut unfolder, mut transitions) = (Unfolder::within(machine, None, budget)?, 0);
        unfolder.explore(budget, |_| transitions += 1)?;
        Ok(Self {
            configurations: unfolder.found(),
            inputs: unfolder.alphabet().names().len(),
            transitions,
        })
    }

    /// Whether every configuration defines every input.
    pub fn is_complete(self) -> bool {
        TooLarge::check(self.configurations, self.inputs) == Ok(self.transitions)
    }
}

/// What exploring an extended machine shows of its size, its errors and its dead parts.
#[derive(Clone, Debug)]
pub struct Checkup {
    /// The size of the unfolding, or why it is not known.
    pub size: Result<Size, Stopped>,
    /// The states and transitions that no word was found for; `None` if an error is in the way.
    pub missed: Option<Vec<(Goal, Miss)>>,
}

impl Checkup {
    /// Explores the machine as far as the budget goes.
    pub fn of(machine: &Efsm, budget: &mut Budget) -> Self {
        let goals = [Goal::every_state(machine), Goal::every_transition(machine)].concat();
        let search = |budget: &mut Budget| reachable(machine, &goals, budget);
        match budget.within(budget.remaining() / 2, search) {
            Err(error) => Self {
                size: Err(error.into()),
                missed: None,
            },
            Ok(findings) => {
                let each = goals.into_iter().zip(findings);
                let missed = each.filter_map(|(goal, found)| Some((goal, found.err()?)));
                Self {
                    size: Size::of(machine, budget),
                    missed: Some(missed.collect()),
                }
            }
        }
    }

    /// The error in the model that was met, if one was.
    pub fn error(&self) -> Option<&ModelError> {
        match &self.size {
            Err(Stopped::Model(error)) => Some(error),
            _ => None,
        }
    }
}
