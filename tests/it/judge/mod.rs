//! Tests of `judge`.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, example};

/// Every word of the first set followed by every word of the second, and so on.
fn product(sets: &[&[&str]]) -> String {
    let words = sets.iter().map(|set| set.iter()).multi_cartesian_product();
    words
        .map(|parts| parts.into_iter().join(" ") + "\n")
        .collect()
}

fn judge(machine: &str, suite: &str, flags: &[&str]) -> Ran {
    Sandbox::new().run_with_input(&[&["judge", machine, "-"], flags].concat(), suite)
}

/// Runs the survivor as a machine of its own: it must pass the suite and fail the word.
fn assert_survives(machine: &str, suite: &str, verdict: &Value) {
    let sandbox = Sandbox::new();
    sandbox.write("survivor.dot", verdict["survivor"].as_str().unwrap());
    let agree = |word: Vec<&str>| {
        let outputs = |file| {
            sandbox
                .run(&[&["trace", "--json", file], &word[..]].concat())
                .json()["outputs"]
                .take()
        };
        outputs(machine) == outputs("survivor.dot")
    };
    assert!(
        suite
            .lines()
            .all(|test| agree(test.split_whitespace().collect()))
    );
    let word = verdict["word"].as_array().unwrap().iter();
    assert!(!agree(word.map(|input| input.as_str().unwrap()).collect()));
}

#[test]
fn the_trap_has_a_survivor_until_one_test_is_added() {
    let (trap, suite) = (
        example("trap"),
        product(&[&["", "a", "a a"], &["a", "b"], &["b a"]]),
    );
    let ran = judge(&trap, &suite, &["--json"]);
    assert_eq!((ran.status, &ran.json()["complete"]), (1, &json!(false)));
    assert_survives(&trap, &suite, &ran.json());
    let ran = judge(&trap, &(suite + "ba"), &["--json"]);
    assert_eq!((ran.status, &ran.json()["complete"]), (0, &json!(true)));
    assert_eq!(
        [&ran.json()["survivor"], &ran.json()["word"]],
        [&Value::Null; 2]
    );
}

#[test]
fn the_textbook_suite_serves_the_minimal_machine_but_not_the_written_one() {
    let (sandbox, thesis) = (Sandbox::new(), example("thesis"));
    sandbox.write("minimal.toml", sandbox.run(&["minimize", &thesis]).stdout);
    let minimal = sandbox.path().join("minimal.toml").display().to_string();
    let cover = ["", "t64", "t80", "t64 t80"];
    let suite = product(&[
        &cover,
        &["", "t64", "t80", "t86"],
        &["t80", "t86", "t80 t86"],
    ]);

    let verdict = judge(&minimal, &suite, &["--json"]).json();
    assert_eq!(
        [&verdict["complete"], &verdict["cost"]],
        [&json!(true), &json!(18 + 67)]
    );
    let verdict = judge(&minimal, &suite, &["--json", "--extra-states", "1"]).json();
    assert_eq!(verdict["bound"], 5);
    assert_survives(&minimal, &suite, &verdict);

    let verdict = judge(&thesis, &suite, &["--json"]).json();
    assert_eq!(
        verdict["single_faults"]["surviving"]
            .as_array()
            .unwrap()
            .len(),
        8
    );
    assert!(verdict["fault"].is_string());
    assert_survives(&thesis, &suite, &verdict);
}

#[test]
fn the_text_shows_the_fault_the_coverage_and_the_spare_tests() {
    insta::assert_snapshot!(judge(&example("trap"), "a a a\nb b b\na a\n", &["--kills"]).stdout);
}

#[test]
fn the_grid_of_kills_agrees_with_the_survivors() {
    let verdict = judge(
        &example("trap"),
        "a a a\nb b b\na a\n",
        &["--kills", "--json"],
    )
    .json();
    let (faults, by_test) = (&verdict["kills"]["faults"], &verdict["kills"]["by_test"]);
    let killed = |fault| {
        by_test
            .as_array()
            .unwrap()
            .iter()
            .any(|row| row.as_array().unwrap().contains(&json!(fault)))
    };
    let alive = (0..18)
        .filter(|&fault| !killed(fault))
        .map(|fault| &faults[fault]);
    assert_eq!(
        json!(alive.collect_vec()),
        verdict["single_faults"]["surviving"]
    );
    assert_eq!(verdict["redundant"], json!([3]));
}

#[test]
fn a_moore_machines_survivor_is_a_moore_machine() {
    let sandbox = Sandbox::new();
    let transitions = "'A -> B : a', 'B -> C : a', 'C -> B : a'";
    let states = "A = { output = '0' }\nB = { output = '1' }\nC = { output = '2' }";
    sandbox.write(
        "m.toml",
        format!("kind = 'moore'\ninitial = 'A'\ntransitions = [{transitions}]\n[states]\n{states}"),
    );
    let verdict = sandbox
        .run_with_input(&["judge", "m.toml", "-", "--json"], "a a")
        .json();
    assert_eq!(verdict["bound"], 3);
    let survivor = verdict["survivor"].as_str().unwrap();
    assert_eq!(
        sandbox
            .run_with_input(&["info", "-", "--json"], survivor)
            .json()["kind"],
        "moore"
    );
    let suite = sandbox.run(&["suite", "m.toml"]).stdout;
    assert_eq!(
        sandbox
            .run_with_input(&["judge", "m.toml", "-"], &suite)
            .status,
        0
    );
}

#[test]
fn past_the_budget_the_verdict_is_undecided() {
    let mathur = example("mathur");
    let suite = Sandbox::new()
        .run(&["suite", &mathur, "--method", "w"])
        .stdout;
    let ran = judge(&mathur, &suite, &["--json", "--budget", "3"]);
    assert_eq!((ran.status, &ran.json()["complete"]), (3, &Value::Null));
    assert!(
        judge(&mathur, &suite, &["--budget", "3"])
            .stdout
            .starts_with("undecided")
    );
}

#[test]
fn a_bad_suite_is_refused_with_its_line() {
    let ran = judge(&example("trap"), "a b\n\na c b\n", &[]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("standard input:3"));
    assert_eq!(judge("-", "", &[]).status, 2);
}
