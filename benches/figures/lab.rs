//! Labs: assigning, watching, marking, and 100 students typing at once.

use std::path::Path;
use std::sync::Barrier;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::measure::{fsmtutor, report};
use crate::pty::Pty;
use crate::screens::{from_proc, press, quantile, start};

const STUDENTS: usize = 100;
const TYPED: &str = "the-quick-brown-fox-jumps-over-the-lazy-dog";
/// A fast typist's pace.
const BETWEEN_KEYS: Duration = Duration::from_millis(150);

fn timed(job: &str, folder: &Path, arguments: &[&str]) -> Result<()> {
    let started = Instant::now();
    let ran = fsmtutor(arguments).current_dir(folder).output()?;
    ensure!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
    report(job, format!("{:.1?} by the clock", started.elapsed()));
    Ok(())
}

/// One student's keys, and the memory that is theirs when shared pages are shared out.
fn type_in(mut pty: Pty, delay: Duration, together: &Barrier) -> Result<(Vec<Duration>, u64)> {
    together.wait();
    std::thread::sleep(delay);
    let times = TYPED.chars().map(|key| {
        let pressed = Instant::now();
        let shown = press(&mut pty, &key.to_string());
        std::thread::sleep(BETWEEN_KEYS.saturating_sub(pressed.elapsed()));
        shown.map_or(Duration::MAX, |(time, _)| time)
    });
    let times = times.collect();
    let memory = from_proc(&pty, "smaps_rollup", "Pss:");
    together.wait();
    pty.signal(rustix::process::Signal::HUP).wait();
    Ok((times, memory?))
}

fn all_typing(folder: &Path, students: usize) -> Result<()> {
    let (data, together) = (
        folder.join(format!("data-{students}")),
        Barrier::new(students),
    );
    let results = std::thread::scope(|scope| {
        let sessions = (0..students).map(|student| {
            let (profile, together) = (format!("s{student}"), &together);
            let assignment = folder.join(format!("lab/students/{profile}/assignment.json"));
            let mut pty = start(
                &data,
                &[
                    "--locked",
                    "--profile",
                    &profile,
                    &assignment.to_string_lossy(),
                ],
            );
            pty.send("\r").expect("separating word");
            let delay = BETWEEN_KEYS * student as u32 / students as u32;
            scope.spawn(move || type_in(pty, delay, together))
        });
        let sessions = sessions.collect_vec().into_iter();
        sessions
            .filter_map(|session| session.join().ok())
            .collect::<Result<Vec<_>>>()
    })?;
    let times = results
        .iter()
        .flat_map(|(times, _)| times)
        .copied()
        .collect_vec();
    let [usual, slow] = [0.5, 0.99].map(|share| quantile(&times, share));
    report(
        format_args!("{students} typing at once, a key"),
        format!("median {usual:.1?}, 99% within {slow:.1?}"),
    );
    report(
        "their memory in all",
        format!("{} MB", results.iter().map(|r| r.1).sum::<u64>() / 1000),
    );
    let kept = (0..students).filter(|student| {
        let mut export = fsmtutor(["progress", "export", "--profile", &format!("s{student}")]);
        let exported = export.env("FSMTUTOR_DATA", &data).output();
        exported.is_ok_and(|exported| String::from_utf8_lossy(&exported.stdout).contains(TYPED))
    });
    report(
        "answers whole after a hang-up",
        format!("{} of {students}", kept.count()),
    );
    Ok(())
}

/// Every exercise of the built-in course, for a large class.
fn whole_course(folder: &Path) -> Result<()> {
    let roster = (0..200).map(|student| format!("s{student}\n")).join("");
    std::fs::write(folder.join("large.csv"), roster)?;
    let course = concat!(env!("CARGO_MANIFEST_DIR"), "/exercises");
    let flags = [
        "--course",
        course,
        "--roster",
        "large.csv",
        "--seed",
        "1",
        "--out",
        "large",
    ];
    timed(
        "assigning the whole course to 200",
        folder,
        &[&["lab", "assign"], &flags[..]].concat(),
    )?;
    timed(
        "marking their hand-ins",
        folder,
        &["lab", "grade", "large", "large/lecturer/solutions"],
    )
}

/// A class in which all have been connected, have typed, and have handed in.
fn class_view(folder: &Path) -> Result<()> {
    let students = (0..200).map(|student| format!("s{student}")).collect_vec();
    std::fs::write(folder.join("class.csv"), students.join("\n"))?;
    let assign = "lab assign tell-apart minimize homing-tree w-suite --roster class.csv --seed 1 --out class";
    timed(
        "assigning four exercises to 200",
        folder,
        &assign.split(' ').collect_vec(),
    )?;
    let (lab, hand_ins) = (folder.join("class"), folder.join("hand-ins"));
    std::fs::create_dir(&hand_ins)?;
    for student in &students {
        let assignment = lab.join(format!("students/{student}/assignment.json"));
        let arguments = [
            "--locked",
            "--profile",
            student,
            "--hand-in-to",
            &hand_ins.to_string_lossy(),
            &assignment.to_string_lossy(),
        ];
        let mut pty = start(&folder.join("data"), &arguments);
        pty.send("\r").expect("check");
        press(&mut pty, "a");
        pty.signal(rustix::process::Signal::HUP).wait();
        let name = format!("{student}.txt");
        std::fs::copy(
            lab.join("lecturer/solutions").join(&name),
            hand_ins.join(name),
        )?;
    }
    timed(
        "the status of that class",
        folder,
        &["lab", "status", "class", "hand-ins"],
    )
}

pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let roster = (0..STUDENTS)
        .map(|student| format!("s{student}\n"))
        .join("");
    std::fs::write(folder.join("roster.csv"), roster)?;
    let course = concat!(env!("CARGO_MANIFEST_DIR"), "/courses/prague");
    let assign = [
        "lab",
        "assign",
        "--course",
        course,
        "--roster",
        "roster.csv",
        "--seed",
        "1",
        "--out",
        "lab",
    ];
    timed("assigning the Prague lab to 100", folder, &assign)?;
    timed(
        "marking their hand-ins",
        folder,
        &["lab", "grade", "lab", "lab/lecturer/solutions"],
    )?;
    all_typing(folder, 40)?;
    all_typing(folder, STUDENTS)?;
    class_view(folder)?;
    // Last, since the disk is busy with its files for a while.
    whole_course(folder)
}
