//! Extended machines through the command line.

mod model;
mod programs;
mod suites;

use crate::support::Sandbox;

/// One state, a counter `n` from 0 to 2 and an input `put(p)`, with these transitions.
fn counter(transitions: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let text = format!(
        "kind = \"efsm\"\ninitial = \"s\"\ntransitions = {transitions:#?}\n\
         [inputs]\nput = {{ p = [0, 2] }}\n[variables]\nn = {{ range = [0, 2] }}\n"
    );
    sandbox.write("m.toml", text);
    sandbox
}

/// Far past the limit of unfolding, in its parameter as in its variable.
const BANK: &str = r#"kind = "efsm"
initial = "out"
transitions = [
  "out -> in  : card(pin) [pin == 4711] / hello",
  "out -> out : card(pin) [pin != 4711] / wrong",
  "out -> out : quit / bye",
  "in  -> in  : put(n) [sum + n <= 1000000000] / sum = sum + n; has(sum)",
  "in  -> out : put(n) [sum + n > 1000000000] / full",
  "in  -> out : quit / card",
]
inputs = { card = { pin = [0, 9999] }, put = { n = [0, 1000000000] } }
variables = { sum = { range = [0, 1000000000] } }
"#;

#[test]
fn a_command_that_must_unfold_first_obeys_the_budget_and_keeps_its_keys() {
    let connection = crate::support::example("connection");
    let ran = Sandbox::new().run(&["minimize", &connection, "--budget", "1", "--json"]);
    assert_eq!(ran.status, 3);
    assert_eq!(ran.json().get("classes"), Some(&serde_json::Value::Null));
}

#[test]
fn a_mermaid_picture_of_an_extended_machine_is_not_misread_as_a_chart() {
    let (sandbox, connection) = (Sandbox::new(), crate::support::example("connection"));
    let picture = sandbox
        .run(&["convert", &connection, "--to", "mermaid"])
        .stdout;
    let read = sandbox.run_with_input(&["info", "-"], &picture);
    assert!(read.status == 2 && read.stderr.contains("lacks the machine's variables"));
}

#[test]
fn a_suite_that_the_budget_cut_short_is_not_called_found() {
    let far = "kind = 'efsm'\ntransitions = ['a -> a : up [x < 90000] / x = x + 1', \
               'a -> b : go [x == 80000] / ok', 'b -> b : up']\n[variables]\nx = { range = [0, 90000] }";
    for method in ["states", "transitions", "slices", "mutation"] {
        let arguments = [
            "suite", "-", "--method", method, "--budget", "1000", "--json",
        ];
        let ran = Sandbox::new().run_with_input(&arguments, far);
        assert_eq!(
            (ran.status, &ran.json()["status"]),
            (3, &"gave_up".into()),
            "{method}"
        );
    }
}
