mod dot;
mod jflap;
mod others;
mod pages;
mod rewrite;
mod round_trip;
mod tables;
mod words;

use itertools::Itertools;

use crate::engine::model::{Automaton, Kind};
use crate::format::read;

/// A machine in one line: `kind >initial *accepting state=output: source input~output target, ...`.
fn summary(machine: &Automaton) -> String {
    let name = |state| &machine.states()[state];
    let state = |state| {
        let initial = if machine.initial_states().contains(&state) {
            ">"
        } else {
            ""
        };
        match (machine.kind(), machine.state_output(state)) {
            (Kind::Moore, Some(shown)) => {
                format!("{initial}{}={}", name(state), &machine.outputs()[shown])
            }
            _ if machine.is_accepting(state) => format!("{initial}*{}", name(state)),
            _ => format!("{initial}{}", name(state)),
        }
    };
    let transitions = machine.transitions().iter().map(|t| {
        let input = t.input.map_or("ε", |input| &machine.inputs()[input]);
        match machine.kind() {
            Kind::Mealy => format!(
                "{} {input}~{} {}",
                name(t.source),
                &machine.outputs()[t.output],
                name(t.target)
            ),
            _ => format!("{} {input} {}", name(t.source), name(t.target)),
        }
    });
    let states = machine.states().ids().map(state).join(" ");
    format!(
        "{} {states}: {}",
        machine.kind().keyword(),
        transitions.format(", ")
    )
}

/// Checks that `text` reads as `expected`, with one note for each of `notes` that holds it.
#[track_caller]
fn reads(text: &str, expected: &str, notes: &[&str]) {
    let loaded = read(text, None).unwrap_or_else(|error| panic!("{}", error.render("it", text)));
    assert_eq!(
        summary(loaded.machine.as_plain().unwrap()),
        expected,
        "{text}"
    );
    assert_eq!(
        loaded.notes.len(),
        notes.len(),
        "{text}\n{:?}",
        loaded.notes
    );
    for (note, part) in loaded.notes.iter().zip(notes) {
        assert!(note.contains(part), "{note}");
    }
    survives_damage(text);
}

/// Checks that the first problem is on `line`, with a cause that holds `cause`.
#[track_caller]
fn refuses(text: &str, line: usize, cause: &str) {
    let error = read(text, None).expect_err(text);
    let (problem, shown) = (&error.problems[0], error.render("it", text));
    assert!(
        problem.cause.contains(cause) && problem.line(text) == line,
        "{shown}"
    );
    assert!(
        shown.contains(&format!("it:{line}:")) && shown.contains('^'),
        "{shown}"
    );
}

/// A file cut short, or with a character lost or replaced, is read or refused with a place in it.
fn survives_damage(text: &str) {
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let odd = ["é", "\"", "\n", "\\", ",", "<", "9"][at % 7];
        for damaged in [
            before.to_owned(),
            [before, after].concat(),
            [before, odd, after].concat(),
        ] {
            if let Err(error) = read(&damaged, None) {
                assert!(error.problems[0].span.start <= damaged.len(), "{damaged}");
                error.render("it", &damaged);
            }
        }
    }
}
