//! The commands that read, show and change machines.

mod documents;

use serde_json::json;

use crate::support::{Sandbox, example};

const PARTIAL: &str = "A -- a / 0 -> B\nB -- a / 0 -> A\nB -- b / 1 -> B\nC -- a / 0 -> C";
/// The words that end in `a b`.
const NFA: &str = ";a;b\n->p;p,q;p\nq;;r\n*r;;";
const MOORE: &str = "state,a,output\n>A,B,0\nB,C,1\nC,B,0";

fn json(arguments: &[&str], machine: &str) -> (i32, serde_json::Value) {
    let ran = Sandbox::new().run_with_input(&[&["--json"], arguments].concat(), machine);
    (ran.status, ran.json())
}

#[test]
fn info_gives_the_properties_and_says_its_guess() {
    let (status, info) = json(&["info", "-", "--degrees"], PARTIAL);
    assert_eq!(status, 0);
    let expected = json!({
        "kind": "mealy", "initial": "A", "states": 3, "inputs": 2, "outputs": 2,
        "transitions": 4, "reachable": 2, "deterministic": true, "complete": false,
        "connected": false, "strongly_connected": false, "minimal": false,
        "minimal_states": 2, "loops": 2, "cycle": ["A", "B"],
        "degrees": {"A": {"in": 1, "out": 1}, "B": {"in": 2, "out": 2}, "C": {"in": 1, "out": 1}},
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&info[key], value, "{key}");
    }
    let sandbox = Sandbox::new();
    let ran = sandbox.run_with_input(&["info", "-"], PARTIAL);
    assert!(ran.stdout.contains("no: state A has no transition on b"));
    assert!(ran.stderr.contains("no initial state is marked; took A"));
    assert_eq!(
        sandbox
            .run_with_input(&["info", "-", "--initial", "C"], PARTIAL)
            .stderr,
        ""
    );
}

#[test]
fn a_bad_file_gets_its_line_a_caret_and_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("m.toml", "kind = 'mealy'\ninital = 'A'\n");
    let ran = sandbox.run(&["info", "m.toml"]);
    assert_eq!((ran.status, &*ran.stdout), (2, ""));
    for part in [
        "did you mean `initial`",
        "m.toml:2:1",
        "inital = 'A'",
        "^^^^^^",
    ] {
        assert!(ran.stderr.contains(part), "{}", ran.stderr);
    }
    assert!(
        sandbox
            .run(&["info", "none.dot"])
            .stderr
            .contains("cannot read none.dot")
    );
    let huge = std::fs::File::create(sandbox.path().join("huge")).unwrap();
    huge.set_len((1 << 30) + 1).unwrap();
    assert!(
        sandbox
            .run(&["info", "huge"])
            .stderr
            .contains("limit of 1 GiB")
    );
}

#[test]
fn trace_runs_every_kind() {
    let (status, run) = json(&["trace", &example("thesis"), "t64", "t80,t86"], "");
    assert_eq!((status, &run["outputs"]), (0, &json!(["0", "1", "1"])));
    assert_eq!(run["states"], json!(["s7", "s26", "s40", "s40"]));

    let (status, run) = json(&["trace", "-", "b"], PARTIAL);
    assert_eq!((status, &run["undefined"]), (1, &json!("b")));
    let completed = [
        "trace",
        "-",
        "b",
        "a",
        "--complete",
        "sink",
        "--complete-output",
        "no",
    ];
    assert_eq!(json(&completed, PARTIAL).1["outputs"], json!(["no", "no"]));
    assert_eq!(
        Sandbox::new()
            .run_with_input(&["trace", "-", "z"], PARTIAL)
            .status,
        2
    );

    let (_, run) = json(&["trace", "-", "a"], MOORE);
    assert_eq!([&run["initial_output"], &run["outputs"][0]], ["0", "1"]);
    let (_, run) = json(&["trace", "-", "a", "b"], NFA);
    assert_eq!(run["states"], json!([["p"], ["p", "q"], ["p", "r"]]));
    assert_eq!(run["accepted"], true);
}

#[test]
fn minimize_merges_what_no_word_tells_apart() {
    let (_, thesis) = json(&["minimize", &example("thesis")], "");
    assert_eq!(
        thesis["classes"],
        json!([["s7"], ["s3"], ["s24", "s26"], ["s40"]])
    );
    let minimal = thesis["machine"].as_str().unwrap();
    assert_eq!(json(&["info", "-"], minimal).1["states"], 4);
    assert_eq!(
        json(&["compare", "-", &example("thesis")], minimal),
        (0, json!({"equivalent": true, "word": null}))
    );
    assert_eq!(
        json(&["minimize", "-"], PARTIAL).1["classes"],
        json!([["A"], ["B"]])
    );
    assert_eq!(
        json(&["minimize", "-"], MOORE).1["classes"],
        json!([["A", "C"], ["B"]])
    );
    let ran = Sandbox::new().run_with_input(&["minimize", "-"], NFA);
    assert!(ran.status == 2 && ran.stderr.contains("--determinize"));
}

#[test]
fn compare_gives_a_shortest_difference() {
    let sandbox = Sandbox::new();
    let compare = |one: &str, other: &str, flags: &[&str]| {
        sandbox.write("one", one).write("other", other);
        let ran = sandbox.run(&[&["compare", "one", "other", "--json"], flags].concat());
        (ran.status, ran.json()["word"].clone())
    };
    assert_eq!(
        compare(PARTIAL, &PARTIAL.replace("b / 1", "b / 0"), &[]),
        (1, json!(["a", "b"]))
    );
    assert_eq!(
        compare(MOORE, &MOORE.replace("B,0\nB", "B,1\nB"), &[]),
        (1, json!([]))
    );
    assert_eq!(
        compare(NFA, &NFA.replace("*r;;", "*r;r;"), &[]),
        (1, json!(["a", "b", "a"]))
    );
    assert_eq!(compare(NFA, NFA, &["--budget", "1"]), (3, json!(null)));
}

#[test]
fn convert_changes_the_format_or_the_kind_and_keeps_the_behaviour() {
    let sandbox = Sandbox::new();
    for (machine, flags, kind) in [
        (NFA, ["--determinize", "--to=jff"], "acceptor"),
        (MOORE, ["--kind=mealy", "--to=dot"], "mealy"),
        (PARTIAL, ["--kind=moore", "--to=mermaid"], "moore"),
    ] {
        sandbox.write("old", machine);
        sandbox.write(
            "new",
            sandbox.run(&["convert", "old", flags[0], flags[1]]).stdout,
        );
        let info = sandbox.run(&["info", "new", "--json"]).json();
        assert_eq!(
            [&info["kind"], &info["deterministic"]],
            [&json!(kind), &json!(true)]
        );
        assert_eq!(
            sandbox.run(&["compare", "old", "new"]).stdout,
            "equivalent\n"
        );
    }
    assert!(
        sandbox
            .run(&["convert", "old", "--to", "svg"])
            .stdout
            .contains("</svg>")
    );
}

#[test]
fn show_draws_names_as_text() {
    let machine = "\u{1b}[2J -- a / 0 -> é";
    for view in ["table", "graph"] {
        let ran = Sandbox::new().run_with_input(&["show", "-", "--as", view, "--ascii"], machine);
        assert!(
            ran.stdout.is_ascii() && ran.stdout.contains(r"\u{1b}[2J"),
            "{}",
            ran.stdout
        );
        assert!(!(ran.stdout + &ran.stderr).contains('\u{1b}'));
    }
}

#[test]
fn minimize_shows_its_steps_before_the_machine() {
    let sandbox = Sandbox::new();
    let flags = ["minimize", "-", "--complete=sink", "--complete-output=no"];
    let plain = sandbox.run_with_input(&flags, PARTIAL).stdout;
    let flags = [&flags[..], &["--steps"]].concat();
    let shown = sandbox.run_with_input(&flags, PARTIAL).stdout;
    assert!(
        shown.contains("from A to C") && shown.contains("new state error"),
        "{shown}"
    );
    assert!(shown.contains("A -> error : b / no") && plain.contains("A -> error : b / no"));
    let (_, report) = json(&flags, PARTIAL);
    assert_eq!(report["classes"], json!([["A"], ["B"], ["error"]]));
    assert_eq!(report["steps"][2]["title"], "Round 1");
}

#[test]
fn a_closed_pipe_leaves_the_verdict_as_it_is() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut compare = std::process::Command::new(env!("CARGO_BIN_EXE_fsmtutor"));
    compare
        .arg("compare")
        .args(["trap", "mathur"].map(crate::support::example));
    assert_eq!(compare.stdout(writer).status().unwrap().code(), Some(1));
}
