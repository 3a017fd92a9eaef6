//! Machines and words for the unit tests. Every stream is seeded.

use itertools::{Itertools, iproduct};

pub use super::cover::words_up_to;
use super::model::{Builder, Kind, Mealy, Names, OutputId, StateId, Step, Word, ids};
use super::random::Random;

/// A machine from `source input output target` items between commas. The first source is initial.
pub fn mealy(transitions: &str) -> Mealy {
    let items = || transitions.split(',').map(str::split_whitespace);
    let mut builder = Builder::new(Kind::Mealy);
    builder.states = items().filter_map(|mut item| item.next()).collect();
    for item in items() {
        let (source, input, output, target) = item.collect_tuple().unwrap();
        builder.add(source, Some(input), output, target);
    }
    builder.build().to_mealy().unwrap()
}

/// A word from names between spaces.
pub fn word(machine: &Mealy, text: &str) -> Word {
    let find = |name| machine.inputs().find(name).unwrap();
    text.split_whitespace().map(find).collect()
}

/// A complete machine with uniform cells. It need be neither connected nor minimal.
pub fn random_machine(random: &mut Random, states: usize, inputs: usize, outputs: usize) -> Mealy {
    let (state_names, input_names) = (Names::numbered("s", states), Names::numbered("i", inputs));
    let mut machine = Mealy::blank(state_names, input_names, Names::numbered("", outputs)).unwrap();
    for (state, input) in iproduct!(ids(states), ids(inputs)) {
        let target = StateId::new(random.below(states));
        let output = OutputId::new(random.below(outputs));
        machine.set(state, input, Some(Step { target, output }));
    }
    machine
}

/// Complete machines of 1 to 5 states, 1 to 3 inputs and 1 to 3 outputs.
pub fn small_machines(count: usize) -> impl Iterator<Item = Mealy> {
    (0..count as u64).map(|seed| {
        let random = &mut Random::new(seed);
        let (states, inputs) = (random.between(1, 5), random.between(1, 3));
        let outputs = [1, 2, 2, 2, 2, 3][random.below(6)];
        random_machine(random, states, inputs, outputs)
    })
}

/// As [`small_machines`], with about one cell in five undefined.
pub fn small_partial_machines(count: usize) -> impl Iterator<Item = Mealy> {
    let mut random = Random::named(0, "gaps");
    small_machines(count).map(move |mut machine| {
        for (state, input) in iproduct!(machine.states().ids(), machine.inputs().ids()) {
            if random.one_in(5) {
                machine.set(state, input, None);
            }
        }
        machine
    })
}

/// The running example of Severová's thesis; s24 and s26 are equivalent.
pub fn thesis() -> Mealy {
    mealy(
        "s7 t64 0 s26, s7 t80 1 s3, s7 t86 1 s24, s3 t64 0 s24, s3 t80 1 s3, s3 t86 0 s3,
         s24 t64 0 s24, s24 t80 1 s40, s24 t86 0 s24, s26 t64 0 s26, s26 t80 1 s40, s26 t86 0 s24,
         s40 t64 0 s40, s40 t80 0 s40, s40 t86 1 s40",
    )
}

pub fn seven() -> Mealy {
    mealy(
        "A 0 0 E, A 1 0 C, B 0 0 C, B 1 0 A, C 0 0 B, C 1 0 G, D 0 0 G, D 1 0 A, E 0 1 F, E 1 0 B,
         F 0 0 E, F 1 0 D, G 0 0 D, G 1 0 G",
    )
}

pub fn mathur() -> Mealy {
    mealy(
        "q1 a 0 q1, q1 b 1 q4, q2 a 0 q1, q2 b 1 q5, q3 a 0 q5, q3 b 1 q1, q4 a 1 q3, q4 b 1 q4,
         q5 a 1 q2, q5 b 1 q5",
    )
}

pub fn trees() -> Mealy {
    mealy("A 0 0 C, A 1 1 D, B 0 0 C, B 1 1 A, C 0 1 A, C 1 0 B, D 0 0 B, D 1 1 C")
}

pub fn no_distinguishing() -> Mealy {
    mealy("A 0 0 B, A 1 0 D, B 0 0 A, B 1 0 B, C 0 1 D, C 1 0 A, D 0 1 D, D 1 0 C")
}

pub fn trap() -> Mealy {
    mealy("s0 a 1 s1, s0 b 0 s1, s1 a 0 s2, s1 b 0 s2, s2 a 1 s1, s2 b 1 s2")
}
