//! Our DOT against the programs that define it and read it.

mod aalpy;
mod crossings;
mod graphviz;

use std::process::Command;

use fsmtutor::engine::model::{ACCEPT, Automaton, Builder, Kind};
use fsmtutor::engine::random::Random;

/// What a program prints, which must succeed without a complaint.
fn output_of(command: &mut Command) -> String {
    let ran = command
        .output()
        .unwrap_or_else(|why| panic!("{command:?}: {why}"));
    let complaint = String::from_utf8_lossy(&ran.stderr);
    assert!(
        ran.status.success() && complaint.is_empty(),
        "{command:?}: {complaint}"
    );
    String::from_utf8(ran.stdout).unwrap()
}

/// A complete deterministic machine with three of the states and three of the symbols.
fn machine(seed: u64, states: &[&str], symbols: &[&str]) -> Automaton {
    let random = &mut Random::new(seed);
    let mut builder = Builder::new([Kind::Mealy, Kind::Moore, Kind::Acceptor][seed as usize % 3]);
    let [states, inputs, outputs] = [states, symbols, symbols].map(|names| {
        let mut names = names.to_vec();
        random.shuffle(&mut names);
        [names[0], names[1], names[2]]
    });
    for (source, input) in itertools::iproduct!(states, inputs) {
        builder.add(
            source,
            Some(input),
            outputs[random.below(3)],
            states[random.below(3)],
        );
    }
    for state in builder.states.ids() {
        match builder.kind {
            Kind::Moore => {
                let output = builder.outputs.intern(outputs[random.below(3)]);
                builder.set_state_output(state, output);
            }
            Kind::Acceptor if random.one_in(2) => builder.set_state_output(state, ACCEPT),
            Kind::Acceptor | Kind::Mealy => {}
        }
    }
    builder
        .initial
        .extend(builder.states.find(states[random.below(3)]));
    builder.build()
}

#[rustfmt::skip]
const STATES: [&str; 14] = [
    "A", "s1", "0", "007", "Door up", "{p,q}", "a->b", "node", "é", "日本", "say \"hi\"", "x|y",
    "__start0", "doublecircle",
];
