//! The sheet on which words are tried: a word a line, from any state or set of states.

use std::sync::Arc;

use itertools::Itertools;

use super::Live;
use super::runs::{Run, Runs};
use crate::draw::{Role, Row, Sheet};
use crate::engine::model::{Machine, Names, StateId};
use crate::format::words::{quote, read_word};
use crate::tutor::shapes::pieces;

/// More runs of one word than anybody compares, and more lines than anybody tries.
const MOST_STARTS: usize = 32;
const MOST_LINES: usize = 100;
const ALL: &str = "*";

pub struct Drive {
    machines: Vec<(&'static str, Runs)>,
    starts_everywhere: bool,
}

fn states(runs: &Runs) -> Option<&Names<StateId>> {
    match &**runs.model.machine() {
        Machine::Plain(machine) => Some(machine.states()),
        Machine::Efsm(machine) => Some(&machine.states),
        Machine::Chart(_) => None,
    }
}

impl Drive {
    pub fn new(
        machines: impl IntoIterator<Item = (&'static str, Arc<Machine>)>,
        starts_everywhere: bool,
    ) -> Self {
        let machines = machines
            .into_iter()
            .map(|(label, machine)| (label, Runs::of(machine)))
            .collect();
        Self {
            machines,
            starts_everywhere,
        }
    }

    pub fn legend(&self) -> String {
        let names = self.machines.first().and_then(|(_, runs)| states(runs));
        let example = names.map(|names| names.iter().take(2).map(quote).join(" "));
        match (example, self.starts_everywhere) {
            (None, _) => "Type a word, and see it run.".to_owned(),
            (Some(two), true) => format!(
                "Type a word, and see it run from every state. For only some, put \"{two}:\" first."
            ),
            (Some(two), false) => format!(
                "Type a word, and see it run. Put \"{two}:\" first to start from those states, or \"{ALL}:\" for all."
            ),
        }
    }

    /// Each run that a line asks for, with its label.
    fn each_run(&self, line: &str, mut visit: impl FnMut(String, &Run)) -> Result<(), String> {
        let (named, word) = match pieces(line, &[':'])[..] {
            [(_, starts), (at, _), ..] => (Some(starts.trim()), &line[at..]),
            _ => (self.starts_everywhere.then_some(ALL), line),
        };
        let (mut unknown, mut has_run) = (None, false);
        for (label, runs) in &self.machines {
            let starts = match (named, states(runs)) {
                (None, _) => vec![None],
                (Some(_), None) => return Err("a chart starts only at its start".to_owned()),
                (Some(ALL), Some(states)) => states.ids().map(Some).collect(),
                (Some(named), Some(states)) => match read_word(named, states) {
                    Ok(starts) => starts.into_iter().map(Some).collect(),
                    // The states may be those of the other machine.
                    Err(why) => {
                        unknown = Some(why.to_string());
                        continue;
                    }
                },
            };
            for start in starts.into_iter().take(MOST_STARTS) {
                let from = start
                    .zip(states(runs))
                    .map(|(start, states)| format!("from {}", &states[start]));
                let label = [label.to_string()].into_iter().chain(from).join(" ");
                visit(
                    label.trim().to_owned(),
                    runs.run(start, word)
                        .as_ref()
                        .as_ref()
                        .map_err(String::clone)?,
                );
                has_run = true;
            }
        }
        unknown.filter(|_| !has_run).map_or(Ok(()), Err)
    }

    fn summary(&self, line: &str) -> (String, Role) {
        let (mut summaries, mut answers) = (Vec::new(), Vec::new());
        let read = self.each_run(line, |_, run| {
            summaries.push(run.summary());
            let outputs = run
                .steps
                .iter()
                .map(|step| step.0.as_str())
                .chain(run.stop.as_ref().map(|_| "-"));
            answers.push(outputs.collect_vec().join(" "));
        });
        match (read, &mut summaries[..]) {
            (Err(why), _) => (why, Role::Bad),
            (Ok(()), [only]) => std::mem::take(only),
            (Ok(()), _) => (answers.join(" │ "), Role::Dim),
        }
    }

    /// A row for each run of a line, with a state and an output under each input.
    fn detail(&self, line: &str) -> Option<Sheet> {
        let mut sheet = Sheet::default();
        let read = self.each_run(line, |label, run| {
            let cell = |(output, place): &(String, String)| {
                if output.is_empty() {
                    place.clone()
                } else {
                    format!("{place}/{output}")
                }
            };
            sheet.columns.clone_from(&run.inputs);
            sheet.rows.push(Row::new(
                label,
                run.steps
                    .iter()
                    .map(cell)
                    .chain(run.stop.as_ref().map(|_| "-".to_owned())),
            ));
        });
        read.ok()
            .map(|()| sheet)
            .filter(|sheet| !sheet.columns.is_empty())
    }

    pub fn live(&self, text: &str, cursor: usize) -> Live {
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        Live {
            lines: Some(
                lines
                    .clone()
                    .take(MOST_LINES)
                    .map(|line| self.summary(line))
                    .collect(),
            ),
            detail: lines
                .take(cursor + 1)
                .last()
                .and_then(|line| self.detail(line)),
            ..Live::default()
        }
    }
}
