//! The tutor on a pseudo-terminal of 80x24. Times are from the key's byte to the first bytes of
//! its frame, which is written in one piece.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fsmtutor::engine::budget::Budget;
use fsmtutor::store::{Attempt, Documents, Saver, Student};
use fsmtutor::tutor::course::Course;
use fsmtutor::tutor::{Code, Mistake};
use itertools::Itertools;
use portable_pty::CommandBuilder;
use strum::IntoEnumIterator;

use crate::measure::{self, from_environment, fsmtutor, report};
use crate::pty::Pty;

const QUIET: Duration = Duration::from_millis(15);
pub const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";

pub fn start(data: &Path, arguments: &[&str]) -> Pty {
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_fsmtutor"));
    command.args(arguments);
    command.env("FSMTUTOR_DATA", data);
    command.env("LC_ALL", "C.UTF-8");
    command.env("TERM", "xterm-256color");
    let mut pty = Pty::start(command);
    pty.expect("? help");
    pty
}

/// How long the key took to show, and the bytes that it sent; `None` if it changed nothing.
pub fn press(pty: &mut Pty, key: &str) -> Option<(Duration, usize)> {
    let (before, pressed) = (pty.bytes.len(), Instant::now());
    let shown = pty
        .send(key)
        .read(Duration::from_millis(300))
        .then(|| pressed.elapsed());
    while pty.read(QUIET) {}
    Some((shown?, pty.bytes.len() - before))
}

/// The value that this share of `values` does not pass.
pub fn quantile<T: Ord + Copy + Default>(values: &[T], share: f64) -> T {
    let rank = ((values.len() as f64 * share).ceil() as usize).saturating_sub(1);
    values
        .iter()
        .copied()
        .sorted()
        .nth(rank)
        .unwrap_or_default()
}

fn report_keys<'a>(job: &str, pty: &mut Pty, keys: impl IntoIterator<Item = &'a str>) {
    while pty.read(10 * QUIET) {}
    let (times, bytes): (Vec<_>, Vec<_>) =
        keys.into_iter().filter_map(|key| press(pty, key)).unzip();
    let [usual, slow] = [0.5, 1.0].map(|share| quantile(&times, share));
    let [few, many] = [0.5, 1.0].map(|share| quantile(&bytes, share));
    report(
        job,
        format!("median {usual:.1?}, {few} B; worst {slow:.1?}, {many} B"),
    );
}

/// A number from the kernel's account of the process.
pub fn from_proc(pty: &Pty, file: &str, key: &str) -> Result<u64> {
    let text = std::fs::read_to_string(format!("/proc/{}/{file}", pty.pid()))?;
    let line = text.lines().find_map(|line| line.strip_prefix(key));
    Ok(line
        .and_then(|rest| rest.split_whitespace().next())
        .context("no such line")?
        .parse()?)
}

fn course(data: &Path) -> Result<()> {
    let first_frame = |job| report(job, format!("{:.1?}", first_frame(data)));
    first_frame("first frame, home screen");
    let mut pty = start(data, &[]);
    report_keys("home screen, a key", &mut pty, [DOWN; 30]);
    pty.send("\x1b[H\r");
    report_keys("lesson, a step", &mut pty, ["a", "b"].repeat(20));
    pty.send("nnn");
    report_keys(
        "exercise, a typed character",
        &mut pty,
        ["n", "o", " "].repeat(8),
    );
    report_keys(
        "opening the next item, through the course",
        &mut pty,
        ["\x0e"].repeat(items()?),
    );
    report(
        "resident after the whole course",
        format!("{} kB", from_proc(&pty, "status", "VmHWM:")?),
    );
    let mut pty = start(data, &["course", "open", "keys"]);
    while pty.read(10 * QUIET) {}
    let running = || from_proc(&pty, "schedstat", "");
    let before = running()?;
    std::thread::sleep(Duration::from_secs(3));
    report(
        "CPU in 3 idle seconds",
        format!("{} ns", running()? - before),
    );
    start(data, &["course", "open", "predict-turnstile"])
        .send("\x03")
        .wait();
    first_frame("first frame, back in an exercise");
    Ok(())
}

/// Keys after which the tutor does its bookkeeping.
fn working(data: &Path) {
    let jobs = [
        (
            "typing tests",
            "catch-every-fault-15",
            "",
            ["t33 ", "t37 ", "t46", "\r"].repeat(15),
        ),
        (
            "typing P × W",
            "w-suite",
            "\t\t",
            ["a", " ", "b", "\r"].repeat(15),
        ),
        (
            "writing rounds",
            "minimize",
            "\x0b",
            ["1", "\r", "2", "\r"].repeat(15),
        ),
        (
            "driving from all states",
            "distinguishing-sequence",
            "\x0b",
            ["a", " ", "b", " "].repeat(15),
        ),
    ];
    for (job, exercise, opening, keys) in jobs {
        let mut pty = start(data, &["course", "open", exercise]);
        report_keys(job, pty.send(opening), keys);
    }
}

/// Ten fresh variants a day, each with a failed check before it is right.
fn year_of_practice(data: &Path) -> Result<()> {
    let (course, documents) = (Course::built_in()?, Documents::new(data.to_owned()));
    let saver = Saver::start(documents.clone(), drop);
    let mut student = Student::open(documents, saver.clone(), &course.id);
    let mut solved = Vec::new();
    for (_, exercise) in course.exercises().filter(|(_, exercise)| exercise.counts()) {
        let mut attempt = Attempt::new(0, exercise.deal(0)?);
        let posed = exercise.pose(&attempt.instance)?;
        attempt.answer = posed.solution().0;
        solved.push((
            exercise,
            posed.check(&attempt.answer, &mut Budget::default()),
            attempt,
        ));
    }
    for (turn, code) in Code::iter().cycle().take(3650).enumerate() {
        let index = turn % solved.len();
        let (exercise, verdict, attempt) = &mut solved[index];
        attempt.variant = student.take_fresh_variant(exercise.id(), 0);
        student.note_mistake(&course, exercise, attempt.variant, &Mistake::new(code, ""));
        student.note_verdict(&course, exercise, attempt, verdict);
    }
    saver.flush().map_err(anyhow::Error::msg)?;
    let mut bytes = 0;
    for file in std::fs::read_dir(data.join("courses").join(&course.id).join("progress"))? {
        bytes += file?.metadata()?.len();
    }
    report(
        "first frame after a year of practice",
        format!(
            "{:.1?}, with {} kB of progress",
            first_frame(data),
            bytes / 1000
        ),
    );
    Ok(())
}

fn items() -> Result<usize> {
    // A lesson that goes on takes the key twice.
    let items = Course::built_in()?.items;
    Ok(items.len()
        + items
            .iter()
            .filter(|item| item.exercise().is_none())
            .count()
        - 12)
}

fn first_frame(data: &Path) -> Duration {
    let times = (0..20).map(|_| {
        let started = Instant::now();
        let pty = start(data, &[]);
        (started.elapsed(), pty).0
    });
    quantile(&times.collect_vec(), 0.5)
}

/// From Tab to the finished view, for each view of a machine; and the most memory that tabbing has taken.
fn views(name: &str, data: &Path, file: &Path) -> Result<()> {
    let (mut pty, mut times) = (start(data, &[&file.to_string_lossy()]), Vec::new());
    loop {
        while pty.read(QUIET) {}
        let pressed = Instant::now();
        pty.send("\t").read(Duration::from_secs(1));
        while pty.model.screen().contents().contains("Working.")
            && pty.read(Duration::from_secs(30))
        {}
        let (time, screen) = (pressed.elapsed(), pty.model.screen().contents());
        let title = screen
            .split(" › ")
            .nth(1)
            .and_then(|rest| rest.split("  ").next())
            .unwrap_or("Drive")
            .to_owned();
        if title.starts_with("Drive") {
            break;
        }
        times.push((time, title));
    }
    times.sort();
    let (worst, view) = times.last().context("no view")?;
    let memory = from_proc(&pty, "status", "VmHWM:")? / 1000;
    report(
        format!("opening a view, {name}"),
        format!(
            "median {:.1?}; worst {worst:.1?}, {view}; {memory} MB",
            times[times.len() / 2].0
        ),
    );
    Ok(())
}

fn workbench(name: &str, data: &Path, file: &Path) {
    let mut pty = start(data, &[&file.to_string_lossy()]);
    pty.expect("minimal");
    // Choosing an input is timed with the step, in one frame, as a digit key would be.
    let steps = (0..60).map(|step| ["\r", "\x1b[C\r", "\x1b[C\x1b[C\r"][step % 3]);
    report_keys(&format!("driving, {name}"), &mut pty, steps);
    pty.send("vm").expect("› Minimize");
    report_keys(
        &format!("minimizing, {name}"),
        &mut pty,
        [RIGHT, DOWN, DOWN].repeat(4),
    );
}

pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let data = scratch.path().join("data");
    course(&data)?;
    working(&data);
    year_of_practice(&scratch.path().join("year"))?;
    for name in [
        "connection",
        "inres",
        "cash",
        "lift",
        "kiosk",
        "tree",
        "thesis",
    ] {
        views(
            name,
            &data,
            &Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("machines/{name}.toml")),
        )?;
    }
    for states in ["6", "30", "3000", "30000"] {
        let file = scratch.path().join("machine.dot");
        let generate = [
            "generate", "--states", states, "--inputs", "5", "--to", "dot",
        ];
        std::fs::write(&file, fsmtutor(generate).output()?.stdout)?;
        workbench(&format!("{states} states"), &data, &file);
        views(&format!("{states} states"), &data, &file)?;
    }
    if let Some(models) = from_environment("FSMTUTOR_MODELS") {
        workbench(
            "TCP",
            &data,
            &models.join("dot/aalpy__tcp_server_ubuntu_trans.dot"),
        );
        workbench(
            "ESM",
            &data,
            &models.join("fsm-soucha/fsmlib__Mealy_3410_esm.fsm"),
        );
    }
    report(
        "course check",
        measure::process(&mut fsmtutor(["course", "check"]))?,
    );
    Ok(())
}
