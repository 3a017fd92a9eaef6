//! `minimize`: the smallest equivalent machine.

use serde::Serialize;

use super::input::{Input, refusal};
use super::print::Printer;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::engine::minimize::Minimization;
use crate::engine::model::{Automaton, Kind, Machine};

#[derive(clap::Args)]
pub struct Minimize {
    #[command(flatten)]
    printer: Printer,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Report<'a> {
    classes: Vec<Vec<&'a str>>,
    format: &'static str,
    machine: String,
}

impl Minimize {
    pub fn run(self, output: &mut Output) -> Result {
        let machine = self.input.automaton()?;
        let minimization = Minimization::of(&machine).map_err(|why| refusal(&machine, &why))?;
        drop(machine);
        if has_gaps_and_dead_states(&minimization.reachable) {
            note(
                "a missing transition is not the same as one to a state that never accepts; \
                 `--complete sink` gives the smallest complete acceptor for these words",
            );
        }
        let minimal = Machine::Plain(minimization.minimal());
        if output.wants_json() {
            let (states, classes) = (
                minimization.reachable.states(),
                minimization.classes.classes(),
            );
            let classes = classes.iter().map(|class| states.spell(class)).collect();
            let (format, machine) = self.printer.text(&minimal)?;
            output.json(&Report {
                classes,
                format,
                machine,
            })?;
        } else {
            self.printer.print(&minimal, output)?;
        }
        Ok(Status::Yes)
    }
}

fn has_gaps_and_dead_states(machine: &Automaton) -> bool {
    let accepting = machine
        .states()
        .ids()
        .filter(|&state| machine.is_accepting(state));
    machine.kind() == Kind::Acceptor
        && !machine.is_complete()
        && !machine.reaching(&accepting.collect::<Vec<_>>()).is_full()
}
