//! The machine file of an extended machine, or of a mutation machine.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::{Inputs, Variables};
use crate::engine::model::efsm::{Efsm, EfsmTransition, EfsmTransitionId};
use crate::format::notation::Cursor;
use crate::format::toml::{Declared, Document, Nothing, OneOrMany, Text};
use crate::format::{ReadError, draft, toml as file};

/// Starts a line that is an alternative to the transition above it.
const ALTERNATIVE: &str = "| ";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
    initial: Option<Spanned<OneOrMany>>,
    default_output: Option<Text>,
    transitions: Vec<Spanned<String>>,
    states: Declared<Nothing>,
    inputs: Inputs,
    outputs: Declared<Nothing>,
    variables: Variables,
}

/// Whether the file says that it holds an extended machine, or has what only such a file has.
/// A Mealy machine with alternatives is read as an extended machine without variables.
pub(in crate::format) fn is_meant(document: &Document<'_>) -> bool {
    let has_alternatives = || {
        let lines = document.get("transitions").and_then(|all| all.as_array());
        let mut texts = (lines.into_iter().flatten()).filter_map(|line| line.get_ref().as_str());
        texts.any(|text| text.trim_start().starts_with(ALTERNATIVE))
    };
    match document.kind() {
        Some((kind, _)) => kind == "efsm" || (kind == "mealy" && has_alternatives()),
        None => document.get("variables").is_some() || has_alternatives(),
    }
}

pub(in crate::format) fn read(
    document: Document<'_>,
    notes: &mut Vec<String>,
) -> Result<Efsm, ReadError> {
    let text = document.text;
    let file: File = document.fields()?;
    let mut machine = Efsm {
        vocabulary: super::vocabulary(&file.inputs, &file.outputs, &file.variables)?,
        states: file.states.names().collect(),
        default_output: file.default_output.map(|name| name.0),
        ..Efsm::default()
    };
    ReadError::gather(file.transitions.iter().map(|line| {
        let added = add_line(line.get_ref(), &mut machine);
        added.map_err(|error| error.inside(line.get_ref(), line.span(), text))
    }))?;
    if let Some(initial) = &file.initial {
        let [name] = &initial.get_ref().0[..] else {
            let cause = "an extended machine has exactly one initial state";
            return Err(ReadError::at(initial.span(), cause));
        };
        if machine.states.is_empty() {
            machine.states.intern(name);
        }
        machine.initial = draft::known_state(&machine.states, name, initial.span())?;
    } else if machine.states.is_empty() {
        return Err(ReadError::at(0..0, "the file has no states"));
    } else {
        let first = machine
            .transitions
            .first()
            .map(|transition| transition.source);
        machine.initial = first.unwrap_or_default();
        let name = &machine.states[machine.initial];
        notes.push(format!("{}; took {name}", draft::UNMARKED_INITIAL));
    }
    Ok(machine)
}

/// Adds a transition that is written as in a file, with any new states, inputs and outputs.
pub fn add_line(line: &str, machine: &mut Efsm) -> Result<(), ReadError> {
    let mut cursor = Cursor::new(line);
    let is_alternative = cursor.eat(ALTERNATIVE);
    let transition = transition(&mut cursor, machine)?;
    if !is_alternative {
        machine.transitions.push(transition);
        return Ok(());
    }
    let above = machine.transitions.last();
    if above
        .is_none_or(|above| (above.source, above.event) != (transition.source, transition.event))
    {
        let cause = "an alternative stands below its transition, and has the same source and input";
        return Err(ReadError::at(0..line.len(), cause));
    }
    let above = EfsmTransitionId::new(machine.transitions.len() - 1);
    machine.alternatives.push((above, transition));
    Ok(())
}

fn transition(cursor: &mut Cursor<'_>, machine: &mut Efsm) -> Result<EfsmTransition, ReadError> {
    let (source, target) = cursor.ends()?;
    let [source, target] = [source, target].map(|name| machine.states.intern(&name.text));
    super::read_label(cursor, &mut machine.vocabulary, (source, target))
}

pub(in crate::format) fn write(machine: &Efsm, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "kind = \"efsm\"")?;
    let initial = file::string(&machine.states[machine.initial]);
    writeln!(out, "initial = {initial}")?;
    if let Some(output) = &machine.default_output {
        writeln!(out, "default_output = {}", file::string(output))?;
    }
    let written = machine
        .numbered_transitions()
        .map(|(id, transition)| (id, false, transition));
    let others = (machine.alternatives.iter()).map(|(id, transition)| (*id, true, transition));
    let all = written.chain(others).sorted_by_key(|line| (line.0, line.1));
    let lines = all.clone().map(|(_, is_alternative, transition)| {
        let line = super::write_transition(machine, transition);
        match is_alternative {
            true => format!("{ALTERNATIVE}{line}"),
            false => line,
        }
    });
    file::write_transitions(lines, out)?;
    let uses = all.flat_map(|(.., transition)| [transition.source, transition.target]);
    if !draft::come_up_in_order(&machine.states, uses) {
        file::declare("states", &machine.states, out)?;
    }
    super::write_vocabulary(&machine.vocabulary, out)
}
