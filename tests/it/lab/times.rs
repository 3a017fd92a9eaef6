//! Opening and due times, extensions, and timed exams.

use std::fs::File;

use serde_json::json;

use super::{ASSIGNMENT, assigned, grade, read, solution_of};
use crate::support::Sandbox;

fn date(sandbox: &Sandbox, name: &str, time: &str) {
    let time: fsmtutor::tutor::lab::Moment = time.parse().unwrap();
    let file = File::options().write(true).open(sandbox.path().join(name));
    file.unwrap().set_modified(time.time()).unwrap();
}

#[test]
fn late_work_is_marked_and_flagged_by_the_time_of_its_file_and_an_extension_lifts_that() {
    let sandbox = assigned(&["degrees", "--due", "2020-03-01 17:00 +01:00"]);
    for (student, time) in [("one", "15:59"), ("two", "16:01"), ("three", "16:01")] {
        let name = format!("in/{student}.txt");
        sandbox.write(
            &name,
            format!("time: 2019-01-01\n{}", solution_of(&sandbox, student)),
        );
        date(&sandbox, &name, &format!("2020-03-01 {time} UTC"));
    }
    assert_eq!(
        sandbox
            .run(&[
                "lab",
                "extend",
                "lab",
                "three",
                "--due",
                "2020-03-02 09:00 UTC"
            ])
            .status,
        0
    );
    let marks = grade(&sandbox);
    let flags = ["one", "two", "three"].map(|student| marks[student]["flags"].clone());
    assert_eq!(flags, [json!([]), json!(["late"]), json!([])]);
    assert_eq!(marks["two"]["score"], marks["one"]["score"]);
    assert!(read(&sandbox, "marks/feedback/two.txt").contains("17:01:00 +01:00, 1 min after"));
    assert!(read(&sandbox, "lab/students/three/assignment.json").contains("2020-03-02T09:00:00Z"));

    let again = sandbox.run(&[
        "lab",
        "hand-in",
        ASSIGNMENT,
        "in/one.txt",
        "--hand-in-to",
        "in",
        "--json",
    ]);
    assert_eq!(again.json()["late"], true);
}

#[test]
fn a_lab_opens_at_its_time_and_an_exam_runs_from_the_first_look() {
    let sandbox = assigned(&[
        "degrees",
        "--opens",
        "2999-01-01 09:00 UTC",
        "--minutes",
        "45",
    ]);
    let hand_in = [
        "lab",
        "hand-in",
        ASSIGNMENT,
        "lab/lecturer/solutions/one.txt",
        "--hand-in-to",
        "in",
    ];
    let early = sandbox.run(&hand_in);
    assert!(early.status == 2 && early.stderr.contains("opens at 2999-01-01 09:00:00 UTC"));

    sandbox.run(&[
        "lab",
        "extend",
        "lab",
        "all",
        "--opens",
        "2020-01-01 09:00 UTC",
    ]);
    assert_eq!(sandbox.run(&hand_in).status, 0);
    sandbox.write("in/two.txt", solution_of(&sandbox, "two"));
    let marks = grade(&sandbox);
    assert_eq!(
        [&marks["one"]["flags"], &marks["two"]["flags"]],
        [&json!([]), &json!(["untimed"])]
    );
    date(&sandbox, "in/.one.lab.txt.begun", "2020-01-01 10:00 UTC");
    assert_eq!(grade(&sandbox)["one"]["late"], true);
}

#[test]
fn solutions_are_released_only_when_asked_and_once_a_students_time_is_up() {
    let sandbox = assigned(&["steer-to-state", "--due", "2020-03-01 17:00 UTC"]);
    sandbox.write("in/one.txt", solution_of(&sandbox, "one"));
    sandbox.run(&[
        "lab",
        "extend",
        "lab",
        "two",
        "--due",
        "2999-01-01 09:00 UTC",
    ]);
    let fetch = |student: &str, asked: &str| {
        let assignment = format!("lab/students/{student}/assignment.json");
        sandbox.run_over_ssh(&["--locked", "--assignment", &assignment], asked)
    };
    grade(&sandbox);
    let page = read(&sandbox, "marks/feedback/one.txt");
    assert!(page.contains('►') && page.contains("You wrote") && !page.contains("worked solution"));
    assert_eq!(fetch("one", "feedback").status, 1);

    assert!(
        sandbox
            .run(&["lab", "grade", "lab", "in", "--release"])
            .stderr
            .contains("not up: two")
    );
    assert!(
        fetch("one", "feedback")
            .stdout
            .contains("A worked solution")
    );
    assert_eq!(fetch("two", "feedback").status, 1);
    assert_eq!(
        fetch("two", "machine").stdout,
        read(&sandbox, "lab/students/two/steer-to-state.toml")
    );
    assert_eq!(
        fetch("two", "sheet").stdout,
        read(&sandbox, "lab/students/two/sheet.txt")
    );
    assert_eq!(fetch("two", "machine ../one/steer-to-state").status, 2);
}

#[test]
fn an_exam_that_is_still_to_be_sat_keeps_its_solutions_from_everyone() {
    let sandbox = assigned(&["why-states", "--minutes", "45"]);
    let released = |student: &str| {
        let path = sandbox
            .path()
            .join(format!("lab/students/{student}/feedback.txt"));
        std::fs::read_to_string(path).ok()
    };
    // All have the same question.
    let lab = read(&sandbox, "lab/lecturer/lab.json");
    let mut lab: serde_json::Value = serde_json::from_str(&lab).unwrap();
    let students = &mut lab["content"]["assignments"];
    students[1]["exercises"] = students[0]["exercises"].clone();
    sandbox.write("lab/lecturer/lab.json", lab.to_string());
    sandbox.write("in/one.txt", solution_of(&sandbox, "one"));
    sandbox.run(&["lab", "grade", "lab", "in", "--release"]);
    assert!(!released("one").unwrap().contains("A worked solution"));
    assert_eq!(released("two"), None);

    sandbox.run(&[
        "lab",
        "extend",
        "lab",
        "all",
        "--due",
        "2020-01-01 10:00 UTC",
    ]);
    assert!(
        sandbox
            .run(&["lab", "grade", "lab", "in"])
            .stderr
            .contains("out of date")
    );
    assert!(read(&sandbox, "marks/feedback/one.txt").contains("A worked solution"));
    sandbox.run(&["lab", "grade", "lab", "in", "--release"]);
    assert!(released("two").unwrap().contains("A worked solution"));
}

#[test]
fn a_new_time_for_the_class_takes_no_students_extension_away() {
    let sandbox = assigned(&["degrees", "--due", "2030-01-05 10:00 UTC"]);
    let extend = |student, day| {
        let due = format!("2030-01-{day} 10:00 UTC");
        let ran = sandbox.run(&["lab", "extend", "lab", student, "--due", &due]);
        let days = ran.stdout.split("2030-01-").skip(1).map(|rest| &rest[..2]);
        days.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(extend("two", "20"), "20");
    assert_eq!(extend("all", "10"), "10 20 10 10 10");
    assert_eq!(extend("all", "03"), "03 20 03 03 03");
    assert_eq!(extend("two", "15"), "15");
    assert_eq!(extend("all", "25"), "25 25 25 25 25");
}

#[test]
fn a_dropped_exercise_is_scaled_away_in_an_export_and_a_later_hand_in_flags_an_override() {
    let sandbox = assigned(&[
        "degrees",
        "steer-to-state",
        "--weight",
        "degrees=3",
        "--weight",
        "steer-to-state=1",
    ]);
    for student in ["one", "two"] {
        sandbox.write(&format!("in/{student}.txt"), solution_of(&sandbox, student));
    }
    sandbox.run(&["lab", "override", "lab", "one", "degrees", "drop"]);
    sandbox.run(&["lab", "override", "lab", "two", "degrees", "0"]);
    let export = sandbox
        .run(&["lab", "grade", "lab", "in", "--to", "canvas"])
        .stdout;
    let marks = export
        .lines()
        .skip(1)
        .filter_map(|line| line.rsplit(',').next());
    assert_eq!(marks.collect::<Vec<_>>(), ["4", "4", "1", "", "", ""]);
    assert_eq!(grade(&sandbox)["two"]["flags"], json!([]));
    date(&sandbox, "in/two.txt", "2099-01-01 10:00 UTC");
    assert_eq!(grade(&sandbox)["two"]["flags"], json!(["overtaken"]));
}
