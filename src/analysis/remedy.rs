//! What may be done to a machine that a method does not take.

use super::{Model, Result, completed, minimize};
use crate::engine::budget::Budget;
use crate::engine::model::{Completion, Machine};
use crate::format::Format;

/// A change that makes a machine suit more methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Every missing transition becomes a loop.
    Complete,
    /// Equivalent states are merged.
    Minimize,
}

impl Remedy {
    /// Those that are known to change this machine.
    pub fn suiting(model: &Model, budget: &mut Budget) -> Vec<Self> {
        let Ok(automaton) = model.automaton(budget) else {
            return Vec::new();
        };
        let is_smaller =
            |merged: super::MinimizeReport| merged.classes().count() < automaton.states().len();
        let each = [
            (!automaton.is_complete()).then_some(Self::Complete),
            minimize(model, Format::Dot, budget)
                .is_ok_and(is_smaller)
                .then_some(Self::Minimize),
        ];
        each.into_iter().flatten().collect()
    }

    /// The changed machine.
    pub fn applied_to(self, model: &Model, budget: &mut Budget) -> Result<Model> {
        let machine = match self {
            Self::Complete => completed(Machine::clone(model.machine()), Completion::Loop, None)?,
            Self::Minimize => minimize(model, Format::Dot, budget)?
                .minimal
                .machine
                .into_owned(),
        };
        let changed = Model::new(machine).named(model.name());
        Ok(if model.has_short_names() {
            changed.with_short_names()
        } else {
            changed
        })
    }
}
