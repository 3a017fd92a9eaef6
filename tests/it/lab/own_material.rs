//! A lecturer's own hints, points and questions, in a lab and on paper.

use std::process::Command;

use itertools::Itertools;
use serde_json::json;

use super::{ASSIGNMENT, ROSTER, assign_in, grade, read};
use crate::support::Sandbox;

fn with_own_course() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("roster.csv", ROSTER)
        .write("mine/course.toml", "id = 'mine'\ntitle = 'Mine'")
        .write("mine/1-úvod/chapter.toml", "title = 'Úvod'")
        .write("mine/1-úvod/stroje/dver\u{30c}e.toml", include_str!("../../../machines/turnstile.toml"))
        .write("mine/1-úvod/1-Dveře.md", "# Dveře\n![](stroje/dveře.toml)")
        .write("mine/1-úvod/2-Proč.toml", "title = '<Why>'\ntask = 'free-text'\npoints = 4\nhints = ['Think of a queue.']\nmachine = 'stroje/dveře.toml'\n[options]\nquestion = 'Why $two & <b>?'\nanswer = 'It remembers.'");
    sandbox
}

#[test]
fn free_text_arrives_whole_and_waits_for_the_lecturer() {
    let sandbox = with_own_course();
    assert_eq!(sandbox.run(&["course", "check", "mine"]).status, 0);
    assign_in(&sandbox, &["--course", "mine"]);
    let copy = read(&sandbox, ASSIGNMENT);
    assert!(copy.contains("Think of a queue.") && !copy.contains("It remembers."));

    sandbox.write(
        "mine.txt",
        "> # 1: it must\n> == remember ==\n> answer: a coin",
    );
    assert_eq!(
        sandbox
            .run(&["--assignment", ASSIGNMENT, "answer", "proc", "mine.txt"])
            .status,
        0
    );
    sandbox.run(&["lab", "hand-in", ASSIGNMENT, "--hand-in-to", "in"]);
    let marks = grade(&sandbox);
    assert_eq!(
        (&marks["one"]["pending"], &marks["one"]["flags"]),
        (&json!(4.0), &json!(["to-mark"]))
    );
    assert!(
        read(&sandbox, "marks/to-mark.txt")
            .ends_with("#   # 1: it must\n#   == remember ==\n#   answer: a coin\n")
    );
    let export = || {
        sandbox
            .run(&["lab", "grade", "lab", "in", "--to", "moodle"])
            .stdout
    };
    assert!(export().contains("one,Student One,\n"));
    sandbox.run(&["lab", "override", "lab", "one", "proc", "3.5"]);
    assert!(export().contains("one,Student One,3.5\n"));

    assign_in(&sandbox, &["--course", "mine", "--no-hints"]);
    assert!(!read(&sandbox, ASSIGNMENT).contains("queue"));
}

fn print(sandbox: &Sandbox, arguments: &[&str]) {
    let ran = sandbox.run(
        &[
            &[
                "lab",
                "paper",
                "--variants",
                "6",
                "--seed",
                "3",
                "--out",
                "exam",
            ],
            arguments,
        ]
        .concat(),
    );
    assert_eq!(ran.status, 0, "{}", ran.stderr);
}

#[test]
fn the_room_on_paper_is_the_same_however_many_rounds_a_variant_has() {
    let sandbox = with_own_course();
    let profile = "[profile]\nstates = 6\ninputs = 2\noutputs = 2\nmerges = 1";
    for task in ["rounds", "round-table"] {
        sandbox.write(
            &format!("mine/1-úvod/3-{task}.toml"),
            format!("title = 'T'\ntask = '{task}'\n{profile}"),
        );
    }
    print(&sandbox, &["--course", "mine"]);
    let pages = |name: &str| {
        (1..=6)
            .map(|variant| read(&sandbox, &format!("exam/{name}-{variant}.html")))
            .collect_vec()
    };
    assert!(
        !pages("key")
            .iter()
            .map(|key| key.matches("Answer, round-").count())
            .all_equal()
    );
    let room =
        |exam: &String| ["<td", "<div", "<p>", "(5 points)"].map(|mark| exam.matches(mark).count());
    let exams = pages("exam");
    assert!(exams.iter().all_unique() && exams.iter().map(room).all_equal());
    assert!(
        exams[0].contains("Name and id")
            && exams[0].contains("(4 points)")
            && exams[0].contains("&lt;b&gt;")
    );
    assert!(!exams[0].contains("It remembers.") && pages("key")[0].contains("It remembers."));
}

#[test]
#[ignore = "needs pdflatex; .ci/run installs it and runs this"]
fn an_exam_and_its_key_compile() {
    let sandbox = Sandbox::new();
    print(
        &sandbox,
        &[
            "all-rounds",
            "mark-the-pairs",
            "homing-tree",
            "why-stop",
            "w-suite",
            "flat-table",
            "third-power",
        ],
    );
    for file in ["exam-1.tex", "key-1.tex"] {
        let mut latex = Command::new("pdflatex");
        latex
            .args(["-interaction=batchmode", "-halt-on-error", file])
            .current_dir(sandbox.path().join("exam"));
        assert!(latex.output().unwrap().status.success(), "{file}");
    }
}
