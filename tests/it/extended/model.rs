use serde_json::json;

use super::{BANK, counter};
use crate::support::{Sandbox, example};

#[test]
fn the_connection_unfolds_and_slices_to_its_worked_values() {
    let (sandbox, file) = (Sandbox::new(), example("connection"));
    let unfolded = sandbox.run(&["unfold", &file]).stdout;
    let info = sandbox
        .run_with_input(&["info", "-", "--json"], &unfolded)
        .json();
    assert_eq!(
        [&info["states"], &info["inputs"], &info["transitions"]],
        [72, 10, 240]
    );
    assert_eq!(
        sandbox
            .run_with_input(&["compare", &file, "-"], &unfolded)
            .status,
        0
    );
    let part = sandbox
        .run(&["unfold", &file, "--bound", "36", "--json"])
        .json();
    assert_eq!(
        (&part["states"], &part["whole"]),
        (&json!(36), &json!(false))
    );

    let slice = |keep| {
        sandbox
            .run(&["slice", &file, "--keep", keep, "--json"])
            .json()
    };
    assert_eq!(
        slice("reachability")["variables"],
        json!(["tries", "wanted"])
    );
    assert_eq!(slice("fsm")["dropped"], json!(["t3", "t4", "t6"]));
    assert!(
        slice("fsm")["machine"]
            .as_str()
            .unwrap()
            .contains("accept(qos) [qos == 0] / ready\"")
    );
}

#[test]
fn no_two_states_of_the_connection_are_told_apart_until_it_is_completed() {
    let (sandbox, file) = (Sandbox::new(), example("connection"));
    let arguments = ["distinguish", &file, "--states", "idle", "open", "--json"];
    assert_eq!(sandbox.run(&arguments).status, 1);
    let completed = sandbox.run(&[&arguments[..], &["--complete", "loop"]].concat());
    assert_eq!(completed.json()["word"].as_array().unwrap().len(), 1);
}

#[test]
fn the_commands_for_mealy_machines_work_on_an_extended_one() {
    let (sandbox, file) = (Sandbox::new(), example("lift"));
    for command in [
        &["show", &file, "--as", "table"][..],
        &["show", &file, "--as", "graph", "--ascii"],
        &["minimize", &file],
        &["find", "state-cover", &file],
        &["convert", &file, "--to", "dot"],
        &["convert", &file, "--to", "mermaid"],
        &["convert", &file, "--to", "svg"],
    ] {
        let ran = sandbox.run(command);
        assert!(
            ran.status == 0 && ran.stdout.contains("call"),
            "{command:?}: {}",
            ran.stderr
        );
    }
    for format in ["toml", "csv", "jff"] {
        let text = sandbox.run(&["convert", &file, "--to", format]).stdout;
        assert_eq!(
            sandbox
                .run_with_input(&["compare", &file, "-"], &text)
                .status,
            0,
            "{format}"
        );
    }
}

#[test]
fn a_name_or_type_error_has_its_line_and_caret() {
    let ran =
        counter(&["s -> s : up", "s -> s : put(p) [m < p] / n = p > 1"]).run(&["info", "m.toml"]);
    assert_eq!(ran.status, 2);
    assert!(
        ran.stderr.contains("no variable or parameter `m`") && ran.stderr.contains("m.toml:5:23"),
        "{}",
        ran.stderr
    );
    let ran = counter(&["s -> s : put(p) / n = p > 1"]).run(&["info", "m.toml"]);
    assert!(
        ran.stderr.contains("a number is needed") && ran.stderr.contains(" ^^^^^\n"),
        "{}",
        ran.stderr
    );
}

#[test]
fn an_error_of_the_model_comes_with_a_word_that_gets_there() {
    let up = "s -> s : up [n < 2] / n = n + 1";
    let cases = [
        ("s -> s : up [n > 0]", "t1 and t2 overlap", "up up"),
        (
            "s -> s : put(p) [p == 2] / n = n + p",
            "n would be 4",
            "put(2) put(2)",
        ),
        (
            "s -> s : show / is(6 / (2 - n))",
            "division by zero",
            "up up show",
        ),
    ];
    for (transition, cause, word) in cases {
        let sandbox = counter(&[up, transition]);
        for command in [
            &["unfold", "m.toml"][..],
            &["suite", "m.toml"],
            &["codegen", "m.toml"],
            &["trace", "m.toml", word],
        ] {
            let ran = sandbox.run(command);
            assert_eq!((ran.status, &*ran.stdout), (2, ""), "{command:?}");
            assert!(
                ran.stderr.contains(cause) && ran.stderr.contains(&format!("word {word}\n")),
                "{}",
                ran.stderr
            );
        }
        let info = sandbox.run(&["info", "m.toml", "--json"]).json();
        assert_eq!(
            info["error"]["word"],
            json!(word.split(' ').collect::<Vec<_>>())
        );
    }
}

#[test]
fn transitions_that_can_never_fire_are_listed() {
    let sandbox = counter(&[
        "s -> s : up [n == 0] / n = 2",
        "s -> t : up [n == 1]",
        "t -> s : up",
    ]);
    let info = sandbox.run(&["info", "m.toml", "--json"]).json();
    assert_eq!(
        (&info["never_fire"], &info["reachable"]),
        (&json!(["t2", "t3"]), &json!(1))
    );
    assert!(
        sandbox
            .run(&["unfold", "m.toml"])
            .stderr
            .contains("can never fire: t2: s -> t")
    );
}

#[test]
fn a_machine_past_the_limit_is_traced_but_not_unfolded() {
    let sandbox = Sandbox::new();
    sandbox.write("m.toml", BANK);
    let trace = sandbox
        .run(&["trace", "m.toml", "card(4711)", "put(123456789)", "--json"])
        .json();
    assert_eq!(trace["outputs"], json!(["hello", "has(123456789)"]));
    assert_eq!(trace["states"], json!(["out", "in", "in"]));
    let ran = sandbox.run(&["unfold", "m.toml"]);
    assert!(ran.status == 2 && ran.stderr.contains("50 million"));
}

#[test]
fn unfolding_a_variable_without_a_range_gives_up_at_the_budget() {
    let text =
        "kind = 'efsm'\ninitial = 's'\ntransitions = ['s -> s : up / n++']\nvariables.n = {}";
    let ran = Sandbox::new().run_with_input(&["unfold", "-", "--budget", "10000", "--json"], text);
    assert_eq!(
        (ran.status, ran.json().get("machine")),
        (3, Some(&json!(null)))
    );
    assert!(ran.stderr.contains("`n` has no range"));
}
