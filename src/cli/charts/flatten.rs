//! `flatten`: from a statechart to an extended machine.

use itertools::Itertools;
use serde_json::json;

use crate::cli::flat::note_start;
use crate::cli::input::Input;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::print_machine::Printer;
use crate::cli::{Output, Result, Status};
use crate::draw::Charset;
use crate::engine::budget::Budget;
use crate::engine::model::Machine;
use crate::engine::statechart::{Row, all_configurations, flatten, rehung_tree, state_tree};
use crate::format::chart::Words;
use crate::format::chart::flat::checked;

/// A longer list of steps is cut short.
const MOST_ROWS: usize = 2000;

#[derive(clap::Args)]
pub struct Arguments {
    /// First show the state tree, the rehung tree and the configurations, as comments
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    printer: Printer,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let plan = super::plan(&self.input)?;
        let search = |budget: &mut Budget| checked(&plan, flatten(&plan, budget), budget, note);
        let mut flat = self.limits.search(Budget::DEFAULT_WORK, search)?;
        note_start(&plan);
        let (tree, states) = (&plan.chart().tree, flat.efsm.states.clone());
        let machine = Machine::Efsm(std::mem::take(&mut flat.efsm));
        let steps = self.steps.then(|| steps(Words(plan.chart())));
        if output.wants_json() {
            let (format, machine) = self.printer.text(&machine)?;
            let leaves = states
                .ids()
                .map(|state| tree.names().spell(flat.configuration(state)));
            output.json(&json!({
                "format": format,
                "machine": machine,
                "states": states.iter().collect_vec(),
                "configurations": leaves.collect_vec(),
                "steps": steps,
            }))?;
            return Ok(Status::Yes);
        }
        for line in steps.iter().flatten() {
            output.line(format!("# {line}").trim_end())?;
        }
        self.printer.print(&machine, output)?;
        Ok(Status::Yes)
    }
}

fn steps(words: Words) -> Vec<String> {
    let tree = &words.0.tree;
    let configurations = (1..).zip(all_configurations(tree));
    let configurations = configurations
        .map(|(number, leaves)| format!("C{number}: {}", words.whole_configuration(&leaves)));
    let parts = [
        ("The state tree", drawn(words, state_tree(tree), true)),
        (
            "The rehung tree: each region hangs under every leaf of the one before",
            drawn(words, rehung_tree(tree), false),
        ),
        (
            "The configurations: one for each path from the root",
            configurations.take(MOST_ROWS + 1).collect(),
        ),
    ];
    let mut lines = Vec::new();
    for (title, mut rows) in parts {
        if let Some(last) = rows.get_mut(MOST_ROWS) {
            *last = "and more".into();
        }
        lines.push(title.to_owned());
        lines.extend(
            rows.iter()
                .map(|row| format!("  {}", crate::draw::printable(row))),
        );
        lines.push(String::new());
    }
    lines
}

fn drawn(words: Words, rows: impl Iterator<Item = Row>, with_shapes: bool) -> Vec<String> {
    let rows = rows.take(MOST_ROWS + 1).collect_vec();
    words.tree(&rows, with_shapes, Charset::Ascii)
}
