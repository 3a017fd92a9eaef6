//! `compare`: whether two machines are equivalent.

use itertools::Itertools;
use serde_json::json;

use super::relations;
use super::trace::{Course, choices, own_outputs};
use super::two::TwoMachines;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::budget::Budget;
use crate::engine::kinds::{NotCompared, difference};
use crate::engine::model::{Automaton, Kind};
use crate::format::words::write_word;

#[derive(clap::Args)]
pub struct Compare {
    /// Ask only whether every answer of the first machine is an answer of the second
    #[arg(long)]
    reduction: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    files: TwoMachines,
}

impl Compare {
    pub fn run(self, output: &mut Output) -> Result {
        let (machines, names) = (self.files.load()?, self.files.names());
        let [left, right] = &machines;
        let by_language = left.kind() == Kind::Acceptor && right.kind() == Kind::Acceptor;
        if self.reduction || !(by_language || machines.iter().all(Automaton::is_deterministic)) {
            let pair = self.files.pair(&machines)?;
            return relations::compare(&pair, &names, self.reduction, &self.limits, output);
        }
        let search = |budget: &mut Budget| difference(left, right, budget);
        let (equivalent, found) = match self.limits.search(Budget::DEFAULT_WORK, search) {
            Ok(found) => (Some(found.is_none()), found),
            Err(NotCompared::NoTable(why)) => return Err(why.into()),
            Err(NotCompared::GaveUp(why)) => {
                note(format_args!("the subset construction {why}"));
                (None, None)
            }
        };
        let word = found.as_ref().map(|found| found.inputs.spell(&found.word));
        if output.wants_json() {
            output.json(&json!({ "equivalent": equivalent, "word": word }))?;
        } else if let Some((found, word)) = found.as_ref().zip(word) {
            let text = write_word(&found.word, &found.inputs);
            output.line(format_args!(
                "not equivalent; a shortest difference: {text}"
            ))?;
            let rows = machines
                .iter()
                .zip(names)
                .map(|(machine, name)| [format!("  {name}"), answer(machine, &word, by_language)]);
            output.line(aligned(rows).trim_end())?;
        } else {
            output.line(equivalent.map_or("undecided", |_| "equivalent"))?;
        }
        Ok(Status::from(equivalent))
    }
}

/// What one machine makes of a word, whose symbols it may not all have.
fn answer(machine: &Automaton, word: &[&str], by_language: bool) -> String {
    let known = word.iter().map_while(|input| machine.inputs().find(input));
    let course = Course::of(machine, &known.collect_vec());
    if by_language {
        let accepts = course.accepts(machine, word.len());
        return if accepts { "accepts it" } else { "rejects it" }.into();
    }
    let first = word
        .is_empty()
        .then(|| own_outputs(machine, &course.states[0]));
    let outputs = first
        .iter()
        .chain(&course.outputs)
        .map(|set| choices(set, machine.outputs()));
    let stuck = word
        .get(course.outputs.len())
        .map(|input| format!("(no transition on {input})"));
    outputs.chain(stuck).join(" ")
}
