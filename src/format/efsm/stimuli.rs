//! Words whose inputs have parameters, such as `req(1)` or `move(2, true)`.

use itertools::Itertools;

use crate::engine::efsm::Alphabet;
use crate::engine::model::efsm::{Domain, EventId, Parameter, Stimulus, Value, Vocabulary};
use crate::engine::model::{InputId, Names};
use crate::format::ReadError;
use crate::format::words::read_word;

/// Reads one word.
pub fn read_stimuli(text: &str, vocabulary: &Vocabulary) -> Result<Vec<Stimulus>, ReadError> {
    let mut alphabet = Alphabet::one_of_each(vocabulary);
    let word = read_over(text, vocabulary, &mut alphabet, read_word)?;
    Ok(alphabet.stimuli(&word))
}

/// Adds the inputs in `text` to `alphabet`, and then lets `read` read the text over that. So a
/// parameter's range may be of any size.
pub fn read_over<T>(
    text: &str,
    vocabulary: &Vocabulary,
    alphabet: &mut Alphabet,
    read: impl FnOnce(&str, &Names<InputId>) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    let with_parameters = vocabulary.events.ids();
    let with_parameters = with_parameters.filter(|&event| !vocabulary.parameters(event).is_empty());
    let longest_first =
        with_parameters.sorted_by_key(|&event| usize::MAX - vocabulary.events[event].len());
    let events = longest_first.collect_vec();
    let (mut tidy, mut refusals) = (String::with_capacity(text.len()), Vec::new());
    for piece in text.split_inclusive([')', '\n']) {
        let call = piece
            .strip_suffix(')')
            .and_then(|call| call.rsplit_once('('));
        let named = call.and_then(|(before, given)| {
            let mut fitting = events.iter().copied();
            let event = fitting.find(|&event| before.ends_with(&vocabulary.events[event]))?;
            Some((before.len() - vocabulary.events[event].len(), event, given))
        });
        let Some((start, event, given)) = named else {
            tidy.push_str(piece);
            continue;
        };
        match stimulus(vocabulary, event, &given.split(',').collect_vec()) {
            Ok(stimulus) => {
                let input = alphabet.intern(vocabulary, &stimulus);
                let name = &alphabet.names()[input];
                // Padded to the old length, so that later errors keep their places.
                let (before, quote) =
                    piece[..start].split_at(piece[..start].trim_end_matches('"').len());
                let padding = " ".repeat((piece.len() - start).saturating_sub(name.len()));
                tidy.extend([before, &padding, quote, name]);
            }
            Err(cause) => {
                refusals.push((tidy.len() + start..tidy.len() + piece.len(), cause));
                tidy.push_str(piece);
            }
        }
    }
    read(&tidy, alphabet.names()).map_err(|mut error| {
        for problem in &mut error.problems {
            let place = refusals.partition_point(|(span, _)| span.end <= problem.span.start);
            let refusal = refusals
                .get(place)
                .filter(|(span, _)| span.start < problem.span.end);
            if let Some((span, cause)) = refusal {
                (problem.span, problem.cause) = (span.clone(), cause.clone());
            }
        }
        error
    })
}

/// An input with its arguments. `given` are the arguments, as they stand between the parentheses.
pub fn stimulus(
    vocabulary: &Vocabulary,
    event: EventId,
    given: &[&str],
) -> Result<Stimulus, String> {
    let (name, parameters) = (&vocabulary.events[event], vocabulary.parameters(event));
    if parameters.is_empty() && !given.is_empty() {
        return Err(format!("`{name}` takes no values"));
    }
    if given.len() != parameters.len() {
        let names = parameters
            .iter()
            .map(|parameter| &parameter.name)
            .format(", ");
        return Err(format!("`{name}` needs a value for each of: {names}"));
    }
    let each = parameters.iter().zip(given);
    let arguments = each
        .map(|(parameter, text)| argument(parameter, text))
        .try_collect()?;
    Ok(Stimulus { event, arguments })
}

/// A parameter's value, with or without `name =` before it.
pub fn argument(parameter: &Parameter, text: &str) -> Result<Value, String> {
    let Parameter { name, domain } = parameter;
    let named = text
        .split_once('=')
        .filter(|(named, _)| named.trim() == name);
    let text = named.map_or(text, |(_, value)| value).trim();
    let value = match domain {
        Domain::Boolean => text.to_lowercase().parse::<bool>().ok().map(Value::from),
        Domain::Range { .. } | Domain::Unbounded => text.parse().ok(),
    };
    (value.filter(|value| domain.values().contains(value)))
        .ok_or_else(|| format!("{name} must be {domain}, not `{text}`"))
}
