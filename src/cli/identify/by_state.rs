//! `find uio` and `find adaptive`: a word for each state.

use std::io::Write;

use anyhow::ensure;
use serde_json::{Map, Value, json};

use super::preset::{MOST_STATES_IN_ROW, Trees, successor_tree};
use super::{Search, explain, reason, state_named};
use crate::cli::output::Status;
use crate::cli::{Output, Result};
use crate::draw::aligned;
use crate::engine::budget::Outcome;
use crate::engine::identify::{Obstacle, Sequence, shortest, shortest_uios};
use crate::engine::model::{Mealy, StateId, Word};
use crate::format::sequences::DecisionOutline;
use crate::format::words::write_word;

#[derive(clap::Args)]
pub struct Uio {
    /// Only for this state
    #[arg(long, allow_hyphen_values = true)]
    state: Option<String>,
    #[command(flatten)]
    trees: Trees,
    #[command(flatten)]
    search: Search,
}

#[derive(clap::Args)]
pub struct Adaptive {
    #[command(flatten)]
    trees: Trees,
    #[command(flatten)]
    search: Search,
}

type Found = (StateId, Outcome<Word, Obstacle>);

fn by_state(machine: &Mealy, all: &[Found], value: impl Fn(&Found) -> Value) -> Value {
    let entry = |found: &Found| (machine.states()[found.0].to_owned(), value(found));
    Value::Object(all.iter().map(entry).collect::<Map<_, _>>())
}

fn words(machine: &Mealy, all: &[Found]) -> Value {
    by_state(machine, all, |(_, outcome)| match outcome {
        Outcome::Found(word) => json!(machine.inputs().spell(word)),
        _ => Value::Null,
    })
}

fn print_table(machine: &Mealy, all: &[Found], output: &mut Output) -> Result<()> {
    let row = |(state, outcome): &Found| {
        let why = reason(outcome, machine).unwrap_or_default();
        let text = match outcome {
            Outcome::Found(word) => write_word(word, machine.inputs()),
            Outcome::Absent(_) => format!("none: {why}"),
            Outcome::GaveUp(_) => why,
        };
        [machine.states()[*state].to_owned(), text]
    };
    Ok(output.write_all(aligned(all.iter().map(row)).as_bytes())?)
}

impl Uio {
    pub fn run(&self, output: &mut Output) -> Result {
        let subject = self.search.subject()?;
        let machine = &subject.machine;
        let mut tree = Value::Null;
        let mut all: Vec<Found> = if let Some(name) = &self.state {
            let state = state_named(machine, name)?;
            let sequence = Sequence::Uio(state);
            (tree, _) = successor_tree(&self.trees, &self.search, &subject, sequence, output)?;
            let search = |budget: &mut _| shortest(machine, sequence, budget);
            vec![(state, self.search.run(search))]
        } else {
            ensure!(
                !self.trees.tree,
                "each state has a tree of its own; pick one with `--state`"
            );
            let uios = self.search.run(|budget| shortest_uios(machine, budget));
            machine.states().ids().zip(uios).collect()
        };
        for (state, outcome) in &mut all {
            if subject.needs_no_input(Sequence::Uio(*state)) {
                *outcome = Outcome::Found(Word::new());
            }
        }
        let outcomes = all.iter().map(|(_, outcome)| outcome);
        let worst = outcomes.max_by_key(|&outcome| Status::from(outcome) as u8);
        if output.wants_json() {
            output.json(&json!({
                "status": worst.map(Outcome::status),
                "by_state": words(machine, &all),
                "statuses": by_state(machine, &all, |(_, outcome)| json!(outcome.status())),
                "reasons": by_state(machine, &all, |(_, outcome)| json!(reason(outcome, machine))),
                "tree": tree,
            }))?;
        } else {
            print_table(machine, &all, output)?;
        }
        Ok(worst.map_or(Status::Yes, Status::from))
    }
}

impl Adaptive {
    pub fn run(&self, output: &mut Output) -> Result {
        let subject = self.search.subject()?;
        let machine = &subject.machine;
        let outcome = self.search.run(|budget| subject.adaptive(budget));
        let (mut all, mut tree) = (None, Value::Null);
        if let Outcome::Found(decisions) = &outcome {
            let met = |(state, word)| (state, Outcome::Found(word));
            all = Some(decisions.by_state().map(met).collect::<Vec<_>>());
            if self.trees.tree {
                let outline = DecisionOutline::new(machine, decisions.clone(), MOST_STATES_IN_ROW);
                tree = self.trees.print(&outline, output)?;
            }
        }
        if output.wants_json() {
            output.json(&json!({
                "status": outcome.status(),
                "by_state": all.map(|all| words(machine, &all)),
                "reason": reason(&outcome, machine),
                "tree": tree,
            }))?;
        } else if let Some(all) = all {
            print_table(machine, &all, output)?;
        } else {
            explain(
                &outcome,
                "decision tree that tells the starting state",
                machine,
                output,
            )?;
        }
        Ok(Status::from(&outcome))
    }
}
