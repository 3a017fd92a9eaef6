//! The roster, the gradebook, and the lecturer's own decisions.

use super::{assign_in, assigned, grade, read, solution_of, try_to_assign};
use crate::support::Sandbox;

#[test]
fn a_student_added_at_the_top_changes_nobody_elses_machines() {
    let sandbox = assigned(&["build-counter", "degrees"]);
    let folders = || {
        ["one", "three", "five"]
            .map(|key| read(&sandbox, &format!("lab/students/{key}/assignment.json")))
    };
    let before = folders();
    let newcomers = "Login;Name\nn1;A\nn2;B\nn3;C\nn4;D\nn5;E\n";
    sandbox.write(
        "roster.csv",
        read(&sandbox, "roster.csv").replace("Login;Name\n", newcomers),
    );
    assign_in(&sandbox, &["build-counter", "degrees"]);
    assert_eq!(folders(), before);
}

#[test]
fn overrides_outlast_regrading_and_an_edited_file_is_never_replaced() {
    let sandbox = assigned(&["steer-to-state", "degrees", "predict-longer"]);
    sandbox.write("in/one.txt", solution_of(&sandbox, "one"));
    grade(&sandbox);
    let edited = read(&sandbox, "marks/grades.csv") + "my own note\n";
    sandbox.write("marks/grades.csv", &edited);
    let set = |arguments: &[&str]| sandbox.run(&[&["lab", "override", "lab"], arguments].concat());
    set(&["one", "degrees/degrees", "0.25", "--comment", "=copied"]);
    set(&["all", "steer-to-state", "drop"]);
    set(&["all", "predict-longer", "full"]);

    let marks = grade(&sandbox);
    let totals = ["one", "two"].map(|key| [&marks[key]["score"], &marks[key]["out_of"]]);
    assert_eq!(totals, [[2.25, 3.0], [2.0, 3.0]]);
    assert_eq!(read(&sandbox, "marks/grades.csv"), edited);
    assert!(read(&sandbox, "marks/grades.new-1.csv").contains("\"'=copied\""));
    assert!(read(&sandbox, "marks/feedback/one.txt").contains("The lecturer: =copied"));

    set(&["one", "degrees", "clear"]);
    assert_eq!(grade(&sandbox)["one"]["score"], 3.0);
    for (wrong, told) in [
        (["on", "degrees", "1"], "not on the roster"),
        (["one", "degrees/x", "1"], "no part `x`"),
        (["one", "degrees", "10"], "from 0 to 1"),
    ] {
        let ran = set(&wrong);
        assert!(
            ran.status == 2 && ran.stderr.contains(told),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn ids_and_names_come_through_from_a_code_page_to_the_gradebook() {
    let sandbox = Sandbox::new();
    sandbox
        .write("roster.csv", b"login;name\n007;Prvn\xed \x8e\xe1k\n")
        .write("in/.keep", "");
    let refused = try_to_assign(&sandbox, &["degrees"]);
    assert!(
        refused.status == 2
            && refused.stderr.contains("line 2")
            && refused.stderr.contains("--encoding")
    );
    assign_in(&sandbox, &["degrees", "--encoding", "windows-1250"]);
    assert_eq!(grade(&sandbox)["007"]["name"], "První Žák");
    let book = read(&sandbox, "marks/grades.csv");
    assert!(
        book.starts_with('\u{feff}') && book.contains("\"=\"\"007\"\"\",\"První Žák\""),
        "{book}"
    );
}

#[test]
fn an_export_replaces_only_an_export() {
    let sandbox = Sandbox::new();
    sandbox.write("thesis.txt", "a year's work");
    assert_eq!(sandbox.run(&["progress", "export", "thesis.txt"]).status, 2);
    assert_eq!(read(&sandbox, "thesis.txt"), "a year's work");
    let twice = [(); 2].map(|()| sandbox.run(&["progress", "export", "progress.json"]).status);
    assert_eq!(twice, [0, 0]);
}
