//! Writing a course of one's own.

use std::fs;

use crate::support::Sandbox;

const CHAPTER: &str = "mine/1-first-steps";

fn new_course() -> Sandbox {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["course", "new", "mine"]).status, 0);
    sandbox
}

/// What the check says of a course with this exercise added.
fn check_with(exercise: &str) -> String {
    let sandbox = new_course();
    sandbox.write("outside.toml", "transitions = ['A -> A : a / 0']");
    #[cfg(unix)]
    std::os::unix::fs::symlink(
        sandbox.path().join("outside.toml"),
        sandbox.path().join(CHAPTER).join("machines/link.toml"),
    )
    .unwrap();
    sandbox.write(
        &format!("{CHAPTER}/machines/bad.dot"),
        "digraph {\n  a -> [\n}",
    );
    sandbox.write(
        &format!("{CHAPTER}/4-added.toml"),
        format!("title = 'Added'\n{exercise}"),
    );
    let ran = sandbox.run(&["course", "check", "mine", "--variants", "2"]);
    assert_ne!(ran.status, 0, "{exercise}");
    ran.stdout + &ran.stderr
}

#[test]
fn a_new_course_passes_the_check_and_is_never_written_over() {
    let sandbox = new_course();
    assert_eq!(sandbox.run(&["course", "check", "mine"]).status, 0);
    assert_eq!(sandbox.run(&["course", "new", "mine"]).status, 2);
}

#[test]
fn each_fault_is_named_with_its_file_and_line() {
    for (exercise, place, cause) in [
        ("task = 'stear'", "4-added.toml:2", "did you mean `steer`"),
        (
            "task = 'steer'\n[options]\nat-last = 2",
            "4-added.toml:4",
            "did you mean `at-least`",
        ),
        (
            "task = 'steer'\nmachine = 'machines/bad.dot'",
            "bad.dot:2",
            "",
        ),
        (
            "task = 'steer'\nmachine = '../../outside.toml'",
            "4-added.toml:3",
            "neither a file",
        ),
        (
            "task = 'steer'\nmachine = 'machines/link.toml'",
            "4-added.toml:3",
            "neither a file",
        ),
        (
            "task = 'rounds'\n[profile]\nstates = 3\ninputs = 1\noutputs = 2\nrounds = 7",
            "4-added.toml:3",
            "no machine has this profile",
        ),
        (
            "task = 'degrees'\nid = 'switch'\nmachine = 'thesis'",
            "4-added.toml:1",
            "the id `switch`",
        ),
    ] {
        let told = check_with(exercise);
        assert!(told.contains(place) && told.contains(cause), "{told}");
    }
}

#[test]
fn a_safe_guess_and_a_lax_par_are_faults() {
    let mission = "task = 'mission'\nmachine = 'turnstile'\n[options]\npar = 9\n[[options.builds]]\nstory = 'It stays open.'\n\
                   edits = [['open   -> locked : push / ok', 'open -> open : push / ok']]";
    assert!(check_with(mission).contains("par is 9, but"));

    let always_minimal = "title = 'Added'\ntask = 'equivalent-states'\n[profile]\nstates = 4\ninputs = 2\noutputs = 2\nmerges = 0";
    let ran = new_course()
        .write(&format!("{CHAPTER}/4-added.toml"), always_minimal)
        .run(&["course", "check", "mine"]);
    assert!(
        ran.status != 0 && ran.stdout.contains("safe guess"),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
}

#[test]
fn progress_survives_reordering_a_course() {
    let sandbox = new_course();
    let answer = "outputs: light light dark\nlast-state: off";
    let ran = sandbox.run_with_input(
        &["answer", "run-the-switch", "-", "--course", "mine"],
        answer,
    );
    assert_eq!(ran.status, 0, "{}", ran.stdout);
    let chapter = sandbox.path().join(CHAPTER);
    fs::rename(
        chapter.join("2-run-the-switch.toml"),
        chapter.join("10-run-the-switch.toml"),
    )
    .unwrap();
    let listed = sandbox.run(&["course", "list", "mine", "--json"]).json();
    assert_eq!(listed["exercises"][1]["status"], "solved");
}
