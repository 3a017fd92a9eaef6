//! Whatever is written and can be read comes back as the same machine.

use itertools::iproduct;

use crate::draw::printable_lines;
use crate::engine::model::{ACCEPT, Automaton, Builder, Id, Kind, Machine, Names, Transition};
use crate::engine::random::Random;
use crate::format::{Format, read, to_text};

/// Text that means something to one format or another.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "b", "x", "0", "1", "01", "s1", "é", "日本", " ", " ", "/", " / ", ",", ", ", ";", ":", "|",
    "\"", "'", "\\", "\n", "\r", "\t", "\u{1b}[2J", "\0", "\u{202e}", "\u{a0}", "(", ")", "(", ")",
    "[", "]", "{", "}", "<", ">", "&", "&amp;", "&#47;", "#", "#35;", "%%", "-", "->", "--", "*", "=",
    " = ", ":=", "+", "@", ".", "_", "ε", "λ", "eps", "__start0", "node", "state", "output", "next",
    "input", "initial", "start", "kind", "yes", r"\N", "[*]", "[a-z]", "//", "∅",
    "label", "doublecircle", "on ", "signal", " (start)", "accept", "φ", "none", "1-Feb", "!", " & ", "F",
    "note",
];

pub(super) fn odd_names<I: Id>(random: &mut Random, most: usize) -> Names<I> {
    let count = random.between(1, most);
    let name = |_| {
        let length = [0, 1, 1, 1, 1, 2, 2, 3, 3, 4][random.below(10)];
        (0..length)
            .map(|_| PIECES[random.below(PIECES.len())])
            .collect::<String>()
    };
    (0..count).map(name).collect()
}

pub(super) fn odd_machine(seed: u64) -> Automaton {
    let random = &mut Random::new(seed);
    let mut builder =
        Builder::new([Kind::Mealy, Kind::Mealy, Kind::Moore, Kind::Acceptor][random.below(4)]);
    builder.states = odd_names(random, 4);
    builder.outputs = odd_names(random, 3);
    if !random.one_in(20) {
        builder.inputs = odd_names(random, 3);
    }
    let (states, outputs) = (builder.states.len(), builder.outputs.len());
    let (choices, empty_moves) = (random.between(1, 2), random.one_in(4));
    let inputs = builder
        .inputs
        .ids()
        .map(Some)
        .chain(empty_moves.then_some(None));
    for (source, input, _) in iproduct!(builder.states.ids(), inputs, 0..choices) {
        let (output, target) = (
            Id::new(random.below(outputs)),
            Id::new(random.below(states)),
        );
        let transition = Transition {
            source,
            input,
            output,
            target,
        };
        builder
            .transitions
            .extend((!random.one_in(3)).then_some(transition));
    }
    for state in builder.states.ids() {
        let most = if builder.kind == Kind::Acceptor {
            ACCEPT.index() + 1
        } else {
            outputs
        };
        builder.set_state_output(state, Id::new(random.below(most)));
        builder.initial.extend(random.one_in(4).then_some(state));
    }
    if random.one_in(5) {
        builder.default_output = builder.outputs.iter().next().map(str::to_owned);
    }
    builder.build()
}

fn comes_back(format: Format) {
    for seed in 0..1500 {
        let automaton = odd_machine(seed);
        let has_one_start = automaton.initial_states().len() == 1;
        let machine = Machine::Plain(automaton);
        let written = to_text(&machine, format);
        let text = match written {
            Ok(text) => text,
            Err(why) => {
                let is_for_inputs = why.to_string().contains("rename the input");
                assert!(
                    format == Format::Jff && is_for_inputs == has_one_start,
                    "{why}"
                );
                continue;
            }
        };
        let without_tabs = text.replace('\t', " ");
        assert_eq!(printable_lines(&without_tabs), without_tabs);
        let loaded = read(&text, None);
        let loaded = loaded.unwrap_or_else(|error| panic!("{text}\n{}", error.render("it", &text)));
        assert!(
            loaded.machine == machine,
            "{text}\n{machine:?}\n{:?}",
            loaded.machine
        );
        assert_eq!((loaded.format, loaded.notes), (format, vec![]), "{text}");
    }
}

#[test]
fn toml() {
    comes_back(Format::Toml);
}

#[test]
fn dot() {
    comes_back(Format::Dot);
}

#[test]
fn csv() {
    comes_back(Format::Csv);
}

#[test]
fn tsv() {
    comes_back(Format::Tsv);
}

#[test]
fn jflap() {
    comes_back(Format::Jff);
}

#[test]
fn mermaid() {
    comes_back(Format::Mermaid);
}
