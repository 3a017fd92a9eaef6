//! `convert`: a machine in another format, or of another kind.

use std::path::PathBuf;

use anyhow::ensure;

use crate::cli::input::{Input, plain};
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::print_machine::Printer;
use crate::cli::{Output, Result, Status};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::kinds::{as_mealy, as_moore, determinize};
use crate::engine::model::{Builder, Kind, Machine};
use crate::engine::nondet::{direct_sum, observable_form};

#[derive(clap::Args)]
pub struct Convert {
    #[command(flatten)]
    printer: Printer,
    /// Make it a machine of this kind, with the same output for every step
    #[arg(long, ignore_case = true)]
    kind: Option<NewKind>,
    /// Make an acceptor deterministic, by the subset construction
    #[arg(long)]
    determinize: bool,
    /// Make a nondeterministic machine observable, with the same answers
    #[arg(long, conflicts_with = "determinize")]
    observable: bool,
    /// Make the direct sum with this machine: both side by side, and either may start
    #[arg(long, value_name = "FILE")]
    sum: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum NewKind {
    Mealy,
    Moore,
}

impl Convert {
    pub fn run(self, output: &mut Output) -> Result {
        // These rename the states, so what a tester saw of the old ones must be spelled out.
        let mut machine = match self.sum.is_some() || self.observable || self.kind.is_some() {
            true => self.input.machine()?,
            false => self.input.as_written()?,
        };
        if let Some(path) = &self.sum {
            let other = plain(self.input.reading.load(path)?.machine)?;
            machine = Machine::Plain(direct_sum(&plain(machine)?, &other));
        }
        if self.observable {
            let automaton = plain(machine)?;
            ensure!(
                automaton.kind() != Kind::Acceptor,
                "an acceptor has no outputs to observe; use `--determinize`"
            );
            if automaton.kind() == Kind::Moore {
                note(
                    "the observable form is a Mealy machine, with no output before the first input",
                );
            }
            let search = |budget: &mut Budget| observable_form(&automaton, budget);
            machine = match self.limits.search(Budget::DEFAULT_WORK, search) {
                Ok(form) => Machine::Plain(form),
                Err(why) => return gave_up(why, output),
            };
        }
        if self.determinize {
            let mut automaton = plain(machine)?;
            if !automaton.is_deterministic() {
                let without_outputs = automaton.lacks_outputs();
                ensure!(
                    automaton.kind() == Kind::Acceptor || without_outputs,
                    "only an acceptor can be determinized: this {} machine may give different \
                     outputs for one word, which no deterministic machine does",
                    automaton.kind()
                );
                let search = |budget: &mut Budget| determinize(&automaton, budget);
                automaton = match self.limits.search(Budget::DEFAULT_WORK, search) {
                    Ok(done) if without_outputs => Builder {
                        without_outputs,
                        ..done.acceptor.into_builder()
                    }
                    .build(),
                    Ok(done) => done.acceptor,
                    Err(why) => return gave_up(why, output),
                };
            }
            machine = Machine::Plain(automaton);
        }
        if let Some(kind) = self.kind {
            let automaton = plain(machine)?;
            machine = Machine::Plain(match kind {
                NewKind::Moore => as_moore(&automaton)?.moore,
                NewKind::Mealy => {
                    if automaton.kind() != Kind::Mealy {
                        note("a Mealy machine gives no output before the first input");
                    }
                    as_mealy(&automaton)
                }
            });
        }
        self.printer.print(&machine, output)?;
        Ok(Status::Yes)
    }
}

fn gave_up(why: GaveUp, output: &mut Output) -> Result {
    note(format_args!("the subset construction {why}"));
    if output.wants_json() {
        output.json(&serde_json::json!({ "status": "gave_up" }))?;
    }
    Ok(Status::GaveUp)
}
