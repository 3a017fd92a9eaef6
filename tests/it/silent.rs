//! Machines without outputs, of which a tester sees the state.

use serde_json::json;

use crate::support::Sandbox;

/// One door in every kind of file. `pull` opens it, and `push` shuts it.
const DOORS: [&str; 7] = [
    "stateDiagram-v2\n[*] --> shut\nshut --> ajar: pull\najar --> shut: push",
    "@startuml\n[*] --> shut\nshut --> ajar: pull\najar --> shut: push\n@enduml",
    "<scxml xmlns='http://www.w3.org/2005/07/scxml'><state id='shut'><transition event='pull' target='ajar'/></state>\
     <state id='ajar'><transition event='push' target='shut'/></state></scxml>",
    "digraph { shut -> ajar [label=pull]; ajar -> shut [label=push] }",
    "state,pull,push\nshut,ajar,\najar,,shut",
    "transitions = ['shut -> ajar : pull', 'ajar -> shut : push']",
    "kind = 'efsm'\ntransitions = ['shut -> ajar : pull / n = 1', 'ajar -> shut : push / n = 0']\n\
     [variables]\nn = { range = [0, 1] }",
];

#[test]
fn the_state_is_the_output_in_every_kind_of_file() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "jammed",
        "stateDiagram-v2\n[*] --> shut\nshut --> ajar: push\najar --> gone: pull",
    );
    sandbox.write("chart", DOORS[0]).write("weak", "pull\n");
    for door in DOORS {
        sandbox.write("door", door);
        let run =
            |words: &[&str]| sandbox.run(&[words, &["--complete", "loop", "--json"]].concat());
        let traced = run(&["trace", "door", "pull", "pull", "push"]);
        assert_eq!(
            traced.json()["outputs"],
            json!(["ajar", "ajar", "shut"]),
            "{door}"
        );
        assert_eq!(traced.stderr.matches("its name is the output").count(), 1);
        assert_eq!(run(&["compare", "door", "chart"]).status, 0, "{door}");
        assert_eq!(
            run(&["compare", "door", "jammed"]).json()["word"],
            json!(["pull"])
        );
        let minimal = run(&["minimize", "door"]).json();
        assert_eq!(minimal["classes"].as_array().unwrap().len(), 2, "{door}");
        assert_eq!(run(&["judge", "door", "weak"]).json()["complete"], false);
        let suite = sandbox.run(&["suite", "door", "--complete", "loop"]).stdout;
        sandbox.write("suite", suite);
        assert_eq!(
            run(&["judge", "door", "suite"]).json()["complete"],
            true,
            "{door}"
        );
        let found = sandbox.run(&["find", "distinguishing", "door", "--json"]);
        assert_eq!(found.json()["word"], json!([]), "{door}");
    }
}

#[test]
fn what_is_printed_of_such_a_machine_behaves_as_it_does() {
    let sandbox = Sandbox::new();
    for door in DOORS {
        sandbox.write("door", door);
        for command in [
            "convert",
            "convert --to csv",
            "convert --kind mealy",
            "minimize",
            "unfold",
        ] {
            let words: Vec<_> = command.split(' ').chain(["door"]).collect();
            let printed = sandbox.run(&words).stdout;
            let compared = sandbox.run_with_input(&["compare", "door", "-"], &printed);
            assert_eq!(compared.status, 0, "{command}: {door}\n{printed}");
        }
        let converted = sandbox
            .run(&["convert", "door", "--complete", "sink"])
            .stdout;
        let again = sandbox.run_with_input(&["info", "-"], &converted);
        assert!(again.stderr.contains("no outputs"), "{converted}");
    }
}

#[cfg(unix)]
#[test]
fn a_program_is_tested_by_the_states_that_it_prints() {
    let sandbox = Sandbox::new();
    sandbox.write("suite", "pull push\n");
    for door in DOORS {
        sandbox.write("door", door);
        for (after_push, status) in [("shut", 0), ("ajar", 1)] {
            let script =
                format!("while read x; do [ $x = pull ] && echo ajar || echo {after_push}; done");
            let ran = sandbox.run(&["run", "door", "suite", "--", "sh", "-c", &script]);
            assert_eq!(ran.status, status, "{door}\n{}", ran.stdout);
        }
    }
}

#[test]
fn a_file_that_calls_itself_an_acceptor_stays_one() {
    let sandbox = Sandbox::new();
    for text in [
        "kind = 'acceptor'\ntransitions = ['a -> b : x']",
        "digraph { kind=acceptor; a -> b [label=x] }",
        "state,x,accepting\na,b,no\nb,,no",
    ] {
        let info = sandbox
            .run_with_input(&["info", "-", "--json"], text)
            .json();
        assert_eq!(
            (&info["kind"], &info["minimal_states"]),
            (&json!("acceptor"), &json!(1)),
            "{text}"
        );
    }
}

#[test]
fn a_partial_acceptor_loses_its_dead_states() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "dead",
        "initial = 'a'\naccepting = ['a']\ntransitions = ['a -> b : x', 'b -> c : y']",
    );
    assert_eq!(
        sandbox.run(&["info", "dead", "--json"]).json()["minimal"],
        false
    );
    for steps in [&[][..], &["--steps"]] {
        let minimal = sandbox
            .run(&[&["minimize", "dead", "--json"], steps].concat())
            .json();
        assert_eq!(
            (&minimal["classes"], &minimal["dead"]),
            (&json!([["a"]]), &json!(["b", "c"]))
        );
        let text = minimal["machine"].as_str().unwrap();
        assert_eq!(
            sandbox
                .run_with_input(&["compare", "dead", "-"], text)
                .status,
            0
        );
    }
    let complete = sandbox.run(&["minimize", "dead", "--complete", "sink", "--json"]);
    assert_eq!(
        complete.json()["classes"],
        json!([["a"], ["b", "c", "error"]])
    );
}
