//! An assignment in the tutor, open and locked.

use super::pty::Pty;
use super::{PROGRAM, command, tutor};
use crate::lab::{ASSIGNMENT, assigned, grade, solution_of, try_to_assign};
use crate::support::{Sandbox, example};

#[test]
fn a_student_answers_without_help_and_hands_in_from_the_tutor() {
    let sandbox = assigned(&[
        "steer-to-state",
        "--no-hints",
        "--no-solutions",
        "--no-checking",
    ]);
    let solution = solution_of(&sandbox, "one");
    let word = solution.split("inputs: ").nth(1).unwrap().trim();
    let mut pty = tutor(&sandbox, &[ASSIGNMENT, "--hand-in-to", "in"]);
    pty.send("\r")
        .expect("Give inputs")
        .send("\x14\x0f\x06zz\r")
        .expect("cannot be read");
    assert!(
        ["Hint", "olution", "variant"]
            .iter()
            .all(|help| !pty.screen().contains(help))
    );
    pty.send("\x7f\x7f").send(word).send("\r").expect("Saved");
    pty.send("\r")
        .expect("inputs: answered")
        .send("\r")
        .expect("Handed in as")
        .expect("inputs: handed in");
    pty.send("\x1b")
        .expect("Chapters")
        .send("a")
        .expect("Minimization")
        .send("\x03")
        .wait();
    assert_eq!(grade(&sandbox)["one"]["score"], 1.0);
}

#[test]
fn locked_allows_the_course_and_handing_in_and_nothing_else() {
    let sandbox = assigned(&["steer-to-state"]);
    let locked = ["--locked", "--profile", "one", "--assignment", ASSIGNMENT];
    let mut pty = tutor(&sandbox, &locked);
    pty.send("\r")
        .expect("Give inputs")
        .send("\x0f\x1a\x14")
        .expect("Hint 1");
    assert!(!pty.screen().contains("olution"));
    pty.send("\x1b")
        .expect("Chapters")
        .send("a")
        .expect("Minimization");
    pty.send("m\r")
        .expect("The keys")
        .send("\ta")
        .expect("off  on");
    assert!(pty.screen().contains("Lesson"));
    pty.send("?").expect("Keys on this screen");
    assert!(!pty.screen().contains("suspend") && !pty.screen().contains("workbench"));

    let machine = example("thesis");
    for rest in [
        &["minimize", &machine][..],
        &["course", "list"],
        &["lab", "hand-in", &machine],
    ] {
        let ran = sandbox.run(&[&locked, rest].concat());
        assert!(
            ran.status == 2 && ran.stderr.contains("--locked"),
            "{rest:?}: {}",
            ran.stderr
        );
    }
    Pty::start(command(&sandbox, PROGRAM, &["--locked", &machine])).expect("opens no machine");
}

const LOCKED: [&str; 7] = [
    "--locked",
    "--profile",
    "one",
    "--assignment",
    ASSIGNMENT,
    "--hand-in-to",
    "in",
];

#[test]
fn quitting_reminds_and_the_lecturer_can_collect_what_was_not_handed_in() {
    let sandbox = assigned(&["steer-to-state", "--no-practice"]);
    let solution = solution_of(&sandbox, "one");
    let word = solution.split("inputs: ").nth(1).unwrap().trim();
    let mut pty = tutor(&sandbox, &LOCKED);
    pty.expect("hand in");
    assert!(!pty.screen().contains("the course"));
    pty.send("a\r")
        .expect("Give inputs")
        .send(word)
        .expect(&format!("> {word}"));
    pty.send("\x03").expect("You have 1 answer not handed in");
    assert_eq!(pty.send("\x03").wait(), 0);

    assert_eq!(
        sandbox
            .run(&["lab", "collect", "lab", "--out", "in/collected"])
            .status,
        0
    );
    let marks = grade(&sandbox);
    assert_eq!(
        (&marks["one"]["score"], &marks["one"]["flags"][0]),
        (&1.0.into(), &"collected".into())
    );
    assert_eq!(marks["two"]["flags"][0], "missing");
}

#[test]
fn handing_in_from_the_tutor_keeps_what_came_as_a_file() {
    let sandbox = assigned(&["steer-to-state", "degrees"]);
    let solution = solution_of(&sandbox, "one");
    let (first, second) = solution.split_once("== degrees").unwrap();
    let word = first.split("inputs: ").nth(1).unwrap().trim();
    let from_file = ["lab", "hand-in", ASSIGNMENT, "-", "--hand-in-to", "in"];
    assert_eq!(
        sandbox
            .run_with_input(&from_file, &format!("== degrees{second}"))
            .status,
        0
    );

    let mut pty = tutor(&sandbox, &LOCKED);
    pty.expect("handed in")
        .send("\r")
        .expect("Give inputs")
        .send(word)
        .send("\r")
        .expect("Solved");
    pty.send("\x1b")
        .expect("1 answer not handed in")
        .send("i")
        .expect("degrees: what you handed in stays");
    pty.send("\r").expect("Handed in as").expect("Your receipt");
    assert_eq!(pty.send("\x03").wait(), 0);
    assert_eq!(grade(&sandbox)["one"]["score"], 2.0);
}

#[test]
fn practice_never_deals_the_assigned_machine_and_the_lock_lets_the_tutor_check_it() {
    let sandbox = Sandbox::new();
    sandbox.write("roster.csv", "one");
    sandbox.write("mine/course.toml", "id = 'mine'\ntitle = 'Mine'");
    sandbox.write("mine/1-a/chapter.toml", "title = 'Designs'");
    sandbox.write(
        "mine/1-a/machines/m.dot",
        "digraph { p -> q [label=\"a/0\"]; q -> p [label=\"a/1\"] }",
    );
    let exercise = "title = 'Toggle'\ntask = 'build'\nmachine = 'machines/m.dot'\n[options]\ndescription = 'Alternate.'";
    sandbox.write("mine/1-a/1-toggle.toml", exercise);
    assert_eq!(try_to_assign(&sandbox, &["--course", "mine"]).status, 0);

    let mut unlocked = tutor(&sandbox, &[ASSIGNMENT, "--course", "mine"]);
    unlocked
        .expect("the course")
        .send("a")
        .expect("Designs")
        .send("\r")
        .expect("closed for practice");
    unlocked
        .send("a")
        .expect("hand in")
        .send("\r")
        .expect("Alternate.");
    assert!(!unlocked.screen().contains("hint"));

    let mut locked = tutor(&sandbox, &[&LOCKED[..], &["--course", "mine"]].concat());
    locked
        .expect("the course")
        .send("a")
        .expect("Designs")
        .send("\r")
        .expect("closed for practice");
    locked
        .send("a")
        .expect("hand in")
        .send("\r")
        .expect("Alternate.")
        .send("\x14")
        .expect("Hint 1");
}
