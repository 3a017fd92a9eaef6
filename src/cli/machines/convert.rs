//! `convert`: a machine in another format, or of another kind.

use anyhow::ensure;

use super::input::{Input, plain};
use super::print::Printer;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::kinds::{as_mealy, as_moore, determinize};
use crate::engine::model::{Kind, Machine};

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
        let mut machine = self.input.machine()?;
        if self.determinize {
            let mut automaton = plain(machine)?;
            if !automaton.is_deterministic() {
                ensure!(
                    automaton.kind() == Kind::Acceptor,
                    "only an acceptor can be determinized: this {} machine may give different \
                     outputs for one word, which no deterministic machine does",
                    automaton.kind()
                );
                let search = |budget: &mut Budget| determinize(&automaton, budget);
                automaton = match self.limits.search(Budget::DEFAULT_WORK, search) {
                    Ok(done) => done.acceptor,
                    Err(why) => {
                        note(format_args!("the subset construction {why}"));
                        if output.wants_json() {
                            output.json(&serde_json::json!({ "status": "gave_up" }))?;
                        }
                        return Ok(Status::GaveUp);
                    }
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
