//! `run`, on the example program and on small programs that misbehave.

use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

const TOGGLE: &str = r#"
kind = "mealy"
initial = "off"
transitions = ["off -> on : push / 1", "on -> off : push / 0", 'off -> off : "look <&>" / ""']
"#;
const GOOD: &str = r#"on=0; while read -r line; do case $line in
    push) on=$((1 - on)); echo $on;; reset) on=0; $ACKNOWLEDGE;; *) echo;; esac; done"#;
/// Starts a helper and notes the process ids of both.
const NOTE_IDS: &str = "sleep 600 & echo $$ $! > ids.new; mv ids.new ids;";

fn toggle() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("toggle.toml", TOGGLE);
    sandbox.write("suite", "push push push\n\"look <&>\" push\npush push\n");
    sandbox
}

fn run(sandbox: &Sandbox, flags: &[&str], script: &str) -> Ran {
    sandbox.run(
        &[
            &["run", "toggle.toml", "suite"],
            flags,
            &["--", "sh", "-c", script],
        ]
        .concat(),
    )
}

fn counts(report: &Value) -> [u64; 3] {
    ["passed", "failed", "skipped"].map(|key| report[key].as_u64().unwrap())
}

/// Waits for something that another process brings about.
fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    (0..1000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(10)), false).1)
}

fn assert_no_process_is_left(sandbox: &Sandbox) {
    let ids = std::fs::read_to_string(sandbox.path().join("ids")).unwrap();
    assert_eq!(ids.split_whitespace().count(), 2);
    for id in ids.split_whitespace() {
        // An orphan that has ended stays listed until the system's first process collects it.
        let has_ended = || {
            let stat = std::fs::read_to_string(format!("/proc/{id}/stat"));
            stat.ok().is_none_or(|stat| stat.contains(") Z "))
        };
        assert!(eventually(has_ended), "process {id} is still there");
    }
}

#[test]
fn the_tour_misses_the_examples_fault_and_a_complete_suite_finds_it() {
    let [machine, program] = ["toml", "py"]
        .map(|end| format!("{}/examples/login/login.{end}", env!("CARGO_MANIFEST_DIR")));
    let sandbox = Sandbox::new();
    let test = |build: &[&str]| {
        let suite = sandbox.run(&[build, &[&machine]].concat()).stdout;
        let arguments = [
            "run", &machine, "-", "--json", "--reset", "reset", "--", "python3", &program,
        ];
        sandbox.run_with_input(&arguments, &suite)
    };
    assert_eq!(test(&["find", "tour"]).status, 0);
    assert_eq!(test(&["suite", "--method", "transitions"]).status, 0);
    assert_eq!(test(&["suite"]).status, 1);
    let failure = &test(&["suite", "--method", "w"]).json()["failures"][0];
    assert_eq!(
        failure["word"],
        json!(["wrong", "wrong", "logout", "right"])
    );
    assert_eq!(failure["expected"], json!(["locked"]));
    assert_eq!(failure["seen"], "welcome");
}

#[test]
fn a_right_program_passes_with_each_kind_of_reset() {
    let starts = |flags: &[&str], setup: &str| {
        let sandbox = toggle();
        let ran = run(&sandbox, flags, &format!("{setup} {GOOD}; echo >> ends"));
        assert_eq!(
            (ran.status, ran.stdout.as_str()),
            (0, "3 passed, 0 failed\n")
        );
        std::fs::read(sandbox.path().join("ends")).unwrap().len()
    };
    assert_eq!(starts(&[], ""), 3);
    assert_eq!(starts(&["--reset", "reset"], ""), 1);
    assert_eq!(
        starts(
            &["--reset", "reset", "--reset-answer", "ok"],
            "ACKNOWLEDGE='echo ok';"
        ),
        1
    );
}

#[test]
fn spaces_and_a_carriage_return_round_an_answer_do_not_count() {
    let script = GOOD.replace("echo $on", r"printf ' %s \r\n' $on");
    assert_eq!(run(&toggle(), &[], &script).status, 0);
}

#[test]
fn a_failure_shows_the_shortest_prefix_once_with_expected_and_seen() {
    let stuck = GOOD.replace("$((1 - on))", "1; echo stuck >&2");
    let ran = run(&toggle(), &[], &stuck);
    let expected = "\
FAILED test 1 and 1 other, at push push
  the answer should be 0, but the program answered 1
  input  expected  seen
  push   1         1
  push   0         1
  stderr: stuck
  stderr: stuck

1 passed, 2 failed
";
    assert_eq!((ran.status, ran.stdout.as_str()), (1, expected));
}

#[test]
fn a_program_that_misbehaves_is_reported_and_ended_with_what_it_started() {
    let cases = [
        ("trap '' TERM INT HUP; wait", "hung", "no answer"),
        ("while :; do echo noise >&2; done", "hung", "no answer"),
        ("read -r line; exit 7", "died", "status 7"),
        ("kill -9 $$", "died", "signal 9"),
        ("yes 1", "flooded", "after the answer"),
        ("yes | tr -d '\\n'", "flooded", "1 MiB"),
    ];
    for (script, kind, words) in cases {
        let sandbox = toggle();
        sandbox.write("suite", "push");
        let timeout = if kind == "hung" { "0.3" } else { "60" };
        let ran = run(
            &sandbox,
            &["--json", "--timeout", timeout],
            &format!("{NOTE_IDS} {script}"),
        );
        let failure = &ran.json()["failures"][0];
        assert_eq!(
            (ran.status, &failure["kind"]),
            (1, &json!(kind)),
            "{script}"
        );
        assert!(failure["message"].as_str().unwrap().contains(words));
        assert_no_process_is_left(&sandbox);
    }
}

#[test]
fn a_hang_stops_the_run_unless_told_to_keep_going() {
    let report = |flags: &[&str]| {
        run(
            &toggle(),
            &[flags, &["--json", "--timeout", "0.05"]].concat(),
            "sleep 600",
        )
        .json()
    };
    assert_eq!(counts(&report(&[])), [0, 1, 2]);
    assert_eq!(counts(&report(&["--keep-going"])), [0, 3, 0]);
}

#[test]
fn a_program_that_passes_but_stays_on_is_ended() {
    let sandbox = toggle();
    assert_eq!(
        run(&sandbox, &[], &format!("{NOTE_IDS} {GOOD}; wait")).status,
        0
    );
    assert_no_process_is_left(&sandbox);
}

#[test]
fn an_interrupted_run_ends_the_program() {
    let sandbox = toggle();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fsmtutor"));
    command.args([
        "run",
        "toggle.toml",
        "suite",
        "--timeout",
        "600",
        "--",
        "sh",
        "-c",
    ]);
    command
        .arg(format!("{NOTE_IDS} wait"))
        .current_dir(sandbox.path());
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let started = eventually(|| sandbox.path().join("ids").exists());
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    assert!(started);
    assert_no_process_is_left(&sandbox);
}

#[test]
fn the_junit_report_is_well_formed_whatever_the_program_prints() {
    let sandbox = toggle();
    let script = GOOD.replace("*) echo;;", r#"*) printf '</a>"\033[2J\377\n';;"#);
    let ran = run(&sandbox, &["--junit", "report.xml"], &script);
    assert!(!ran.stdout.contains('\u{1b}'));
    let text = std::fs::read_to_string(sandbox.path().join("report.xml")).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let named = |name| {
        document
            .descendants()
            .filter(move |node| node.has_tag_name(name))
    };
    let suite = named("testsuite").next().unwrap();
    assert_eq!(
        ["tests", "failures"].map(|key| suite.attribute(key)),
        [Some("3"), Some("1")]
    );
    assert_eq!(named("testcase").count(), 3);
    let failure = named("failure").next().unwrap();
    assert_eq!(
        failure.parent().unwrap().attribute("name"),
        Some("test 2: \"look <&>\" push")
    );
    assert!(failure.attribute("message").unwrap().contains("</a>"));
}

#[test]
fn what_cannot_be_run_is_refused_before_any_test() {
    let refusal = |suite: &str, flags: &[&str], program: &str| {
        let sandbox = toggle();
        sandbox.write("suite", suite);
        let ran =
            sandbox.run(&[&["run", "toggle.toml", "suite"], flags, &["--", program]].concat());
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
        ran.stderr
    };
    assert!(refusal("push", &[], "./missing").contains("cannot start ./missing"));
    assert!(refusal("# nothing\n", &[], "cat").contains("no tests"));
    assert!(refusal("push\npush pull", &[], "cat").contains("suite:2"));
    assert!(refusal("push \"look <&>\"", &[], "cat").contains("undefined"));
    assert!(refusal("push", &["--reset", "push"], "cat").contains("also an input"));
    assert!(refusal("push", &["--junit", "no/such/folder"], "cat").contains("cannot write"));
}
