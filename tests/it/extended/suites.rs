use serde_json::{Value, json};

use super::{BANK, counter};
use crate::support::{Sandbox, example};

/// Builds a suite with `options`, and judges it with `flags`.
fn judged(sandbox: &Sandbox, file: &str, options: &[&str], flags: &[&str]) -> Value {
    let suite = sandbox.run(&[&["suite", file], options].concat());
    assert_eq!(suite.status, 0, "{}", suite.stderr);
    let arguments = [&["judge", file, "-", "--json"], flags].concat();
    sandbox.run_with_input(&arguments, &suite.stdout).json()
}

#[test]
fn a_mutation_suite_leaves_only_equivalent_mutants() {
    for name in ["connection", "inres", "cash", "lift", "thesis"] {
        let verdict = judged(
            &Sandbox::new(),
            &example(name),
            &["--method", "mutation"],
            &["--by-class"],
        );
        assert_eq!(
            (&verdict["complete"], &verdict["score"]["all"]["score"]),
            (&json!(true), &json!(1.0))
        );
        assert!(verdict["score"]["all"]["equivalent"].as_u64() > Some(0));
    }
}

#[test]
fn the_survivor_of_a_weak_suite_passes_it_and_fails_the_word() {
    let (sandbox, file) = (Sandbox::new(), example("connection"));
    let verdict = judged(
        &sandbox,
        &file,
        &["--method", "transitions"],
        &["--faults", "predicate"],
    );
    assert_eq!(verdict["complete"], false);
    assert!(verdict["score"]["output"].is_null());
    let equivalent = verdict["mutants"]["equivalent"].to_string();
    assert!(
        equivalent.contains("[tries >= 2]")
            && !verdict["mutants"]["live"]
                .to_string()
                .contains("[tries >= 2]")
    );
    sandbox.write("survivor.dot", verdict["survivor"].as_str().unwrap());
    let agrees = |word: Vec<&str>| {
        let outputs = |file| {
            sandbox
                .run(&[&["trace", file, "--json"], &word[..]].concat())
                .json()["outputs"]
                .take()
        };
        outputs(&file) == outputs("survivor.dot")
    };
    let suite = sandbox
        .run(&["suite", &file, "--method", "transitions"])
        .stdout;
    assert!(suite.lines().all(|test| agrees(test.split(' ').collect())));
    assert!(!agrees(
        verdict["word"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(Value::as_str)
            .collect()
    ));
}

#[test]
fn a_complete_suite_also_catches_mutants_with_more_configurations() {
    // Its unfolding has one state, but with `+` for `*` the counter runs.
    let sandbox = counter(&["s -> s : up [n < 2] / n = n * 1; ok"]);
    assert_eq!(
        judged(&sandbox, "m.toml", &["--method", "hsi"], &[])["complete"],
        true
    );
    let verdict = sandbox
        .run_with_input(&["judge", "m.toml", "-", "--json"], "up")
        .json();
    assert_eq!(
        (&verdict["complete"], &verdict["word"]),
        (&json!(false), &json!(["up", "up", "up"]))
    );
}

#[test]
fn a_file_lists_the_alternatives_of_a_plain_mutation_machine() {
    let sandbox = Sandbox::new();
    let lines = [
        "A -> B : a / 0",
        "A -> A : b / 0",
        "| A -> B : b / 0",
        "B -> A : a / 1",
        "| B -> B : a / 1",
        "B -> B : b / 0",
    ];
    sandbox.write(
        "m.toml",
        format!("kind = 'mealy'\ninitial = 'A'\ntransitions = {lines:#?}"),
    );
    let info = sandbox.run(&["info", "m.toml", "--json"]).json();
    assert_eq!(
        (&info["kind"], &info["transitions"], &info["alternatives"]),
        (&json!("mealy"), &json!(4), &json!(2))
    );
    let verdict = judged(&sandbox, "m.toml", &["--method", "mutation"], &[]);
    assert_eq!(
        (&verdict["complete"], &verdict["score"]["all"]["killed"]),
        (&json!(true), &json!(2))
    );
    assert_eq!(
        sandbox
            .run_with_input(&["judge", "m.toml", "-"], "a a a")
            .status,
        1
    );
}

#[test]
fn faults_are_confined_to_chosen_transitions_and_classes() {
    let (sandbox, file) = (Sandbox::new(), example("mathur"));
    let chosen = ["--faults", "transfer", "--transitions", "q4:a,q5:"];
    let verdict = judged(
        &sandbox,
        &file,
        &[&["--method", "mutation"], &chosen[..]].concat(),
        &chosen,
    );
    assert_eq!(verdict["score"]["all"]["killed"], 3 * 4);
    let ran = sandbox.run(&[
        "suite",
        &file,
        "--method",
        "mutation",
        "--transitions",
        "q9:a",
    ]);
    assert!(ran.status == 2 && ran.stderr.contains("no transition fits `q9:a`"));
    assert_eq!(
        sandbox.run(&["suite", &file, "--faults", "output"]).status,
        2
    );
}

#[test]
fn slices_list_what_they_could_not_cover() {
    let (sandbox, file) = (Sandbox::new(), example("connection"));
    let slices = |more: &[&str]| {
        sandbox
            .run(&[&["suite", &file, "--method", "slices", "--json"], more].concat())
            .json()
    };
    assert_eq!(slices(&[])["inseparable"].as_array().unwrap().len(), 3);
    assert_eq!(slices(&["--complete", "loop"])["uncovered"], json!([]));
    assert_eq!(slices(&["--depth", "2"])["unreached"], json!(["t4"]));
}

#[test]
fn slices_and_coverage_need_no_unfolding() {
    let sandbox = Sandbox::new();
    sandbox.write("m.toml", BANK);
    for method in ["slices", "transitions", "states"] {
        let suite = sandbox
            .run(&["suite", "m.toml", "--method", method, "--json"])
            .json();
        assert_eq!(suite["uncovered"], json!([]), "{method}");
    }
    let verdict = judged(
        &sandbox,
        "m.toml",
        &["--method", "slices"],
        &["--faults", "output,transfer", "--budget", "1000000"],
    );
    assert_eq!(verdict["score"]["all"]["score"], 1.0);
}

#[test]
fn a_partial_model_says_what_lies_beyond_it() {
    let sandbox = counter(&[
        "s -> s : up [n < 2] / n = n + 1; is(n)",
        "s -> s : up [n == 2] / full",
    ]);
    let suite = sandbox
        .run(&[
            "suite", "m.toml", "--method", "partial", "--bound", "2", "--json",
        ])
        .json();
    assert_eq!(suite["tests"], json!([["up"]]));
    assert!(suite["uncovered"].to_string().contains("t2: s -> s"));
}

#[test]
fn an_experiment_prints_our_figures_beside_the_claim() {
    let (sandbox, file) = (Sandbox::new(), example("connection"));
    let text = sandbox.run(&["experiment", "slice-faults"]).stdout;
    assert!(text.contains("Kolomeets") && text.contains("lift") && text.contains("████"));
    let ran = sandbox
        .run(&["experiment", "slice-faults", &file, "--json"])
        .json();
    let scores = &judged(
        &sandbox,
        &file,
        &["--method", "slices"],
        &["--faults", "model"],
    )["score"];
    for row in ran["rows"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["subject"] == "all machines")
    {
        let class = row["measure"].as_str().unwrap().trim_end_matches(" faults");
        assert_eq!(row["hits"], scores[class]["killed"]);
    }
    let small = counter(&[
        "s -> s : up [n < 2] / n = n + 1; is(n)",
        "s -> s : up [n == 2] / full; n = 0",
    ]);
    for name in ["double-faults", "partial-model", "program-faults"] {
        let rows = small.run(&["experiment", name, "m.toml", "--json"]).json()["rows"].take();
        assert!(
            rows.as_array()
                .unwrap()
                .iter()
                .any(|row| row["hits"].as_u64() > Some(0)),
            "{name}"
        );
    }
}
