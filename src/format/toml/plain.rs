//! Reading a Mealy machine, Moore machine or acceptor.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::{Declared, Document, Nothing, OneOrMany, Text};
use crate::engine::model::{ACCEPT, Automaton, Builder, Kind, StateId};
use crate::format::notation::Cursor;
use crate::format::{ReadError, draft};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
    initial: Option<Spanned<OneOrMany>>,
    accepting: Option<Spanned<OneOrMany>>,
    default_output: Option<Text>,
    transitions: Vec<Spanned<String>>,
    states: Declared<State>,
    inputs: Declared<Nothing>,
    outputs: Declared<Nothing>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "`{}`, or `{ output = \"x\" }`")]
struct State {
    output: Option<Text>,
}

impl File {
    fn implied_kind(&self) -> Kind {
        if self.accepting.is_some() {
            Kind::Acceptor
        } else if self.states.0.iter().any(|(_, own)| own.output.is_some()) {
            Kind::Moore
        } else {
            Kind::Mealy
        }
    }
}

pub(super) fn read(
    document: Document<'_>,
    kind: Option<Kind>,
    notes: &mut Vec<String>,
) -> Result<Automaton, ReadError> {
    let text = document.text;
    let file: File = document.fields()?;
    let mut builder = Builder::new(kind.unwrap_or_else(|| file.implied_kind()));
    builder.states = file.states.names().collect();
    builder.inputs = file.inputs.names().collect();
    builder.outputs = file.outputs.names().collect();
    builder.default_output = file.default_output.map(|name| name.0);
    for (name, state) in &file.states.0 {
        let Some(Text(output)) = &state.output else {
            continue;
        };
        if builder.kind != Kind::Moore {
            let cause = "a state has an `output` only with `kind = \"moore\"`";
            return Err(ReadError::at(name.span(), cause));
        }
        let state = builder.states.intern(name.get_ref());
        let output = builder.outputs.intern(output);
        builder.set_state_output(state, output);
    }
    builder.transitions.reserve_exact(file.transitions.len());
    ReadError::gather(file.transitions.iter().map(|line| {
        let added = add_transition(line.get_ref(), &mut builder);
        added.map_err(|error| error.inside(line.get_ref(), line.span(), text))
    }))?;
    if let Some(initial) = &file.initial {
        if builder.states.is_empty() {
            builder.states = initial.get_ref().0.iter().collect();
        }
        builder.initial = known_states(initial, &builder)?;
    }
    if let Some(accepting) = &file.accepting {
        if builder.kind != Kind::Acceptor {
            let cause = "there are `accepting` states only with `kind = \"acceptor\"`";
            return Err(ReadError::at(accepting.span(), cause));
        }
        for state in known_states(accepting, &builder)? {
            builder.set_state_output(state, ACCEPT);
        }
    }
    draft::finish(builder, notes)
}

fn known_states(names: &Spanned<OneOrMany>, builder: &Builder) -> Result<Vec<StateId>, ReadError> {
    let find = |name: &String| draft::known_state(&builder.states, name, names.span());
    names.get_ref().0.iter().map(find).collect()
}

/// `source -> target : input, input / output, output`, where each part after the target is optional.
pub(super) fn add_transition(line: &str, builder: &mut Builder) -> Result<(), ReadError> {
    let mut cursor = Cursor::new(line);
    let (source, target) = cursor.ends()?;
    let mut inputs = Vec::new();
    let mut more = !cursor.at_end() && !cursor.rest().starts_with('/');
    while more {
        let input = cursor.name("an input")?;
        inputs.push((!input.is_empty_move()).then_some(input.text));
        more = cursor.eat(",");
    }
    if inputs.is_empty() {
        inputs.push(None);
    }
    let mut output = Cow::Borrowed("");
    if builder.kind == Kind::Mealy && cursor.eat("/") && !cursor.at_end() {
        output = cursor.name("an output")?.text;
        while cursor.eat(",") || cursor.eat(";") {
            *output.to_mut() += &format!(", {}", cursor.name("an output")?.text);
        }
    }
    if !cursor.at_end() {
        return Err(cursor.error(why_not_here(cursor.rest(), builder.kind)));
    }
    for input in inputs {
        builder.add(&source.text, input.as_deref(), &output, &target.text);
    }
    Ok(())
}

fn why_not_here(rest: &str, kind: Kind) -> &'static str {
    match (rest.chars().next(), kind) {
        (Some('/'), Kind::Moore) => {
            "a Moore machine's outputs belong to its states: under [states], write \
             `name = { output = \"x\" }`"
        }
        (Some('/'), Kind::Acceptor) => "an acceptor has no outputs",
        (Some('(' | '[' | '='), _) => {
            "parameters, guards and assignments need `kind = \"efsm\"`; if this is part of a \
             name, put the name in double quotes"
        }
        _ => {
            "the transition should end here; a name with spaces or punctuation goes in double quotes"
        }
    }
}
