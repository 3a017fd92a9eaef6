//! The Mealy machine of an extended machine's configurations.

use std::cell::RefCell;
use std::io::Write;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use serde_json::json;

use super::expansion::not_unfolded;
use super::{Model, Report, Result};
use crate::analysis::prose;
use crate::engine::budget::Budget;
use crate::engine::efsm::{self, Goal, Miss, Stopped, Unfolder, Unfolding};
use crate::engine::model::Machine;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};
use crate::format::efsm::write_unfolded;
use crate::format::{self, Format};

/// Enough to reach the limit on transitions, with guards of any usual size.
const WORK: u64 = 4 * Budget::DEFAULT_WORK;

/// An unfolding.
pub struct UnfoldReport<'a> {
    /// Whether it stops at the bound.
    pub is_cut: bool,
    machine: &'a Efsm,
    format: Format,
    unfired: FixedBitSet,
    found: Found,
}

enum Found {
    /// With the number of transitions, which are worked out again as they are written.
    Configurations(Box<RefCell<Unfolder>>, usize),
    Whole(Box<Unfolding>),
}

/// Unfolds a machine. With a `bound`, it stops at that many configurations, and leaves the
/// transitions to others undefined.
pub fn unfold<'a>(
    model: &'a Model,
    bound: Option<usize>,
    format: Format,
    budget: &mut Budget,
) -> Result<UnfoldReport<'a>> {
    let machine = model.extended(budget)?;
    let explore = |budget: &mut Budget| -> std::result::Result<_, Stopped> {
        if format != Format::Toml || machine.shows_state {
            let whole = efsm::unfold(machine, bound, budget)?;
            return Ok((
                whole.is_cut,
                whole.unfired.clone(),
                Found::Whole(Box::new(whole)),
            ));
        }
        let mut unfolder = Unfolder::within(machine, bound, budget)?;
        let mut transitions = 0;
        unfolder.explore(budget, |_| transitions += 1)?;
        Ok((
            unfolder.is_cut(),
            unfolder.unfired.clone(),
            Found::Configurations(Box::new(unfolder.into()), transitions),
        ))
    };
    let (is_cut, unfired, found) = budget
        .stage(WORK, explore)
        .map_err(|why| not_unfolded(machine, why))?;
    Ok(UnfoldReport {
        is_cut,
        machine,
        format,
        unfired,
        found,
    })
}

/// A sentence on each transition that an unfolding never takes.
pub(super) fn unfired_notes(
    machine: &Efsm,
    unfired: &FixedBitSet,
    is_cut: bool,
) -> impl Iterator<Item = String> {
    let why = if is_cut {
        Miss::NotFound
    } else {
        Miss::Impossible
    };
    unfired.ones().map(move |transition| {
        prose::missed(machine, Goal::Fire(EfsmTransitionId::new(transition)), why)
    })
}

impl Report for UnfoldReport<'_> {
    const KEYS: &'static [&'static str] = &["machine"];

    fn notes(&self) -> Vec<String> {
        let cut = "the bound was reached: transitions to further configurations are left undefined";
        let unfired = unfired_notes(self.machine, &self.unfired, self.is_cut);
        self.is_cut
            .then(|| cut.to_owned())
            .into_iter()
            .chain(unfired)
            .collect()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        Ok(match &self.found {
            Found::Configurations(unfolder, _) => {
                write_unfolded(self.machine, &mut unfolder.borrow_mut(), out)
            }
            Found::Whole(whole) => format::write(
                &Machine::Plain(whole.to_automaton(self.machine)),
                self.format,
                out,
            ),
        }?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let (states, inputs, transitions) = match &self.found {
            Found::Configurations(unfolder, transitions) => {
                let unfolder = unfolder.borrow();
                (
                    unfolder.found(),
                    unfolder.alphabet().names().len(),
                    *transitions,
                )
            }
            Found::Whole(whole) => (
                whole.mealy.states().len(),
                whole.mealy.inputs().len(),
                whole.mealy.transitions().count(),
            ),
        };
        Ok(json!({
            "status": self.status().keyword(),
            "states": states,
            "inputs": inputs,
            "transitions": transitions,
            "whole": !self.is_cut,
            "unfired": self.unfired.ones().map(|transition| EfsmTransitionId::new(transition).to_string()).collect_vec(),
            "format": self.format.keyword(),
            "machine": self.text()?,
        }))
    }
}
