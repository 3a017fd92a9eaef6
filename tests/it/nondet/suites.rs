use serde_json::json;

use super::with_tree;
use crate::support::{Sandbox, example};

#[test]
fn the_experiment_is_judged_complete_and_names_what_it_cannot_catch() {
    let sandbox = with_tree();
    for strategy in [&[][..], &["--exact"]] {
        let ran = sandbox.run(&[&["suite", "tree", "--method", "separating"], strategy].concat());
        assert!(ran.stderr.contains("of 650 mutants"), "{}", ran.stderr);
        assert!(
            ran.stderr
                .contains("inseparable: every fault of s0 -i1/o1-> s1")
        );
        let judged = sandbox.run_with_input(&["judge", "tree", "-"], &ran.stdout);
        assert_eq!(judged.status, 0, "{}", judged.stdout);
    }
    let listed = sandbox
        .run(&["suite", "tree", "--method", "separating", "--mutants"])
        .stdout;
    assert_eq!(listed.lines().count(), 650);
    assert!(listed.contains("s0 -i2/o1-> s3 goes to s1 instead: i2 i2\n"));
}

#[test]
fn a_survivor_is_exposed_by_its_word() {
    let sandbox = with_tree();
    let ran = sandbox.run_with_input(&["judge", "tree", "-", "--json"], "i2 i1\n");
    let verdict = ran.json();
    assert_eq!((ran.status, &verdict["complete"]), (1, &json!(false)));
    sandbox.write("survivor", verdict["survivor"].as_str().unwrap());
    let separated = sandbox
        .run(&["separate", "tree", "survivor", "--json"])
        .json();
    assert_eq!(separated["word"], verdict["word"]);

    let too_long = sandbox.run_with_input(&["judge", "tree", "-"], "i1 i1 i1 i1\n");
    assert!(too_long.status == 2 && too_long.stderr.contains("undefined"));
}

#[test]
fn giving_up_is_not_called_inseparable() {
    let sandbox = with_tree();
    let ran = sandbox.run(&[
        "suite",
        "tree",
        "--method",
        "separating",
        "--budget",
        "500",
        "--json",
    ]);
    assert_eq!((ran.status, &ran.json()["status"]), (3, &json!("gave_up")));
    assert!(!ran.json()["undecided"].as_array().unwrap().is_empty());
}

#[cfg(unix)]
#[test]
fn a_program_passes_with_any_answer_of_the_specification_and_no_other() {
    let (sandbox, lossy) = (Sandbox::new(), example("lossy"));
    sandbox.write("tests", "send poll poll\n");
    let status = |answer: &str| {
        let program = format!("for output in {answer}; do read input; echo $output; done");
        sandbox
            .run(&["run", &lossy, "tests", "--", "sh", "-c", &program])
            .status
    };
    // Each output of the last is possible at its step, but not after the one before.
    assert_eq!(
        ["ok fail none", "ok none done", "ok done done"].map(status),
        [0, 0, 1]
    );
}

#[test]
fn on_a_tree_the_heuristic_is_measured_as_exact() {
    let found = with_tree()
        .run(&["experiment", "tree-heuristic", "tree", "--json"])
        .json();
    let depths = found["depths"].as_array().unwrap();
    assert_eq!(
        depths
            .iter()
            .map(|row| row["mutants"].as_u64().unwrap())
            .sum::<u64>(),
        650
    );
    for row in depths {
        assert_eq!(
            (&row["by_heuristic"], &row["length"]),
            (&row["separable"], &row["shortest"])
        );
    }
}
