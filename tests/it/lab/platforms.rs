//! Moodle, Canvas and Gradescope: their rosters, their downloads and their imports.

use std::io::{Cursor, Write};
use std::process::Command;

use serde_json::{Value, json};

use super::{assign_in, read, solution_of};
use crate::support::Sandbox;

fn assigned_to(roster: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("roster.csv", roster);
    assign_in(
        &sandbox,
        &[
            "steer-to-state",
            "degrees",
            "--weight",
            "degrees=9",
            "--title",
            "Week 1",
            "--due",
            "2020-01-01 09:00 UTC",
        ],
    );
    sandbox
}

/// A solution that does not say whose it is.
fn unsigned(sandbox: &Sandbox, student: &str) -> String {
    solution_of(sandbox, student).replace(&format!("student: {student}\n"), "")
}

fn download(sandbox: &Sandbox, files: &[(&str, String)]) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    sandbox.write("download.zip", archive.finish().unwrap().into_inner());
}

#[test]
fn moodle_gets_its_own_ids_back_and_an_absent_student_is_blank() {
    let sandbox = assigned_to(
        "First name,Last name,ID number,Email address\nPrvní,Žák,007,a@example.org\nSecond,Student,008,b@example.org\n",
    );
    download(
        &sandbox,
        &[(
            "První Žák_31_assignsubmission_file/answers.txt",
            unsigned(&sandbox, "007"),
        )],
    );
    let ran = sandbox.run(&["lab", "grade", "lab", "download.zip", "--to", "moodle"]);
    assert_eq!(
        ran.stdout,
        "Email address,ID number,Full name,Week 1\na@example.org,007,První Žák,10\nb@example.org,008,Second Student,\n"
    );
    assert_eq!(read(&sandbox, "marks/moodle.csv"), ran.stdout);
    assert!(!read(&sandbox, "marks/summary.txt").contains("late"));
}

#[test]
fn canvas_names_the_uploader_and_the_late() {
    let sandbox = assigned_to(
        "Student,ID,SIS User ID,SIS Login ID,Section\nPoints Possible,,,,\n\"One, A\",100,4500,u0,S\n\"Two, B\",101,4501,u1,S\n\"Three, C\",102,4502,u2,S\n",
    );
    let files = [
        ("onea_100_7001_answers.txt", unsigned(&sandbox, "u0")),
        ("twob_LATE_101_7002_answers-1.txt", unsigned(&sandbox, "u1")),
        (
            "threec_102_7003_u0.txt",
            "student: u0\n== degrees ==\n".to_owned(),
        ),
    ];
    download(&sandbox, &files);
    let students = sandbox
        .run(&[
            "lab",
            "grade",
            "lab",
            "download.zip",
            "--to",
            "canvas",
            "--json",
        ])
        .json()["students"]
        .clone();
    assert_eq!([&students[0]["late"], &students[1]["late"]], [false, true]);
    assert_eq!(
        read(&sandbox, "marks/canvas.csv"),
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1\nPoints Possible,,,,,10\n\"One, A\",100,4500,u0,S,10\n\"Two, B\",101,4501,u1,S,10\n\"Three, C\",102,4502,u2,S,\n"
    );
}

#[test]
fn gradescope_marks_the_student_of_its_metadata_whatever_the_file_says() {
    let sandbox = assigned_to("login\none\ntwo\n");
    sandbox.write("submission/answers.txt", solution_of(&sandbox, "one"));
    sandbox.write("results/results.json", "");
    std::fs::rename(sandbox.path().join("lab"), sandbox.path().join("source")).unwrap();
    std::os::unix::fs::symlink(
        env!("CARGO_BIN_EXE_fsmtutor"),
        sandbox.path().join("source/fsmtutor"),
    )
    .unwrap();
    let results = |user: &str| {
        let metadata = json!({ "created_at": "2019-07-01T14:22:32.365935-07:00", "users": [{ "email": user, "id": 4 }] });
        sandbox.write("submission_metadata.json", metadata.to_string());
        let mut autograder = Command::new(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/examples/gradescope/run_autograder"
        ));
        assert!(
            autograder
                .env("AUTOGRADER", sandbox.path())
                .env("TMPDIR", sandbox.path())
                .status()
                .unwrap()
                .success()
        );
        serde_json::from_str::<Value>(&read(&sandbox, "results/results.json")).unwrap()
    };
    let own = results("one@example.org");
    let most: f64 = own["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["max_score"].as_f64().unwrap())
        .sum();
    assert_eq!(
        (&own["score"], most, &own["extra_data"]["flags"]),
        (&json!(10.0), 10.0, &json!([]))
    );
    assert_eq!(results("two@example.org")["score"], 0.0);
}
