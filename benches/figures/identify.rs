//! Characterization sets and sequences, as whole processes beside the peers.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use fsmtutor::engine::budget::Budget;
use fsmtutor::engine::generate::{ring, uniform};
use fsmtutor::engine::identify::{Separators, Sequence, shortest};
use fsmtutor::engine::model::{Mealy, StateId, Step};
use fsmtutor::engine::random::Random;
use itertools::Itertools;
use tempfile::TempDir;

use crate::measure::{call, from_environment, fsmtutor, process, report, report_beside};
use crate::suites::write_fsm;

const SEEDS: [u64; 3] = [7001, 7002, 7003];

fn random(states: usize, outputs: usize, seed: u64) -> Result<Mealy> {
    Ok(uniform(states, 5, outputs, &mut Random::new(seed))?)
}

/// One input turns the ring; the other moves a single state on.
fn cerny(states: usize) -> Result<Mealy> {
    let mut machine = ring(states, 2)?;
    for (state, input, step) in machine.clone().transitions() {
        if state.index() == 0 {
            let target = StateId::new(1);
            machine.set(state, input, Some(Step { target, ..step }));
        }
    }
    Ok(machine)
}

/// A peer's name, and how to run it on a machine and its file.
type Peer<'a> = (
    &'a str,
    &'a dyn Fn(&Mealy, &Path) -> Result<Option<Command>>,
);

struct Bench(TempDir);

impl Bench {
    fn find(&self, what: &str, label: &str, machine: &Mealy, peer: Option<Peer>) -> Result<()> {
        let file = self.0.path().join("machine.fsm");
        write_fsm(machine, &file)?;
        let ours = process(fsmtutor(["find"]).args(what.split(' ')).arg(&file))?;
        let job = format!("{what}, {label}");
        match peer
            .map(|(name, run)| Ok::<_, anyhow::Error>((name, run(machine, &file)?)))
            .transpose()?
        {
            Some((name, Some(mut theirs))) => report_beside(job, ours, name, process(&mut theirs)?),
            _ => report(job, ours),
        }
        Ok(())
    }

    fn find_on_random(&self, what: &str, states: usize, outputs: usize, peer: Peer) -> Result<()> {
        for seed in SEEDS {
            let label = format!("{states} states, {outputs} outputs, seed {seed}");
            self.find(what, &label, &random(states, outputs, seed)?, Some(peer))?;
        }
        Ok(())
    }
}

/// A driver that is called with the kind of search and a file in FSMlib's format.
fn driver(binary: &Option<PathBuf>, what: &str, file: &Path) -> Result<Option<Command>> {
    Ok(binary.as_ref().map(|binary| {
        let mut command = Command::new(binary);
        command.arg(what).arg(file);
        command
    }))
}

/// It compiles itself for each size at first use; the cheapest of several runs leaves that out.
fn synchrowords(binary: &Path, machine: &Mealy, file: &Path) -> Result<Command> {
    use std::io::Write;
    let file = file.with_extension("txt");
    let targets = machine
        .transitions()
        .map(|(_, _, step)| step.target.index());
    let (inputs, states) = (machine.inputs().len(), machine.states().len());
    writeln!(
        File::create(&file)?,
        "{inputs} {states}\n{}",
        targets.format(" ")
    )?;
    let mut command = Command::new(binary);
    command.args(["-c", "configs/exact.json", "-f"]).arg(file);
    ensure!(command.output()?.status.success(), "{command:?} failed");
    Ok(command)
}

pub fn run() -> Result<()> {
    let bench = Bench(TempDir::new()?);
    let automatalib = from_environment("FSMTUTOR_AUTOMATALIB");
    let fsmlib = from_environment("FSMTUTOR_FSMLIB_SEQUENCES");
    let synchro = from_environment("FSMTUTOR_SYNCHROWORDS");

    let peer = |_: &Mealy, file: &Path| driver(&automatalib, "characterizing", file);
    bench.find_on_random("characterizing", 100_000, 5, ("AutomataLib", &peer))?;
    for (what, states, outputs) in [("homing", 100, 2), ("uio", 1_000, 5)] {
        let peer = |_: &Mealy, file: &Path| driver(&fsmlib, what, file);
        bench.find_on_random(what, states, outputs, ("FSMlib", &peer))?;
    }
    let peer = |machine: &Mealy, file: &Path| {
        (synchro
            .as_ref()
            .map(|binary| synchrowords(binary, machine, file)))
        .transpose()
    };
    for states in [50, 100] {
        bench.find_on_random("synchronizing", states, 5, ("synchrowords", &peer))?;
    }

    let cerny = cerny(20)?;
    let word = shortest(&cerny, Sequence::Synchronizing, &mut Budget::default()).found();
    let label = format!(
        "Černý's 20 states, {} symbols",
        word.unwrap_or_default().len()
    );
    bench.find("synchronizing", &label, &cerny, None)?;

    let large = random(1_000_000, 5, SEEDS[0])?;
    for what in ["characterizing", "homing --quick", "synchronizing --quick"] {
        bench.find(what, "1000000 states", &large, None)?;
    }
    bench.find(
        "characterizing",
        "a ring of 100000 states",
        &ring(100_000, 5)?,
        None,
    )?;
    let identifiers = || {
        let budget = &mut Budget::default();
        Separators::of(&large, budget)?.identifiers(budget)
    };
    report(
        "identifiers, 1000000 states, in memory",
        format!("{:.1?}", call(identifiers)),
    );
    Ok(())
}
