//! Writing DOT in the dialect that most tools for learning and testing read.

use std::borrow::Cow;
use std::io::{self, Write};

use super::labels::{EMPTY_NAME, without_entities};
use super::nodes::START;
use super::value::entity;
use crate::draw::printable;
use crate::engine::model::{Automaton, Kind};
use crate::format::draft::declarations;
use crate::format::label::{cut_outside, has_guard_or_assignment, is_acceptors_empty_move};
use crate::format::notation::EMPTY_MOVE;

pub(in crate::format) fn write(machine: &Automaton, out: &mut impl Write) -> io::Result<()> {
    let ids: Vec<_> = machine.states().iter().map(id).collect();
    let inputs: Vec<_> = machine.inputs().iter().map(input).collect();
    let outputs: Vec<_> = machine.outputs().iter().map(output).collect();
    writeln!(out, "digraph g {{")?;
    if !is_plainly_mealy(machine) {
        writeln!(out, "  kind={};", machine.kind().keyword())?;
    }
    for (key, value) in declarations(machine) {
        writeln!(out, "  {key}=\"{}\";", escaped(&value, |_| false))?;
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
            Some(own) => {
                let [name, own] = [name, &machine.outputs()[own]]
                    .map(|part| escaped(part, |c| "/|()[]{}".contains(c)));
                writeln!(out, "  {id} [shape=\"{shape}\" label=\"{name} / {own}\"];")?;
            }
            None if name.is_empty() => writeln!(out, "  {id} [shape=\"{shape}\"];")?,
            None => writeln!(
                out,
                "  {id} [shape=\"{shape}\" label=\"{}\"];",
                escaped(name, |_| false)
            )?,
        }
    }
    for transition in machine.transitions() {
        let (source, target) = (
            &ids[transition.source.index()],
            &ids[transition.target.index()],
        );
        let input = (transition.input).map_or(EMPTY_MOVE[0], |input| &inputs[input.index()]);
        let (slash, output) = match machine.kind() {
            Kind::Mealy => (" / ", &*outputs[transition.output.index()]),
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
        let own = &name[at..at + character.len_utf8()];
        let at_edge = at == 0 || at + own.len() == name.len();
        match character {
            '"' | '\\' => text.extend(['\\', character]),
            _ if parts(character)
                || printable(own) != own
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

fn id(name: &str) -> Cow<'_, str> {
    const KEYWORDS: [&str; 6] = ["node", "edge", "graph", "digraph", "subgraph", "strict"];
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    let is_word = !name.starts_with(|c: char| c.is_ascii_digit())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(name));
    match name {
        "" => format!("\"{EMPTY_NAME}\"").into(),
        _ if name.starts_with(START) => format!("\"{}\"", escaped(name, |c| c == '_')).into(),
        _ if is_number || is_word => name.into(),
        _ => format!("\"{}\"", escaped(name, |_| false)).into(),
    }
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

fn input(name: &str) -> Cow<'_, str> {
    if name.is_empty() {
        return EMPTY_NAME.into();
    }
    if is_acceptors_empty_move(name) {
        return name.chars().map(entity).collect();
    }
    let is_one = is_balanced(name) && cut_outside(name, b',').is_none();
    escaped(name, |c| c == '/' || !is_one && ",()[]{}".contains(c))
}

fn output(name: &str) -> Cow<'_, str> {
    let is_one = is_balanced(name) && !(name.contains('/') && name.contains([',', ';']));
    escaped(name, |c| !is_one && "/()[]{}".contains(c))
}
