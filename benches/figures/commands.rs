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
