//! Files of format version 1, which every later release must open. They are never regenerated.

use std::fs;
use std::path::Path;

use fsmtutor::store::files::files_below;

use crate::support::Sandbox;

/// A sandbox that holds a copy of the files, with their data folder as its own.
pub fn with_old_files() -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1");
    for (name, path) in files_below(&folder).unwrap() {
        sandbox.write(&name, fs::read(path).unwrap());
    }
    sandbox
}

#[test]
fn progress_opens_from_its_folder_and_from_an_export() {
    let (old, new) = (with_old_files(), Sandbox::new());
    new.run(&[
        "progress",
        "import",
        &old.path().join("export.json").to_string_lossy(),
    ]);
    for sandbox in [old, new] {
        let progress = sandbox.run(&["progress", "--json"]);
        assert_eq!(
            (&progress.json()["solved"], &*progress.stderr),
            (&1.into(), "")
        );
        assert!(
            sandbox
                .run(&["progress", "export"])
                .stdout
                .contains("\"0 1 1\"")
        );
    }
}

#[test]
fn a_course_still_passes_its_check() {
    let checked = with_old_files().run(&["course", "check", "course", "--variants", "5"]);
    assert_eq!(checked.status, 0, "{}{}", checked.stdout, checked.stderr);
}

#[test]
fn an_assignment_opens_and_its_hand_in_gets_the_same_marks() {
    let sandbox = with_old_files();
    assert_eq!(
        sandbox
            .run(&[
                "lab",
                "hand-in",
                "assignment.json",
                "hand-in.txt",
                "--check"
            ])
            .status,
        0
    );
    let marks = sandbox
        .run(&["lab", "grade", "lab.json", "hand-in.txt", "--json"])
        .json();
    assert_eq!(marks["students"][0]["score"], 6.0);
}

/// Two games against a stored secret, a machine to design, and a suite with its solution.
#[test]
fn assigned_secrets_are_still_played_and_marked() {
    let sandbox = with_old_files();
    let marks = sandbox
        .run(&[
            "lab",
            "grade",
            "secrets/lab.json",
            "secrets/s1.txt",
            "--json",
        ])
        .json();
    assert_eq!(
        [
            &marks["students"][0]["score"],
            &marks["students"][0]["out_of"]
        ],
        [4.0, 4.0]
    );
    let checked = sandbox.run(&[
        "lab",
        "hand-in",
        "secrets/assignment.json",
        "secrets/s1.txt",
        "--check",
    ]);
    assert_eq!((checked.status, &*checked.stderr), (0, ""));
}
