//! A lecturer's round trip.

mod answers;
mod handing_in;
mod keys;
mod marks;
mod own_material;
mod platforms;
mod times;

use std::collections::BTreeMap;
use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

pub const ASSIGNMENT: &str = "lab/students/one/assignment.json";
const ROSTER: &str =
    "Login;Name\none;Student One\ntwo;=1+1\nthree;<b>Three</b>\nfour;Four\nfive;Five\n";

pub fn assigned(arguments: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("roster.csv", ROSTER);
    assign_in(&sandbox, arguments);
    sandbox
}

/// Assigns to the sandbox's roster, in place of any lab that is there.
fn assign_in(sandbox: &Sandbox, arguments: &[&str]) {
    let _ = fs::remove_dir_all(sandbox.path().join("lab"));
    let ran = try_to_assign(sandbox, arguments);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
}

pub fn try_to_assign(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    let common = [
        "lab",
        "assign",
        "--roster",
        "roster.csv",
        "--seed",
        "5",
        "--out",
        "lab",
    ];
    sandbox.run(&[&common, arguments].concat())
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path().join(name)).unwrap()
}

/// The same hand-in with another answer to its last part.
fn with_last_answer(hand_in: &str, part: &str, answer: &str) -> String {
    let (before, _) = hand_in.rsplit_once(&format!("\n{part}:")).unwrap();
    format!("{before}\n{part}:\n{answer}\n")
}

pub fn solution_of(sandbox: &Sandbox, student: &str) -> String {
    read(sandbox, &format!("lab/lecturer/solutions/{student}.txt"))
}

/// Marks the folder `in`, and gives each student's entry.
pub fn grade(sandbox: &Sandbox) -> BTreeMap<String, Value> {
    let ran = sandbox.run(&["lab", "grade", "lab", "in", "--json"]);
    let students = ran.json()["students"].as_array().unwrap().clone();
    students
        .into_iter()
        .map(|entry| (entry["id"].as_str().unwrap().to_owned(), entry))
        .collect()
}

#[test]
fn everyone_gets_other_machines_and_the_same_seed_gives_the_same_ones() {
    let [first, second] = [(); 2].map(|()| assigned(&["all-rounds"]));
    assert_eq!(
        read(&first, "lab/lecturer/lab.json"),
        read(&second, "lab/lecturer/lab.json")
    );
    let machines = ["one", "two", "three", "four"]
        .map(|key| read(&first, &format!("lab/students/{key}/all-rounds.toml")));
    assert!(machines.iter().all_unique());
    let sheet = read(&first, "lab/students/three/sheet.html");
    assert!(
        sheet.contains("<svg") && sheet.contains("<table>") && sheet.contains("&lt;b&gt;Three")
    );
    let again = try_to_assign(&first, &["degrees"]);
    assert!(again.status == 2 && again.stderr.contains("not empty"));
}

#[test]
fn bad_hand_ins_are_reported_and_stop_nothing_else() {
    let sandbox = assigned(&["steer-to-state", "degrees"]);
    sandbox.write("in/a.txt", solution_of(&sandbox, "one"));
    sandbox.write("in/late/b.txt", solution_of(&sandbox, "one") + "# again");
    sandbox.write(
        "in/two.txt",
        solution_of(&sandbox, "two").replace("inputs: ", "score: 99\ninputs: ? "),
    );
    sandbox.write("in/three.txt", [0xff, 0, 0x1b, 7]);
    sandbox.write(
        "in/four.txt",
        solution_of(&sandbox, "four") + &"#".repeat(5 << 20),
    );
    sandbox.write("in/visitor.txt", "student: nobody\n== degrees ==\n");

    let marks = grade(&sandbox);
    let of = |key: &str| {
        (
            marks[key]["score"].as_f64().unwrap(),
            marks[key]["flags"].clone(),
        )
    };
    assert_eq!(of("one"), (2.0, json!(["doubled"])));
    assert_eq!(of("two"), (1.0, json!([])));
    assert_eq!(of("three"), (0.0, json!(["damaged"])));
    assert_eq!(of("four"), (0.0, json!(["damaged"])));
    assert_eq!(of("five"), (0.0, json!(["missing"])));
    let summary = read(&sandbox, "marks/summary.txt");
    for told in [
        "4 MiB",
        "`nobody` is not on the roster",
        "steer-to-state/inputs: unreadable",
    ] {
        assert!(summary.contains(told), "{summary}");
    }
    assert!(read(&sandbox, "marks/grades.csv").contains("\"two\",\"'=1+1\",1,2,"));
}

#[test]
fn size_is_scored_apart_and_an_edited_machine_gains_nothing() {
    let sandbox = assigned(&["tell-apart", "--points", "10", "--size-limit", "4"]);
    let differing = ["one", "two", "three", "four", "five"].into_iter();
    let mut differing = differing.filter(|key| !solution_of(&sandbox, key).contains("word: none"));
    let (long, cheat) = differing.next_tuple().unwrap();
    let solution = solution_of(&sandbox, long);
    let word = solution.split("word: ").nth(1).unwrap().trim();
    sandbox.write("in/long.txt", format!("{} {word}\n", solution.trim_end()));

    let assignment = format!("lab/students/{cheat}/assignment.json");
    let mut edited: Value = serde_json::from_str(&read(&sandbox, &assignment)).unwrap();
    let machines = &mut edited["content"]["exercises"][0]["instance"]["machines"];
    machines[1] = machines[0].clone();
    sandbox.write(&assignment, edited.to_string());
    let answered = sandbox.run_with_input(
        &["--assignment", &assignment, "answer", "tell-apart", "-"],
        "none",
    );
    assert_eq!(answered.status, 0);
    assert_eq!(
        sandbox
            .run(&["lab", "hand-in", &assignment, "--hand-in-to", "in"])
            .status,
        0
    );

    let marks = grade(&sandbox);
    assert_eq!([&marks[long]["score"], &marks[cheat]["score"]], [9.0, 0.0]);
    assert!(
        read(&sandbox, &format!("marks/feedback/{cheat}.txt"))
            .contains("Some word tells them apart")
    );
}

#[test]
fn a_hand_in_is_checked_for_form_without_being_marked() {
    let sandbox = assigned(&["steer-to-state", "--no-checking"]);
    let template = sandbox
        .run(&["lab", "hand-in", ASSIGNMENT, "--template"])
        .stdout;
    let check = |text: &str| {
        sandbox
            .write("mine.txt", text)
            .run(&["lab", "hand-in", ASSIGNMENT, "mine.txt", "--check"])
    };
    assert_eq!(check(&template).status, 1);
    assert_eq!(check(&template.replace("inputs:", "inputs: a")).status, 0);
    let unreadable = check(&template.replace("inputs:", "inputs: a z"));
    assert!(
        unreadable.status == 2 && unreadable.stderr.contains("mine.txt:8:11"),
        "{}",
        unreadable.stderr
    );
    assert!(
        check(&solution_of(&sandbox, "two"))
            .stderr
            .contains("hand-in of `two`")
    );
}

#[test]
fn the_prague_lab_is_marked_part_by_part() {
    let sandbox = assigned(&[
        "--course",
        concat!(env!("CARGO_MANIFEST_DIR"), "/courses/prague"),
    ]);
    let machine = sandbox
        .run(&["info", "lab/students/one/w-method.toml", "--json"])
        .json();
    assert_eq!([&machine["states"], &machine["inputs"]], [15, 3]);
    sandbox.write("in/one.txt", solution_of(&sandbox, "one"));
    let solution = solution_of(&sandbox, "two");
    let (before_suite, _) = solution.rsplit_once("suite:").unwrap();
    sandbox.write("in/two.txt", format!("{before_suite}suite: eps\n"));

    let marks = grade(&sandbox);
    assert_eq!([&marks["one"]["score"], &marks["two"]["score"]], [6.0, 5.0]);
    let feedback = read(&sandbox, "marks/feedback/two.txt");
    assert!(
        feedback.contains("suite (0 of 1)") && feedback.contains("No test takes that transition"),
        "{feedback}"
    );
}
