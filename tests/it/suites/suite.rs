//! `suite`.

use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{Sandbox, example};

const COMPLETE: [&str; 6] = ["w", "wp", "hsi", "h", "spy", "best"];

/// A partial machine; with `separable` its states answer some common input differently.
fn partial(separable: bool) -> Sandbox {
    let sandbox = Sandbox::new();
    let input = if separable { "a" } else { "c" };
    let transitions = format!(r#"["A -> B : a / 0", "A -> A : b / 0", "B -> A : {input} / 1"]"#);
    sandbox.write(
        "m.toml",
        format!("kind = 'mealy'\ninitial = 'A'\ntransitions = {transitions}"),
    );
    sandbox
}

#[test]
fn every_complete_method_satisfies_the_judge_and_states_its_bound() {
    let (sandbox, thesis) = (Sandbox::new(), example("thesis"));
    for (method, extra) in itertools::iproduct!(COMPLETE, ["0", "1"]) {
        let built = sandbox.run(&[
            "suite",
            &thesis,
            "--method",
            method,
            "--extra-states",
            extra,
            "--budget",
            "5000000",
        ]);
        assert!(
            built
                .stderr
                .contains(&format!("(4 minimal + {extra} extra)"))
        );
        assert!(
            built
                .stderr
                .contains("single fault of the 5 states as written")
        );
        let judged = sandbox.run_with_input(
            &["judge", &thesis, "-", "--extra-states", extra],
            &built.stdout,
        );
        assert_eq!((built.status, judged.status), (0, 0), "{method}");
    }
}

#[test]
fn json_holds_the_same_tests_as_the_text_and_odd_names_survive_both() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "m.dot",
        r#"digraph { A -> B [label="say \"hi\"/0"]; B -> A [label="say \"hi\"/1"] }"#,
    );
    let text = sandbox.run(&["suite", "m.dot", "--method", "w"]).stdout;
    assert_eq!(text, [r#""say \"hi\"""#; 3].join(" ") + "\n");
    let object = sandbox
        .run(&["suite", "m.dot", "--method", "w", "--json"])
        .json();
    assert_eq!(object["tests"], json!([vec!["say \"hi\""; 3]]));
    assert_eq!((&object["cost"], &object["bound"]), (&json!(4), &json!(2)));
}

#[test]
fn the_coverage_methods_cover_and_promise_no_more() {
    let (sandbox, thesis) = (Sandbox::new(), example("thesis"));
    for (method, missed) in [
        ("states", "missed_states"),
        ("transitions", "missed_transitions"),
    ] {
        let built = sandbox.run(&["suite", &thesis, "--method", method]);
        assert!(built.stderr.contains("may go unseen"));
        let judged = sandbox
            .run_with_input(&["judge", &thesis, "-", "--json"], &built.stdout)
            .json();
        assert_eq!(judged["coverage"][missed], json!([]));
    }
}

#[test]
fn on_a_partial_machine_a_method_serves_or_says_why_not() {
    for (separable, serving) in [(true, &COMPLETE[2..]), (false, &["hsi", "best"][..])] {
        let sandbox = partial(separable);
        for method in COMPLETE {
            let built = sandbox.run(&["suite", "m.toml", "--method", method]);
            if serving.contains(&method) {
                assert!(built.stderr.contains("on every defined word"), "{method}");
                assert_eq!(
                    sandbox
                        .run_with_input(&["judge", "m.toml", "-"], &built.stdout)
                        .status,
                    0
                );
            } else {
                assert_eq!((built.status, built.stdout.as_str()), (2, ""));
                assert!(built.stderr.contains("--complete loop"));
                assert_eq!(
                    sandbox
                        .run(&["suite", "m.toml", "--method", method, "--complete", "loop"])
                        .status,
                    0
                );
            }
        }
    }
}

#[test]
fn a_suite_too_large_to_hold_streams() {
    for method in ["w", "wp", "hsi"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsmtutor"));
        command.args([
            "suite",
            &example("mathur"),
            "--method",
            method,
            "--extra-states",
            "60",
        ]);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 200_000])
            .unwrap();
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn giving_up_prints_no_tests() {
    let ran = Sandbox::new().run(&[
        "suite",
        &example("mathur"),
        "--method",
        "spy",
        "--budget",
        "5",
        "--json",
    ]);
    assert_eq!(
        (ran.status, ran.json().get("tests")),
        (3, Some(&json!(null)))
    );
}

#[test]
fn a_timeout_during_the_search_still_gives_a_complete_suite() {
    let (sandbox, thesis) = (Sandbox::new(), example("thesis"));
    let flags = [
        "--extra-states",
        "2",
        "--effort",
        "thorough",
        "--timeout",
        "3",
    ];
    let built = sandbox.run(&[&["suite", &thesis], &flags[..]].concat());
    assert_eq!(built.status, 0, "{}", built.stderr);
    sandbox.write("tests", built.stdout);
    let judged = sandbox.run(&["judge", &thesis, "tests", "--extra-states", "2"]);
    assert_eq!(judged.status, 0, "{}", judged.stdout);
}
