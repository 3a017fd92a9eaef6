//! The `find` command.

use serde_json::json;

use crate::support::{Ran, Sandbox, example};

fn find(what: &str, machine: &str, more: &[&str]) -> Ran {
    Sandbox::new().run(&[&["find", what, &example(machine)], more].concat())
}

fn find_in(what: &str, machine: &str, more: &[&str]) -> Ran {
    Sandbox::new().run_with_input(&[&["find", what, "-"], more].concat(), machine)
}

#[test]
fn shortest_words_are_printed_bare() {
    let cases = [
        ("distinguishing", "1 0 0\n"),
        ("homing", "0 0\n"),
        ("synchronizing", "0 1 0 1 0\n"),
    ];
    for (what, word) in cases {
        let ran = find(what, "trees", &[]);
        assert_eq!((ran.status, ran.stdout.as_str()), (0, word));
    }
}

#[test]
fn none_comes_with_its_reason_and_status_1() {
    let ran = find("distinguishing", "mathur", &["--json"]);
    let (status, object) = (ran.status, ran.json());
    assert_eq!(
        (status, &object["status"], &object["word"]),
        (1, &json!("absent"), &json!(null))
    );
    assert!(
        object["reason"]
            .as_str()
            .unwrap()
            .contains("a merges q1 and q2")
    );

    let ran = find("adaptive", "thesis", &[]);
    assert_eq!(ran.status, 1);
    assert!(
        ran.stdout
            .contains("s24 and s26; they are equivalent, so minimize"),
        "{}",
        ran.stdout
    );
}

#[test]
fn giving_up_is_never_called_none() {
    for what in [
        "distinguishing",
        "homing",
        "synchronizing",
        "uio",
        "adaptive",
        "characterizing",
    ] {
        let ran = find(what, "trees", &["--budget", "0", "--json"]);
        assert_eq!(
            (ran.status, &ran.json()["status"]),
            (3, &json!("gave_up")),
            "{what}"
        );
        let ran = find(what, "trees", &["--budget", "0"]);
        assert!((ran.stdout + &ran.stderr).contains("gave up"));
    }
}

#[test]
fn a_quick_word_is_marked_as_such() {
    let ran = find("synchronizing", "mathur", &["--quick", "--json"]);
    assert_eq!((ran.status, &ran.json()["shortest"]), (0, &json!(false)));
    assert!(ran.stderr.contains("a shorter word may exist"));
}

#[test]
fn uios_are_reported_by_state() {
    let ran = find("uio", "mathur", &["--json"]);
    let object = ran.json();
    assert_eq!(ran.status, 1);
    assert_eq!(object["by_state"]["q1"], json!(null));
    assert_eq!(object["by_state"]["q3"], json!(["a", "a"]));
    assert_eq!(object["statuses"]["q2"], "absent");
    assert_eq!(find("uio", "mathur", &["--state", "q3"]).status, 0);
    let ran = find("uio", "mathur", &["--state", "q9"]);
    assert!(ran.status == 2 && ran.stderr.contains("no state `q9`"));
}

#[test]
fn trees_are_printed_as_outlines() {
    insta::assert_snapshot!(
        [
            find("distinguishing", "trees", &["--tree"]).stdout,
            find("synchronizing", "mathur", &["--tree", "--ascii"]).stdout,
            find("uio", "mathur", &["--tree", "--state", "q1"]).stdout,
            find("adaptive", "trees", &["--tree"]).stdout,
        ]
        .join("\n")
    );
    let tree = &find("homing", "trees", &["--tree", "--json"]).json()["tree"];
    assert_eq!(tree[1]["text"], "0:(B C C) 1:(A)");
}

#[test]
fn sets_of_words_match_the_textbook() {
    let words = |what, more: &[&str]| find(what, "mathur", more).stdout;
    assert_eq!(words("characterizing", &[]), "a a a\nb a a a\n");
    assert_eq!(
        words("characterizing", &["--rounds"]),
        "a\na a\na a a\nb a a a\n"
    );
    assert_eq!(words("separating", &["q1", "q2"]), "b a a a\n");
    assert_eq!(words("separating", &[]).lines().count(), 10);
    assert_eq!(words("identifiers", &[]).lines().count(), 5);
    assert_eq!(words("characterizing", &["--table"]).lines().count(), 6);
    for (what, count) in [("state-cover", 5), ("transition-cover", 11), ("tour", 1)] {
        let object = find(what, "mathur", &["--json"]).json();
        assert_eq!(object["words"].as_array().unwrap().len(), count);
    }
}

#[test]
fn pairs_without_a_separating_word_are_named() {
    let object = find("characterizing", "thesis", &["--json"]).json();
    assert_eq!(object["inseparable"], json!([["s24", "s26"]]));

    let partial = r#"digraph { A -> B [label="a/0"]; B -> B [label="a/0"]; B -> A [label="b/1"] }"#;
    let ran = find_in("separating", partial, &["A", "B"]);
    assert!(ran.status == 1 && ran.stdout.contains("agree wherever both are defined"));
    assert_eq!(find_in("synchronizing", partial, &[]).stdout, "a\n");
}

#[test]
fn a_moore_states_own_output_counts() {
    let moore = r#"
        kind = "moore"
        initial = "A"
        transitions = ["A -> C : a", "B -> C : a", "C -> C : a"]
        [states]
        A = { output = "0" }
        B = { output = "1" }
        C = { output = "2" }
    "#;
    assert_eq!(
        find_in("distinguishing", moore, &["--json"]).json()["word"],
        json!([])
    );
    let two_alike = moore.replace("\"2\"", "\"0\"").replace("A -> C", "A -> B");
    assert_eq!(find_in("distinguishing", &two_alike, &[]).stdout, "a\n");
}
