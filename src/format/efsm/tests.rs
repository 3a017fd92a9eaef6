use std::io::Write;
use std::process::{Command, Stdio};

use itertools::Itertools;

use super::*;
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::REFUSED;
use crate::engine::efsm::tests::machines::*;
use crate::engine::efsm::{Unfolder, unfold};
use crate::engine::model::efsm::{Efsm, EventId, Expr, Type};
use crate::engine::model::{MAX_NESTING, Machine};
use crate::engine::random::Random;
use crate::format::notation::Cursor;
use crate::format::{self, Format, ReadError};

fn parse(text: &str) -> Result<Expr, ReadError> {
    let (vocabulary, mut cursor) = (shared_names(), Cursor::new(text));
    let expr = expression(&mut cursor, &Scope::of(&vocabulary, EventId::new(0)), None)?;
    assert!(cursor.at_end(), "{text}");
    Ok(expr)
}

fn print(expr: &Expr) -> String {
    Scope::of(&shared_names(), EventId::new(0)).expr(expr)
}

fn load(text: &str) -> Efsm {
    match format::read(text, None).unwrap().machine {
        Machine::Efsm(machine) => machine,
        other => panic!("{other:?}"),
    }
}

/// The same machine under names that would break a careless writer.
fn oddly_named(mut machine: Efsm) -> Efsm {
    let odd = ["it's \"x\"", "class", "a\\b; ž #{0}"];
    machine.states = odd.into_iter().take(machine.states.len()).collect();
    machine.vocabulary.variable_names = ["self", "not", "x' + 1"].into_iter().collect();
    machine.vocabulary.events = ["é (x", "reset"].into_iter().collect();
    machine.vocabulary.signals = ["\"); print(1)#", "raise"].into_iter().collect();
    machine
}

#[test]
fn expressions_are_printed_as_they_were_written() {
    for text in [
        "(x + 1) % 3",
        "x - (y - 1)",
        "((p))",
        "!(x < 1) && (on || flag)",
        "x - -1",
        "on ? x : -y * 2",
    ] {
        assert_eq!(print(&parse(text).unwrap()), text);
    }
    assert_eq!(
        print(&parse("NOT x≥1 and True or y<>2").unwrap()),
        "!(x >= 1) && true || y != 2"
    );
}

#[test]
fn a_printed_expression_reads_back_with_the_same_values() {
    let (machine, random) = (wild_machine(0), &mut Random::new(3));
    let (places, stimuli) = (every_configuration(&machine), every_stimulus(&machine));
    for of_type in [Type::Boolean, Type::Integer]
        .into_iter()
        .cycle()
        .take(1000)
    {
        let expr = random_expr(random, of_type, 4, true);
        let again = parse(&print(&expr)).unwrap();
        assert_eq!(parse(&print(&again)).as_ref(), Ok(&again));
        for (at, stimulus) in places.iter().zip(stimuli[..6].iter().cycle()) {
            let mut lookup = at.lookup(stimulus);
            assert_eq!(
                again.evaluate(&mut lookup),
                expr.evaluate(&mut lookup),
                "{}",
                print(&expr)
            );
        }
    }
}

#[test]
fn a_mistake_is_placed_at_its_cause() {
    let cases = [
        ("x + flg", "flg", "did you mean `flag`"),
        ("x + flag", "flag", "a number is needed"),
        (
            "on && (x + 1)",
            "(x + 1)",
            "a condition (true or false) is needed",
        ),
        ("0 < x < 2", "0 < x", "a number is needed"),
        (
            "x == 99999999999999999999",
            "99999999999999999999",
            "64 bits",
        ),
    ];
    for (text, place, cause) in cases {
        let problem = parse(text).unwrap_err().problems.remove(0);
        assert_eq!(&text[problem.span], place);
        assert!(problem.cause.contains(cause), "{}", problem.cause);
    }
}

#[test]
fn nesting_is_capped_but_a_long_chain_is_not_nesting() {
    let nested = |depth| format!("{}x{}", "(".repeat(depth), ")".repeat(depth));
    assert!(parse(&nested(MAX_NESTING)).is_ok());
    for text in [
        nested(MAX_NESTING + 1),
        "-".repeat(100_000),
        "x + ".repeat(100_000),
    ] {
        assert!(parse(&text).unwrap_err().to_string().contains("200 deep"));
    }
    let chain = vec!["on"; 20_000].join(" || ");
    assert_eq!(print(&parse(&chain).unwrap()), chain);
}

#[test]
fn a_written_machine_reads_back_with_its_alternatives() {
    for mut machine in sound_machines(40).map(oddly_named) {
        let (id, transition) = machine.numbered_transitions().last().unwrap();
        machine.alternatives.push((id, transition.clone()));
        let again = load(&format::to_text(&Machine::Efsm(machine.clone()), Format::Toml).unwrap());
        assert_eq!(
            (&again.vocabulary, &again.states),
            (&machine.vocabulary, &machine.states)
        );
        assert_eq!(again.alternatives, [(id, again.transition(id).clone())]);
        assert_eq!(shortest_failure(&machine, &again), None);
    }
}

#[test]
fn the_streamed_unfolding_is_the_unfolding() {
    for machine in sound_machines(40).map(oddly_named) {
        let (mut unfolder, mut text) = (Unfolder::new(&machine, None).unwrap(), Vec::new());
        unfolder.explore(&mut Budget::default(), |_| {}).unwrap();
        write_unfolded(&machine, &mut unfolder, &mut text).unwrap();
        let read = format::read(&String::from_utf8(text).unwrap(), None)
            .unwrap()
            .machine;
        assert_eq!(
            read,
            Machine::from(
                &unfold(&machine, None, &mut Budget::default())
                    .unwrap()
                    .mealy
            )
        );
    }
}

#[test]
fn a_generated_program_answers_as_the_interpreter_does_errors_included() {
    let (random, folder) = (&mut Random::new(4), tempfile::tempdir().unwrap());
    for seed in 0..16 {
        let machine = if seed % 2 == 0 {
            wild_machine(seed)
        } else {
            oddly_named(wild_machine(seed))
        };
        let (vocabulary, stimuli) = (&machine.vocabulary, every_stimulus(&machine));
        let (mut lines, mut expected) = (Vec::new(), Vec::new());
        // A machine with an input named `reset` cannot be reset, so it gets one word.
        for _ in 0..if seed % 2 == 0 { 60 } else { 1 } {
            let word = (0..12)
                .map(|_| random.pick(&stimuli).unwrap().clone())
                .collect_vec();
            let answers = answers(&machine, &word);
            lines.extend(
                word.iter()
                    .take(answers.len() + 1)
                    .map(|input| vocabulary.stimulus_name(input)),
            );
            expected.extend(answers.iter().map(|answer| vocabulary.answer_name(answer)));
            expected.extend((answers.len() < word.len()).then(|| REFUSED.to_owned()));
            lines.push("reset".into());
        }
        lines.pop();
        let path = folder.path().join("machine.py");
        std::fs::write(&path, python(&machine)).unwrap();
        let mut command = Command::new("python3");
        let mut program = command
            .arg(&path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        writeln!(program.stdin.take().unwrap(), "{}", lines.join("\n")).unwrap();
        let printed = String::from_utf8(program.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(
            printed.lines().collect_vec(),
            expected,
            "{}",
            python(&machine)
        );
    }
}

#[test]
fn arguments_are_read_as_people_type_them() {
    let vocabulary = shared_names();
    let names = |text| {
        let word = read_stimuli(text, &vocabulary).map_err(|error| error.to_string())?;
        Ok::<_, String>(
            word.iter()
                .map(|input| vocabulary.stimulus_name(input))
                .join(" "),
        )
    };
    for text in [
        "a(2,true) b",
        "a( 2, TRUE ), b",
        "\"a(p = 2, on = true)\" b",
        "a(2,true).b",
    ] {
        assert_eq!(names(text).as_deref(), Ok("a(2,true) b"), "{text}");
    }
    assert!(
        names("b a(3,true)")
            .unwrap_err()
            .contains("p must be 0 to 2")
    );
    assert!(names("a(1)").unwrap_err().contains("each of: p, on"));
}
