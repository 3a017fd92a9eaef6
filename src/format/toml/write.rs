//! Writing our own machine file.

use std::borrow::Cow;
use std::io::{self, Write};

use itertools::Itertools;

use crate::draw::printable;
use crate::engine::model::{Automaton, Id, Kind, Names, Transition};
use crate::format::draft::{come_up_in_order, inputs_need_declaring, outputs_need_declaring};
use crate::format::notation::{EMPTY_MOVE, spell};

/// A TOML string.
pub fn string(text: &str) -> String {
    let is_printable = printable(text) == text;
    if is_printable && !text.contains(['"', '\\']) {
        return format!("\"{text}\"");
    }
    if is_printable && !text.contains('\'') {
        return format!("'{text}'");
    }
    let escape = |character: char| match character.to_string() {
        text if text == "\"" || text == "\\" => format!("\\{text}"),
        text if printable(&text) != text => format!("\\u{:04X}", u32::from(character)),
        text => text,
    };
    format!("\"{}\"", text.chars().map(escape).format(""))
}

/// A TOML key.
pub fn key(name: &str) -> Cow<'_, str> {
    if is_bare_key(name) {
        return Cow::Borrowed(name);
    }
    Cow::Owned(string(name))
}

pub(super) fn is_bare_key(name: &str) -> bool {
    let bare = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    !name.is_empty() && name.bytes().all(bare)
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
    Notation::of(machine).write_all(transitions, out)?;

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

/// The pieces of a machine's transitions, each spelled once.
pub(super) struct Notation<'a> {
    states: Vec<Cow<'a, str>>,
    /// Last comes the empty move.
    inputs: Vec<String>,
    outputs: Vec<String>,
}

impl<'a> Notation<'a> {
    pub fn of(machine: &'a Automaton) -> Self {
        let inputs = machine
            .inputs()
            .iter()
            .map(spell)
            .chain([EMPTY_MOVE[0].into()]);
        let output = |name: &str| match machine.kind() {
            Kind::Mealy if !name.is_empty() => format!(" / {}", spell(name)),
            _ => String::new(),
        };
        Self {
            states: machine.states().iter().map(spell).collect(),
            inputs: inputs.map(|input| format!(" : {input}")).collect(),
            outputs: machine.outputs().iter().map(output).collect(),
        }
    }

    #[inline]
    pub fn pieces(&self, transition: &Transition) -> [&str; 5] {
        let input = transition
            .input
            .map_or(self.inputs.len() - 1, |input| input.index());
        [
            &self.states[transition.source.index()],
            " -> ",
            &self.states[transition.target.index()],
            &self.inputs[input],
            &self.outputs[transition.output.index()],
        ]
    }

    fn write_all(&self, transitions: &[Transition], out: &mut impl Write) -> io::Result<()> {
        let mut symbols = self.inputs.iter().chain(&self.outputs);
        if symbols.any(|name| name.ends_with('"'))
            || self.states.iter().any(|name| name.ends_with('"'))
        {
            return write_transitions(transitions.iter().map(|t| self.pieces(t).concat()), out);
        }
        // Nothing needs an escape, so the pieces go out as they are.
        writeln!(out, "transitions = [")?;
        for batch in transitions.chunks(128) {
            // The targets' names lie all over memory. Fetched together, their cache misses overlap.
            let targets = batch
                .iter()
                .map(|t| self.states[t.target.index()].bytes().next());
            std::hint::black_box(targets.max());
            for transition in batch {
                out.write_all(b"  \"")?;
                for piece in self.pieces(transition) {
                    out.write_all(piece.as_bytes())?;
                }
                out.write_all(b"\",\n")?;
            }
        }
        writeln!(out, "]")
    }
}

/// Writes a table that gives the names their order.
pub fn declare<I: Id>(table: &str, names: &Names<I>, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n[{table}]")?;
    let mut names = names.iter();
    names.try_for_each(|name| {
        out.write_all(key(name).as_bytes())?;
        out.write_all(b" = {}\n")
    })
}
