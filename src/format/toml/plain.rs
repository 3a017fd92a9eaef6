//! Reading a Mealy machine, Moore machine or acceptor.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::runs::Runs;
use super::{Declared, Document, Nothing, OneOrMany, Text};
use crate::engine::model::{
    ACCEPT, Automaton, Builder, InputId, Kind, OutputId, StateId, Transition,
};
use crate::format::notation::Cursor;
use crate::format::state_table::StateTable;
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

/// `runs` holds the lines that were taken out of `document`; they come first in their lists.
pub(super) fn read(
    document: Document<'_>,
    runs: Runs<'_>,
    kind: Option<Kind>,
    notes: &mut Vec<String>,
) -> Result<Automaton, ReadError> {
    let text = document.text;
    let file: File = document.fields()?;
    let declared = || {
        let parsed = file.states.0.iter().map(|(name, state)| {
            let output = state.output.as_ref().map(|output| output.0.as_str());
            (name.get_ref().as_str(), output, name.span())
        });
        runs.states()
            .map(|(name, output)| (name, output, 0..0))
            .chain(parsed)
    };
    let kind = kind.unwrap_or_else(|| match file.accepting {
        Some(_) => Kind::Acceptor,
        None if declared().any(|(_, output, _)| output.is_some()) => Kind::Moore,
        None => Kind::Mealy,
    });
    let mut builder = Builder::new(kind);
    let mut states = StateTable::for_size(text.len() + runs.size());
    builder.inputs = file.inputs.names().collect();
    builder.outputs = file.outputs.names().collect();
    builder.default_output = file.default_output.as_ref().map(|name| name.0.clone());
    for (place, (name, output, span)) in declared().enumerate() {
        let state = states.intern(name);
        if state.index() != place {
            return Err(ReadError::at(span, "this state is declared twice"));
        }
        if let Some(output) = output {
            if kind != Kind::Moore {
                let cause = "a state has an `output` only with `kind = \"moore\"`";
                return Err(ReadError::at(span, cause));
            }
            let output = builder.outputs.intern(output);
            builder.set_state_output(state, output);
        }
    }
    let mut meanings = Meanings::default();
    let parsed = file
        .transitions
        .iter()
        .map(|line| (line.get_ref().as_str(), line.span()));
    let lines = runs.transitions().map(|line| (line, 0..0)).chain(parsed);
    ReadError::gather(lines.map(|(line, span)| {
        let added = add_transitions(line, &mut meanings, &mut states, &mut builder);
        added.map_err(|error| error.inside(line, span, text))
    }))?;
    builder.states = states.names;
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

/// What each different label stands for. A large machine has few of them.
type Meanings<'a> = FxHashMap<&'a str, Vec<(Option<InputId>, OutputId)>>;

fn add_transitions<'a>(
    line: &'a str,
    meanings: &mut Meanings<'a>,
    states: &mut StateTable,
    builder: &mut Builder,
) -> Result<(), ReadError> {
    let mut cursor = Cursor::new(line);
    let (source, target) = cursor.ends()?;
    let meaning = match meanings.entry(cursor.rest()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => {
            let Label { inputs, output } = label(cursor, builder.kind)?;
            let output = match builder.kind {
                Kind::Mealy => builder.outputs.intern(&output),
                Kind::Moore | Kind::Acceptor => OutputId::default(),
            };
            let ids = inputs
                .iter()
                .map(|input| Some(builder.inputs.intern(input.as_ref()?)));
            new.insert(ids.map(|input| (input, output)).collect())
        }
    };
    let (source, target) = (states.intern(&source.text), states.intern(&target.text));
    let transitions = meaning.iter().map(|&(input, output)| Transition {
        source,
        input,
        output,
        target,
    });
    builder.transitions.extend(transitions);
    Ok(())
}

pub(super) struct Label<'a> {
    pub inputs: Vec<Option<Cow<'a, str>>>,
    pub output: Cow<'a, str>,
}

/// `input, input / output, output`, where either side may be left out.
pub(super) fn label(mut cursor: Cursor<'_>, kind: Kind) -> Result<Label<'_>, ReadError> {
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
    if kind == Kind::Mealy && cursor.eat("/") && !cursor.at_end() {
        output = cursor.name("an output")?.text;
        while cursor.eat(",") || cursor.eat(";") {
            *output.to_mut() += &format!(", {}", cursor.name("an output")?.text);
        }
    }
    if !cursor.at_end() {
        return Err(cursor.error(why_not_here(cursor.rest(), kind)));
    }
    Ok(Label { inputs, output })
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
