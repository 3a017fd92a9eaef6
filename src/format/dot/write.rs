//! Writing DOT that Graphviz, AALpy and AutomataLib all read.
//!
//! AALpy reads line by line with patterns. It needs ids without quotes, keeps the spaces round a
//! slash, and knows no entities.

use std::borrow::Cow;
use std::io::{self, Write};

use super::labels::{EMPTY_NAME, without_entities};
use super::nodes::{NAMES, START};
use super::value::{KEYWORDS, entity};
use crate::draw::printable;
use crate::engine::model::{Automaton, Kind, Names, StateId};
use crate::format::draft::declarations;
use crate::format::label::{
    has_guard_or_assignment, is_acceptors_empty_move, is_empty_move, listed,
};
use crate::format::notation::EMPTY_MOVE;
use crate::format::words::quote;

/// AALpy wants `state|output`, and takes the first attribute whose name ends in `label`.
/// AutomataLib wants `state / output`, and takes `label` itself.
pub(super) const AALPY_LABEL: &str = "aalpy_label";

pub(in crate::format) fn write(machine: &Automaton, out: &mut impl Write) -> io::Result<()> {
    let is_renamed = !machine.states().iter().all(is_id);
    let ids = ids(machine.states());
    let inputs: Vec<_> = (machine.inputs().iter())
        .map(|name| input(name, machine.kind()))
        .collect();
    // If every label had a slash between spaces, that one would part the input from the output.
    let all_spaced =
        (machine.transitions().iter()).all(|t| machine.outputs()[t.output].contains(" / "));
    let outputs: Vec<_> = (machine.outputs().iter())
        .map(|name| output(name, all_spaced))
        .collect();
    writeln!(out, "digraph g {{")?;
    if !is_plainly_mealy(machine) {
        writeln!(out, "  kind={};", machine.kind().keyword())?;
    }
    if is_renamed {
        writeln!(out, "  {NAMES}=shown;")?;
    }
    let mut declarations = declarations(machine);
    if inputs.iter().any(|written| listed(written).len() > 1) {
        declarations.retain(|(key, _)| *key != "inputs");
        declarations.insert(
            0,
            (
                "inputs",
                itertools::join(machine.inputs().iter().map(quote), " "),
            ),
        );
    }
    for (key, value) in declarations {
        let value = hiding(escaped(&value, |_| false), &["->", "label"]);
        writeln!(out, "  {key}=\"{value}\";")?;
    }
    for (state, id) in machine.states().ids().zip(&ids) {
        let shape = if machine.is_accepting(state) {
            "doublecircle"
        } else {
            "circle"
        };
        let name = &machine.states()[state];
        match machine
            .state_output(state)
            .filter(|_| machine.kind() == Kind::Moore)
        {
            Some(output) => {
                let both = [name, &machine.outputs()[output]];
                let [name, output] = both.map(|part| on_node(part, |c| c == '|'));
                write!(out, "  {id} [{AALPY_LABEL}=\"{name}|{output}\" ")?;
                let [name, output] = both.map(|part| on_node(part, |c| "/|()[]{}".contains(c)));
                writeln!(out, "shape=\"{shape}\" label=\"{name} / {output}\"];")?;
            }
            None => {
                let name = if name.is_empty() {
                    EMPTY_NAME.into()
                } else {
                    on_node(name, |_| false)
                };
                writeln!(out, "  {id} [shape=\"{shape}\" label=\"{name}\"];")?;
            }
        }
    }
    for transition in machine.transitions() {
        let (source, target) = (
            &ids[transition.source.index()],
            &ids[transition.target.index()],
        );
        let input = (transition.input).map_or(EMPTY_MOVE[0], |input| &inputs[input.index()]);
        let (slash, output) = match machine.kind() {
            Kind::Mealy => ("/", &*outputs[transition.output.index()]),
            Kind::Moore | Kind::Acceptor => ("", ""),
        };
        for part in [
            "  ",
            source,
            " -> ",
            target,
            " [label=\"",
            input,
            slash,
            output,
            "\"];\n",
        ] {
            out.write_all(part.as_bytes())?;
        }
    }
    for (number, state) in machine.initial_states().iter().enumerate() {
        writeln!(out, "  {START}{number} [label=\"\" shape=\"none\"];")?;
        writeln!(out, "  {START}{number} -> {};", ids[state.index()])?;
    }
    writeln!(out, "}}")
}

/// Whether a reader would tell the kind from the labels alone.
fn is_plainly_mealy(machine: &Automaton) -> bool {
    let is_word = |name: &str| {
        name.chars()
            .all(|c| c.is_alphanumeric() || " _.,-()".contains(c))
    };
    let is_plain = |name| is_word(name) && !has_guard_or_assignment(&format!("a / {name}"));
    machine.kind() == Kind::Mealy
        && !machine.transitions().is_empty()
        && machine
            .states()
            .iter()
            .all(|name| !name.is_empty() && is_word(name))
        && machine
            .inputs()
            .iter()
            .chain(machine.outputs().iter())
            .all(is_plain)
}

/// The inside of a quoted string. Graphviz draws an entity as its character, while to a reader it
/// parts nothing, so the characters that `parts` picks are written as entities.
fn escaped(name: &str, parts: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Cow::Borrowed(name);
    }
    let holds_entity = without_entities(name) != name;
    let mut text = String::new();
    for (at, character) in name.char_indices() {
        let alone = &name[at..at + character.len_utf8()];
        let at_edge = at == 0 || at + alone.len() == name.len();
        match character {
            '\\' => text.push_str(r"\\"),
            _ if parts(character)
                || character == '"'
                || printable(alone) != alone
                || character.is_whitespace() && at_edge
                || character == '&' && holds_entity =>
            {
                text += &entity(character);
            }
            _ => text.push(character),
        }
    }
    Cow::Owned(text)
}

/// `text` with the first letter of each of `words` as an entity.
fn hiding<'t>(text: Cow<'t, str>, words: &[&str]) -> Cow<'t, str> {
    words
        .iter()
        .fold(text, |text, word| match text.contains(word) {
            true => {
                let hidden: String = word.chars().take(1).map(entity).collect();
                text.replace(word, &(hidden + &word[1..])).into()
            }
            false => text,
        })
}

/// As [`escaped`], without the words by which AALpy tells one kind of line from another.
fn on_node(name: &str, parts: impl Fn(char) -> bool) -> Cow<'_, str> {
    hiding(escaped(name, parts), &["->", START, "doublecircle"])
}

/// Whether a name can be an id as it is. AutomataLib takes no bare number.
fn is_id(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(name))
        && !name.contains(START)
        && !name.contains("doublecircle")
}

/// The names that can be ids, and for each other state `s` and its number.
fn ids(names: &Names<StateId>) -> Vec<Cow<'_, str>> {
    let id = |(number, name)| {
        if is_id(name) {
            return Cow::Borrowed(name);
        }
        let mut id = format!("s{number}");
        while names.find(&id).is_some() {
            id.push('_');
        }
        Cow::Owned(id)
    };
    names.iter().enumerate().map(id).collect()
}

/// Brackets that stay open would hide the slash or the commas of the rest of the label.
fn is_balanced(name: &str) -> bool {
    let depth = name
        .chars()
        .try_fold(0usize, |depth, character| match character {
            '(' | '[' | '{' => Some(depth + 1),
            ')' | ']' | '}' => depth.checked_sub(1),
            _ => Some(depth),
        });
    depth == Some(0)
}

fn input(name: &str, kind: Kind) -> Cow<'_, str> {
    if name.is_empty() {
        return EMPTY_NAME.into();
    }
    if is_empty_move(name) || kind == Kind::Acceptor && is_acceptors_empty_move(name) {
        return name.chars().map(entity).collect();
    }
    let is_open = !is_balanced(name);
    let parts = |c| c == '/' && kind == Kind::Mealy || is_open && ",()[]{}".contains(c);
    hiding(escaped(name, parts), &[START])
}

fn output(name: &str, hides_slash: bool) -> Cow<'_, str> {
    let is_one = is_balanced(name) && !(name.contains('/') && name.contains([',', ';']));
    let parts = |c| c == '/' && hides_slash || !is_one && "/()[]{}".contains(c);
    hiding(escaped(name, parts), &[START])
}
