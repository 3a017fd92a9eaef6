//! An input of a chart as text: any event's name, or `name(arguments)`.

use itertools::Itertools;

use crate::engine::budget::Budget;
use crate::engine::model::chart::Chart;
use crate::engine::statechart::{Flat, Plan, Trigger, flatten};
use crate::format::ReadError;
use crate::format::efsm::stimulus;
use crate::format::words::split_symbols;

/// An event's name, and the arguments that follow it.
pub fn split_call<'a>(chart: &Chart, input: &'a str) -> (&'a str, Vec<&'a str>) {
    let events = &chart.vocabulary.events;
    let call = input
        .strip_suffix(')')
        .and_then(|call| call.rsplit_once('('));
    let call = call.filter(|(name, _)| events.find(input).is_none() && events.find(name).is_some());
    let (name, given) = call.unwrap_or((input, ""));
    (
        name,
        given
            .split(',')
            .map(str::trim)
            .filter(|value| !value.is_empty())
            .collect(),
    )
}

/// The inputs in a text: it is one, unless it is no known event but each of its words is.
pub fn split_inputs(chart: &Chart, text: &str) -> Vec<String> {
    let is_event = |name: &str| chart.vocabulary.events.find(name).is_some();
    let is_known = |input: &str| is_event(split_call(chart, input).0);
    let is_open_call = |word: &str| {
        let call = word.rsplit_once('(').filter(|_| !is_known(word));
        call.is_some_and(|(name, _)| is_event(name))
    };
    let join_call = |word: String, next: String| match is_open_call(&word) {
        true => Ok(word + " " + &next),
        false => Err((word, next)),
    };
    let words = split_symbols(text).ok().filter(|_| !is_known(text));
    let inputs = words.map(|words| words.into_iter().map(String::from).coalesce(join_call));
    (inputs.map(Itertools::collect_vec))
        .filter(|inputs| inputs.iter().all(|input| is_known(input)))
        .unwrap_or_else(|| vec![text.to_owned()])
}

#[derive(Default)]
pub struct InputReader {
    /// Made when an input answers choices by its arguments, as the tests of a suite do.
    flat: Option<Flat>,
}

impl InputReader {
    /// The trigger, and whether the text has answered the choices.
    pub fn read(&mut self, plan: &Plan, input: &str) -> Result<(Trigger, bool), ReadError> {
        let (chart, error) = (plan.chart(), |cause: String| {
            ReadError::at(0..input.len(), cause)
        });
        let (name, given) = split_call(chart, input);
        let Some(event) = chart.event_like(name) else {
            return Ok((Trigger::default(), false));
        };
        if given.len() > chart.vocabulary.parameters(event).len() && !chart.choices.is_empty() {
            let flat = self
                .flat
                .take()
                .map_or_else(|| flatten(plan, &mut Budget::default()), Ok);
            let flat = self
                .flat
                .insert(flat.map_err(|why| error(why.to_string()))?);
            if let Some(event) = flat.efsm.vocabulary.events.find(name) {
                let stimulus = stimulus(&flat.efsm.vocabulary, event, &given).map_err(error)?;
                return Ok((flat.trigger(&stimulus), true));
            }
        }
        let arguments = stimulus(&chart.vocabulary, event, &given)
            .map_err(error)?
            .arguments;
        Ok((
            Trigger {
                arguments,
                ..event.into()
            },
            false,
        ))
    }
}
