//! A transition a line: `s -- i / o -> t`, or the Prague course's `transition: s -> i/o -> t`.

use super::error::span_of;
use super::label::{cut_outside, has_guard_or_assignment, is_empty_move};
use super::lines::content_lines;
use super::prague::{self, Title};
use super::state_table::StateTable;
use super::{ReadError, draft};
use crate::engine::model::{Automaton, Builder, InputId, Kind, OutputId, Transition};

use rustc_hash::FxHashMap;

/// The source, the label and the target of a line.
fn parts(line: &str) -> Option<[&str; 3]> {
    let line = after_keyword(line).unwrap_or(line);
    let last = line.as_bytes().windows(2).rposition(|pair| pair == b"->")?;
    let (before, target) = (&line[..last], &line[last + 2..]);
    let is_arrow = |pair: &[u8]| pair == b"--" || pair == b"->";
    let first = before.as_bytes().windows(2).position(is_arrow)?;
    let label = &before[first + 2..];
    let label = label.strip_suffix(" -").unwrap_or(label);
    let parts = [&before[..first], label, target].map(str::trim);
    parts.iter().all(|part| !part.is_empty()).then_some(parts)
}

fn title(line: &str) -> Option<(Title, &str)> {
    let (key, value) = line.split_once(':')?;
    Some((Title::named(key)?, value.trim()))
}

pub(super) fn is_transition(line: &str) -> bool {
    parts(line).is_some_and(|[source, label, _]| {
        label.contains('/')
            && !source.contains(['"', '\t', ';', '/'])
            && cut_outside(source, b',').is_none()
    })
}

/// Whether a line near the top starts with the course's `transition:`.
pub(super) fn is_course_text(text: &str) -> bool {
    content_lines(text)
        .take(8)
        .any(|line| after_keyword(line).is_some())
}

#[inline]
fn after_keyword(line: &str) -> Option<&str> {
    const KEYWORD: &str = "transition";
    let (start, rest) = line.split_at_checked(KEYWORD.len())?;
    start
        .eq_ignore_ascii_case(KEYWORD)
        .then_some(rest)?
        .trim_start()
        .strip_prefix(':')
}

pub(super) fn read(text: &str, notes: &mut Vec<String>) -> Result<Automaton, ReadError> {
    let mut builder = Builder::new(Kind::Mealy);
    let mut states = StateTable::for_size(text.len());
    let mut labels: FxHashMap<&str, (Option<InputId>, OutputId)> = FxHashMap::default();
    let mut entry = None;
    ReadError::gather(content_lines(text).map(|line| {
        let Some([source, label, target]) = parts(line) else {
            match title(line) {
                Some((Title::Entry, name)) => entry = Some((name, span_of(name, text))),
                Some((Title::Exit, _)) => {}
                Some((Title::DefaultOutput, name)) => builder.default_output = Some(name.into()),
                None if builder.transitions.is_empty() && !line.contains(['/', '>']) => {
                    notes.push(format!("took `{line}` as a title"));
                }
                None => {
                    let cause = "expected a transition: `state -- input / output -> target`";
                    return Err(ReadError::at(span_of(line, text), cause));
                }
            }
            return Ok(());
        };
        let (input, output) = match labels.get(label) {
            Some(&known) => known,
            None => {
                let meaning = meaning(label, &mut builder);
                let meaning =
                    meaning.map_err(|cause| ReadError::at(span_of(label, text), cause))?;
                *labels.entry(label).or_insert(meaning)
            }
        };
        builder.transitions.push(Transition {
            source: states.intern(source),
            input,
            output,
            target: states.intern(target),
        });
        draft::check_size(builder.transitions.len(), span_of(line, text))
    }))?;
    builder.states = states.names;
    draft::note_strays(&builder, notes);
    prague::finish(builder, entry, notes)
}

fn meaning(
    label: &str,
    builder: &mut Builder,
) -> Result<(Option<InputId>, OutputId), &'static str> {
    let (input, output) = cut_outside(label, b'/').ok_or("expected `input / output`")?;
    if has_guard_or_assignment(label) {
        return Err(
            "this has a guard or an assignment; write such a machine in TOML, with `kind = \"efsm\"`",
        );
    }
    let input = (!is_empty_move(input)).then(|| builder.inputs.intern(input));
    Ok((input, builder.outputs.intern(output)))
}
