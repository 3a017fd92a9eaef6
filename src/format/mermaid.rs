//! A machine without variables or nesting as a Mermaid state diagram.
//!
//! A comment names the kind, which the diagram alone does not tell, so that it reads back the same.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::{self, Write};

use super::error::span_of;
use super::label::is_empty_move;
use super::lines::all_lines;
use super::notation::EMPTY_MOVE;
use super::state_table::StateTable;
use super::{ReadError, draft};
use crate::engine::model::{ACCEPT, Automaton, Builder, Kind, OutputId, Transition};

/// Marks a diagram whose labels would be misread as the names of events.
pub(super) const PICTURE_ONLY: &str = "%% a picture of an extended machine";

pub(super) const HEADER: &str = "stateDiagram-v2";
const KIND: &str = "%% kind: ";
/// A space of no width, for a name of no characters.
const EMPTY_NAME: &str = "#8203;";

/// Text in which Mermaid finds no syntax, Markdown or HTML.
pub fn escape(name: &str) -> Cow<'_, str> {
    if name.is_empty() {
        return EMPTY_NAME.into();
    }
    let is_text = |&(at, c): &(usize, char)| match c {
        ' ' | '_' | '-' | '+' | '.' => {
            let is_word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
            is_word(name[..at].chars().next_back()) && is_word(name[at + 1..].chars().next())
        }
        _ => c.is_alphanumeric() || "(),!?'".contains(c) || c == '\u{200b}',
    };
    // Mermaid takes `direction LR` for a command wherever it stands.
    let is_command = |at: usize| name[..at].to_lowercase().ends_with("direction");
    let needs_code = |place: &(usize, char)| {
        !is_text(place) || EMPTY_MOVE.contains(&name) || place.1 == ' ' && is_command(place.0)
    };
    if !name.char_indices().any(|place| needs_code(&place)) {
        return name.into();
    }
    let spell = |place: (usize, char)| match needs_code(&place) {
        true => format!("#{};", u32::from(place.1)),
        false => place.1.to_string(),
    };
    name.char_indices().map(spell).collect()
}

/// The text that [`escape`] stands for.
pub fn unescape(text: &str) -> Cow<'_, str> {
    if text == EMPTY_NAME {
        return "".into();
    }
    if !text.contains('#') {
        return text.into();
    }
    let mut pieces = text.split('#');
    let first = pieces.next().unwrap_or_default().to_owned();
    let decode = |piece: &str| {
        let (code, rest) = piece.split_once(';')?;
        if let Ok(number) = code.parse() {
            return Some(format!("{}{rest}", char::from_u32(number)?));
        }
        let entity = format!("&{code};");
        let named = html_escape::decode_html_entities(&entity);
        (named.chars().count() == 1).then(|| format!("{named}{rest}"))
    };
    pieces
        .fold(first, |all, piece| {
            all + &decode(piece).unwrap_or_else(|| format!("#{piece}"))
        })
        .into()
}

/// The line that names a state. Here and below, text is [escaped](escape) already.
pub(super) fn state_line(state: usize, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(f, "state \"{text}\" as n{state}"))
}

pub(super) fn start_line(state: usize) -> impl Display {
    fmt::from_fn(move |f| write!(f, "[*] --> n{state}"))
}

pub(super) fn end_line(state: usize) -> impl Display {
    fmt::from_fn(move |f| write!(f, "n{state} --> [*]"))
}

pub(super) fn arrow_line(
    source: usize,
    target: usize,
    label: Option<impl Display>,
) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "n{source} --> n{target}")?;
        label.iter().try_for_each(|label| write!(f, " : {label}"))
    })
}

pub(super) fn write(machine: &Automaton, out: &mut impl Write) -> io::Result<()> {
    let inputs: Vec<_> = machine.inputs().iter().map(escape).collect();
    let outputs: Vec<_> = machine.outputs().iter().map(escape).collect();
    writeln!(out, "{HEADER}\n  {KIND}{}", machine.kind().keyword())?;
    for (key, value) in draft::declarations(machine) {
        writeln!(out, "  %% {key}: {}", value)?;
    }
    for (state, name) in machine
        .states()
        .ids()
        .zip(machine.states().iter().map(escape))
    {
        let shown = machine
            .state_output(state)
            .filter(|_| machine.kind() == Kind::Moore);
        let shown = shown
            .map(|output| format!(" / {}", outputs[output.index()]))
            .unwrap_or_default();
        writeln!(
            out,
            "  {}",
            state_line(state.index(), format_args!("{name}{shown}"))
        )?;
    }
    for state in machine.initial_states() {
        writeln!(out, "  {}", start_line(state.index()))?;
    }
    for transition in machine.transitions() {
        let (source, target) = (transition.source.index(), transition.target.index());
        let input = (transition.input).map_or(EMPTY_MOVE[0], |input| &inputs[input.index()]);
        write!(out, "  {}", arrow_line(source, target, Some(input)))?;
        match machine.kind() {
            Kind::Mealy => writeln!(out, " / {}", outputs[transition.output.index()])?,
            Kind::Moore | Kind::Acceptor => writeln!(out)?,
        }
    }
    let mut accepting = machine
        .states()
        .ids()
        .filter(|&state| machine.is_accepting(state));
    accepting.try_for_each(|state| writeln!(out, "  {}", end_line(state.index())))
}

/// Whether the diagram names one of our plain kinds under its header.
pub(super) fn is_plain(text: &str) -> bool {
    let mut lines = all_lines(text);
    let kind = |line: &str| draft::kind_named(line.strip_prefix(KIND)?);
    lines.next() == Some(HEADER) && lines.next().and_then(kind).is_some()
}

pub(super) fn read(text: &str, notes: &mut Vec<String>) -> Result<Automaton, ReadError> {
    let mut builder = Builder::new(Kind::Mealy);
    let mut ids = StateTable::for_size(text.len());
    ReadError::gather(all_lines(text).skip(1).map(|line| {
        let span = span_of(line, text);
        if let Some(comment) = line.strip_prefix("%%") {
            return match comment.trim_start().split_once(':') {
                Some((key, value))
                    if draft::DECLARATIONS.contains(&key) && ids.names.is_empty() =>
                {
                    draft::declare(&mut builder, key, value, span)
                }
                _ => Ok(()),
            };
        }
        statement(line, &mut ids, &mut builder).ok_or_else(|| {
            let cause = "this is no state or transition of a plain machine; without its \
                         `%% kind:` line the diagram is read as a statechart";
            ReadError::at(span, cause)
        })
    }))?;
    draft::finish(builder, notes)
}

/// The two sides of a label's slash, where `has_output`.
fn cut(label: &str, has_output: bool, builder: &mut Builder) -> Option<(usize, OutputId)> {
    let (name, output) = label.split_once('/').unwrap_or((label, ""));
    if !has_output {
        return (name == label).then(|| (label.len(), OutputId::default()));
    }
    Some((
        name.trim_end().len(),
        builder.outputs.intern(&unescape(output.trim())),
    ))
}

fn statement(line: &str, ids: &mut StateTable, builder: &mut Builder) -> Option<()> {
    if let Some(rest) = line.strip_prefix("state \"") {
        let (label, id) = rest.split_once("\" as ")?;
        let (length, output) = cut(label, builder.kind == Kind::Moore, builder)?;
        let state = builder.states.intern(&unescape(&label[..length]));
        builder.set_state_output(state, output);
        return (ids.intern(id.trim()) == state && ids.names.len() == state.index() + 1)
            .then_some(());
    }
    if line.starts_with("direction ") {
        return Some(());
    }
    let (ends, label) = line.split_once(':').unwrap_or((line, ""));
    let (source, target) = ends.split_once('>')?;
    let source = source.strip_suffix("--")?;
    let kind = builder.kind;
    let mut state = |id: &str| {
        ids.find(id).or_else(|| {
            let is_id = id.chars().all(|c| c.is_alphanumeric() || c == '_');
            is_id
                .then(|| ids.intern(id))
                .filter(|&state| state == builder.states.intern(id))
        })
    };
    match (source.trim(), target.trim()) {
        ("[*]", target) => {
            let state = state(target)?;
            builder.initial.push(state);
        }
        (source, "[*]") if kind == Kind::Acceptor => {
            let state = state(source)?;
            builder.set_state_output(state, ACCEPT);
        }
        (source, target) => {
            let (source, target, label) = (state(source)?, state(target)?, label.trim());
            let (length, output) = cut(label, builder.kind == Kind::Mealy, builder)?;
            let input = Some(&label[..length]).filter(|input| !is_empty_move(input));
            if label.contains(['[', '=']) {
                return None;
            }
            let input = input.map(|input| builder.inputs.intern(&unescape(input)));
            builder.transitions.push(Transition {
                source,
                input,
                output,
                target,
            });
        }
    }
    Some(())
}
