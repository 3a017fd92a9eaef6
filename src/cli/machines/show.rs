//! `show`: a machine as a table or a graph of text.

use std::io::Write;

use super::extended;
use crate::cli::input::{Input, plain};
use crate::cli::terminal::Drawing;
use crate::cli::{Output, Result, Status};
use crate::draw::{self, Diagram};
use crate::engine::model::Machine;
use crate::format::known_state;

#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    input: Input,
    /// What to draw; a graph if the machine is small enough, else a table
    #[arg(long = "as", value_name = "VIEW", ignore_case = true)]
    view: Option<View>,
    /// Draw only this state and its neighbours
    #[arg(long, value_name = "STATE", conflicts_with = "view")]
    around: Option<String>,
    #[command(flatten)]
    drawing: Drawing,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum View {
    Table,
    Graph,
}

impl Show {
    pub fn run(self, output: &mut Output) -> Result {
        let fit = self.drawing.fit();
        let machine = match self.input.as_written()? {
            Machine::Chart(own) if self.around.is_none() => {
                let as_table = matches!(self.view, Some(View::Table));
                return print(&crate::cli::charts::show(&own, as_table, fit), output);
            }
            Machine::Efsm(own) => {
                let as_graph = self.view.map(|view| matches!(view, View::Graph));
                return print(
                    &extended::show::text(&own, self.around, as_graph, fit)?,
                    output,
                );
            }
            other => plain(other)?,
        };
        let is_small =
            draw::graph_is_practical(machine.states().len(), machine.transitions().len());
        let text = match (&self.around, self.view) {
            (Some(name), _) => {
                let state = known_state(machine.states(), name, 0..0)?;
                draw::neighbourhood(&machine, state, fit).to_string()
            }
            (None, Some(View::Table)) => draw::table(&machine, fit.charset),
            (None, None) if !is_small => draw::table(&machine, fit.charset),
            (None, _) => draw::graph(&Diagram::of(&machine), fit).to_string(),
        };
        print(&text, output)
    }
}

fn print(text: &str, output: &mut Output) -> Result {
    if output.wants_json() {
        output.json(&serde_json::json!({ "text": text }))?;
    } else {
        writeln!(output, "{}", text.trim_end())?;
    }
    Ok(Status::Yes)
}
