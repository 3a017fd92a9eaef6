//! The `.fsm` files of Tomsk's tools: a header, then `state input target output` a line.

use itertools::Itertools;

use super::error::span_of;
use super::lines::content_lines;
use super::state_table::StateTable;
use super::{ReadError, did_you_mean, draft};
use crate::engine::model::{Automaton, Builder, Id, Kind, Names, Transition};

const KEYS: [&str; 6] = ["f", "s", "i", "o", "n0", "p"];

/// A line of the header such as `s 2` or `s 2 ON OFF`.
#[derive(Clone, Default)]
struct Declared<'a> {
    count: Option<usize>,
    names: Vec<&'a str>,
}

pub(super) fn is_header(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace();
    let is_key = |word: &str| KEYS[..2].iter().any(|key| key.eq_ignore_ascii_case(word));
    words.next().is_some_and(is_key) && words.next().is_some_and(|n| n.parse::<u64>().is_ok())
}

pub(super) fn read(text: &str, notes: &mut Vec<String>) -> Result<Automaton, ReadError> {
    let error = |part: &str, cause: String| ReadError::at(span_of(part, text), cause);
    let mut rows = content_lines(text).peekable();
    let mut header: [Option<Declared<'_>>; 6] = Default::default();
    while let Some(&line) = rows.peek() {
        let mut words = line.split_ascii_whitespace();
        let first = words.next().unwrap_or_default();
        let key = KEYS.iter().position(|key| key.eq_ignore_ascii_case(first));
        let Some(key) = key.filter(|&key| header[key].is_none()) else {
            break;
        };
        let count = match KEYS[key] {
            "n0" => None,
            _ => {
                let count = words.next().and_then(|count| count.parse().ok());
                let count = count
                    .ok_or_else(|| error(line, format!("expected a number after `{first}`")))?;
                draft::check_size(count, span_of(line, text))?;
                Some(count)
            }
        };
        if key == 0 && count != Some(0) {
            return Err(error(
                line,
                "only `F 0`, a machine without timeouts, is read".into(),
            ));
        }
        let names = words.collect();
        header[key] = Some(Declared { count, names });
        rows.next();
    }
    let [_, states, inputs, outputs, initial, promised] = header.map(Option::unwrap_or_default);

    let columns = [&states, &inputs, &outputs];
    let mut builder = transitions(rows.clone(), columns, [true; 2], text)?;
    // A header without names mostly means numbers from 0. Rows that go past those have their own.
    let fits = [states.holds(&builder.states), inputs.holds(&builder.inputs)];
    if fits != [true; 2] {
        builder = transitions(rows, columns, fits, text)?;
    }
    for name in initial.names {
        let state = draft::known_state(&builder.states, name, span_of(name, text))?;
        builder.initial.push(state);
    }
    let counts = [
        ("states", states.count, builder.states.len()),
        ("inputs", inputs.count, builder.inputs.len()),
        ("transitions", promised.count, builder.transitions.len()),
    ];
    for (what, declared, found) in counts {
        if let Some(declared) = declared.filter(|&declared| declared != found) {
            notes.push(format!(
                "the header promises {declared} {what}, but the file has {found}"
            ));
        }
    }
    draft::finish(builder, notes)
}

fn transitions<'a>(
    rows: impl Iterator<Item = &'a str>,
    [states, inputs, outputs]: [&Declared<'_>; 3],
    are_numbered: [bool; 2],
    text: &str,
) -> Result<Builder, ReadError> {
    let mut builder = Builder::new(Kind::Mealy);
    let mut table = StateTable::for_size(text.len());
    table.names = states.alphabet(are_numbered[0], text);
    builder.inputs = inputs.alphabet(are_numbered[1], text);
    builder.outputs = outputs.alphabet(false, text);
    ReadError::gather(rows.map(|row| {
        let Some((source, input, target, output)) = row.split_ascii_whitespace().collect_tuple()
        else {
            let cause = "expected four fields: state, input, target, output";
            return Err(ReadError::at(span_of(row, text), cause));
        };
        let transition = Transition {
            source: table.intern(source),
            input: Some(builder.inputs.intern(input)),
            target: table.intern(target),
            output: builder.outputs.intern(output),
        };
        builder.transitions.push(transition);
        states.check(transition.source, source, text)?;
        states.check(transition.target, target, text)?;
        inputs.check(transition.input.unwrap_or_default(), input, text)?;
        outputs.check(transition.output, output, text)
    }))?;
    builder.states = table.names;
    Ok(builder)
}

impl Declared<'_> {
    fn alphabet<I: Id>(&self, is_numbered: bool, text: &str) -> Names<I> {
        match self.count {
            Some(count) if is_numbered && self.names.is_empty() && count <= text.len() => {
                Names::numbered("", count)
            }
            _ => self.names.iter().collect(),
        }
    }

    fn holds<I: Id>(&self, names: &Names<I>) -> bool {
        self.count.is_none_or(|count| names.len() <= count)
    }

    #[inline]
    fn check(&self, id: impl Id, name: &str, text: &str) -> Result<(), ReadError> {
        if self.names.is_empty() || id.index() < self.names.len() {
            return Ok(());
        }
        let hint = did_you_mean(name, self.names.iter().copied());
        let cause = format!("the header does not list `{name}`{hint}");
        Err(ReadError::at(span_of(name, text), cause))
    }
}
