use itertools::Itertools;

use super::descriptions::{Described, Family};
use crate::engine::budget::Budget;
use crate::engine::random::Random;
use crate::engine::testing::words_up_to;
use crate::format;
use crate::tutor::{Fail, Instance, Turn};

/// The code of the mistake in `answer`, or "right".
fn finding(task: &str, machine: &str, settings: &str, answer: &str) -> &'static str {
    let instance = Instance {
        task: task.to_owned(),
        machines: vec![format::read(machine, None).unwrap().machine.into()],
        settings: settings.parse().unwrap(),
    };
    let task = (super::super::named(task).unwrap().pose)(&instance).unwrap();
    match task.check(
        Turn {
            part: 0,
            texts: &[answer],
        },
        &mut Budget::default(),
    ) {
        Ok(pass) if pass.size.is_some_and(|size| !size.is_at_par()) => "over-par",
        Ok(_) => "right",
        Err(Fail::Wrong(mistake)) => mistake.code.name(),
        Err(Fail::Undecided(_)) => "undecided",
    }
}

const NFA: &str = ";a;b;ε\n>A;A,B;A\nB;;;C\n*C;;C";
const MOORE: &str = "state,a,output\n>A,B,0\nB,A,1";

#[test]
fn each_slip_in_the_subset_construction_is_named() {
    let right = "A | ABC | A | no\n{C,B,A} | A B C | AC | yes\nAC | ABC | CA | y";
    for (answer, code) in [
        (right.to_owned(), "right"),
        (format!("{right}\nC | - | C | yes"), "over-par"),
        (
            right.replace("A | ABC | A ", "A | AB | A "),
            "empty-move-missed",
        ),
        (right.replace("CA", "A"), "state-missing"),
        (right.replace("CA", "ABC"), "state-too-many"),
        (right.replace("yes", "no"), "wrong-accepting"),
        (right.lines().take(2).join("\n"), "row-missing"),
        (right.lines().rev().join("\n"), "state-too-many"),
        (right.replace("CA", "X"), "unreadable"),
    ] {
        assert_eq!(finding("subsets", NFA, "", &answer), code, "{answer}");
    }
}

#[test]
fn runs_are_checked_step_by_step() {
    let sets = |last| {
        finding(
            "state-sets",
            NFA,
            "word = 'a b'",
            &format!("start | A\n1: a | ABC\n2: b | {last}"),
        )
    };
    assert_eq!(
        [sets("A,C"), sets("C"), sets("-")],
        ["right", "state-missing", "state-missing"]
    );
    let words = |answer| {
        finding(
            "accepted-words",
            NFA,
            "words = ['-', 'a', 'a b', 'b']",
            answer,
        )
    };
    assert_eq!(
        [words("a, a b"), words("a"), words("a, a b, b")],
        ["right", "accepted-word-missed", "word-not-accepted"]
    );
    let outputs = |answer| finding("moore-outputs", MOORE, "word = 'a a'", answer);
    assert_eq!(
        ["010", "10", "011", "01"].map(outputs),
        [
            "right",
            "first-output-missing",
            "wrong-output",
            "wrong-length"
        ]
    );
}

#[test]
fn any_machine_that_behaves_as_asked_is_right() {
    let mealy = |answer| finding("convert", MOORE, "", answer);
    assert_eq!(
        ["X | Y/1\nY | X/0", "X | Y/0\nY | X/1"].map(mealy),
        ["right", "not-equivalent"]
    );
    let moore = |answer| finding("convert", ",a\n>A,B/1\nB,A/0", "", answer);
    assert_eq!(
        ["X|Y|0\nY|X|1", "S|Y|9\nY|X|1\nX|Y|0", "X|Y|1\nY|X|0"].map(moore),
        ["right", "over-par", "not-equivalent"]
    );
    let built = |answer| {
        finding(
            "build",
            ",a\n>A,B\n*B,C\nC,C",
            "description = 'Just a.'",
            answer,
        )
    };
    assert_eq!(
        ["X|Y|no\nY|-|yes", "X|Y|yes\nY|-|yes"].map(built),
        ["right", "not-as-described"]
    );
}

#[test]
fn each_drawn_machine_does_what_its_description_says() {
    for (seed, family) in
        itertools::iproduct!(0..40, [Family::Counter, Family::Pattern, Family::Detector])
    {
        let Described {
            machine,
            description,
            ..
        } = family.draw(&mut Random::new(seed));
        let said = description.split([' ', ',', '.']).collect_vec();
        let symbols = said
            .iter()
            .skip(2)
            .filter(|word| ["a", "b"].contains(word))
            .join("");
        let table = machine.to_mealy().unwrap();
        for word in words_up_to(2, 7).into_iter().skip(1) {
            let text = machine.inputs().spell(&word).concat();
            let last = &machine.outputs()[*table
                .answer(table.initial(), &word)
                .unwrap()
                .last()
                .unwrap()];
            let expected = match family {
                Family::Detector => u8::from(text.ends_with(&symbols)).to_string(),
                Family::Pattern if said.contains(&"end") => {
                    ["reject", "accept"][usize::from(text.ends_with(&symbols))].into()
                }
                Family::Pattern => {
                    ["reject", "accept"][usize::from(text.contains(&symbols))].into()
                }
                Family::Counter => {
                    let step = |count: i32, input| match input {
                        _ if Some(input) == symbols.chars().nth(1) => count + 1,
                        _ if said.contains(&"sets") => 0,
                        _ if said.contains(&"away") => count - 1,
                        _ if said.contains(&"doubles") => count * 2,
                        _ if said.contains(&"2") => count + 2,
                        _ => count,
                    };
                    let modulus = if said.contains(&"3") { 3 } else { 4 };
                    text.chars().fold(0, step).rem_euclid(modulus).to_string()
                }
            };
            assert_eq!(last, expected, "{description} {text}");
        }
    }
}
