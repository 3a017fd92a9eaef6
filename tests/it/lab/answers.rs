//! What a student's folder gives away, and what earns a mark.

use std::fs;

use fsmtutor::engine::random::Random;
use fsmtutor::store::files::files_below;
use itertools::Itertools;
use serde_json::json;

use super::{ASSIGNMENT, assigned, grade, read, solution_of, with_last_answer};
use crate::support::Sandbox;

const PRAGUE: [&str; 2] = [
    "--course",
    concat!(env!("CARGO_MANIFEST_DIR"), "/courses/prague"),
];
const SECRETIVE: [&str; 6] = [
    "build-counter",
    "read-x-machine",
    "where-did-it-start",
    "find-the-fault",
    "catch-every-fault",
    "uio-or-none",
];

#[test]
fn a_students_folder_holds_no_answer_and_the_solutions_still_get_full_marks() {
    let sandbox = assigned(&SECRETIVE);
    let files = files_below(&sandbox.path().join("lab/students/one")).unwrap();
    let machines = files
        .iter()
        .filter_map(|(name, _)| name.strip_suffix(".toml"));
    assert!(machines.eq([
        "catch-every-fault",
        "find-the-fault",
        "uio-or-none",
        "where-did-it-start"
    ]));
    let assignment = read(&sandbox, ASSIGNMENT);
    for key in ["solution", "idea", "exists", "hidden", "pars"] {
        assert!(!assignment.contains(&format!("\"{key}\"")), "{key}");
    }
    let shown = [
        "--assignment",
        ASSIGNMENT,
        "course",
        "show",
        "uio-or-none",
        "--solution",
    ];
    assert_eq!(sandbox.run(&shown).status, 2);

    // The games are won on the student's own copy just as on the lecturer's.
    let solution = solution_of(&sandbox, "one");
    for (id, answer) in solution
        .split("\n== ")
        .skip(1)
        .filter_map(|section| section.split_once(" =="))
    {
        let ran = sandbox.run_with_input(
            &["--assignment", ASSIGNMENT, "answer", id, "-", "--json"],
            answer,
        );
        let is_sealed = SECRETIVE[..2].contains(&id);
        assert_eq!(
            ran.json()["correct"],
            json!((!is_sealed).then_some(true)),
            "{id}"
        );
    }
    assert_eq!(
        sandbox
            .run(&["lab", "hand-in", ASSIGNMENT, "--hand-in-to", "in"])
            .status,
        0
    );
    assert_eq!(grade(&sandbox)["one"]["score"], 6.0);
}

#[test]
fn a_revealed_solution_needs_the_flag_and_leaves_a_trace() {
    let sandbox = assigned(&["degrees", "--solutions"]);
    let shown = sandbox.run(&[
        "--assignment",
        ASSIGNMENT,
        "course",
        "show",
        "degrees",
        "--solution",
    ]);
    sandbox.run_with_input(
        &["--assignment", ASSIGNMENT, "answer", "degrees", "-"],
        &shown.stdout,
    );
    sandbox.run(&["lab", "hand-in", ASSIGNMENT, "--hand-in-to", "in"]);
    assert_eq!(grade(&sandbox)["one"]["flags"], json!(["revealed"]));
}

#[test]
fn a_form_check_does_not_tell_whether_the_cells_before_a_bad_one_are_right() {
    let sandbox = assigned(&["degrees", "--no-checking"]);
    let solution = solution_of(&sandbox, "one");
    let spoiled = format!("{}x\n", solution.trim_end());
    let also_wrong = spoiled.replacen("| 2", "| 9", 1);
    let told = [&spoiled, &also_wrong].map(|text| {
        let ran = sandbox.run_with_input(&["lab", "hand-in", ASSIGNMENT, "-", "--check"], text);
        (ran.status, ran.stderr)
    });
    assert!(spoiled != also_wrong && told[0].0 == 2, "{spoiled}");
    assert_eq!(told[0], told[1]);
}

#[test]
fn following_on_from_an_answer_that_ignores_the_machine_earns_nothing() {
    let sandbox = assigned(&["moore-rounds", "rounds-unaided"]);
    let alone = solution_of(&sandbox, "one");
    let alone = alone.lines().map(|line| match line.split_once(": (") {
        Some((round, groups)) => format!("{round}: ({}", groups.replace(' ', ")(")),
        None => line.to_owned(),
    });
    sandbox.write("in/one.txt", alone.collect_vec().join("\n"));
    assert_eq!(grade(&sandbox)["one"]["score"], 0.0);

    let sandbox = assigned(&PRAGUE);
    let states = read(&sandbox, "lab/students/one/answers.txt");
    let heading = states
        .lines()
        .find_map(|line| line.strip_prefix("answers: "))
        .unwrap();
    let table = format!(
        "== w-method ==\nw: eps\nanswers:\n{heading}\neps{}\n",
        " | eps".repeat(15)
    );
    sandbox.write("in/one.txt", table);
    assert_eq!(grade(&sandbox)["one"]["score"], 0.0);
    assert!(read(&sandbox, "marks/feedback/one.txt").contains("builds on your W"));
}

fn random_suite(sandbox: &Sandbox, machine: &str, count: usize, length: usize) -> String {
    let text = read(sandbox, &format!("lab/students/one/{machine}.toml"));
    let inputs = text
        .split(" : ")
        .skip(1)
        .filter_map(|label| label.split(' ').next());
    let (inputs, random) = (inputs.unique().collect_vec(), &mut Random::new(1));
    (0..count)
        .map(|_| (0..length).map(|_| random.pick(&inputs).unwrap()).join(" "))
        .join("\n")
}

#[test]
fn a_complete_suite_that_was_typed_at_random_earns_nothing_and_the_student_is_warned() {
    let sandbox = assigned(&["catch-every-fault"]);
    let suite = random_suite(&sandbox, "catch-every-fault", 40, 8);
    let text = with_last_answer(&solution_of(&sandbox, "one"), "tests", &suite);
    let ran = sandbox.run_with_input(
        &["lab", "hand-in", ASSIGNMENT, "-", "--hand-in-to", "in"],
        &text,
    );
    assert!(
        ran.stderr
            .contains("right, but so large that it earns 0 of 1"),
        "{}",
        ran.stderr
    );
    assert_eq!(grade(&sandbox)["one"]["score"], 0.0);
}

#[test]
fn an_undecided_part_is_pending_until_the_lecturer_decides_it() {
    let sandbox = assigned(&["catch-every-fault-15"]);
    sandbox.write("in/one.txt", solution_of(&sandbox, "one"));
    let grade = || {
        sandbox
            .run(&["lab", "grade", "lab", "in", "--budget", "10", "--json"])
            .json()["students"][0]
            .clone()
    };
    let marked = grade();
    assert_eq!(
        [&marked["score"], &marked["pending"], &marked["flags"]],
        [&json!(0.0), &json!(1.0), &json!(["undecided"])]
    );
    assert!(read(&sandbox, "marks/feedback/one.txt").contains("0 of 1, with 1 pending"));
    assert!(read(&sandbox, "marks/summary.txt").contains("Not final: 1 score"));

    sandbox.run(&[
        "lab",
        "override",
        "lab",
        "one",
        "catch-every-fault-15/tests",
        "0.5",
    ]);
    let marked = grade();
    assert_eq!(
        [&marked["score"], &marked["pending"], &marked["flags"]],
        [&json!(0.5), &json!(0.0), &json!([])]
    );
}

#[test]
fn the_course_check_finds_an_exercise_that_a_blind_answer_wins() {
    let sandbox = Sandbox::new();
    sandbox.run(&["course", "new", "mine"]);
    let profile = "[profile]\nstates = 4\ninputs = 2\noutputs = 2\nmerges = 0";
    for (exercise, finding) in [
        ("task = 'equivalent-states'", "every state alone"),
        (
            "task = 'find-sequence'\n[options]\nsequence = 'distinguishing'\nexists = false",
            "`none`",
        ),
        (
            "task = 'separate-states'\nmachine = 'machines/two.dot'\n[options]\none = 'p'\nother = 'q'",
            "at random",
        ),
    ] {
        let profile = if exercise.contains("machine =") {
            ""
        } else {
            profile
        };
        let two = "digraph { p -> p [label=\"a/0\"]; p -> q [label=\"b/0\"]; q -> q [label=\"a/0\"]; q -> r [label=\"b/0\"];
            r -> r [label=\"a/1\"]; r -> r [label=\"b/1\"] }";
        sandbox.write("mine/1-first-steps/machines/two.dot", two);
        sandbox.write(
            "mine/1-first-steps/9-easy.toml",
            format!("title = 'Easy'\n{exercise}\n{profile}"),
        );
        let ran = sandbox.run(&["course", "check", "mine", "--variants", "1"]);
        assert!(
            ran.status == 1 && ran.stdout.contains(finding),
            "{}{}",
            ran.stdout,
            ran.stderr
        );
        fs::remove_file(sandbox.path().join("mine/1-first-steps/9-easy.toml")).unwrap();
    }
}
