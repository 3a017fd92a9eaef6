//! `pairs`: the definition-use pairs, each with a word that covers it.

use itertools::Itertools;
use serde_json::json;

use super::subject::Subject;
use crate::cli::input::Input;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Criterion, Goal, Order, Verdict};
use crate::format::words::write_word;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let machine = self.input.machine()?;
        let (subject, coverage) = self.limits.search(Budget::DEFAULT_WORK, |budget| {
            let subject = Subject::of(machine, budget)?;
            subject
                .cover(Criterion::AllUses, Order::Breadth, budget)
                .map(|coverage| (subject, coverage))
        })?;
        let inputs = coverage.alphabet.names();
        let pairs = coverage.candidates.iter().filter_map(|&goal| match goal {
            Goal::Pair(pair) => Some((pair, coverage.verdict(goal), coverage.witness(goal))),
            _ => None,
        });
        if output.wants_json() {
            let pairs = pairs.map(|(pair, verdict, word)| {
                json!({
                    "variable": subject.variable(pair.definition),
                    "definition": subject.site(pair.definition.site),
                    "use": subject.site(pair.site),
                    "usage": pair.usage.name(),
                    "feasible": (verdict != Verdict::Undecided).then_some(word.is_some()),
                    "word": word.map(|word| inputs.spell(&word)),
                })
            });
            output.json(&json!({ "pairs": pairs.collect_vec() }))?;
        } else {
            let rows = pairs.map(|(pair, verdict, word)| {
                let missing = if verdict == Verdict::Undecided {
                    "(undecided)"
                } else {
                    "(infeasible)"
                };
                [
                    subject.variable(pair.definition).to_owned(),
                    subject.site(pair.definition.site),
                    subject.site(pair.site),
                    pair.usage.name().to_owned(),
                    word.map_or(missing.to_owned(), |word| write_word(&word, inputs)),
                ]
            });
            let header = ["variable", "defined", "used", "as", "a shortest word"].map(String::from);
            output.line(aligned(std::iter::once(header).chain(rows)).trim_end())?;
        }
        let Some(why) = coverage.gave_up else {
            return Ok(Status::Yes);
        };
        note(format_args!(
            "the search {why}, so some pairs are undecided"
        ));
        Ok(Status::GaveUp)
    }
}
