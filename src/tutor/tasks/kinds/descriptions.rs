//! Machines that can be described in a sentence.

use itertools::Itertools;
use serde::Deserialize;

use crate::engine::model::{ACCEPT, Automaton, Builder, Kind, Names, StateId};
use crate::engine::random::Random;

const INPUTS: [&str; 2] = ["a", "b"];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    /// A Moore machine that shows a remainder.
    Counter,
    /// An acceptor for the words that hold a pattern, or end with it.
    Pattern,
    /// A Mealy machine that signals each time a pattern is complete.
    Detector,
}

pub struct Described {
    pub machine: Automaton,
    pub description: String,
    /// What a state has to remember.
    pub idea: String,
}

impl Family {
    pub fn draw(self, random: &mut Random) -> Described {
        match self {
            Family::Counter => counter(random),
            Family::Pattern => pattern(random),
            Family::Detector => detector(random),
        }
    }
}

/// The machine on so many states, in which `step` gives a target and a Mealy output.
fn machine(
    kind: Kind,
    count: usize,
    step: impl Fn(usize, &'static str) -> (usize, &'static str),
) -> Builder {
    let (mut builder, states) = (Builder::new(kind), Names::<StateId>::numbered("q", count));
    builder.states = states.clone();
    for (state, input) in itertools::iproduct!(states.ids(), INPUTS) {
        let (target, output) = step(state.index(), input);
        builder.add(
            &states[state],
            Some(input),
            output,
            &states[StateId::new(target)],
        );
    }
    builder
}

fn counter(random: &mut Random) -> Described {
    let (modulus, first) = (random.between(3, 4), random.below(2));
    let (up, other) = (INPUTS[first], INPUTS[1 - first]);
    let effects = [
        ("changes nothing", 1, 0),
        ("sets it to 0", 0, 0),
        ("takes 1 away", 1, modulus - 1),
        ("adds 2", 1, 2),
        ("doubles it", 2, 0),
    ];
    let (effect, factor, addend) = effects[random.below(effects.len())];
    let mut builder = machine(Kind::Moore, modulus, |count, input| {
        let next = if input == up {
            count + 1
        } else {
            count * factor + addend
        };
        (next % modulus, "")
    });
    for state in builder.states.ids() {
        let output = builder.outputs.intern(&state.index().to_string());
        builder.set_state_output(state, output);
    }
    Described {
        machine: builder.build(),
        description: format!(
            "Build a Moore machine that shows a count modulo {modulus}. The count starts at 0; {up} adds 1, and {other} {effect}."
        ),
        idea: "Only the remainder matters, so make a state for each remainder.".to_owned(),
    }
}

fn drawn_pattern(length: usize, random: &mut Random) -> Vec<&'static str> {
    let mut pattern = (0..length).map(|_| INPUTS[random.below(2)]).collect_vec();
    if pattern.iter().all_equal() {
        pattern[random.below(length)] = INPUTS[usize::from(pattern[0] == INPUTS[0])];
    }
    pattern
}

/// How much of `pattern`, but at most `most`, ends the word that is `matched` symbols of it and `input`.
fn progress(pattern: &[&str], matched: usize, input: &str, most: usize) -> usize {
    let seen = [&pattern[..matched], &[input]].concat();
    (0..=most)
        .rfind(|&length| seen.ends_with(&pattern[..length]))
        .unwrap_or(0)
}

fn remembering(pattern: &[&str]) -> String {
    format!(
        "Let a state say how much of {} the last inputs match. After a mismatch, a shorter beginning may still match.",
        pattern.join(" ")
    )
}

fn pattern(random: &mut Random) -> Described {
    let (pattern, anywhere) = (drawn_pattern(3, random), random.one_in(2));
    let whole = pattern.len();
    let mut builder = machine(Kind::Acceptor, whole + 1, |matched, input| {
        match anywhere && matched == whole {
            true => (whole, ""),
            false => (progress(&pattern, matched, input, whole), ""),
        }
    });
    builder.set_state_output(StateId::new(whole), ACCEPT);
    let property = if anywhere {
        "contain, one right after another,"
    } else {
        "end with"
    };
    Described {
        machine: builder.build(),
        description: format!(
            "Build an acceptor for the words that {property} the inputs {}.",
            pattern.join(" ")
        ),
        idea: remembering(&pattern),
    }
}

fn detector(random: &mut Random) -> Described {
    let pattern = drawn_pattern(4, random);
    let whole = pattern.len();
    let builder = machine(Kind::Mealy, whole, |matched, input| {
        let is_complete = progress(&pattern, matched, input, whole) == whole;
        (
            progress(&pattern, matched, input, whole - 1),
            if is_complete { "1" } else { "0" },
        )
    });
    Described {
        machine: builder.build(),
        description: format!(
            "Build a Mealy machine that gives 1 whenever its last four inputs are {}, and 0 otherwise. Matches may overlap.",
            pattern.join(" ")
        ),
        idea: remembering(&pattern),
    }
}
