//! Which test of a suite kills which single fault.

use itertools::Itertools;

use super::SuiteSource;
use crate::analysis::error::require;
use crate::analysis::expansion::stopped;
use crate::analysis::judge::Score;
use crate::analysis::prose::faults::describe_fault;
use crate::analysis::{FaultChoice, Model, Result, Tests, prose};
use crate::engine::budget::Budget;
use crate::engine::efsm::Alphabet;
use crate::engine::efsm::mutation::{Mutation, Standing, mutant};
use crate::engine::fault::{Fault, Kills};
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{Mealy, Word};

/// The faults are those of the machine as it is written, but for the equivalent ones.
#[derive(Debug)]
enum Faults {
    OfTable(Mealy, Vec<Fault>),
    OfExtended(Box<(Efsm, Alphabet)>, Vec<Mutation>),
}

/// A suite's tests against the single faults of a deterministic machine. It has at least one of each.
#[derive(Debug)]
pub struct FaultGrid {
    /// What the suite is called.
    pub name: String,
    /// The suite.
    pub tests: Tests,
    /// By test, in order, the faults that it kills.
    pub killed: Vec<Vec<u32>>,
    faults: Faults,
}

impl FaultGrid {
    /// Runs every test against every fault.
    pub fn of(model: &Model, source: &SuiteSource, budget: &mut Budget) -> Result<Self> {
        let (tests, name) = (source.tests(model, budget)?, source.name());
        require!(!tests.words.is_empty(), "{name}: the suite has no tests");
        let grid = if model.machine().as_plain().is_some() {
            let machine = model.table(budget)?;
            let words = tests.for_table(&machine)?.into_owned();
            let kills = budget.search(|budget| Kills::of(&machine, &words, budget))?;
            Self {
                name,
                killed: (0..words.len())
                    .map(|test| kills.killed_by(test).map(|fault| fault as u32).collect())
                    .collect(),
                tests: Tests {
                    inputs: machine.inputs().clone(),
                    words,
                },
                faults: Faults::OfTable(machine, kills.faults().to_vec()),
            }
        } else {
            let Score {
                machine,
                mut mutants,
                tests: words,
                standings,
                ..
            } = Score::of(
                model.extended(budget)?,
                &tests,
                &FaultChoice::default(),
                budget,
            )?;
            let at_stake = standings
                .iter()
                .positions(|standing| *standing != Standing::Equivalent)
                .collect_vec();
            let killed = budget.search(|budget| {
                let each = words
                    .iter()
                    .map(|test| mutants.killed_by(test, &at_stake, budget));
                each.map_ok(|killed| killed.into_iter().map(|fault| fault as u32).collect())
                    .try_collect()
            });
            let mutations = at_stake
                .iter()
                .map(|&index| mutants.mutations()[index].clone())
                .collect();
            Self {
                name,
                killed: killed.map_err(|why| stopped(machine, why))?,
                tests: Tests {
                    inputs: mutants.alphabet.names().clone(),
                    words,
                },
                faults: Faults::OfExtended(
                    Box::new((machine.clone(), mutants.alphabet)),
                    mutations,
                ),
            }
        };
        require!(
            grid.fault_count() > 0,
            "no single fault changes what this machine does"
        );
        Ok(grid)
    }

    /// How many faults there are.
    pub fn fault_count(&self) -> usize {
        match &self.faults {
            Faults::OfTable(_, faults) => faults.len(),
            Faults::OfExtended(_, faults) => faults.len(),
        }
    }

    /// Whether this test kills this fault.
    pub fn kills(&self, test: usize, fault: usize) -> bool {
        self.killed[test].binary_search(&(fault as u32)).is_ok()
    }

    /// A fault in a few words.
    pub fn describe(&self, fault: usize) -> String {
        match &self.faults {
            Faults::OfTable(machine, faults) => describe_fault(machine, faults[fault]),
            Faults::OfExtended(subject, faults) => {
                let (machine, fault) = (&subject.0, &faults[fault]);
                let name = fault
                    .transition()
                    .map(|id| machine.transition_name(id) + " ");
                name.unwrap_or_default() + &prose::change(machine, fault)
            }
        }
    }

    /// What a test does to a fault, in a sentence.
    pub fn outcome(&self, test: usize, fault: usize) -> String {
        let test = &self.tests.words[test];
        match &self.faults {
            Faults::OfTable(machine, faults) => on_table(machine, test, faults[fault]),
            Faults::OfExtended(subject, faults) => {
                let (machine, alphabet) = &**subject;
                match prose::failure(
                    machine,
                    &mutant(machine, [&faults[fault]]),
                    &alphabet.stimuli(test),
                ) {
                    Some(how) => format!("It kills this fault: {how}."),
                    None => "The mutant answers it as the machine does.".into(),
                }
            }
        }
    }
}

fn on_table(machine: &Mealy, test: &Word, fault: Fault) -> String {
    let (mut state, mut is_taken) = (machine.initial(), false);
    for (number, (&input, right)) in (1..).zip(test.iter().zip(machine.walk(state, test))) {
        is_taken |= (state, input) == (fault.state, fault.input);
        match fault.step(machine, state, input) {
            Some(step) if step.output == right.output => state = step.target,
            Some(step) => {
                let [seen, expected] = [step, right].map(|step| &machine.outputs()[step.output]);
                return format!("It kills this fault: output {number} is {seen}, not {expected}.");
            }
            None => return format!("It kills this fault: input {number} is refused."),
        }
    }
    match is_taken {
        true => "It takes the faulty transition, but no output shows that.".into(),
        false => "It never takes the faulty transition.".into(),
    }
}
