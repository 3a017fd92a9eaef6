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
  state  input  expected  seen
  off    push   1         1
  on     push   0         1
  stderr: stuck
  stderr: stuck
  suspect: off on push goes to off, not on
  suspect: on on push gives 1, not 0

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
        ("read -r line; kill -9 $$", "died", "signal 9"),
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
fn a_further_line_or_a_crash_after_the_last_answer_fails_the_test() {
    let late = GOOD.replace(
        "echo $on",
        "echo $on; [ $on = 1 ] || { sleep 0.02; echo twice; }",
    );
    let cases = [
        (late.clone(), "flooded", "after the answer came twice"),
        (format!("{GOOD}; printf bye"), "flooded", "came bye"),
        (format!("{GOOD}; yes"), "flooded", "came y"),
        (format!("{GOOD}; exit 3"), "died", "status 3"),
        (format!("{GOOD}; exec >&-; kill -9 $$"), "died", "signal 9"),
        (format!("{late}; sleep 600"), "flooded", "came twice"),
    ];
    for (script, kind, words) in cases {
        for flags in [&["--json"][..], &["--json", "--reset", "reset"]] {
            let sandbox = toggle();
            sandbox.write("suite", "push push");
            let ran = run(&sandbox, flags, &script);
            let failure = &ran.json()["failures"][0];
            assert_eq!(
                (ran.status, &failure["kind"]),
                (1, &json!(kind)),
                "{script}"
            );
            assert_eq!(failure["word"], json!(["push", "push"]));
            assert!(failure["message"].as_str().unwrap().contains(words));
        }
    }
    let sandbox = toggle();
    sandbox.write("suite", "push\npush push\npush");
    assert_eq!(counts(&run(&sandbox, &["--json"], &late).json()), [2, 1, 0]);
}

#[test]
fn a_program_that_dies_with_no_input_is_one_error_and_one_that_an_input_kills_is_not() {
    let ran = run(&toggle(), &[], "echo no such script >&2; exit 2");
    let expected = "error: cannot start sh: before it was sent any input, \
                    the program died: it exited with status 2\nstderr: no such script\n";
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (2, "", expected));

    let sandbox = toggle();
    sandbox.write("suite", "push\n\"look <&>\"");
    let ran = run(&sandbox, &["--json"], &GOOD.replace("echo $on", "exit 2"));
    assert_eq!(counts(&ran.json()), [1, 1, 0]);
}

#[test]
fn the_time_for_an_answer_does_not_limit_flattening() {
    let sandbox = Sandbox::new();
    let regions = (0..8).map(|n| format!("<state><state id='a{n}'><transition event='e{n}' target='b{n}'/></state><state id='b{n}'/></state>"));
    let regions: String = regions.collect();
    sandbox.write(
        "chart.scxml",
        format!("<scxml><parallel>{regions}</parallel></scxml>"),
    );
    sandbox.write("suite", "e0");
    let ran = sandbox.run(&[
        "run",
        "chart.scxml",
        "suite",
        "--json",
        "--timeout",
        "0",
        "--",
        "sleep",
        "600",
    ]);
    assert_eq!(ran.json()["failures"][0]["kind"], "hung");
}

#[test]
fn only_a_report_or_an_empty_file_is_replaced_by_a_report() {
    let sandbox = toggle();
    let read = |name: &str| std::fs::read(sandbox.path().join(name)).unwrap();
    let script = format!("touch started; {GOOD}");
    sandbox.write(
        "pom.xml",
        "<?xml version='1.0'?><project><testsuite/></project>",
    );
    std::os::unix::fs::symlink("suite", sandbox.path().join("link.xml")).unwrap();
    for name in ["suite", "toggle.toml", "pom.xml", "link.xml"] {
        let before = read(name);
        let ran = run(&sandbox, &["--junit", name], &script);
        assert!(ran.stderr.contains("is not a JUnit report"), "{name}");
        assert_eq!((ran.status, read(name)), (2, before));
    }
    assert!(!sandbox.path().join("started").exists());

    sandbox
        .write("empty.xml", "")
        .write("other.xml", "<!-- old --><testsuite tests='0'/>");
    for name in ["empty.xml", "empty.xml", "other.xml"] {
        assert_eq!(run(&sandbox, &["--junit", name], &script).status, 0);
        assert!(
            String::from_utf8(read(name))
                .unwrap()
                .contains("name=\"push push\"")
        );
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
        Some("\"look <&>\" push")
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
