use serde_json::Value;

use super::BANK;
use crate::support::{Sandbox, example};

/// The exit status of testing `program` with `suite`.
fn run(sandbox: &Sandbox, file: &str, suite: &str, program: &str) -> i32 {
    sandbox
        .write("suite.txt", suite)
        .write("program.py", program);
    let ran = sandbox.run(&[
        "run",
        file,
        "suite.txt",
        "--reset",
        "reset",
        "--timeout",
        "60",
        "--",
        "python3",
        "program.py",
    ]);
    assert!(ran.stdout.contains("passed"), "{}", ran.stderr);
    ran.status
}

#[test]
fn a_generated_program_passes_the_suites_of_its_machine() {
    let sandbox = Sandbox::new();
    sandbox.write("bank.toml", BANK);
    for (file, method) in [
        (example("cash"), "mutation"),
        (example("thesis"), "w"),
        ("bank.toml".into(), "slices"),
    ] {
        let suite = sandbox.run(&["suite", &file, "--method", method]).stdout;
        assert_eq!(
            run(
                &sandbox,
                &file,
                &suite,
                &sandbox.run(&["codegen", &file]).stdout
            ),
            0
        );
    }
}

#[test]
fn a_program_with_a_model_fault_fails_the_mutation_suite() {
    let (sandbox, file) = (Sandbox::new(), example("inres"));
    let suite = sandbox
        .run(&["suite", &file, "--method", "mutation"])
        .stdout;
    for class in ["output", "transfer", "predicate", "assignment"] {
        let program = sandbox
            .run(&["codegen", &file, "--fault", class, "--seed", "7"])
            .stdout;
        assert_eq!(run(&sandbox, &file, &suite, &program), 1, "{class}");
    }
}

#[test]
fn a_slip_shows_at_the_end_of_its_word_and_not_before() {
    let (sandbox, file) = (Sandbox::new(), example("lift"));
    for class in [
        "dropped-assignment",
        "initial-value",
        "constant",
        "variable",
        "order",
        "missing-branch",
    ] {
        let made = sandbox
            .run(&["codegen", &file, "--fault", class, "--json"])
            .json();
        let word: Vec<_> = made["fault"]["word"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(Value::as_str)
            .collect();
        sandbox.write("program.py", made["program"].as_str().unwrap());
        let arguments = [
            "run",
            &file,
            "-",
            "--json",
            "--timeout",
            "60",
            "--",
            "python3",
            "program.py",
        ];
        let report = sandbox.run_with_input(&arguments, &word.join(" ")).json();
        assert_eq!(
            report["failures"][0]["word"], made["fault"]["word"],
            "{class}"
        );
    }
    let ran = sandbox.run(&["codegen", &file, "--fault", "connective"]);
    assert!(ran.status == 2 && ran.stderr.contains("no place for such a fault"));
}
