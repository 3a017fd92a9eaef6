//! Handing in more than once, and what stands.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::json;

use super::{ASSIGNMENT, assign_in, assigned, grade, read, solution_of, with_last_answer};
use crate::support::{Ran, Sandbox};

const FROM_INPUT: [&str; 6] = ["lab", "hand-in", ASSIGNMENT, "-", "--hand-in-to", "in"];

fn hand_in(sandbox: &Sandbox, text: &str) -> Ran {
    sandbox.run_with_input(&FROM_INPUT, text)
}

fn program(sandbox: &Sandbox, path: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(path);
    command
        .current_dir(sandbox.path())
        .env("FSMTUTOR_DATA", sandbox.data());
    command
}

#[test]
fn a_hand_in_that_is_cut_off_anywhere_costs_nothing() {
    let sandbox = assigned(&["steer-to-state", "degrees", "w-suite"]);
    let whole = solution_of(&sandbox, "one");
    let whole: String = whole
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("# ") || line.len() < 22)
        .collect();
    let receipt = sandbox
        .run_with_input(&[&FROM_INPUT[..], &["--json"]].concat(), &whole)
        .json();
    assert_eq!(
        grade(&sandbox)["one"]["receipt"],
        receipt["receipt"]["code"]
    );
    let mut statuses = [0; 3];
    for cut in (0..whole.len())
        .step_by(3)
        .filter(|&cut| whole.is_char_boundary(cut))
    {
        let ran = hand_in(&sandbox, &whole[..cut]);
        statuses[ran.status as usize] += 1;
        assert!(!ran.stdout.contains("Replaced"), "{}", &whole[..cut]);
    }
    assert!(statuses.iter().all(|&count| count > 0), "{statuses:?}");
    let alone = sandbox
        .run(&["lab", "grade", "lab", "in/one.lab.txt", "--json"])
        .json();
    assert_eq!(alone["students"][0]["score"], 4.0);
}

#[test]
fn a_shorter_answer_is_taken_once_the_student_says_so() {
    let sandbox = assigned(&["steer-to-state"]);
    let right = solution_of(&sandbox, "one");
    hand_in(&sandbox, &format!("{} a\n", right.trim_end()));
    assert_eq!(hand_in(&sandbox, &right).status, 1);
    let agreed = sandbox.run_with_input(&[&FROM_INPUT[..], &["--replace"]].concat(), &right);
    assert!(
        agreed.stdout.contains("Replaced: steer-to-state/inputs"),
        "{}",
        agreed.stdout
    );
    assert_eq!(grade(&sandbox)["one"]["score"], 1.0);
}

#[test]
fn nothing_is_replaced_once_the_connection_is_gone() {
    let sandbox = assigned(&["steer-to-state"]);
    let right = solution_of(&sandbox, "one");
    hand_in(&sandbox, &right);
    let mut command = program(&sandbox, env!("CARGO_BIN_EXE_fsmtutor"));
    command
        .args(FROM_INPUT)
        .stdin(Stdio::piped())
        .stderr(Stdio::null());
    // A socket can be shut down even while another test's child still holds a copy of it.
    let (ours, theirs) = std::os::unix::net::UnixStream::pair().unwrap();
    let mut child = command
        .stdout(std::os::fd::OwnedFd::from(theirs))
        .spawn()
        .unwrap();
    ours.shutdown(std::net::Shutdown::Both).unwrap();
    let other = with_last_answer(&right, "inputs", "a a a a a a a a");
    child
        .stdin
        .take()
        .unwrap()
        .write_all(other.as_bytes())
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(read(&sandbox, "in/one.lab.txt"), right);
}

#[test]
fn marking_takes_from_the_history_what_the_last_file_lacks() {
    let sandbox = assigned(&["steer-to-state", "degrees"]);
    let whole = solution_of(&sandbox, "one");
    sandbox.write("in/.one.lab.txt.17", &whole);
    sandbox.write("in/one.lab.txt", whole.split("== degrees").next().unwrap());
    let marks = grade(&sandbox);
    assert_eq!(
        [&marks["one"]["score"], &marks["one"]["flags"]],
        [&json!(2.0), &json!(["earlier"])]
    );
}

#[test]
fn a_students_own_file_wins_over_a_newer_one_that_claims_to_be_theirs() {
    let sandbox = assigned(&["steer-to-state"]);
    sandbox.write("in/one.txt", solution_of(&sandbox, "one"));
    sandbox.write(
        "in/zz.txt",
        "student: one\n== steer-to-state ==\ninputs: eps",
    );
    let marks = grade(&sandbox);
    assert_eq!(
        [&marks["one"]["score"], &marks["one"]["flags"]],
        [&json!(1.0), &json!(["doubled"])]
    );
}

#[test]
fn answers_outlast_the_mending_of_another_exercise() {
    let sandbox = Sandbox::new();
    sandbox.write("roster.csv", "one\ntwo");
    sandbox.run(&["course", "new", "mine"]);
    assign_in(&sandbox, &["--course", "mine"]);
    let solution = solution_of(&sandbox, "one");
    hand_in(&sandbox, &solution);
    let mended = "mine/1-first-steps/3-minimize-a-machine.toml";
    sandbox.write(
        mended,
        read(&sandbox, mended).replace("inputs = 2", "inputs = 3"),
    );
    assign_in(&sandbox, &["--course", "mine"]);

    let marks = grade(&sandbox);
    let marked = ["score", "pending", "flags"].map(|key| &marks["one"][key]);
    assert_eq!(marked, [&json!(2.0), &json!(1.0), &json!(["outdated"])]);
    // So does the work that is saved in the tutor.
    let saved = sandbox
        .run(&["lab", "hand-in", ASSIGNMENT, "--json"])
        .json();
    assert_eq!(
        saved["gaps"],
        json!(["minimize-a-machine, table: There is no answer yet."])
    );
}

#[test]
fn a_folder_that_cannot_be_listed_takes_hand_ins() {
    const NOBODY: u32 = 65534;
    let sandbox = assigned(&["steer-to-state"]);
    let right = solution_of(&sandbox, "one");
    sandbox
        .write("wrong.txt", with_last_answer(&right, "inputs", "eps"))
        .write("right.txt", &right);
    let set_mode = |name: &str, mode| {
        fs::set_permissions(sandbox.path().join(name), fs::Permissions::from_mode(mode)).unwrap()
    };
    fs::create_dir(sandbox.path().join("in")).unwrap();
    set_mode("in", 0o3333);
    set_mode("", 0o755);
    // Permissions do not bind root, and another account may not reach the built program.
    let copy = sandbox.path().join("program");
    assert!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_fsmtutor"))
            .arg(&copy)
            .status()
            .unwrap()
            .success()
    );
    for file in ["wrong.txt", "right.txt"] {
        let mut command = program(&sandbox, &copy);
        if fs::metadata(&copy).unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        let ran = command
            .args(["lab", "hand-in", ASSIGNMENT, file, "--hand-in-to", "in"])
            .output()
            .unwrap();
        assert!(ran.status.success(), "{ran:?}");
    }
    set_mode("in", 0o755);
    assert_eq!(grade(&sandbox)["one"]["score"], 1.0);
}
