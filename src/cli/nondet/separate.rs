//! `separate`: a shortest word to which two machines have no common answer.

use serde_json::json;

use crate::cli::identify::preset::Trees;
use crate::cli::limits::Limits;
use crate::cli::machines::answers::first_answers;
use crate::cli::machines::two::TwoMachines;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::nondet::{Separation, Side};
use crate::format::nondet::write_answers;
use crate::format::words::write_word;

/// How many answers of each machine are shown.
const MOST_ANSWERS: usize = 8;

#[derive(clap::Args)]
pub struct Separate {
    #[command(flatten)]
    trees: Trees,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    files: TwoMachines,
}

impl Separate {
    pub fn run(self, output: &mut Output) -> Result {
        let machines = self.files.load()?;
        let rule = Separation::of(self.files.pair(&machines)?);
        let (tree, in_tree) = match self.trees.tree {
            true => self.trees.grow_and_print(&rule, &self.limits, output)?,
            false => Default::default(),
        };
        let search = |budget: &mut Budget| rule.shortest(budget);
        let outcome = in_tree.map_or_else(
            || self.limits.search(Budget::DEFAULT_WORK, search),
            Outcome::Found,
        );
        let machines = Side::BOTH.map(|side| rule.machine(side));
        if output.wants_json() {
            let word = outcome.clone().found();
            output.json(&json!({
                "status": outcome.status(),
                "word": word.as_ref().map(|word| machines[0].inputs().spell(word)),
                "answers": word.map(|word| machines.map(|machine| first_answers(machine, &word))),
                "tree": tree,
            }))?;
            return Ok(Status::from(&outcome));
        }
        match &outcome {
            Outcome::Found(word) => {
                output.line(write_word(word, machines[0].inputs()))?;
                std::io::Write::flush(output)?;
                for (machine, name) in machines.iter().zip(self.files.names()) {
                    match &word[..] {
                        [] => note(format_args!("{name} shows its own output before any input")),
                        _ => note(format_args!("{name} answers {}", write_answers(machine, word, MOST_ANSWERS))),
                    }
                }
            }
            Outcome::Absent(()) => output.line(
                "no separating word: the machines have a common answer to every word that both define",
            )?,
            Outcome::GaveUp(why) => output.line(format_args!("undecided: the search {why}"))?,
        }
        Ok(Status::from(&outcome))
    }
}
