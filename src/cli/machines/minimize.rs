//! `minimize`: the smallest equivalent machine.

use serde::Serialize;

use super::input::{Input, refusal};
use super::print::Printer;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::engine::minimize::{Minimization, refine};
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
        // A large machine is mostly connected and often minimal, and then is never copied.
        let reachable = match machine {
            connected if connected.is_connected() => connected,
            other => other.reachable_part(),
        };
        let table = reachable
            .to_mealy()
            .map_err(|why| refusal(&reachable, &why))?;
        let classes = refine(&table, &reachable.by_state_output());
        drop(table);
        if has_gaps_and_dead_states(&reachable) {
            note(
                "a missing transition is not the same as one to a state that never accepts; \
                 `--complete sink` gives the smallest complete acceptor for these words",
            );
        }
        let (states, members) = (
            reachable.states().clone(),
            output.wants_json().then(|| classes.classes()),
        );
        let minimal = Machine::Plain(match classes.is_discrete() {
            true => reachable,
            false => Minimization { reachable, classes }.minimal(),
        });
        if let Some(classes) = members {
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
