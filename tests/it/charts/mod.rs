//! Commands on statecharts.

use serde_json::json;

use crate::support::{Sandbox, example};

const LOOPING: &str = "kind = 'statechart'
initial = 'a'
transitions = ['a -> a : up [n < 2] / n++', 'a -> b : go', 'b -> b : [n == 2]', 'b -> a : back']
variables.n = { range = [0, 2] }";

#[test]
fn the_kiosk_is_traced_in_its_own_names() {
    let kiosk = example("kiosk");
    let ran = Sandbox::new().run(&[
        "trace", &kiosk, "power", "coin", "buy", "kick", "power", "--json", "--steps",
    ]);
    let run = ran.json();
    assert_eq!(
        run["outputs"],
        json!(["hello", "", "print", "", "refund(0)"])
    );
    assert_eq!(
        run["configurations"],
        json!([
            ["off"],
            ["ready", "empty"],
            ["ready", "paid"],
            ["printing", "empty"],
            ["printing", "empty"],
            ["off"]
        ])
    );
    let verbs = run["steps"][3]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line.as_str().unwrap().split(' ').next().unwrap());
    assert!(verbs.eq([
        "exit", "fire", "output", "raise", "enter", "take", "exit", "fire", "set", "enter"
    ]));
    assert!(ran.status == 0 && ran.stderr.contains("no transition takes `kick`"));
}

#[test]
fn the_kiosk_flattens_to_five_states_that_behave_as_it_does() {
    let (sandbox, kiosk) = (Sandbox::new(), example("kiosk"));
    assert_eq!(
        sandbox.run(&["flatten", &kiosk, "--json"]).json()["states"]
            .as_array()
            .unwrap()
            .len(),
        5
    );
    let flat = sandbox.run(&["flatten", &kiosk, "--steps"]).stdout;
    assert!(!flat.contains("raise") && !flat.contains("charge"));
    insta::assert_snapshot!(flat);
    sandbox.write("flat.toml", flat);
    for format in ["toml", "mermaid", "csv"] {
        sandbox.write(
            "converted",
            sandbox.run(&["convert", &kiosk, "--to", format]).stdout,
        );
        assert_eq!(
            sandbox.run(&["compare", "flat.toml", "converted"]).status,
            0,
            "{format}"
        );
    }
}

#[test]
fn the_kiosk_is_drawn_as_nested_boxes() {
    let (sandbox, kiosk) = (Sandbox::new(), example("kiosk"));
    insta::assert_snapshot!(sandbox.run(&["show", &kiosk]).stdout);
    assert!(sandbox.run(&["show", &kiosk, "--ascii"]).stdout.is_ascii());
    assert!(
        sandbox
            .run(&["show", &kiosk, "--as", "table"])
            .stdout
            .contains("t5")
    );
    let svg = sandbox.run(&["convert", &kiosk, "--to", "svg"]).stdout;
    assert!(
        roxmltree::Document::parse(&svg)
            .unwrap()
            .descendants()
            .any(|node| node.text() == Some("printer"))
    );
}

#[test]
fn a_complete_suite_for_a_chart_is_judged_complete() {
    let (sandbox, kiosk) = (Sandbox::new(), example("kiosk"));
    sandbox.write(
        "suite",
        sandbox.run(&["suite", &kiosk, "--method", "hsi"]).stdout,
    );
    assert_eq!(
        sandbox.run(&["judge", &kiosk, "suite", "--json"]).json()["complete"],
        true
    );
}

#[test]
fn what_no_run_meets_is_listed() {
    let sandbox = Sandbox::new();
    let chart = "kind = 'statechart'
        transitions = ['a -> b : go', 'c -> d : go', 'b -> e : go [In(c)]']
        [states]
        top = { parallel = ['l', 'r'] }
        l = { children = ['a', 'b', 'e'] }
        r = { children = ['c', 'd'] }";
    sandbox.write("c.toml", chart);
    let listed = sandbox.run(&["configurations", "c.toml", "--json"]).json();
    assert_eq!(listed["configurations"].as_array().unwrap().len(), 6);
    assert_eq!(listed["reachable"], json!([["a", "c"], ["b", "d"]]));
    let info = sandbox.run(&["info", "c.toml", "--json"]).json();
    assert_eq!(
        (&info["states"], &info["reachable"], &info["unreachable"]),
        (&json!(8), &json!(7), &json!(["e"]))
    );
    let suite = |method| {
        sandbox
            .run(&[
                "suite", "c.toml", "--method", method, "--order", "depth", "--json",
            ])
            .json()
    };
    assert_eq!(suite("states")["infeasible"], json!(["e"]));
    assert_eq!(
        suite("transitions")["infeasible"],
        json!(["t3 (b -> e : go [In(c)])"])
    );
    assert_eq!(suite("configurations")["tests"], json!([["go"]]));
}

#[test]
fn pairs_of_an_extended_machine_are_feasible_or_not() {
    let (sandbox, connection) = (Sandbox::new(), example("connection"));
    let pairs = sandbox.run(&["pairs", &connection, "--json"]).json();
    let infeasible = pairs["pairs"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|pair| pair["feasible"] == false);
    let infeasible: Vec<_> = infeasible
        .map(|pair| json!([pair["variable"], pair["definition"], pair["use"]]))
        .collect();
    assert_eq!(infeasible, [json!(["tries", "t2", "t4"])]);
    let suite = sandbox.run(&["suite", &connection, "--method", "all-uses"]);
    assert!(suite.stdout.contains("refuse refuse refuse"));
    assert!(
        suite
            .stderr
            .contains("infeasible: the p-use at t4 of tries as set at t2")
    );
}

#[test]
fn a_step_that_never_settles_is_an_error_with_a_word_and_its_cause() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run_with_input(&["flatten", "-"], LOOPING);
    assert_eq!(ran.status, 2);
    assert!(
        ran.stderr.contains("`up up go`") && ran.stderr.contains("t3 (b -> b : [n == 2])"),
        "{}",
        ran.stderr
    );
    assert_eq!(
        sandbox
            .run_with_input(&["flatten", "-"], &LOOPING.replace("n < 2", "n < 1"))
            .status,
        0
    );
}

#[test]
fn a_free_variable_runs_and_a_search_on_it_gives_up() {
    let sandbox = Sandbox::new();
    let chart = "kind = 'statechart'\ntransitions = ['a -> a : up / n++', 'a -> b : go [n < 0]']\nvariables.n = {}";
    sandbox.write("c.toml", chart);
    assert_eq!(
        sandbox
            .run(&["trace", "c.toml", "up", "up", "--json"])
            .json()["variables"][2]["n"],
        2
    );
    let ran = sandbox.run(&[
        "suite", "c.toml", "--method", "states", "--budget", "1000000", "--json",
    ]);
    assert_eq!(
        (
            ran.status,
            &ran.json()["undecided"],
            &ran.json()["infeasible"]
        ),
        (3, &json!(["b"]), &json!([]))
    );
}

#[test]
fn choices_are_answered_by_a_flag_or_as_a_suite_writes_them() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "d.mmd",
        "stateDiagram-v2\n[*] --> Idle\nIdle --> Busy : start job [has power]",
    );
    let end = |more: &[&str]| {
        sandbox
            .run(&[&["trace", "d.mmd", "--json"], more].concat())
            .json()["states"][1]
            .clone()
    };
    assert_eq!(end(&["start job"]), "Idle");
    assert_eq!(end(&["start job", "--yes", "has power"]), "Busy");
    let tests = sandbox
        .run(&["suite", "d.mmd", "--method", "transitions", "--json"])
        .json()["tests"]
        .clone();
    assert_eq!(end(&[tests[0][0].as_str().unwrap()]), "Busy");
}

#[test]
fn the_methods_for_extended_machines_speak_of_the_charts_own_transitions() {
    let (sandbox, kiosk) = (Sandbox::new(), example("kiosk"));
    let sliced = sandbox.run(&["suite", &kiosk, "--method", "slices"]).stderr;
    assert!(
        sliced.contains("can never fire: t5@ready+empty"),
        "{sliced}"
    );
    let suite = sandbox.run(&[
        "suite",
        &kiosk,
        "--method",
        "mutation",
        "--transitions",
        "t6",
    ]);
    assert!(suite.stdout.lines().all(|test| test.contains("done")) && !suite.stdout.is_empty());
}

#[test]
fn arguments_are_spelled_as_for_an_extended_machine() {
    let machine = "initial = 'a'\ninputs.go = { n = [0, 2], f = 'bool' }\n\
                   transitions = ['a -> b : go(n, f) [n > 0 && f] / ok', 'b -> a : back / done']";
    for kind in ["efsm", "statechart"] {
        let file = format!("kind = '{kind}'\n{machine}");
        let trace = |word| Sandbox::new().run_with_input(&["trace", "-", word, "--json"], &file);
        for word in [
            "go(1,true) back",
            "go(1, true) back",
            "go( n = 2 , TRUE ) back",
        ] {
            assert_eq!(
                trace(word).json()["outputs"],
                json!(["ok", "done"]),
                "{kind}: {word}"
            );
        }
        let refused = trace("go(3, true) back");
        assert!(
            refused.status == 2 && refused.stderr.contains("n must be"),
            "{kind}"
        );
    }
}
