//! `codegen`: a Python program for a machine, with a fault in it on request.

use std::io::Write;

use anyhow::{bail, ensure};
use itertools::Itertools;
use serde_json::json;

use crate::cli::choosing::Choice;
use crate::cli::input::Input;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::unfolding::{efsm_of, failure};
use crate::cli::{Output, Result, Status};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::mutation::{Faults, Mutants, Mutation, Standing, Trial, mutant};
use crate::engine::efsm::{Alphabet, Checkup};
use crate::engine::model::efsm::{Efsm, Stimulus};
use crate::engine::random::Random;
use crate::format::efsm::{python, report};

/// The work spent on looking for errors of the model before its program is written.
const CHECKUP: u64 = 20_000_000;

#[derive(clap::Args)]
pub struct Codegen {
    /// Picks the fault
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Say which fault was put in, and a word that shows it
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    input: Input,
}

impl Codegen {
    pub fn run(self, output: &mut Output) -> Result {
        let machine = efsm_of(self.input.machine()?)?;
        if let Some(error) = Checkup::of(&machine, &mut Budget::new(CHECKUP)).error() {
            bail!(report::model_error(&machine, error));
        }
        let faults = self.choice.faults(&machine)?;
        let pick = |budget: &mut Budget| live_fault(&machine, &faults, self.seed, budget);
        let fault = (self.choice.is_made()).then(|| self.limits.search(Budget::DEFAULT_WORK, pick));
        let fault = fault.transpose()?;
        let program = python(&mutant(&machine, fault.iter().map(|own| &own.0)));
        if let Some((mutation, word)) = fault.as_ref().filter(|_| self.reveal) {
            let (what, word) = (
                report::mutation(&machine, mutation),
                report::word(&machine, word),
            );
            note(format_args!("{what}; the word {word} shows it"));
        }
        if output.wants_json() {
            let fault = fault.map(|(mutation, word)| {
                let word = word.iter().map(|own| machine.vocabulary.stimulus_name(own));
                json!({
                    "class": mutation.class.keyword(),
                    "change": report::mutation(&machine, &mutation),
                    "word": word.collect_vec(),
                })
            });
            output.json(&json!({ "program": program, "fault": fault }))?;
        } else {
            output.write_all(program.as_bytes())?;
        }
        Ok(Status::Yes)
    }
}

/// One of the faults, drawn from those that some word shows, with that word.
fn live_fault(
    machine: &Efsm,
    faults: &Faults,
    seed: u64,
    budget: &mut Budget,
) -> Result<(Mutation, Vec<Stimulus>)> {
    let mut mutations = faults.list(machine, budget)?;
    ensure!(
        !mutations.is_empty(),
        "the machine has no place for such a fault"
    );
    Random::named(seed, "codegen").shuffle(&mut mutations);
    let mut undecided = false;
    for mutation in mutations {
        let mut one = Mutants::new(
            machine,
            vec![mutation.clone()],
            Alphabet::for_search(machine),
        );
        budget.spend(100 * machine.rules.len())?;
        let standing = one.standing(&[0], &Trial::default(), budget);
        match standing.map_err(|error| failure(machine, error))? {
            Standing::Live(word) => return Ok((mutation, one.alphabet.stimuli(&word))),
            other => undecided |= other == Standing::Undecided,
        }
    }
    ensure!(undecided, "no such fault changes what this machine does");
    Err(anyhow::Error::new(GaveUp::Work).context("found no such fault that a word shows"))
}
