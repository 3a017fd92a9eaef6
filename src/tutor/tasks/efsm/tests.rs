//! Typical wrong answers on the fixed variants, each with the mistake that it should be told as.

use std::sync::Arc;

use crate::engine::budget::Budget;
use crate::engine::model::Machine;
use crate::format;
use crate::tutor::tasks::nondet::tests::reason;
use crate::tutor::{Answer, Fail, Instance, Posed};

const CONNECTION: &str = include_str!("../../../../machines/connection.toml");

/// The code of the mistake in one part, or `right`.
fn verdict(task: &str, machines: &[&str], settings: &str, part: usize, text: &str) -> &'static str {
    let load = |text: &&str| Arc::new(format::read(text, None).unwrap().machine);
    let instance = Instance {
        task: task.to_owned(),
        machines: machines.iter().map(load).collect(),
        settings: settings.parse().unwrap(),
    };
    let (posed, mut answer) = (Posed::new(&instance).unwrap(), Answer::default());
    answer.set(&posed.parts()[part], text.to_owned());
    match posed.check_part(part, &answer, &mut Budget::default()) {
        Ok(_) => "right",
        Err(Fail::Wrong(mistake)) => mistake.code.name(),
        Err(Fail::Undecided(_)) => "undecided",
    }
}

#[track_caller]
fn expect(task: &str, machines: &[&str], settings: &str, part: usize, cases: &[(&str, &str)]) {
    for &(text, code) in cases {
        assert_eq!(
            verdict(task, machines, settings, part, text),
            code,
            "{text}"
        );
    }
}

#[test]
fn tests_from_the_slices_fire_the_transition_and_check_its_target_in_the_slice() {
    let cash = include_str!("../../../../machines/cash.toml");
    let cases = [
        ("card pin(2) cancel", "right"),
        ("card pin(1) cancel", "not-reached"),
        ("card pin(2)", "target-not-identified"),
        // The guards of `take` need the balance, so the slice does not have it there.
        ("card pin(2) take(1)", "target-not-identified"),
        ("pin(2)", "undefined-input"),
    ];
    expect("slice-suite", &[cash], "transitions = ['t4']", 0, &cases);
}

#[test]
fn an_unfolding_needs_every_reachable_row_and_no_other() {
    let counter = "kind = 'efsm'\ntransitions = ['s -> s : up [n < 1] / ok; n = n + 1']\n[variables]\nn = { range = [0, 2] }";
    let cases = [
        ("s 0 | s 1\ns(n=1) | -", "right"),
        ("s 0 | s 1", "too-few"),
        ("s 0 | s 1\ns 1 | s 2", "wrong-target"),
        ("s 0 | s 1\ns 1 | -\ns 2 | -", "too-many"),
        ("s 0 | s 1\ns 1 |", "empty-cell"),
        ("s 0 | t 1", "unreadable"),
    ];
    expect("unfolding-table", &[counter], "", 0, &cases);
}

#[test]
fn a_run_is_checked_cell_by_cell() {
    let cases = [
        ("1. req(1) | connect( 1 ) | waiting | 0 | 1 | 0", "right"),
        (
            "1. req(1) | connect(0) | waiting | 0 | 1 | 0",
            "wrong-output",
        ),
        ("1. req(1) | connect(1) | idle | 0 | 1 | 0", "wrong-state"),
        (
            "1. req(1) | connect(1) | waiting | 0 | 0 | 0",
            "wrong-value",
        ),
    ];
    expect(
        "predict-extended",
        &[CONNECTION],
        "word = 'req(1)'",
        0,
        &cases,
    );
}

#[test]
fn any_word_that_fires_the_transition_or_runs_the_path_is_right() {
    let cases = [
        ("req(3) req(1) refuse refuse refuse", "right"),
        ("req(0) refuse", "guard-false"),
        ("req(0)", "wrong-transition"),
        ("refuse", "undefined-input"),
        ("none", "wrongly-none"),
    ];
    expect(
        "fire-transition",
        &[CONNECTION],
        "transition = 't4'",
        0,
        &cases,
    );
    let cases = [
        ("none", "right"),
        ("req(0) refuse refuse", "leaves-path"),
        ("req(0)", "wrong-length"),
    ];
    expect(
        "feasible-path",
        &[CONNECTION],
        "path = 't2 t3 t4'",
        0,
        &cases,
    );
    let cases = [("req(0) accept(1)", "right"), ("none", "wrongly-none")];
    expect("feasible-path", &[CONNECTION], "path = 't2 t6'", 0, &cases);
}

#[test]
fn counts_and_slices_follow_the_worked_values() {
    expect(
        "count-configurations",
        &[CONNECTION],
        "",
        0,
        &[("10", "right"), ("5", "wrong-input-count")],
    );
    expect(
        "count-configurations",
        &[CONNECTION],
        "",
        2,
        &[("72", "right"), ("71", "too-few")],
    );
    let cases = [
        ("tries, wanted", "right"),
        ("tries", "read-by-guard"),
        ("tries wanted sent", "needless-variable"),
    ];
    expect("r-slice", &[CONNECTION], "", 0, &cases);
    let cases = [
        ("t1 t2 t5 t7 t8", "right"),
        ("t1 t2 t7 t8", "can-be-kept"),
        ("t1 t2 t3", "needs-context"),
    ];
    expect("fsm-slice", &[CONNECTION], "transition = 't5'", 0, &cases);
    let cases = [
        ("[qos < 1]", "right"),
        ("true", "too-weak"),
        ("false", "too-strong"),
        ("qos <= wanted", "reads-variable"),
        ("1 / (1 - qos) == 1", "guard-fails"),
    ];
    expect("fsm-slice", &[CONNECTION], "transition = 't5'", 1, &cases);
}

#[test]
fn a_word_that_misses_a_mutant_is_told_how_far_it_got() {
    let mutant = CONNECTION.replace("(sent + size) % 4", "(sent * size) % 4");
    let cases = [
        ("req(0) accept(0) data(1) close", "right"),
        ("req(0) accept(0) data(1)", "not-shown"),
        ("req(0) accept(0) close", "not-reached"),
        ("none", "wrongly-none"),
    ];
    expect(
        "kill-extended-mutant",
        &[CONNECTION, &mutant],
        "",
        0,
        &cases,
    );
    expect(
        "classify-fault",
        &[CONNECTION, &mutant],
        "",
        0,
        &[("assignment", "right"), ("output", "wrong-class")],
    );
    let equivalent = CONNECTION.replace("tries == 2", "tries >= 2");
    let cases = [
        ("none", "right"),
        ("req(0) refuse refuse refuse", "same-values"),
    ];
    expect(
        "kill-extended-mutant",
        &[CONNECTION, &equivalent],
        "",
        0,
        &cases,
    );
}

#[test]
fn a_label_is_right_if_it_acts_as_the_function_does() {
    let cases = [
        ("refuse [2 > tries] / tries += 1; connect(wanted)", "right"),
        (
            "refuse [tries < 1] / connect(wanted); tries = tries + 1",
            "wrong-guard",
        ),
        ("refuse [tries < 2] / connect(wanted)", "wrong-update"),
        (
            "refuse [tries < 2] / hello; tries = tries + 1",
            "wrong-output",
        ),
        ("close / failed", "wrong-input"),
        ("refuse / connect(wanted); tries += 1", "wrong-guard"),
        (
            "refuse [tries < 2] / connect(wanted); tries += 3",
            "label-fails",
        ),
    ];
    expect("x-machine", &[CONNECTION], "transition = 't3'", 0, &cases);
}

#[test]
fn a_value_out_of_range_is_no_false_guard() {
    let reason = reason("read-x-machine", &["push(b) / ok; low=top; top=b; n=n+1"]);
    assert!(reason.contains("f1 does not apply"), "{reason}");
    assert!(reason.contains("n would be 3"), "{reason}");
}

#[test]
fn a_single_equals_sign_in_a_guard_is_told_to_be_doubled() {
    let Machine::Efsm(machine) = format::read(CONNECTION, None).unwrap().machine else {
        panic!("the connection is an extended machine");
    };
    let event = machine.vocabulary.events.find("req").unwrap();
    let scope = format::efsm::Scope::of(&machine.vocabulary, event);
    for text in ["qos = 2", "qos > 0 && qos = 2", "(qos = 2)"] {
        let read = format::efsm::expression(&mut format::notation::Cursor::new(text), &scope, None);
        assert!(
            read.unwrap_err().to_string().contains("write `==`"),
            "{text}"
        );
    }
}
