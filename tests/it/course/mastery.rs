//! What answers from files add to mastery and to the list of mistakes.

use serde_json::{Value, json};

use crate::support::Sandbox;

const EXERCISE: &str = "all-rounds";
const LUMPED: &str = "round-2: (s7)(s3 s24 s26)(s40)\nround-3: (s7)(s3 s24 s26)(s40)";

/// Taken from another computer, so that it is not revealed on this one.
fn solution(id: &str, variant: &str) -> String {
    let show = ["course", "show", id, "--solution", "--variant", variant];
    Sandbox::new().run(&show).stdout
}

fn answer(sandbox: &Sandbox, id: &str, variant: &str, text: &str) -> Value {
    let answer = ["answer", id, "-", "--json", "--variant", variant];
    sandbox.run_with_input(&answer, text).json()
}

fn solve(sandbox: &Sandbox, id: &str, variant: &str) -> Value {
    let told = answer(sandbox, id, variant, &solution(id, variant));
    assert_eq!(told["correct"], true);
    told["mastered"].clone()
}

fn entry(sandbox: &Sandbox, id: &str) -> Value {
    let listed = sandbox.run(&["progress", "--json"]).json();
    let mut exercises = listed["exercises"].as_array().unwrap().iter();
    exercises.find(|entry| entry["id"] == id).unwrap().clone()
}

fn mistakes(sandbox: &Sandbox) -> Value {
    sandbox.run(&["progress", "mistakes", "--json"]).json()["mistakes"].clone()
}

#[test]
fn only_a_fresh_variant_that_is_right_at_once_masters() {
    let sandbox = Sandbox::new();
    assert_eq!(solve(&sandbox, EXERCISE, "0"), false);
    sandbox.run(&["course", "show", EXERCISE, "--solution", "--variant", "1"]);
    assert_eq!(solve(&sandbox, EXERCISE, "1"), false);
    let wrong = answer(&sandbox, EXERCISE, "2", &solution(EXERCISE, "7"));
    assert_eq!(wrong["correct"], false);
    assert_eq!(solve(&sandbox, EXERCISE, "2"), false);

    let before = entry(&sandbox, EXERCISE);
    assert_eq!(
        (&before["mastered"], &before["fresh_variant"]),
        (&json!(false), &json!(3))
    );
    assert_eq!(solve(&sandbox, EXERCISE, "3"), true);
    assert_eq!(solve(&sandbox, EXERCISE, "3"), false);
    let after = entry(&sandbox, EXERCISE);
    assert_eq!(
        (&after["mastered"], &after["due"]),
        (&json!(true), &json!(false))
    );

    answer(&sandbox, EXERCISE, "4", &solution(EXERCISE, "7"));
    assert_eq!(entry(&sandbox, EXERCISE)["due"], true);
}

#[test]
fn many_failed_checks_are_no_better_than_a_hint() {
    for (failures, status) in [(2, "solved"), (3, "solved_with_hints")] {
        let sandbox = Sandbox::new();
        for _ in 0..failures {
            answer(&sandbox, "split-by-targets", "0", LUMPED);
        }
        solve(&sandbox, "split-by-targets", "0");
        assert_eq!(entry(&sandbox, "split-by-targets")["status"], status);
    }
}

#[test]
fn two_computers_merge_their_mastery_and_count_no_mistake_twice() {
    let (home, lab) = (Sandbox::new(), Sandbox::new());
    solve(&home, EXERCISE, "1");
    for sandbox in [&home, &lab, &lab] {
        answer(sandbox, "split-by-targets", "0", LUMPED);
    }
    for (from, to) in [(&home, &lab), (&lab, &home), (&home, &lab)] {
        to.run_with_input(
            &["progress", "import"],
            &from.run(&["progress", "export"]).stdout,
        );
    }
    assert_eq!(entry(&lab, EXERCISE)["mastered"], true);
    assert_eq!(solve(&lab, EXERCISE, "1"), false);
    assert_eq!(mistakes(&home), mistakes(&lab));

    let met = mistakes(&lab)[0].clone();
    assert_eq!(
        (&met["count"], &met["lesson"], &met["mended"]),
        (&json!(3), &json!("later-rounds"), &json!(false))
    );
    solve(
        &lab,
        met["drill"].as_str().unwrap(),
        &met["fresh_variant"].to_string(),
    );
    assert_eq!(mistakes(&lab)[0]["mended"], true);
}

#[test]
fn copying_each_reported_word_into_the_answer_solves_no_suite() {
    for id in [
        "catch-every-fault",
        "repair-the-trap",
        "catch-faults-as-written",
    ] {
        let (sandbox, mut tests) = (Sandbox::new(), "eps".to_owned());
        for _ in 0..25 {
            let told = answer(&sandbox, id, "1", &tests);
            assert_eq!(told["correct"], false, "{id}: {tests}");
            let word = told["parts"][0]["word"]
                .as_array()
                .cloned()
                .unwrap_or_default();
            tests.push('\n');
            tests.push_str(&itertools::join(word.iter().filter_map(Value::as_str), " "));
        }
    }
}

#[test]
fn a_right_none_is_shown_its_reason() {
    let sandbox = Sandbox::new();
    let told = sandbox.run_with_input(&["answer", "does-the-loop-end", "-"], "none");
    assert!(
        told.status == 0 && told.stdout.contains("no one length suits all"),
        "{}",
        told.stdout
    );
}
