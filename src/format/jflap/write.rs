//! Writing a file that JFLAP 7 opens.

use std::borrow::Cow;
use std::f64::consts::TAU;
use std::io::{self, Write};

use super::EXACT;
use super::letters::ambiguous_word;
use crate::draw::printable;
use crate::engine::model::{Automaton, Id, Kind, Names};
use crate::format::label::is_empty_move;
use crate::format::notation::{in_quotes, unquoted};
use crate::format::{draft, unsupported, xml};

pub(in crate::format) fn write(machine: &Automaton, out: &mut impl Write) -> io::Result<()> {
    if machine.initial_states().len() > 1 {
        return Err(unsupported(
            "JFLAP holds only one initial state; choose it with `--initial`",
        ));
    }
    check_inputs(machine)?;
    let (states, inputs) = (
        spelled(machine.states(), true),
        spelled(machine.inputs(), true),
    );
    let outputs = spelled(machine.outputs(), false);
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8" standalone="no"?>"#
    )?;
    write!(out, r#"<structure {EXACT}="exact""#)?;
    for (key, value) in draft::declarations(machine) {
        write!(out, r#" {key}="{}""#, xml::escape(&value))?;
    }
    let kind = match machine.kind() {
        Kind::Acceptor => "fa",
        kind => kind.keyword(),
    };
    writeln!(out, ">\n  <type>{kind}</type>\n  <automaton>")?;
    for (state, name) in machine.states().ids().zip(&states) {
        let (x, y) = position(state.index(), states.len());
        writeln!(out, r#"    <state id="{}" name="{name}">"#, state.index())?;
        writeln!(out, "      <x>{x:.1}</x>\n      <y>{y:.1}</y>")?;
        if state == machine.initial() {
            writeln!(out, "      <initial/>")?;
        }
        if machine.is_accepting(state) {
            writeln!(out, "      <final/>")?;
        }
        if let (Kind::Moore, Some(shown)) = (machine.kind(), machine.state_output(state)) {
            writeln!(out, "      <output>{}</output>", outputs[shown.index()])?;
        }
        writeln!(out, "    </state>")?;
    }
    for transition in machine.transitions() {
        let (from, to) = (transition.source.index(), transition.target.index());
        writeln!(
            out,
            "    <transition>\n      <from>{from}</from>\n      <to>{to}</to>"
        )?;
        match transition.input {
            Some(input) => writeln!(out, "      <read>{}</read>", inputs[input.index()])?,
            None => writeln!(out, "      <read/>")?,
        }
        if machine.kind() != Kind::Acceptor {
            writeln!(
                out,
                "      <transout>{}</transout>",
                outputs[transition.output.index()]
            )?;
        }
        writeln!(out, "    </transition>")?;
    }
    writeln!(out, "  </automaton>\n</structure>")
}

/// Refuses inputs with which JFLAP would run another machine.
fn check_inputs(machine: &Automaton) -> io::Result<()> {
    let mut is_used = vec![false; machine.inputs().len()];
    let uses = machine.transitions().iter().filter_map(|t| t.input);
    uses.for_each(|input| is_used[input.index()] = true);
    let used = machine
        .inputs()
        .iter()
        .zip(is_used)
        .filter(|&(_, is_used)| is_used);
    let used: Vec<_> = used.map(|(name, _)| spell(name, true)).collect();
    if let Some(word) = ambiguous_word(used.iter().map(|name| &**name)) {
        return Err(unsupported(format!(
            "JFLAP reads a word letter by letter, and `{word}` spells two different sequences of \
             this machine's inputs; rename the inputs"
        )));
    }
    match used.iter().find(|name| name.contains('[')) {
        Some(name) if machine.kind() == Kind::Acceptor => Err(unsupported(format!(
            "JFLAP takes a `[` as the start of a range of letters; rename the input `{name}`"
        ))),
        _ => Ok(()),
    }
}

/// A name, in our quotes if XML or a reader would change it.
fn spell(name: &str, empty_means_none: bool) -> Cow<'_, str> {
    let changes = name.trim() != name && name != " "
        || unquoted(name) != name
        || printable(name) != name
        || empty_means_none && is_empty_move(name);
    if changes {
        in_quotes(name).into()
    } else {
        name.into()
    }
}

/// The names as XML text.
fn spelled<I: Id>(names: &Names<I>, empty_means_none: bool) -> Vec<String> {
    let text = |name| xml::escape(&spell(name, empty_means_none)).into_owned();
    names.iter().map(text).collect()
}

/// On a circle no arrow runs through a state. The first state is at the left.
fn position(index: usize, count: usize) -> (f64, f64) {
    const GAP: f64 = 130.0;
    const MARGIN: f64 = 80.0;
    let radius = (GAP * count as f64 / TAU).max(GAP);
    let (sine, cosine) = (TAU * index as f64 / count as f64).sin_cos();
    (
        MARGIN + radius * (1.0 - cosine),
        MARGIN + radius * (1.0 - sine),
    )
}
