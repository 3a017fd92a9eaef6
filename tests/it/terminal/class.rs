//! The lecturer watches a class, and an exam ends by itself.

use std::fs::File;
use std::time::{Duration, SystemTime};

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{eventually, tutor};
use crate::lab::{ASSIGNMENT, assigned, grade, solution_of};
use crate::support::Sandbox;

pub fn states(ran: Value) -> Vec<String> {
    let state = |student: &Value| {
        format!(
            "{} {}",
            student["id"].as_str().unwrap(),
            student["state"].as_str().unwrap()
        )
    };
    ran["students"]
        .as_array()
        .unwrap()
        .iter()
        .map(state)
        .collect()
}

fn status(sandbox: &Sandbox) -> Value {
    sandbox
        .run(&["lab", "status", "lab", "in", "--json"])
        .json()
}

#[test]
fn the_stuck_stand_first_and_no_students_file_stops_the_view() {
    let sandbox = assigned(&["tell-apart"]);
    sandbox
        .write("in/two.txt", solution_of(&sandbox, "two"))
        .write("in/.three.lab.txt.now", "{\"version\": 1, \"con")
        .write("a.txt", "a");
    for _ in 0..3 {
        sandbox.run(&[
            "--assignment",
            "lab/students/five/assignment.json",
            "--hand-in-to",
            "in",
            "--profile",
            "five",
            "answer",
            "tell-apart",
            "a.txt",
        ]);
    }
    let mut student = tutor(&sandbox, &["--locked", ASSIGNMENT, "--hand-in-to", "in"]);
    student
        .expect("Your lecturer can see")
        .send("\r")
        .expect("Your word")
        .send("b b a");
    eventually("the answer shows", || {
        status(&sandbox)["students"][2]["answer"] == json!({ "word": "b b a" })
    });
    assert_eq!(
        states(status(&sandbox)),
        [
            "five stuck",
            "three damaged",
            "one working",
            "four not_started",
            "two handed_in"
        ]
    );
    assert_eq!(
        status(&sandbox)["commonest_mistake"]["exercise"],
        "tell-apart"
    );

    let mut lecturer = tutor(&sandbox, &["lab", "status", "lab", "in", "--watch"]);
    lecturer
        .expect("1 connected · 1 stuck · 1 of 5 handed in")
        .expect("1 student in tell-apart: Stops");
    lecturer
        .send("\x1b[B\x1b[B\r")
        .expect("Student One")
        .expect("b b a");
    student.send(" b");
    lecturer.expect("b b a b");
    student.signal(Signal::KILL).wait();
    assert_eq!(lecturer.expect("0 connected").send("q").wait(), 0);
    assert_eq!(states(status(&sandbox))[2], "one away");
}

#[test]
fn when_the_time_is_up_the_tutor_hands_in() {
    let sandbox = assigned(&["steer-to-state", "--minutes", "1"]);
    sandbox.write(
        "mine.txt",
        solution_of(&sandbox, "one").split_once(" ==\n").unwrap().1,
    );
    sandbox.run(&[
        "--assignment",
        ASSIGNMENT,
        "--hand-in-to",
        "in",
        "answer",
        "steer-to-state",
        "mine.txt",
    ]);
    let begun = File::options()
        .write(true)
        .open(sandbox.path().join("in/.one.lab.txt.begun"));
    begun
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(50))
        .unwrap();
    let mut student = tutor(&sandbox, &["--locked", ASSIGNMENT, "--hand-in-to", "in"]);
    student
        .expect("s left")
        .expect("The time is up")
        .expect("Handed in as");
    assert_eq!(grade(&sandbox)["one"]["score"], 1.0);
}
