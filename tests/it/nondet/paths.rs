use serde_json::{Value, json};

use super::machine;
use crate::support::{Ran, Sandbox, example};

fn screens(flags: &[&str]) -> Ran {
    let file = example("screens");
    Sandbox::new().run(&[&["paths", &file, "--from", "q1", "--to", "q1"], flags].concat())
}

fn count(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[test]
fn the_screens_give_the_seventh_power_six_walks_and_a_cover_of_three() {
    let found = screens(&["--json"]).json();
    assert_eq!(found["length"], 7);
    assert_eq!([&found["words"], &found["cover"]].map(count), [6, 3]);
    insta::assert_snapshot!(screens(&[]).stdout);

    let sixth = screens(&["--length", "6", "--json"]).json();
    assert_eq!(
        (count(&sixth["words"]), &sixth["missing"]),
        (8, &json!(["e5"]))
    );
}

#[test]
fn the_square_is_the_one_in_the_source() {
    let square = Sandbox::new()
        .run(&[
            "paths",
            &example("screens"),
            "--matrix",
            "--length",
            "2",
            "--json",
        ])
        .json();
    assert_eq!(
        square["matrix"][0],
        json!(["e1 e10", "0", "e1 e2", "0", "0", "e1 e8"])
    );
    assert_eq!(square["matrix"][1][1], "e8 e9 + e10 e1");
}

#[test]
fn a_huge_cell_gives_its_size_and_first_walks() {
    let huge = screens(&["--length", "1000", "--limit", "2", "--json"]).json();
    assert_eq!(
        (count(&huge["words"]), &huge["truncated"]),
        (2, &json!(true))
    );
    assert!(huge["count"].as_str().unwrap().len() > 200);
    assert_eq!(screens(&["--length", "100001"]).status, 2);
}

#[test]
fn a_loop_that_would_never_end_gives_its_reason_and_the_flow() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "m",
        machine("acceptor", "p -> r : short; p -> q : one; q -> r : two"),
    );
    let ran = sandbox.run(&["paths", "m", "--to", "r", "--json"]);
    let found = ran.json();
    assert_eq!(
        (ran.status, &found["length"], count(&found["cover"])),
        (1, &json!(null), 2)
    );
    assert!(
        found["reason"]
            .as_str()
            .unwrap()
            .contains("short lies on walks of length 1")
    );

    let ran = sandbox.run(&["paths", "m", "--to", "q"]);
    assert!(
        ran.stdout
            .contains("no walk from p to q takes short and two"),
        "{}",
        ran.stdout
    );
    assert!(
        sandbox
            .run(&["paths", "m", "--to", "x"])
            .stderr
            .contains("no state `x`")
    );
}

#[test]
fn the_expression_and_the_switch_covers_are_printed() {
    insta::assert_snapshot!(screens(&["--expression"]).stdout);
    assert_eq!(
        screens(&["--cheapest"]).stdout.split_whitespace().count(),
        13
    );
    assert_eq!(screens(&["--switch", "1", "--json"]).json()["runs"], 19);
}
