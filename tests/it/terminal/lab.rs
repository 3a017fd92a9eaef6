//! An assignment in the tutor, open and locked.

use super::pty::Pty;
use super::{PROGRAM, command, tutor};
use crate::lab::{ASSIGNMENT, assigned, grade, solution_of};
use crate::support::example;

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
        .expect("Handed in as");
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
