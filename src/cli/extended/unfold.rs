//! `unfold`: the Mealy machine of an extended machine's configurations.

use std::num::NonZeroUsize;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use serde_json::json;

use crate::cli::input::{Input, one_of};
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::unfolding::{efsm_of, not_unfolded};
use crate::cli::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::efsm::{Goal, Miss, Stopped, Unfolder, unfold};
use crate::engine::model::Machine;
use crate::engine::model::efsm::{Efsm, RuleId};
use crate::format::efsm::{report, write_unfolded};
use crate::format::{self, Format};

#[derive(clap::Args)]
pub struct Unfold {
    /// Stop at this many configurations, and leave the transitions to others undefined
    #[arg(long, value_name = "N")]
    bound: Option<NonZeroUsize>,
    /// The format in which to print the machine
    #[arg(long, value_name = "FORMAT", default_value = "toml")]
    #[arg(ignore_case = true, value_parser = one_of(Format::WRITTEN))]
    to: Format,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Unfold {
    pub fn run(self, output: &mut Output) -> Result {
        let machine = efsm_of(self.input.machine()?)?;
        let (bound, stopped) = (self.bound.map(usize::from), |why| {
            not_unfolded(&machine, why)
        });
        if self.to == Format::Toml && !output.wants_json() && !machine.shows_state {
            let explore = |budget: &mut Budget| -> std::result::Result<_, Stopped> {
                let mut unfolder = Unfolder::within(&machine, bound, budget)?;
                unfolder.explore(budget, |_| {})?;
                Ok(unfolder)
            };
            let mut unfolder = (self.limits.search(WORK, explore)).map_err(stopped)?;
            tell(&machine, &unfolder.unfired, unfolder.is_cut());
            write_unfolded(&machine, &mut unfolder, output)?;
            return Ok(Status::Yes);
        }
        let search = |budget: &mut Budget| unfold(&machine, bound, budget);
        let unfolding = self.limits.search(WORK, search).map_err(stopped)?;
        tell(&machine, &unfolding.unfired, unfolding.is_cut);
        let flat = Machine::Plain(unfolding.to_automaton(&machine));
        if !output.wants_json() {
            format::write(&flat, self.to, output)?;
            return Ok(Status::Yes);
        }
        output.json(&json!({
            "status": "found",
            "states": unfolding.mealy.states().len(),
            "inputs": unfolding.mealy.inputs().len(),
            "transitions": unfolding.mealy.transitions().count(),
            "whole": !unfolding.is_cut,
            "unfired": unfolding.unfired.ones().map(|own| RuleId::new(own).to_string()).collect_vec(),
            "format": self.to.keyword(),
            "machine": format::to_text(&flat, self.to)?,
        }))?;
        Ok(Status::Yes)
    }
}

/// Enough to reach the limit on transitions, with guards of any usual size.
const WORK: u64 = 4 * Budget::DEFAULT_WORK;

fn tell(machine: &Efsm, unfired: &FixedBitSet, is_cut: bool) {
    if is_cut {
        note("the bound was reached: transitions to further configurations are left undefined");
    }
    let why = if is_cut {
        Miss::NotFound
    } else {
        Miss::Impossible
    };
    for rule in unfired.ones().map(RuleId::new) {
        note(report::missed(machine, Goal::Fire(rule), why));
    }
}
