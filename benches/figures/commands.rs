//! Every command on plain machines, on each awkward shape at three sizes.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use anyhow::Result;
use fsmtutor::engine::generate::{Profile, ring, uniform};
use fsmtutor::engine::model::Mealy;
use fsmtutor::engine::{budget::Budget, random::Random};
use fsmtutor::format::{self, Format};
use itertools::Itertools;

use crate::measure::{fsmtutor, report};

const SIZES: [usize; 3] = [10, 300, 3000];

/// `M` is the machine, and `S` its `hsi` suite.
const COMMANDS: &[&str] = &[
    "info M",
    "show M",
    "trace M",
    "convert M --to csv",
    "minimize M",
    "compare M M",
    "find distinguishing M",
    "find adaptive M",
    "find homing M --quick",
    "find synchronizing M --quick",
    "find uio M",
    "find characterizing M",
    "find transition-cover M",
    "find tour M",
    "suite M --method hsi",
    "suite M",
    "judge M S",
    "separate M M",
    "paths M --from s0 --to s0 --cheapest",
    "codegen M",
];

fn shapes(states: usize) -> Result<[(&'static str, Mealy); 5]> {
    let random = &mut Random::new(states as u64);
    let mostly_copies = Profile {
        merges: Some(states - states / 10 - 1),
        ..Profile::sized(states, 3, 2)
    };
    Ok([
        ("random", uniform(states, 5, 5, random)?),
        ("long chain", ring(states, 2)?),
        ("200 inputs", uniform(states / 10 + 2, 200, 5, random)?),
        ("one output", uniform(states, 3, 1, random)?),
        (
            "many equivalent",
            mostly_copies.generate(random, &mut Budget::default())?,
        ),
    ])
}

/// For each command and size, the slowest shape by the clock. Searches stop after two seconds.
pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let start = |command: &str| {
        let mut program = fsmtutor(command.split(' ').chain(["--timeout", "2"]));
        program.current_dir(scratch.path()).stderr(Stdio::null());
        program
    };
    let mut slowest = vec![Vec::new(); COMMANDS.len()];
    for states in SIZES {
        let mut times = vec![Vec::new(); COMMANDS.len()];
        for (shape, machine) in shapes(states)? {
            fs::write(
                scratch.path().join("M"),
                format::to_text(&(&machine).into(), Format::Toml)?,
            )?;
            let suite = fs::File::create(scratch.path().join("S"))?;
            start("suite M --method hsi").stdout(suite).status()?;
            for (command, times) in COMMANDS.iter().zip(&mut times) {
                let started = Instant::now();
                let ended = start(command).stdout(Stdio::null()).status()?;
                let remark = match ended.code() {
                    Some(0 | 1) => "",
                    Some(3) => ", gave up",
                    _ => anyhow::bail!("`{command}` on {shape}, {states} states: {ended}"),
                };
                times.push((started.elapsed(), shape, remark));
            }
        }
        for (times, slowest) in times.into_iter().zip(&mut slowest) {
            let worst = times.into_iter().max();
            slowest
                .extend(worst.map(|(time, shape, remark)| format!("{time:.0?} ({shape}{remark})")));
        }
    }
    report("states", SIZES.iter().join("; "));
    for (command, slowest) in COMMANDS.iter().zip(slowest) {
        report(command, slowest.join("; "));
    }
    Ok(())
}

/// `run` against a program that answers at once, beside a bare loop that sends it the same lines.
pub fn runner() -> Result<()> {
    const STEPS: usize = 200_000;
    let scratch = tempfile::tempdir()?;
    std::fs::write(
        scratch.path().join("echo.toml"),
        "transitions = ['s -> s : a / a']",
    )?;
    std::fs::write(scratch.path().join("suite"), "a ".repeat(STEPS))?;
    let started = std::time::Instant::now();
    let ran = fsmtutor(["run", "echo.toml", "suite", "--", "cat"])
        .current_dir(scratch.path())
        .output()?;
    anyhow::ensure!(ran.status.success(), "the run failed");
    let ours = started.elapsed() / STEPS as u32;

    let piped = std::process::Stdio::piped;
    let mut cat = std::process::Command::new("cat")
        .stdin(piped())
        .stdout(piped())
        .spawn()?;
    let started = std::time::Instant::now();
    if let (Some(mut input), Some(mut output)) = (cat.stdin.take(), cat.stdout.take()) {
        for _ in 0..STEPS {
            std::io::Write::write_all(&mut input, b"a\n")?;
            std::io::Read::read_exact(&mut output, &mut [0; 2])?;
        }
    }
    let bare = started.elapsed() / STEPS as u32;
    cat.wait()?;
    report(
        "a step of `run` on cat, by the clock",
        format!("{ours:.1?}; a bare loop {bare:.1?}"),
    );
    Ok(())
}
