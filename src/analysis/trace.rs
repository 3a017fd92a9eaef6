//! Running a word.

use std::io::Write;

use itertools::Itertools;
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::error::require;
use super::model::require_answers;
use super::report::{Lines, merge};
use super::simulator::one_or_set;
use super::{Error, Input, Model, Position, Report, Result, Simulator, Status, Step};
use crate::analysis::prose::nondet::answer_rows;
use crate::draw::{aligned, printable};
use crate::engine::budget::Budget;
use crate::engine::chart::Happening;
use crate::engine::model::chart::Chart;
use crate::engine::model::efsm::{EfsmTransitionId, Type, Vocabulary};
use crate::engine::model::{Automaton, InputId, Kind, Machine, Word};
use crate::engine::nondet::{Answers, undefined_at};
use crate::format::chart::Words;
use crate::format::did_you_mean;
use crate::format::wording::write_count;
use crate::format::words::quote;

/// The options of [`trace`]. Both are for a statechart.
#[derive(Clone, Debug, Default)]
pub struct TraceOptions {
    /// Tell each step's exits, actions, raised events and entries.
    pub steps: bool,
    /// The choices that hold whenever they are asked. All others do not.
    pub yes: Vec<String>,
}

/// The run of a word.
pub struct TraceReport<'a> {
    /// The start, and then a step for each input, up to the first that is undefined.
    pub steps: Vec<Step>,
    word: Vec<Input>,
    machine: &'a Machine,
    simulator: Simulator<'a>,
    tells_steps: bool,
    /// Of a nondeterministic machine.
    answers: Option<AnswerSet<'a>>,
    notes: Vec<String>,
}

struct AnswerSet<'a> {
    machine: &'a Automaton,
    word: Word,
    /// `None` if counting takes more than a moment.
    count: Option<BigUint>,
}

/// Runs a word. Each item of `word` is an input, or several.
pub fn trace<'a>(
    model: &'a Model,
    word: &[impl AsRef<str>],
    options: &TraceOptions,
    budget: &mut Budget,
) -> Result<TraceReport<'a>> {
    let (machine, simulator) = (&**model.machine(), Simulator::of(model));
    let chart = model.plan().map(|plan| plan.chart());
    require!(
        chart.is_some() || !options.steps && options.yes.is_empty(),
        "`--steps` and `--yes` need a statechart"
    );
    let mut inputs = Vec::new();
    for (place, text) in (1..).zip(word) {
        inputs.extend(
            simulator
                .read(text.as_ref(), budget)
                .map_err(|error| match error {
                    Error::Read(why) => Error::Unsuitable(format!("input {place}: {why}")),
                    other => other,
                })?,
        );
    }
    if let Some(chart) = chart {
        answer_yes(chart, &options.yes, &mut inputs)?;
    }
    let steps = simulator.run(&inputs)?;
    let has_many = |plain: &&Automaton| !plain.is_deterministic() && require_answers(plain).is_ok();
    let answers = machine.as_plain().filter(has_many).map(|machine| {
        let symbols = inputs.iter().filter_map(|input| match input {
            Input::Symbol(symbol) => *symbol,
            _ => None,
        });
        let word = symbols.collect_vec();
        let count = budget.within(Budget::DEFAULT_WORK / 20, |budget| {
            Answers::of(machine, &word).count(budget).ok()
        });
        AnswerSet {
            machine,
            word,
            count,
        }
    });
    Ok(TraceReport {
        notes: chart
            .map(|chart| chart_notes(chart, &inputs, &steps))
            .unwrap_or_default(),
        steps,
        word: inputs,
        machine,
        simulator,
        tells_steps: options.steps,
        answers,
    })
}

fn answer_yes(chart: &Chart, choices: &[String], word: &mut [Input]) -> Result<()> {
    for name in choices {
        let hint = || did_you_mean(name, chart.choices.iter());
        let unknown = || Error::Unsuitable(format!("there is no choice `{name}`{}", hint()));
        let choice = chart.choices.find(name).ok_or_else(unknown)?;
        for input in &mut *word {
            if let Input::Event {
                trigger,
                answers_choices: false,
                ..
            } = input
            {
                trigger.chosen.push(choice);
            }
        }
    }
    Ok(())
}

/// Tells of the events that the chart dropped, and the choices that were answered no.
fn chart_notes(chart: &Chart, word: &[Input], steps: &[Step]) -> Vec<String> {
    let (mut notes, mut denied) = (Vec::new(), Vec::new());
    for (input, step) in word.iter().zip(&steps[1..]) {
        let Input::Event {
            name,
            trigger,
            answers_choices,
        } = input
        else {
            continue;
        };
        if trigger.event.is_none() {
            let hint = did_you_mean(name, chart.vocabulary.events.iter());
            notes.push(format!(
                "no transition takes `{name}`, so it is dropped{hint}"
            ));
        }
        denied.extend(
            step.happenings
                .iter()
                .filter_map(|happening| match *happening {
                    Happening::Asked(choice, false) if !answers_choices => {
                        Some(&chart.choices[choice])
                    }
                    _ => None,
                }),
        );
    }
    if !denied.is_empty() {
        let denied = denied
            .iter()
            .unique()
            .map(|name| format!("`{name}`"))
            .join(", ");
        notes.push(format!(
            "answered no to {denied}; `--yes CHOICE` answers yes"
        ));
    }
    notes
}

/// A machine's first answers to a word, up to a size that JSON can bear.
pub(super) fn first_answers(machine: &Automaton, word: &[InputId]) -> Value {
    const MOST_OUTPUTS: usize = 200_000;
    let answers = Answers::of(machine, word);
    let first = answers
        .iter()
        .take(MOST_OUTPUTS.div_ceil(word.len().max(1)));
    first
        .map(|answer| json!(machine.outputs().spell(&answer.outputs)))
        .collect()
}

fn variables(vocabulary: &Vocabulary, position: &Position) -> Value {
    let names = &vocabulary.variable_names;
    let each = names.ids().zip(position.values());
    each.map(
        |(variable, &value)| match vocabulary.domain(variable).of_type() {
            Type::Boolean => (&names[variable], json!(value != 0)),
            Type::Integer => (&names[variable], json!(value)),
        },
    )
    .collect()
}

impl TraceReport<'_> {
    /// The input at which the run stopped, if it is undefined there.
    pub fn undefined(&self) -> Option<String> {
        Some(self.simulator.name(self.word.get(self.steps.len() - 1)?))
    }

    /// Whether an acceptor accepts the word. `None` for any other kind.
    pub fn accepted(&self) -> Option<bool> {
        let acceptor = self
            .machine
            .as_plain()
            .filter(|plain| plain.kind() == Kind::Acceptor)?;
        let mut last = self
            .steps
            .get(self.word.len())
            .into_iter()
            .flat_map(|step| step.position.states());
        Some(last.any(|&state| acceptor.is_accepting(state)))
    }

    fn each(&self, part: impl Fn(&Step) -> Value) -> Vec<Value> {
        self.steps.iter().map(part).collect()
    }

    fn transition(step: &Step) -> String {
        step.taken
            .iter()
            .map(|&index| EfsmTransitionId::new(index))
            .join("")
    }

    fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let vocabulary = self
            .simulator
            .vocabulary()
            .filter(|known| !known.variables.is_empty());
        let is_extended = matches!(self.machine, Machine::Efsm(_));
        let row = move |[input, transition, output, place]: [String; 4], values: Option<String>| {
            itertools::chain!(
                [input],
                is_extended.then_some(transition),
                [output, place],
                values
            )
            .collect_vec()
        };
        let place = if matches!(self.machine, Machine::Chart(_)) {
            "configuration"
        } else {
            "state"
        };
        let headings = row(
            ["input", "by", "output", place].map(String::from),
            vocabulary.map(|_| "variables".into()),
        );
        let names = self.word.iter().map(|input| self.simulator.name(input));
        let names = names.map(move |name| {
            if is_extended {
                name
            } else {
                quote(&name).into_owned()
            }
        });
        let steps = [String::new()].into_iter().chain(names).zip(&self.steps);
        [headings]
            .into_iter()
            .chain(steps.map(move |(input, step)| {
                let output = match self.machine {
                    Machine::Plain(_) => one_or_set(&step.outputs),
                    _ => step.outputs.concat(),
                };
                let values =
                    vocabulary.map(|known| known.context_name(step.position.values()).to_string());
                row(
                    [
                        input,
                        Self::transition(step),
                        output,
                        self.simulator.place(&step.position),
                    ],
                    values,
                )
            }))
    }
}

impl AnswerSet<'_> {
    fn write(&self, out: &mut impl Write) -> Result<()> {
        const MOST: usize = 32;
        let Self {
            machine,
            word,
            count,
        } = self;
        let mut rows = answer_rows(machine, word, MOST + 1);
        if rows.is_empty() || word.is_empty() {
            return Ok(());
        }
        if let Some(last) = rows.get_mut(MOST) {
            *last = ["...", ""].map(String::from);
        }
        let count = count.as_ref().map_or("very many answers".into(), |count| {
            write_count(count, "answer")
        });
        out.line("")?;
        out.headed_table([&count, "ends in"], rows)?;
        if let Some((done, state)) = undefined_at(machine, word) {
            let (state, input) = (&machine.states()[state], &machine.inputs()[word[done]]);
            out.line(format_args!(
                "some runs stop early: {state} has no transition on {input}"
            ))?;
        }
        Ok(())
    }
}

impl Report for TraceReport<'_> {
    const KEYS: &'static [&'static str] = &["outputs", "states"];

    fn status(&self) -> Status {
        self.undefined().is_none().into()
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        let steps = [None].into_iter().chain(self.steps.iter().map(Some));
        for (row, step) in aligned(self.rows()).lines().zip(steps) {
            out.line(row)?;
            if let (Machine::Chart(chart), Some(step), true) =
                (self.machine, step, self.tells_steps)
            {
                for happening in Words(chart).story(&step.happenings) {
                    out.line(format_args!("    {}", printable(&happening)))?;
                }
            }
        }
        if let Some((input, last)) = self.undefined().zip(self.steps.last()) {
            let place = self.simulator.place(&last.position);
            out.line(match self.machine {
                Machine::Plain(_) => format!("stopped: {place} has no transition on {input}"),
                _ => format!("stopped: no transition of {place} is enabled on {input}"),
            })?;
        }
        if let Some(accepted) = self.accepted() {
            out.line(if accepted { "accepted" } else { "rejected" })?;
        }
        self.answers
            .iter()
            .try_for_each(|answers| answers.write(out))
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        // A nondeterministic machine has lists where others have names.
        let with_sets = self
            .machine
            .as_plain()
            .filter(|plain| !plain.is_deterministic());
        let outputs = self.each(|step| match with_sets {
            Some(plain) if plain.kind() != Kind::Acceptor => json!(step.outputs),
            _ => json!(step.outputs.first()),
        });
        let states = self.each(|step| match self.machine {
            Machine::Plain(plain) if with_sets.is_some() => {
                json!(plain.states().spell(step.position.states()))
            }
            Machine::Plain(plain) => json!(plain.states().spell(step.position.states()).first()),
            _ => json!(self.simulator.place(&step.position)),
        });
        let mut object =
            json!({ "outputs": outputs[1..], "states": states, "undefined": self.undefined() });
        if let Some(vocabulary) = self.simulator.vocabulary() {
            object["variables"] = self
                .each(|step| variables(vocabulary, &step.position))
                .into();
        }
        let more = match self.machine {
            Machine::Plain(plain) => match plain.kind() {
                Kind::Mealy => json!({}),
                Kind::Moore => json!({ "initial_output": outputs[0] }),
                Kind::Acceptor => json!({ "accepted": self.accepted() }),
            },
            Machine::Efsm(_) => {
                json!({ "transitions": self.each(|step| Self::transition(step).into())[1..] })
            }
            Machine::Chart(chart) => {
                if self.tells_steps {
                    object["steps"] = self
                        .each(|step| Words(chart).story(&step.happenings).into())
                        .into();
                }
                let leaves = |step: &Step| match &step.position {
                    Position::Situation(at) => {
                        json!(chart.tree.names().spell(&at.active.leaves(&chart.tree)))
                    }
                    _ => Value::Null,
                };
                json!({ "initial_output": outputs[0], "configurations": self.each(leaves) })
            }
        };
        merge(&mut object, more);
        if let Some(AnswerSet {
            machine,
            word,
            count,
        }) = &self.answers
        {
            object["answers"] = first_answers(machine, word);
            object["answer_count"] = count.as_ref().map(ToString::to_string).into();
        }
        Ok(object)
    }
}
