//! `trace` on a statechart.

use anyhow::{Context, anyhow};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::cli::flat::start;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::model::StateId;
use crate::engine::model::chart::Chart;
use crate::engine::model::efsm::{self, ChoiceId};
use crate::engine::statechart::{Happening, Plan, Situation, configuration_name};
use crate::format::chart::{InputReader, Words, split_inputs};
use crate::format::did_you_mean;
use crate::format::words::quote;

#[derive(clap::Args)]
#[command(next_help_heading = "For a statechart")]
pub struct Tracing {
    /// List each step's exits, actions, raised events and entries
    #[arg(long)]
    steps: bool,
    /// Answer yes to this choice whenever it is asked; all others get no
    #[arg(long, value_name = "CHOICE", allow_hyphen_values = true)]
    yes: Vec<String>,
}

/// Where the chart is after a step, and how it got there.
struct Record {
    input: String,
    leaves: Vec<StateId>,
    values: Vec<efsm::Value>,
    happenings: Vec<Happening>,
}

impl Record {
    fn of(plan: &Plan, input: &str, situation: &Situation, happenings: Vec<Happening>) -> Self {
        Self {
            input: input.to_owned(),
            leaves: situation.active.leaves(&plan.chart().tree),
            values: situation.values.clone(),
            happenings,
        }
    }
}

impl Tracing {
    pub fn run(&self, chart: Chart, word: &[String], output: &mut Output) -> Result {
        let plan = Plan::new(chart);
        let (chart, words) = (plan.chart(), Words(plan.chart()));
        let known = |name: &String| {
            let hint = || did_you_mean(name, chart.choices.iter());
            chart
                .choices
                .find(name)
                .ok_or_else(|| anyhow!("there is no choice `{name}`{}", hint()))
        };
        let yes: Vec<ChoiceId> = self.yes.iter().map(known).try_collect()?;
        let (mut reader, mut happenings) = (InputReader::default(), Vec::new());
        let mut situation = start(&plan, |happening| happenings.push(happening))?;
        let (mut records, mut denied) = (
            vec![Record::of(&plan, "", &situation, happenings)],
            Vec::new(),
        );
        for (place, input) in (1..).zip(
            word.iter()
                .flat_map(|argument| split_inputs(chart, argument)),
        ) {
            let (context, mut happenings) =
                (|| format!("input {place}, {}", quote(&input)), Vec::new());
            let (mut trigger, has_answers) = reader.read(&plan, &input).with_context(context)?;
            if trigger.event.is_none() {
                let hint = did_you_mean(&input, chart.vocabulary.events.iter());
                note(format_args!(
                    "no transition takes `{input}`, so it is dropped{hint}"
                ));
            }
            trigger.chosen.extend(yes.iter().filter(|_| !has_answers));
            let stepped = situation.step(&plan, &trigger, |happening| {
                if let (&Happening::Asked(choice, false), false) = (&happening, has_answers) {
                    denied.push(choice);
                }
                happenings.push(happening);
            });
            stepped
                .map_err(|why| anyhow!(words.failure(&why)))
                .with_context(context)?;
            records.push(Record::of(&plan, &input, &situation, happenings));
        }
        note_denied(chart, &denied);
        if output.wants_json() {
            output.json(&self.as_json(words, &records))?;
        } else {
            self.print(words, &records, output)?;
        }
        Ok(Status::Yes)
    }

    fn as_json(&self, words: Words, records: &[Record]) -> Value {
        let (tree, vocabulary) = (&words.0.tree, &words.0.vocabulary);
        let all = |part: &dyn Fn(&Record) -> Value| records.iter().map(part).collect_vec();
        let outputs = all(&|record| words.output(&record.happenings, &record.leaves).into());
        let values = |record: &Record| {
            let each = itertools::izip!(
                vocabulary.variable_names.iter(),
                &vocabulary.variables,
                &record.values
            );
            each.map(|(name, variable, &value)| match variable.domain.of_type() {
                efsm::Type::Boolean => (name, json!(value != 0)),
                efsm::Type::Integer => (name, json!(value)),
            })
            .collect()
        };
        let mut object = json!({
            "outputs": outputs[1..],
            "initial_output": outputs[0],
            "states": all(&|record| configuration_name(tree, &record.leaves).into()),
            "configurations": all(&|record| tree.names().spell(&record.leaves).into()),
            "variables": all(&values),
        });
        if self.steps {
            object["steps"] = all(&|record| words.story(&record.happenings).into()).into();
        }
        object
    }

    fn print(&self, words: Words, records: &[Record], output: &mut Output) -> Result<()> {
        let (tree, vocabulary) = (&words.0.tree, &words.0.vocabulary);
        let variables = if vocabulary.variables.is_empty() {
            ""
        } else {
            "variables"
        };
        let rows = records.iter().enumerate().map(|(place, record)| {
            [
                if place == 0 {
                    String::new()
                } else {
                    quote(&record.input).into_owned()
                },
                words.output(&record.happenings, &record.leaves),
                configuration_name(tree, &record.leaves),
                vocabulary.context_name(&record.values).to_string(),
            ]
        });
        let header = ["input", "output", "configuration", variables].map(String::from);
        let table = aligned(std::iter::once(header).chain(rows));
        let stories = records.iter().map(|record| &record.happenings[..]);
        for (line, happenings) in table.lines().zip(std::iter::once(&[][..]).chain(stories)) {
            output.line(line)?;
            for happening in words.story(if self.steps { happenings } else { &[] }) {
                output.line(format_args!("    {}", crate::draw::printable(&happening)))?;
            }
        }
        Ok(())
    }
}

fn note_denied(chart: &Chart, denied: &[ChoiceId]) {
    let denied = denied
        .iter()
        .unique()
        .map(|&choice| format!("`{}`", &chart.choices[choice]))
        .join(", ");
    if !denied.is_empty() {
        note(format_args!(
            "answered no to {denied}; `--yes CHOICE` answers yes"
        ));
    }
}
