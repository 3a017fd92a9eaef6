//! An input of a chart as text: any event's name, or `name(arguments)`.

use itertools::Itertools;

use crate::engine::model::chart::Chart;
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
