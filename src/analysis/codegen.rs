//! A Python program for a machine, with a fault in it on request.

use std::io::Write;

use serde::Serialize;

use super::error::require;
use super::expansion::stopped;
use super::{Error, FaultChoice, Model, Report, Result};
use crate::analysis::prose;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::mutation::{Faults, Mutants, Mutation, Standing, Trial, mutant};
use crate::engine::efsm::{Alphabet, Checkup};
use crate::engine::model::efsm::{Efsm, Stimulus};
use crate::engine::random::Random;
use crate::format::efsm::python;

/// The work spent on looking for errors of the model before its program is written.
const CHECKUP: u64 = 20_000_000;

/// The options of [`codegen`].
#[derive(Clone, Debug, Default)]
pub struct CodegenOptions {
    /// With any choice here, the program gets one such fault.
    pub faults: FaultChoice,
    /// Picks the fault.
    pub seed: u64,
    /// Say in a note which fault it is.
    pub reveal: bool,
}

/// A program that reads an input a line, and prints an output a line.
#[derive(Clone, Debug, Serialize)]
pub struct CodegenReport {
    /// Its source.
    pub program: String,
    /// The fault that was put in.
    pub fault: Option<PlantedFault>,
    #[serde(skip)]
    revealed: Option<String>,
}

/// A fault in a generated program.
#[derive(Clone, Debug, Serialize)]
pub struct PlantedFault {
    /// The keyword of its class.
    pub class: &'static str,
    /// What it changes, in a sentence.
    pub change: String,
    /// A word that shows it.
    pub word: Vec<String>,
}

/// Writes a Python program that behaves as the machine does, or has one fault.
pub fn codegen(
    model: &Model,
    options: &CodegenOptions,
    budget: &mut Budget,
) -> Result<CodegenReport> {
    let is_faulty = options.faults.is_made();
    require!(
        is_faulty || options.seed == 0 && !options.reveal,
        "`--seed` and `--reveal` need `--fault CLASS`"
    );
    let machine = model.extended(budget)?;
    let share = CHECKUP.min(budget.remaining() / 2);
    if let Some(error) = budget
        .within(share, |budget| Checkup::of(machine, budget))
        .error()
    {
        return Err(stopped(machine, error.clone()));
    }
    let faults = options.faults.in_machine(machine)?;
    let fault = is_faulty
        .then(|| budget.search(|budget| live_fault(machine, &faults, options.seed, budget)))
        .transpose()?;
    Ok(CodegenReport {
        program: python(&mutant(machine, fault.iter().map(|(mutation, _)| mutation))),
        revealed: fault
            .as_ref()
            .filter(|_| options.reveal)
            .map(|(mutation, word)| {
                format!(
                    "{}; the word {} shows it",
                    prose::mutation(machine, mutation),
                    prose::word(machine, word)
                )
            }),
        fault: fault.map(|(mutation, word)| PlantedFault {
            class: mutation.class.keyword(),
            change: prose::mutation(machine, &mutation),
            word: word
                .iter()
                .map(|input| machine.vocabulary.stimulus_name(input))
                .collect(),
        }),
    })
}

/// One of the faults, drawn from those that some word shows, with that word.
fn live_fault(
    machine: &Efsm,
    faults: &Faults,
    seed: u64,
    budget: &mut Budget,
) -> Result<(Mutation, Vec<Stimulus>)> {
    let mut mutations = faults.list(machine, budget)?;
    require!(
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
        budget.spend(100 * machine.transitions.len())?;
        match one
            .standing(&[0], &Trial::default(), budget)
            .map_err(|error| stopped(machine, error))?
        {
            Standing::Live(word) => return Ok((mutation, one.alphabet.stimuli(&word))),
            other => undecided |= other == Standing::Undecided,
        }
    }
    require!(undecided, "no such fault changes what this machine does");
    Err(Error::during(
        "the search for such a fault that a word shows",
    )(GaveUp::Work))
}

impl Report for CodegenReport {
    const KEYS: &'static [&'static str] = &["program"];

    fn notes(&self) -> Vec<String> {
        Vec::from_iter(self.revealed.clone())
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        Ok(out.write_all(self.program.as_bytes())?)
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(self)
    }
}
