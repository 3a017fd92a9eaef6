//! `minimize`: the smallest equivalent machine.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::cli::input::{Input, refusal};
use crate::cli::output::note;
use crate::cli::print_machine::Printer;
use crate::cli::{Output, Result, Status};
use crate::engine::minimize::{Minimization, refine};
use crate::engine::model::{Automaton, Machine};
use crate::format::wording::listed;
use crate::tutor::walkthrough::Walkthrough;

#[derive(clap::Args)]
pub struct Minimize {
    /// First show each step as it is taught: dropping, completing, the rounds, the merge
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    printer: Printer,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Report<'a> {
    classes: Vec<Vec<&'a str>>,
    /// The reachable states of a partial acceptor that are in no class.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dead: Vec<String>,
    format: &'static str,
    machine: String,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "pages")]
    steps: Option<&'a Walkthrough>,
}

/// A page at a time, since there may be as many as states.
fn pages<S: Serializer>(
    steps: &Option<&Walkthrough>,
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    let pages = steps.iter().flat_map(|steps| steps.pages());
    to.collect_seq(
        pages.map(
            |page| json!({ "title": page.title, "table": page.printed_table(), "why": page.why }),
        ),
    )
}

impl Minimize {
    pub fn run(self, output: &mut Output) -> Result {
        let steps = self.steps.then(|| self.walked()).transpose()?;
        let machine = match &steps {
            Some(steps) => Automaton::clone(steps.before()),
            None => self.input.automaton()?,
        };
        // A large machine is mostly connected and often minimal, and then is never copied.
        let dead = machine.dead_states().into_iter();
        let dead = dead.map(|state| machine.states()[state].to_owned());
        let dead = dead.collect::<Vec<_>>();
        let reachable = match machine {
            whole if dead.is_empty() && whole.is_connected() => whole,
            other => other.needed_part(),
        };
        let table = reachable
            .to_mealy()
            .map_err(|why| refusal(&reachable, &why))?;
        let classes = refine(&table, &reachable.by_state_output());
        drop(table);
        if !dead.is_empty() {
            note(format_args!(
                "dropped {}, from which no word is accepted; `--complete sink` gives the \
                 smallest complete acceptor",
                listed(&dead)
            ));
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
                dead,
                format,
                machine,
                steps: steps.as_ref(),
            })?;
        } else {
            for page in steps.iter().flat_map(Walkthrough::pages) {
                let table = page.printed_table();
                output.line(format_args!("{}\n{table}{}\n", page.title, page.why))?;
            }
            self.printer.print(&minimal, output)?;
        }
        Ok(Status::Yes)
    }

    fn walked(&self) -> Result<Walkthrough> {
        let (machine, completion) = self.input.uncompleted()?;
        let machine = Arc::new(machine);
        Walkthrough::new(machine.clone(), completion).map_err(|why| refusal(&machine, &why))
    }
}
