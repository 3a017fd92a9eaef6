//! A run that a user makes by hand, and that asks for what it needs on the way.

use std::sync::Arc;

use itertools::Itertools;

use super::guards::guards_on;
use super::{Input, Model, Position, Result, Simulator, Step, StepFailure};
use crate::draw::{Column, Columns, EMPTY_MOVE};
use crate::engine::budget::Budget;
use crate::engine::chart::Happening;
use crate::engine::model::efsm::{Parameter, Value};
use crate::engine::model::{InputId, Kind, Machine, Names, StateId};
use crate::format::wording::listed;
use crate::format::words::{quote, read_word};

/// Why an input made no step. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pause {
    /// It is not taken here, for this reason.
    Refused(String),
    /// The same input must come again, with one more reply.
    Ask {
        /// A sentence.
        question: String,
        /// The replies to pick from.
        options: Vec<String>,
    },
}

/// A step that was made.
#[derive(Clone, Debug)]
pub struct Fired {
    /// With its arguments, so that another machine need not ask for them.
    pub input: String,
    /// The replies that it still needs to be made again.
    pub replies: Vec<String>,
    /// What it gave.
    pub output: String,
}

/// A machine of any kind, and the steps that have been made on it.
pub struct Driving {
    /// The machine.
    pub model: Arc<Model>,
    /// Or why it cannot start.
    start: std::result::Result<Step, String>,
    trail: Vec<(Input, Step)>,
}

impl Driving {
    /// Without `start` the machine starts in its initial state.
    pub fn new(model: Arc<Model>, start: Option<StateId>) -> Self {
        let start = Simulator::of(&model).by_hand().start_in(start);
        Self {
            start: start.map_err(|why| format!("It fails {why}.")),
            trail: Vec::new(),
            model,
        }
    }

    fn simulator(&self) -> Simulator<'_> {
        Simulator::of(&self.model).by_hand()
    }

    /// The steps so far, each with its input.
    pub fn trail(&self) -> &[(Input, Step)] {
        &self.trail
    }

    /// The start, or the step of this number; or why the machine cannot start.
    pub fn after(&self, steps: usize) -> std::result::Result<&Step, &String> {
        steps
            .checked_sub(1)
            .map_or(self.start.as_ref(), |last| Ok(&self.trail[last].1))
    }

    /// The last step.
    pub fn here(&self) -> Option<&Step> {
        self.after(self.trail.len()).ok()
    }

    /// Goes back to where it was after this many steps.
    pub fn truncate(&mut self, steps: usize) {
        self.trail.truncate(steps);
    }

    /// What the user picks from. An acceptor takes its empty moves unasked; elsewhere they give
    /// outputs, so they are fired too.
    pub fn inputs(&self) -> Vec<String> {
        match &**self.model.machine() {
            Machine::Plain(machine) => {
                let columns = Columns::of(machine);
                let is_fired = |&column: &usize| matches!(columns.get(column), Column::On(input) if input.is_some() || machine.kind() != Kind::Acceptor);
                (0..columns.len())
                    .filter(is_fired)
                    .map(|column| columns.heading(machine, column).to_owned())
                    .collect()
            }
            Machine::Efsm(machine) => machine.vocabulary.events.iter().map(String::from).collect(),
            Machine::Chart(chart) => chart.vocabulary.events.spell_owned(&chart.inputs()),
        }
    }

    /// A typed word, as inputs for [`Driving::fire`].
    pub fn read(&self, text: &str) -> Result<Vec<String>> {
        let names: Names<InputId> = self.inputs().into_iter().collect();
        let bare = read_word(text, &names).map(|word| names.spell_owned(&word));
        let (simulator, machine) = (self.simulator(), &**self.model.machine());
        let Some(error) = bare.as_ref().err().filter(|_| machine.as_plain().is_none()) else {
            return Ok(bare?);
        };
        let word = simulator.read(text.trim(), &mut Budget::default())?;
        // A chart would drop an event that it does not know, which here is a slip in typing.
        if word
            .iter()
            .any(|input| matches!(input, Input::Event { trigger, .. } if trigger.event.is_none()))
        {
            return Err(error.clone().into());
        }
        Ok(word.iter().map(|input| simulator.name(input)).collect())
    }

    /// What the machine gives before any input, where states have outputs.
    pub fn first_output(&self) -> String {
        let start = self
            .start
            .as_ref()
            .ok()
            .filter(|_| self.model.machine().as_plain().is_some());
        start
            .map(|start| start.outputs.join("|"))
            .unwrap_or_default()
    }

    /// Where it is, in a few words.
    pub fn place(&self) -> String {
        const MOST_STATES: usize = 12;
        let Some(Step { position, .. }) = self.here() else {
            return String::new();
        };
        match (self.model.machine().as_plain(), position.states()) {
            (Some(machine), &[only]) => machine.states()[only].to_owned(),
            (Some(_), many) if many.len() > MOST_STATES => format!("{} states", many.len()),
            (Some(machine), some) => format!("{{{}}}", machine.states().spell(some).join(" ")),
            (None, _) => self.simulator().place(position),
        }
    }

    /// Makes a step. `replies` answer the questions of this step so far: first the arguments, then
    /// the choices.
    pub fn fire(
        &mut self,
        given: &str,
        all_replies: &[String],
    ) -> std::result::Result<Fired, Pause> {
        let from = self
            .after(self.trail.len())
            .map_err(|why| Pause::Refused(why.clone()))?;
        let simulator = self.simulator();
        let (name, replies) = self.with_arguments(&simulator, given, all_replies)?;
        let mut input = self.input_named(&simulator, &name)?;
        let mut answered = Vec::new();
        // A chart's step is run again for each reply, to learn which choice it answers.
        let step = loop {
            let giving = replies
                .first()
                .filter(|_| matches!(input, Input::Symbol(_)));
            let step = simulator.step(&from.position, &input, giving.map(String::as_str));
            let happenings = match &step {
                Ok(Some(Step { happenings, .. })) | Err(StepFailure::Chart(_, happenings)) => {
                    &happenings[..]
                }
                _ => &[],
            };
            let open = happenings.iter().find_map(|happening| match *happening {
                Happening::Asked(choice, _) if !answered.contains(&choice) => Some(choice),
                _ => None,
            });
            let (
                Some(choice),
                Input::Event {
                    trigger,
                    answers_choices: false,
                    ..
                },
                Some(plan),
            ) = (open, &mut input, self.model.plan())
            else {
                break step;
            };
            let reply = replies.get(answered.len()).ok_or_else(|| Pause::Ask {
                question: format!(
                    "The chart cannot decide this, so you do. Does it hold?\n{}",
                    &plan.chart().choices[choice]
                ),
                options: vec!["yes".into(), "no".into()],
            })?;
            trigger.chosen.extend((reply == "yes").then_some(choice));
            answered.push(choice);
        };
        let step = step
            .map_err(|why| Pause::Refused(format!("On {name}, {}.", simulator.describe(&why))))?;
        let step = step.ok_or_else(|| Pause::Refused(self.why_undefined(from, &input, &name)))?;
        let [output] = &step.outputs[..] else {
            let question = format!("On {name} the machine has a choice. What does it give?");
            return Err(Pause::Ask {
                question,
                options: step.outputs,
            });
        };
        // The flat machine of a chart with choices takes more arguments than the chart does.
        let has_choices = self
            .model
            .plan()
            .is_some_and(|plan| !plan.chart().choices.is_empty());
        let (full, replies) = if has_choices {
            (given.to_owned(), all_replies)
        } else {
            (simulator.name(&input), replies)
        };
        let fired = Fired {
            input: full,
            replies: replies.to_vec(),
            output: output.clone(),
        };
        drop(simulator);
        self.trail.push((input, step));
        Ok(fired)
    }

    /// The input with the arguments that the first replies give, and the other replies.
    fn with_arguments<'r>(
        &self,
        simulator: &Simulator,
        name: &str,
        replies: &'r [String],
    ) -> std::result::Result<(String, &'r [String]), Pause> {
        let known = simulator
            .vocabulary()
            .and_then(|vocabulary| Some(vocabulary.parameters(vocabulary.events.find(name)?)));
        let parameters = known.unwrap_or_default();
        if let Some(next) = parameters.get(replies.len()) {
            return Err(ask_for(name, next));
        }
        Ok(match replies.split_at(parameters.len()) {
            ([], rest) => (name.to_owned(), rest),
            (arguments, rest) => (format!("{name}({})", arguments.join(",")), rest),
        })
    }

    fn input_named(&self, simulator: &Simulator, name: &str) -> std::result::Result<Input, Pause> {
        let unknown = || Pause::Refused(format!("The machine has no input {name}."));
        let text = match &**self.model.machine() {
            Machine::Plain(machine) => {
                let symbol = machine.inputs().find(name);
                return (symbol.is_some() || name == EMPTY_MOVE)
                    .then_some(Input::Symbol(symbol))
                    .ok_or_else(unknown);
            }
            Machine::Efsm(_) => quote(name),
            Machine::Chart(_) => name.into(),
        };
        let word = simulator
            .read(&text, &mut Budget::default())
            .map_err(|why| Pause::Refused(why.to_string()))?;
        word.into_iter().exactly_one().map_err(|_| unknown())
    }

    fn why_undefined(&self, from: &Step, input: &Input, name: &str) -> String {
        let states = from.position.states();
        let (place, guards) = match (&**self.model.machine(), &from.position, input) {
            (Machine::Efsm(machine), Position::Configuration(at), Input::Stimulus(given)) => (
                machine.states[at.state].to_owned(),
                guards_on(machine, at, given),
            ),
            (Machine::Plain(machine), ..) => (listed(machine.states().spell(states)), Vec::new()),
            _ => (self.place(), Vec::new()),
        };
        match &guards[..] {
            [] => format!("No transition leaves {place} on {name}."),
            _ => format!(
                "No guard of {place} is true for {name}: {}.",
                guards
                    .iter()
                    .map(|guard| format!("{}{}", guard.text, guard.verdict()))
                    .join("; ")
            ),
        }
    }
}

/// Asks for a parameter's value. Of a wide range it offers both ends and the values near zero.
fn ask_for(input: &str, Parameter { name, domain }: &Parameter) -> Pause {
    const MOST_OPTIONS: usize = 100;
    let (low, high) = domain.values().into_inner();
    let (first, more) = match domain.size() > MOST_OPTIONS {
        true => (
            0.clamp(low, high - MOST_OPTIONS as Value),
            " For any other value, type a word.",
        ),
        false => (low, ""),
    };
    let values = itertools::chain!([low], (first..=high).take(MOST_OPTIONS), [high]);
    Pause::Ask {
        question: format!("{input} needs a value for {name}.{more}"),
        options: values
            .dedup()
            .map(|value| domain.of_type().show(value).to_string())
            .collect(),
    }
}
