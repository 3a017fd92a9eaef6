use serde_json::json;

use super::{machine, with_tree};
use crate::support::{Sandbox, example};

/// `free` may answer 0 or 1, `zero` and `one` only that.
fn with_coins() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("free", machine("mealy", "p -> p : a / 0; p -> p : a / 1"));
    sandbox.write("zero", machine("mealy", "p -> p : a / 0"));
    sandbox.write("one", machine("mealy", "p -> p : a / 1"));
    sandbox
}

#[test]
fn the_papers_mutant_is_separated_by_i2_i2() {
    let sandbox = with_tree();
    let ran = sandbox.run(&["separate", "tree", "mutant"]);
    assert_eq!((ran.status, ran.stdout.as_str()), (0, "i2 i2\n"));
    let found = sandbox
        .run(&["separate", "tree", "mutant", "--json"])
        .json();
    assert_eq!(found["answers"], json!([[["o1", "o2"]], [["o1", "o1"]]]));
    let tree = sandbox
        .run(&["separate", "tree", "mutant", "--tree"])
        .stdout;
    assert!(
        tree.contains(
            "└─i2─ (s3 s1) {s3}{s1}
"
        ),
        "{tree}"
    );
    let cut = sandbox.run(&["separate", "tree", "mutant", "--json", "--budget", "1"]);
    assert_eq!((cut.status, &cut.json()["status"]), (3, &json!("gave_up")));
}

#[test]
fn inequivalent_machines_need_not_be_separable() {
    let sandbox = with_coins();
    let ran = sandbox.run(&["separate", "free", "zero", "--json"]);
    assert_eq!((ran.status, &ran.json()["word"]), (1, &json!(null)));
    assert_eq!(sandbox.run(&["separate", "one", "zero"]).stdout, "a\n");

    let ran = sandbox.run(&["compare", "free", "zero", "--json"]);
    let expected = json!({ "equivalent": false, "word": ["a"], "answer": ["1"], "only": "a" });
    assert_eq!((ran.status, ran.json()), (1, expected));
    assert!(
        sandbox
            .run(&["compare", "free", "zero"])
            .stdout
            .contains("zero is a reduction of free")
    );
    assert_eq!(
        sandbox
            .run(&["compare", "--reduction", "zero", "free"])
            .status,
        0
    );
    assert_eq!(
        sandbox
            .run(&["compare", "--reduction", "free", "zero"])
            .status,
        1
    );
}

#[test]
fn an_input_must_be_defined_on_branches_already_told_apart() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a",
        machine("mealy", "p -> q : a / 0; p -> end : a / 1; q -> q : a / 0"),
    );
    sandbox.write("b", machine("mealy", "p -> q : a / 0; q -> q : a / 1"));
    assert_eq!(sandbox.run(&["separate", "a", "b"]).status, 1);
    assert_eq!(
        sandbox
            .run(&["separate", "a", "b", "--complete", "loop"])
            .stdout,
        "a a\n"
    );
}

#[test]
fn trace_lists_the_answers_and_counts_a_huge_set() {
    let (sandbox, lossy) = (with_coins(), example("lossy"));
    let ran = sandbox
        .run(&["trace", &lossy, "send", "poll", "--json"])
        .json();
    assert_eq!(
        ran["answers"],
        json!([["ok", "none"], ["ok", "done"], ["ok", "fail"]])
    );
    let long = sandbox.run(&["trace", "free", &"a ".repeat(100)]);
    assert!(
        long.stdout.contains("about 1.26e30 answers"),
        "{}",
        long.stdout
    );
}

#[test]
fn the_observable_form_and_the_direct_sum_are_equivalent_to_their_sources() {
    let (sandbox, lossy) = (with_coins(), example("lossy"));
    let info = |file: &str| sandbox.run(&["info", file, "--json"]).json();
    sandbox.write(
        "form",
        sandbox.run(&["convert", &lossy, "--observable"]).stdout,
    );
    assert_eq!(
        [&lossy, "form"].map(|file| info(file)["observable"].clone()),
        [false, true]
    );
    assert_eq!(sandbox.run(&["compare", "form", &lossy]).status, 0);

    sandbox.write(
        "sum",
        sandbox.run(&["convert", "zero", "--sum", "free"]).stdout,
    );
    assert_eq!(info("sum")["initial"], json!(["p", "p'"]));
    assert_eq!(sandbox.run(&["compare", "sum", "free"]).status, 0);
    assert_eq!(
        [example("tree"), lossy].map(|file| info(&file)["tree_height"].clone()),
        [json!(3), json!(null)]
    );
}

#[test]
fn generate_makes_trees_and_machines_with_choices() {
    let sandbox = Sandbox::new();
    let info = |flags: &[&str]| {
        let machine = sandbox.run(&[&["generate", "--states", "26"], flags].concat());
        sandbox
            .run_with_input(&["info", "-", "--json"], &machine.stdout)
            .json()
    };
    let tree = info(&["--tree"]);
    assert_eq!([&tree["states"], &tree["tree_height"]], [26, 3]);
    assert_eq!(tree["deterministic"], false);
    assert_eq!(info(&["--choices", "5"])["deterministic"], false);
    for flags in [["--tree", "--height", "4"], ["--tree", "--merges", "1"]] {
        assert_eq!(
            sandbox
                .run(&[&["generate", "--states", "26"], &flags[..]].concat())
                .status,
            2
        );
    }
}
