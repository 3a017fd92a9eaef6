//! Running a word on an extended machine.

use anyhow::Context;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::cli::unfolding::failure;
use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::efsm::{Configuration, Interpreter};
use crate::engine::model::efsm::{Efsm, Type};
use crate::format::efsm::read_stimuli;

pub fn run(machine: &Efsm, arguments: &[String], output: &mut Output) -> Result {
    let (vocabulary, mut word) = (&machine.vocabulary, Vec::new());
    for (place, argument) in (1..).zip(arguments) {
        word.extend(read_stimuli(argument, vocabulary).with_context(|| format!("input {place}"))?);
    }
    let firings = Interpreter::of(machine).run(&word);
    let firings = firings.map_err(|error| failure(machine, error))?;
    let start = Configuration::initial(machine);
    let places = [&start]
        .into_iter()
        .chain(firings.iter().map(|own| &own.next));
    let answers = firings
        .iter()
        .map(|own| vocabulary.answer_name(&own.emissions));
    let rules = firings.iter().map(|own| own.rule.to_string());
    let undefined = word
        .get(firings.len())
        .map(|own| vocabulary.stimulus_name(own));
    if output.wants_json() {
        output.json(&json!({
            "outputs": answers.collect_vec(),
            "states": places.clone().map(|own| &machine.states[own.state]).collect_vec(),
            "variables": places.map(|own| variables(machine, own)).collect_vec(),
            "transitions": rules.collect_vec(),
            "undefined": undefined,
        }))?;
        return Ok(Status::from(Some(undefined.is_none())));
    }
    let inputs = word.iter().map(|own| vocabulary.stimulus_name(own));
    let steps = itertools::izip!(inputs, rules, answers);
    let steps = [Default::default()].into_iter().chain(steps).zip(places);
    let rows = steps.map(|((input, rule, answer), at)| {
        let context = vocabulary.context_name(&at.values).to_string();
        [
            input,
            rule,
            answer,
            machine.states[at.state].to_owned(),
            context,
        ]
    });
    let headings = ["input", "by", "output", "state", "variables"].map(String::from);
    output.line(aligned([headings].into_iter().chain(rows)).trim_end())?;
    if let Some(input) = &undefined {
        let state = &machine.states[firings.last().map_or(&start, |own| &own.next).state];
        output.line(format_args!(
            "stopped: no transition of {state} is enabled on {input}"
        ))?;
    }
    Ok(Status::from(Some(undefined.is_none())))
}

fn variables(machine: &Efsm, at: &Configuration) -> Map<String, Value> {
    let names = &machine.vocabulary.variable_names;
    let each = names.ids().zip(&at.values).map(|(own, &value)| {
        let value = match machine.vocabulary.domain(own).of_type() {
            Type::Integer => json!(value),
            Type::Boolean => json!(value != 0),
        };
        (names[own].to_owned(), value)
    });
    each.collect()
}
