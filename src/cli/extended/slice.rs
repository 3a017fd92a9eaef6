//! `slice`: the R-slice or the FSM-slice.

use itertools::Itertools;
use serde_json::json;

use crate::cli::input::Input;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::print_machine::Printer;
use crate::cli::unfolding::efsm_of;
use crate::cli::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::efsm::{Fate, FsmSlice, ReachabilitySlice};
use crate::engine::model::Machine;
use crate::engine::model::efsm::Efsm;
use crate::format::efsm::report;

#[derive(clap::Args)]
pub struct Slice {
    /// What the slice must keep
    #[arg(long, ignore_case = true)]
    keep: Keep,
    #[command(flatten)]
    printer: Printer,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Keep {
    /// The R-slice: every transition, and the variables that guards depend on
    #[value(alias = "r")]
    Reachability,
    /// The FSM-slice: no variables, and the transitions that fire whatever they hold
    Fsm,
}

/// A slice, what it dropped, and a sentence on each thing that it changed.
struct Sliced {
    machine: Efsm,
    dropped: Vec<String>,
    reasons: Vec<String>,
}

impl Slice {
    pub fn run(self, output: &mut Output) -> Result {
        let original = efsm_of(self.input.as_written()?)?;
        let sliced = match self.keep {
            Keep::Reachability => reachability(&original),
            Keep::Fsm => {
                (self.limits).search(Budget::DEFAULT_WORK, |budget| fsm(&original, budget))
            }
        };
        sliced.reasons.iter().for_each(note);
        let variables = sliced.machine.vocabulary.variable_names.clone();
        let machine = Machine::Efsm(sliced.machine);
        if output.wants_json() {
            let (format, text) = self.printer.text(&machine)?;
            output.json(&json!({
                "variables": variables.iter().collect_vec(),
                "dropped": sliced.dropped,
                "reasons": sliced.reasons,
                "format": format,
                "machine": text,
            }))?;
        } else {
            self.printer.print(&machine, output)?;
        }
        Ok(Status::Yes)
    }
}

fn reachability(original: &Efsm) -> Sliced {
    let (slice, names) = (
        ReachabilitySlice::of(original),
        &original.vocabulary.variable_names,
    );
    let dropped = names.ids().filter(|own| slice.needs[own.index()].is_none());
    Sliced {
        reasons: (dropped.clone().map(|own| report::need(original, own, None))).collect(),
        dropped: dropped.map(|own| names[own].to_owned()).collect(),
        machine: slice.machine,
    }
}

fn fsm(original: &Efsm, budget: &mut Budget) -> Sliced {
    let slice = FsmSlice::of(original, budget);
    let fates = original.numbered_rules().map(|own| own.0).zip(&slice.fates);
    let changed = fates.filter(|(_, fate)| **fate != Fate::Kept);
    let reasons = changed
        .clone()
        .map(|(id, fate)| match slice.inexact.contains(&id) {
            true => {
                let id = original.rule_name(id);
                format!("{id} may be kept for fewer inputs than it could: its guard was too hard")
            }
            false => report::fate(original, id, fate),
        });
    let dropped = changed.filter(|(_, fate)| **fate == Fate::Dropped);
    Sliced {
        reasons: reasons.collect(),
        dropped: dropped.map(|(id, _)| original.rule_name(id)).collect(),
        machine: slice.machine,
    }
}
