//! `distinguish`: the distinguishing machine of two states, or of two machines.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use crate::cli::input::Input;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::print_machine::Printer;
use crate::cli::unfolding::efsm_of;
use crate::cli::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::efsm::{FsmSlice, NoProduct, distinguishing};
use crate::engine::model::Machine;
use crate::engine::model::efsm::Efsm;
use crate::format::efsm::report;
use crate::format::known_state;

#[derive(clap::Args)]
pub struct Distinguish {
    /// Where the two sides start [default: the initial states]
    #[arg(long, num_args = 2, value_names = ["S", "Q"], required_unless_present = "other")]
    states: Vec<String>,
    #[command(flatten)]
    printer: Printer,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
    /// The second machine [default: the first]
    #[arg(help_heading = None::<&str>)]
    other: Option<PathBuf>,
}

impl Distinguish {
    pub fn run(self, output: &mut Output) -> Result {
        let left = self.context_free(self.input.machine()?)?;
        let right = match &self.other {
            Some(path) => self.context_free(self.input.reading.load(path)?.machine)?,
            None => left.clone(),
        };
        let start = |machine: &Efsm, side: usize| match self.states.get(side) {
            Some(name) => known_state(&machine.states, name, 0..0),
            None => Ok(machine.initial),
        };
        let (one, other) = ((&left, start(&left, 0)?), (&right, start(&right, 1)?));
        let search = |budget: &mut Budget| distinguishing(one, other, budget);
        let product = match self.limits.search(Budget::DEFAULT_WORK, search) {
            Err(NoProduct::GaveUp(why)) => return Err(why.into()),
            result => result?,
        };
        note(match &product.word {
            Some(word) => format!("a shortest word to fail: {}", report::word(&left, word)),
            None => "no word leads to fail: the two agree on every word that both define".into(),
        });
        let machine = Machine::Efsm(product.machine);
        if output.wants_json() {
            let (format, text) = self.printer.text(&machine)?;
            let name = |own| left.vocabulary.stimulus_name(own);
            output.json(&json!({
                "status": if product.word.is_some() { "found" } else { "absent" },
                "word": product.word.as_ref().map(|word| word.iter().map(name).collect_vec()),
                "format": format,
                "machine": text,
            }))?;
        } else {
            self.printer.print(&machine, output)?;
        }
        Ok(Status::from(Some(product.word.is_some())))
    }

    fn context_free(&self, machine: Machine) -> Result<Efsm> {
        let machine = efsm_of(machine)?;
        if machine.vocabulary.variables.is_empty() {
            return Ok(machine);
        }
        note("the machine has variables, so its FSM-slice is used");
        let slice = |budget: &mut Budget| FsmSlice::of(&machine, budget).machine;
        Ok(self.limits.search(Budget::DEFAULT_WORK, slice))
    }
}
