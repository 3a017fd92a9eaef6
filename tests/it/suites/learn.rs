//! `learn`, on programs and on simulated black boxes.

use crate::support::{Ran, Sandbox, example};

const COUNTER: &str = "transitions = ['a -> b : up / no', 'b -> c : up / no', 'c -> a : up / yes', 'a -> a : zero / ok', 'b -> a : zero / ok', 'c -> a : zero / ok']";
/// It dies at its 30th input if a file `fuse` is there.
const PROGRAM: &str = r#"n=0; all=0; while read -r line; do all=$((all + 1)); [ $all = 30 ] && [ -e fuse ] && exit 7; case $line in
    up) n=$(((n + 1) % 3)); [ $n = 0 ] && echo yes || echo no;; zero) n=0; echo ok;; reset) n=0;; esac; done"#;

fn learn(sandbox: &Sandbox, more: &[&str], script: &str) -> Ran {
    sandbox.run(
        &[
            &["learn", "--reset", "reset"],
            more,
            &["--", "sh", "-c", script],
        ]
        .concat(),
    )
}

fn is_the_counter(sandbox: &Sandbox, machine: &str) -> bool {
    sandbox
        .write("counter.toml", COUNTER)
        .run_with_input(&["compare", "counter.toml", "-"], machine)
        .status
        == 0
}

#[test]
fn a_program_that_dies_leaves_a_marked_hypothesis_and_a_later_run_goes_on() {
    let (sandbox, inputs) = (Sandbox::new(), ["--inputs", "up,zero"]);
    let cut = learn(sandbox.write("fuse", ""), &inputs, PROGRAM);
    assert!(
        cut.status == 3
            && cut.stdout.starts_with("# Only a hypothesis")
            && cut.stderr.contains("status 7"),
        "{}",
        cut.stderr
    );
    std::fs::remove_file(sandbox.path().join("fuse")).unwrap();
    let whole = learn(&sandbox, &inputs, PROGRAM);
    assert!(
        whole.status == 0
            && whole.stderr.contains("going on from")
            && whole.stderr.contains("at most 5 states"),
        "{}",
        whole.stderr
    );
    assert!(is_the_counter(&sandbox, &whole.stdout));
    assert!(
        !learn(&sandbox, &inputs, PROGRAM)
            .stderr
            .contains("going on from")
    );
}

#[test]
fn a_machine_that_is_nearly_right_gets_its_differences_listed() {
    let sandbox = Sandbox::new();
    let report = learn(
        sandbox.write(
            "old.toml",
            COUNTER.replace("c -> a : zero / ok", "c -> a : zero / full"),
        ),
        &["--from", "old.toml", "--json"],
        PROGRAM,
    )
    .json();
    assert!(is_the_counter(
        &sandbox,
        report["machine"].as_str().unwrap()
    ));
    assert_eq!(
        report["differences"],
        serde_json::json!([{ "word": ["up", "up", "zero"], "states": ["c", "q2"], "outputs": ["full", "ok"] }])
    );
}

#[test]
fn a_reset_that_does_not_reset_gives_both_answers_and_no_machine() {
    let ran = learn(
        &Sandbox::new(),
        &["--inputs", "up,zero"],
        &PROGRAM.replace("reset) n=0", "reset) n=2"),
    );
    assert!(
        ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains("no, yes and yes"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_simulation_is_refereed_and_stops_at_its_cost() {
    let (sandbox, file) = (Sandbox::new(), example("thesis"));
    let report = sandbox
        .run(&["learn", "--simulate", &file, "--json"])
        .json();
    assert!(
        report["cost_when_right"].as_u64() < report["cost"].as_u64() && report["bound"] == 6,
        "{report}"
    );
    assert_eq!(
        sandbox
            .run_with_input(
                &["compare", &file, "-"],
                report["machine"].as_str().unwrap()
            )
            .status,
        0
    );
    let cut = sandbox.run(&["learn", "--simulate", &file, "--json", "--max-cost", "10"]);
    assert!(cut.status == 3 && cut.json()["cost"] == 10 && cut.json()["cost_when_right"].is_null());
}
