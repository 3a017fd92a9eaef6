//! What exploring an extended machine shows about it.

use super::reach::reachable;
use super::{Goal, Miss, ModelError, Stopped, Unfolder};
use crate::engine::budget::Budget;
use crate::engine::model::TooLarge;
use crate::engine::model::efsm::Efsm;

/// The size of a whole unfolding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub configurations: usize,
    pub inputs: usize,
    pub transitions: usize,
}

impl Size {
    pub fn of(machine: &Efsm, budget: &mut Budget) -> Result<Self, Stopped> {
        let (mut unfolder, mut transitions) = (Unfolder::within(machine, None, budget)?, 0);
        unfolder.explore(budget, |_| transitions += 1)?;
        Ok(Self {
            configurations: unfolder.found(),
            inputs: unfolder.alphabet().names().len(),
            transitions,
        })
    }

    pub fn is_complete(self) -> bool {
        TooLarge::check(self.configurations, self.inputs) == Ok(self.transitions)
    }
}

#[derive(Clone, Debug)]
pub struct Checkup {
    pub size: Result<Size, Stopped>,
    /// The states and transitions that no word was found for; `None` if an error is in the way.
    pub missed: Option<Vec<(Goal, Miss)>>,
}

impl Checkup {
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

    pub fn error(&self) -> Option<&ModelError> {
        match &self.size {
            Err(Stopped::Model(error)) => Some(error),
            _ => None,
        }
    }
}
