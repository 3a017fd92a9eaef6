//! Running a machine of any kind, one input at a time.

use itertools::Itertools;

use super::expansion::{fails_at_start, stopped};
use super::{Error, Model, Result};
use crate::engine::budget::Budget;
use crate::engine::chart::{Happening, Plan, Situation, Trigger, configuration_name};
use crate::engine::efsm::{Configuration, Defect, Interpreter, ModelError};
use crate::engine::kinds::StateSets;
use crate::engine::model::efsm::{Efsm, Stimulus, Value, Vocabulary};
use crate::engine::model::{Automaton, InputId, Kind, Machine, StateId};
use crate::format::ReadError;
use crate::format::chart::{Words, split_call, split_inputs};
use crate::format::efsm::{read_stimuli, stimulus};
use crate::format::words::{quote, read_word};

/// One input, in the form that its kind of machine takes.
#[derive(Clone, Debug)]
pub enum Input {
    /// Of a plain machine. `None` is an empty move.
    Symbol(Option<InputId>),
    /// Of an extended machine, with its arguments.
    Stimulus(Stimulus),
    /// Of a statechart, which takes any name and drops those that it does not know.
    Event {
        /// As it was given.
        name: String,
        /// The event, its arguments, and the choices that hold.
        trigger: Trigger,
        /// Whether the arguments have answered the choices, as those of a suite's tests do.
        answers_choices: bool,
    },
}

/// Where a machine is.
#[derive(Clone, Debug)]
pub enum Position {
    /// The states that a plain machine may be in, sorted. A deterministic one has just one.
    States(Vec<StateId>),
    /// An extended machine's state and values.
    Configuration(Configuration),
    /// A statechart's active states and values.
    Situation(Situation),
}

impl Position {
    /// The states of a plain machine, or the one of an extended machine.
    pub fn states(&self) -> &[StateId] {
        match self {
            Position::States(states) => states,
            Position::Configuration(at) => std::slice::from_ref(&at.state),
            Position::Situation(_) => &[],
        }
    }

    /// The value of each variable.
    pub fn values(&self) -> &[Value] {
        match self {
            Position::States(_) => &[],
            Position::Configuration(at) => &at.values,
            Position::Situation(at) => &at.values,
        }
    }
}

/// What one input did, or what the machine did as it started.
#[derive(Clone, Debug)]
pub struct Step {
    /// What it may have given. Only a nondeterministic machine has several.
    pub outputs: Vec<String>,
    /// Where it is afterwards.
    pub position: Position,
    /// The indices of the transitions that a plain or extended machine may have taken.
    pub taken: Vec<usize>,
    /// All that happened in a statechart, in order.
    pub happenings: Vec<Happening>,
}

impl Step {
    fn new(outputs: Vec<String>, position: Position, taken: Vec<usize>) -> Self {
        Self {
            outputs,
            position,
            taken,
            happenings: Vec::new(),
        }
    }
}

/// An error of the model, met in a step.
#[derive(Clone, Debug)]
pub enum StepFailure {
    /// In an extended machine.
    Defect(Defect),
    /// In a statechart: what went wrong, and all that happened before.
    Chart(String, Vec<Happening>),
}

#[derive(Clone)]
enum Running<'a> {
    Plain(&'a Automaton),
    Extended(&'a Efsm, Interpreter<'a>),
    Chart(&'a Model, &'a Plan),
}

/// Runs a machine as it is written, without unfolding it.
///
/// ```
/// use fsmtutor::analysis::{Model, Simulator};
/// use fsmtutor::engine::budget::Budget;
///
/// let model = Model::read("transitions = ['off -> on : press / click', 'on -> off : press / clack']")?;
/// let simulator = Simulator::of(&model);
/// let steps = simulator.run(&simulator.read("press press", &mut Budget::default())?)?;
/// assert_eq!(steps[2].outputs, ["clack"]);
/// assert_eq!(simulator.place(&steps[2].position), "off");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Simulator<'a> {
    running: Running<'a>,
    by_hand: bool,
}

impl<'a> Simulator<'a> {
    /// For a machine of any kind.
    pub fn of(model: &'a Model) -> Self {
        match &**model.machine() {
            Machine::Plain(machine) => Self::of_plain(machine),
            Machine::Efsm(machine) => Self::of_extended(machine),
            Machine::Chart(chart) => Self::new(Running::Chart(model, model.plan_of(chart))),
        }
    }

    fn new(running: Running<'a>) -> Self {
        Self {
            running,
            by_hand: false,
        }
    }

    /// For a machine without variables or nesting.
    pub fn of_plain(machine: &'a Automaton) -> Self {
        Self::new(Running::Plain(machine))
    }

    /// For an extended machine, such as a chart's flat one.
    pub fn of_extended(machine: &'a Efsm) -> Self {
        Self::new(Running::Extended(machine, Interpreter::of(machine)))
    }

    /// For a user who makes each step. An empty move that gives an output then waits to be
    /// fired, and where guards overlap the first wins, as in a mutant.
    pub fn by_hand(self) -> Self {
        Self {
            by_hand: true,
            ..self
        }
    }

    /// The inputs, outputs and variables of a machine that is not plain.
    pub fn vocabulary(&self) -> Option<&'a Vocabulary> {
        match self.running {
            Running::Plain(_) => None,
            Running::Extended(machine, _) => Some(&machine.vocabulary),
            Running::Chart(_, plan) => Some(&plan.chart().vocabulary),
        }
    }

    /// Reads a word, or a single input whose name has spaces in it.
    pub fn read(&self, text: &str, budget: &mut Budget) -> Result<Vec<Input>> {
        Ok(match self.running {
            Running::Plain(machine) => {
                let exact = machine.inputs().find(text).map(|input| Ok(vec![input]));
                let word = exact.unwrap_or_else(|| read_word(text, machine.inputs()))?;
                word.into_iter()
                    .map(|input| Input::Symbol(Some(input)))
                    .collect()
            }
            Running::Extended(machine, _) => read_stimuli(text, &machine.vocabulary)?
                .into_iter()
                .map(Input::Stimulus)
                .collect(),
            Running::Chart(model, plan) => {
                let names = split_inputs(plan.chart(), text).into_iter();
                names
                    .map(|name| read_event(model, name, budget))
                    .try_collect()?
            }
        })
    }

    /// An input as text, with its arguments.
    pub fn name(&self, input: &Input) -> String {
        match (&self.running, input) {
            (Running::Plain(machine), Input::Symbol(Some(input))) => {
                machine.inputs()[*input].to_owned()
            }
            (Running::Extended(machine, _), Input::Stimulus(given)) => {
                machine.vocabulary.stimulus_name(given)
            }
            (_, Input::Event { name, .. }) => name.clone(),
            _ => crate::draw::EMPTY_MOVE.to_owned(),
        }
    }

    /// A position without its variables: a state, several in braces, or a configuration.
    pub fn place(&self, position: &Position) -> String {
        match (&self.running, position) {
            (Running::Chart(_, plan), Position::Situation(at)) => {
                let tree = &plan.chart().tree;
                configuration_name(tree, &at.active.leaves(tree))
            }
            (Running::Plain(machine), _) => one_or_set(&machine.states().spell(position.states())),
            (Running::Extended(machine, _), _) => machine.states.spell(position.states()).concat(),
            (Running::Chart(..), _) => String::new(),
        }
    }

    /// A position with its variables, such as `open(cars=1, paid=0)`.
    pub fn whole_place(&self, position: &Position) -> String {
        match self
            .vocabulary()
            .filter(|vocabulary| !vocabulary.variables.is_empty())
        {
            Some(vocabulary) => format!(
                "{}({})",
                self.place(position),
                vocabulary.context_name(&position.values()[..vocabulary.variables.len()])
            ),
            None => self.place(position),
        }
    }

    /// The machine before any input.
    pub fn start(&self) -> Result<Step> {
        self.start_in(None)
    }

    /// As [`Simulator::start`], in another state if one is given. A chart starts as it is written.
    pub fn start_in(&self, state: Option<StateId>) -> Result<Step> {
        Ok(match self.running {
            Running::Plain(machine) => {
                let states = state
                    .as_ref()
                    .map_or(machine.initial_states(), std::slice::from_ref);
                self.enter(machine, states.to_vec(), Vec::new())
            }
            Running::Extended(machine, _) => {
                let at = Configuration {
                    state: state.unwrap_or(machine.initial),
                    ..Configuration::initial(machine)
                };
                Step::new(Vec::new(), Position::Configuration(at), Vec::new())
            }
            Running::Chart(_, plan) => {
                let mut happenings = Vec::new();
                let started = Situation::start(plan, |happening| happenings.push(happening));
                chart_step(
                    plan,
                    started.map_err(|why| fails_at_start(plan, &why))?,
                    happenings,
                )
            }
        })
    }

    /// One step; `None` if the input is undefined there. With `giving`, a nondeterministic machine
    /// takes only the transitions that give this output.
    pub fn step(
        &self,
        from: &Position,
        input: &Input,
        giving: Option<&str>,
    ) -> std::result::Result<Option<Step>, StepFailure> {
        Ok(match (&self.running, from, input) {
            (Running::Plain(machine), Position::States(states), &Input::Symbol(input)) => {
                let all = machine.transitions();
                let fits = |&index: &usize| {
                    giving.is_none_or(|name| name == &machine.outputs()[all[index].output])
                };
                let enabled = states
                    .iter()
                    .flat_map(|&state| machine.indices_on(state, input));
                let taken = enabled.filter(fits).collect_vec();
                let targets = taken.iter().map(|&index| all[index].target).collect();
                (!taken.is_empty()).then(|| self.enter(machine, targets, taken))
            }
            (
                Running::Extended(machine, interpreter),
                Position::Configuration(at),
                Input::Stimulus(given),
            ) => {
                let firing = match interpreter.step(at, given) {
                    Ok(firing) => firing,
                    Err(defect) => {
                        let first = self.by_hand.then(|| interpreter.step_leniently(at, given));
                        Some(first.flatten().ok_or(StepFailure::Defect(defect))?)
                    }
                };
                firing.map(|firing| {
                    let output = machine.vocabulary.answer_name(&firing.emissions);
                    Step::new(
                        vec![output],
                        Position::Configuration(firing.next),
                        vec![firing.transition.index()],
                    )
                })
            }
            (Running::Chart(_, plan), Position::Situation(at), Input::Event { trigger, .. }) => {
                let (mut next, mut happenings) = (at.clone(), Vec::new());
                if let Err(why) = next.step(plan, trigger, |happening| happenings.push(happening)) {
                    return Err(StepFailure::Chart(
                        Words(plan.chart()).failure(&why),
                        happenings,
                    ));
                }
                Some(chart_step(plan, next, happenings))
            }
            _ => None,
        })
    }

    /// The start, and then a step for each input, up to the first that is undefined.
    pub fn run(&self, word: &[Input]) -> Result<Vec<Step>> {
        let mut steps = vec![self.start()?];
        for (done, input) in word.iter().enumerate() {
            match self.step(&steps[done].position, input, None) {
                Ok(Some(step)) => steps.push(step),
                Ok(None) => break,
                Err(failure) => return Err(self.failure_on(&word[..=done], failure)),
            }
        }
        Ok(steps)
    }

    /// Tells how the last input of `word` fails.
    fn failure_on(&self, word: &[Input], failure: StepFailure) -> Error {
        if let (Running::Extended(machine, _), &StepFailure::Defect(defect)) =
            (&self.running, &failure)
        {
            let stimuli = word.iter().filter_map(|input| match input {
                Input::Stimulus(given) => Some(given.clone()),
                _ => None,
            });
            return stopped(
                machine,
                ModelError {
                    defect,
                    word: stimuli.collect(),
                },
            );
        }
        let last = word
            .last()
            .map(|input| self.name(input))
            .unwrap_or_default();
        Error::FaultyModel(format!(
            "input {}, {}: {}",
            word.len(),
            quote(&last),
            self.describe(&failure)
        ))
    }

    /// The cause of a failure, as a clause.
    pub fn describe(&self, failure: &StepFailure) -> String {
        match (failure, &self.running) {
            (StepFailure::Chart(cause, _), _) => cause.clone(),
            (StepFailure::Defect(defect), Running::Extended(machine, _)) => {
                defect.describe(machine)
            }
            (StepFailure::Defect(_), _) => "a transition fails".to_owned(),
        }
    }

    /// The step of a plain machine that takes these transitions into these states.
    fn enter(&self, machine: &Automaton, mut states: Vec<StateId>, taken: Vec<usize>) -> Step {
        let moves_unasked = !self.by_hand || machine.kind() == Kind::Acceptor;
        if moves_unasked
            && states
                .iter()
                .any(|&state| !machine.on(state, None).is_empty())
        {
            states = StateSets::of(machine).closure(states);
        }
        states.sort_unstable();
        states.dedup();
        let shown = states
            .iter()
            .filter_map(|&state| machine.state_output(state));
        let mut outputs = match machine.kind() {
            Kind::Mealy => taken
                .iter()
                .map(|&index| machine.transitions()[index].output)
                .collect_vec(),
            Kind::Moore => shown.collect(),
            // One accepting state is enough, and accepting is the greater output.
            Kind::Acceptor => Vec::from_iter(shown.max()),
        };
        outputs.sort_unstable();
        outputs.dedup();
        let names = outputs
            .into_iter()
            .map(|output| machine.outputs()[output].to_owned());
        Step::new(names.collect(), Position::States(states), taken)
    }
}

fn chart_step(plan: &Plan, at: Situation, happenings: Vec<Happening>) -> Step {
    let output = Words(plan.chart()).output(&happenings, &at.active.leaves(&plan.chart().tree));
    Step {
        happenings,
        ..Step::new(vec![output], Position::Situation(at), Vec::new())
    }
}

fn read_event(model: &Model, name: String, budget: &mut Budget) -> Result<Input> {
    let chart = model.chart()?.chart();
    let (called, given) = split_call(chart, &name);
    let read = |vocabulary, event| {
        stimulus(vocabulary, event, &given).map_err(|cause| ReadError::at(0..name.len(), cause))
    };
    let (mut trigger, mut answers_choices) = (Trigger::default(), false);
    if let Some(event) = chart.event_like(called) {
        // Further arguments answer choices, in the order that the flat machine gives them.
        let has_more =
            given.len() > chart.vocabulary.parameters(event).len() && !chart.choices.is_empty();
        let flat = has_more.then(|| model.flat(budget)).transpose()?;
        let in_flat = flat.and_then(|flat| Some((flat, flat.efsm.vocabulary.events.find(called)?)));
        answers_choices = in_flat.is_some();
        trigger = match in_flat {
            Some((flat, event)) => flat.trigger(&read(&flat.efsm.vocabulary, event)?),
            None => Trigger {
                arguments: read(&chart.vocabulary, event)?.arguments,
                ..event.into()
            },
        };
    }
    Ok(Input::Event {
        name,
        trigger,
        answers_choices,
    })
}

/// One name, or several in braces.
pub(super) fn one_or_set(names: &[impl AsRef<str>]) -> String {
    let listed = names.iter().map(|name| quote(name.as_ref())).join(", ");
    if names.len() > 1 {
        format!("{{{listed}}}")
    } else {
        listed
    }
}
