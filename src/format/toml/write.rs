//! Writing our own machine file.

use std::borrow::Cow;
use std::io::{self, Write};

use itertools::Itertools;

use crate::engine::model::{Automaton, Id, Kind, Names};
use crate::format::draft::{come_up_in_order, inputs_need_declaring, outputs_need_declaring};
use crate::format::notation::{EMPTY_MOVE, spell};

/// A TOML string.
pub fn string(text: &str) -> String {
    if text.contains(['"', '\\']) && !text.contains('\'') && crate::draw::printable(text) == text {
        return format!("'{text}'");
    }
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if character.is_control() => quoted += &format!("\\u{:04X}", character as u32),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// A TOML key.
pub fn key(name: &str) -> Cow<'_, str> {
    let bare = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    if !name.is_empty() && name.bytes().all(bare) {
        return Cow::Borrowed(name);
    }
    Cow::Owned(string(name))
}

/// A TOML list of strings, on one line.
pub fn list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    format!("[{}]", names.into_iter().map(string).format(", "))
}

/// Writes `transitions = [...]`, one a line.
pub fn write_transitions(
    lines: impl IntoIterator<Item = String>,
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out, "transitions = [")?;
    for line in lines {
        writeln!(out, "  {},", string(&line))?;
    }
    writeln!(out, "]")
}

pub(in crate::format) fn write(machine: &Automaton, out: &mut impl Write) -> io::Result<()> {
    let (states, transitions) = (machine.states(), machine.transitions());
    writeln!(out, "kind = {}", string(machine.kind().keyword()))?;
    match machine.initial_states() {
        &[only] => writeln!(out, "initial = {}", string(&states[only]))?,
        several => writeln!(out, "initial = {}", list(states.spell(several)))?,
    }
    if machine.kind() == Kind::Acceptor {
        let accepting = states.ids().filter(|&state| machine.is_accepting(state));
        writeln!(out, "accepting = {}", list(accepting.map(|s| &states[s])))?;
    }
    if let Some(output) = machine.default_output() {
        writeln!(out, "default_output = {}", string(output))?;
    }
    write_transitions(transition_lines(machine), out)?;

    if machine.kind() == Kind::Moore {
        writeln!(out, "\n[states]")?;
        let own_outputs = states.ids().filter_map(|state| machine.state_output(state));
        for (name, output) in states.iter().zip(own_outputs) {
            let output = string(&machine.outputs()[output]);
            writeln!(out, "{} = {{ output = {output} }}", key(name))?;
        }
    } else if !come_up_in_order(
        states,
        transitions.iter().flat_map(|t| [t.source, t.target]),
    ) {
        declare("states", states, out)?;
    }
    if inputs_need_declaring(machine) {
        declare("inputs", machine.inputs(), out)?;
    }
    if outputs_need_declaring(machine) {
        declare("outputs", machine.outputs(), out)?;
    }
    Ok(())
}

fn transition_lines(machine: &Automaton) -> impl Iterator<Item = String> {
    machine.transitions().iter().map(|transition| {
        let [source, target] =
            [transition.source, transition.target].map(|state| spell(&machine.states()[state]));
        let input =
            (transition.input).map_or(EMPTY_MOVE[0].into(), |i| spell(&machine.inputs()[i]));
        match &machine.outputs()[transition.output] {
            output if machine.kind() == Kind::Mealy && !output.is_empty() => [
                &source,
                " -> ",
                &target,
                " : ",
                &input,
                " / ",
                &spell(output),
            ]
            .concat(),
            _ => [&source, " -> ", &target, " : ", &input].concat(),
        }
    })
}

/// Writes a table that gives the names their order.
pub fn declare<I: Id>(table: &str, names: &Names<I>, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n[{table}]")?;
    let mut names = names.iter();
    names.try_for_each(|name| writeln!(out, "{} = {{}}", key(name)))
}
