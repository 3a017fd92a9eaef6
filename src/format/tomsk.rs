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

    let mut builder = Builder::new(Kind::Mealy);
    let mut table = StateTable::for_size(text.len());
    let column = |at| {
        rows.clone()
            .filter_map(move |row| row.split_ascii_whitespace().nth(at))
    };
    table.names = states.alphabet(column(0).chain(column(2)), text);
    builder.inputs = inputs.alphabet(column(1), text);
    builder.outputs = outputs.names.iter().collect();
    ReadError::gather(rows.clone().map(|row| {
        let Some((source, input, target, output)) = row.split_ascii_whitespace().collect_tuple()
        else {
            return Err(error(
                row,
                "expected four fields: state, input, target, output".into(),
            ));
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

impl Declared<'_> {
    /// The listed names, else the numbers from 0 if the rows use no others, else none as yet.
    fn alphabet<'t, I: Id>(&self, mut uses: impl Iterator<Item = &'t str>, text: &str) -> Names<I> {
        let count = self.count.filter(|&count| count <= text.len()).unwrap_or(0);
        let is_numbered = |name: &str| {
            (name == "0" || !name.starts_with(['0', '+']))
                && name.parse().is_ok_and(|number: usize| number < count)
        };
        if self.names.is_empty() && uses.all(is_numbered) {
            return Names::numbered("", count);
        }
        self.names.iter().collect()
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
