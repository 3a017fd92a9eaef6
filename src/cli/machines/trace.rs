//! `trace`: running a word.

use anyhow::Context;
use itertools::Itertools;
use serde_json::{Value, json};

use super::answers;
use super::extended;
use super::two::with_answers;
use crate::cli::input::{Input, plain};
use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::kinds::StateSets;
use crate::engine::model::{Automaton, Id, InputId, Kind, Machine, Names, OutputId, StateId, Word};
use crate::format::words::{quote, read_word};

#[derive(clap::Args)]
pub struct Trace {
    #[command(flatten)]
    input: Input,
    /// The word, a symbol an argument; put `--` before one that starts with a dash
    #[arg(value_name = "INPUT", allow_negative_numbers = true)]
    word: Vec<String>,
    #[command(flatten)]
    tracing: crate::cli::charts::Tracing,
}

/// Where a machine may be after each input, and what it may have answered. In a deterministic
/// machine every set has one member.
pub(super) struct Course {
    pub states: Vec<Vec<StateId>>,
    /// Shorter than the word if an input was undefined.
    pub outputs: Vec<Vec<OutputId>>,
}

impl Course {
    pub fn of(machine: &Automaton, word: &[InputId]) -> Self {
        let mut sets = StateSets::of(machine);
        let (mut states, mut outputs) = (vec![sets.start()], Vec::new());
        for &input in word {
            let here = &states[outputs.len()];
            let moves = here
                .iter()
                .flat_map(|&state| machine.on(state, Some(input)));
            let given = moves.map(|t| t.output).sorted().dedup().collect_vec();
            if given.is_empty() {
                break;
            }
            let next = sets.after(here, input);
            outputs.push(match machine.kind() {
                Kind::Mealy => given,
                Kind::Moore | Kind::Acceptor => own_outputs(machine, &next),
            });
            states.push(next);
        }
        Self { states, outputs }
    }

    /// Whether the whole of a word of this length was read, and led to an accepting state.
    pub fn accepts(&self, machine: &Automaton, length: usize) -> bool {
        let mut last = self.states.get(length).into_iter().flatten();
        last.any(|&state| machine.is_accepting(state))
    }
}

/// What a set of states shows. A set accepts if any of its states does.
pub(super) fn own_outputs(machine: &Automaton, states: &[StateId]) -> Vec<OutputId> {
    let own = states
        .iter()
        .filter_map(|&state| machine.state_output(state));
    match machine.kind() {
        Kind::Acceptor => own.max().into_iter().collect(),
        Kind::Mealy | Kind::Moore => own.sorted().dedup().collect(),
    }
}

/// One name, or several in braces.
pub(super) fn choices<I: Id>(set: &[I], names: &Names<I>) -> String {
    let listed = set.iter().map(|&id| quote(&names[id])).join(", ");
    if set.len() > 1 {
        format!("{{{listed}}}")
    } else {
        listed
    }
}

impl Trace {
    pub fn run(self, output: &mut Output) -> Result {
        let machine = match self.input.machine()? {
            Machine::Chart(own) => return self.tracing.run(*own, &self.word, output),
            Machine::Efsm(own) => return extended::trace::run(&own, &self.word, output),
            other => plain(other)?,
        };
        let mut word = Word::new();
        for (place, argument) in (1..).zip(&self.word) {
            let symbols = match machine.inputs().find(argument) {
                Some(exact) => Ok(vec![exact]),
                None => read_word(argument, machine.inputs()),
            };
            word.extend(symbols.with_context(|| format!("input {place}"))?);
        }
        let course = Course::of(&machine, &word);
        let has_many = !machine.is_deterministic() && with_answers(&machine).is_ok();
        if output.wants_json() {
            let mut object = as_json(&machine, &word, &course);
            if has_many {
                answers::add_to(&mut object, &machine, &word);
            }
            output.json(&object)?;
        } else {
            print(&machine, &word, &course, output)?;
            if has_many {
                answers::print(&machine, &word, output)?;
            }
        }
        Ok(Status::from(Some(course.outputs.len() == word.len())))
    }
}

fn as_json(machine: &Automaton, word: &[InputId], course: &Course) -> Value {
    let (single, is_acceptor) = (machine.is_deterministic(), machine.kind() == Kind::Acceptor);
    let value = |names: Vec<&str>, single| {
        if single {
            json!(names.first())
        } else {
            json!(names)
        }
    };
    let outputs = |set: &Vec<_>| value(machine.outputs().spell(set), single || is_acceptor);
    let states = |set: &Vec<_>| value(machine.states().spell(set), single);
    let mut object = json!({
        "outputs": course.outputs.iter().map(outputs).collect::<Value>(),
        "states": course.states.iter().map(states).collect::<Value>(),
        "undefined": word.get(course.outputs.len()).map(|&input| &machine.inputs()[input]),
    });
    match machine.kind() {
        Kind::Mealy => {}
        Kind::Moore => object["initial_output"] = outputs(&own_outputs(machine, &course.states[0])),
        Kind::Acceptor => object["accepted"] = json!(course.accepts(machine, word.len())),
    }
    object
}

fn print(
    machine: &Automaton,
    word: &[InputId],
    course: &Course,
    output: &mut Output,
) -> Result<()> {
    let row = |input: &str, outputs: &[OutputId], states: &[StateId]| {
        [
            input.to_owned(),
            choices(outputs, machine.outputs()),
            choices(states, machine.states()),
        ]
    };
    let start = &course.states[0];
    let top = [
        ["input", "output", "state"].map(String::from),
        row("", &own_outputs(machine, start), start),
    ];
    let steps = itertools::izip!(word, &course.outputs, &course.states[1..])
        .map(|(&input, outputs, states)| row(&quote(&machine.inputs()[input]), outputs, states));
    output.line(aligned(top.into_iter().chain(steps)).trim_end())?;
    let done = course.outputs.len();
    if let Some(&input) = word.get(done) {
        let (place, input) = (
            choices(&course.states[done], machine.states()),
            &machine.inputs()[input],
        );
        output.line(format_args!(
            "stopped: {place} has no transition on {input}"
        ))?;
    }
    if machine.kind() == Kind::Acceptor {
        output.line(if course.accepts(machine, word.len()) {
            "accepted"
        } else {
            "rejected"
        })?;
    }
    Ok(())
}
