//! Figures for `best` and `judge`.
//!
//! `FSMTUTOR_RECORDS` names a table of the cheapest suites that peers have built, with the columns
//! file, states, inputs, k, cost, method and seconds. The files lie under `FSMTUTOR_MODELS`.
//! With `FSMTUTOR_THOROUGH` set, the thorough effort is measured too, at a minute a row.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fsmtutor::engine::cover::StateCover;
use fsmtutor::engine::generate::uniform;
use fsmtutor::engine::minimize::{is_minimal, minimal};
use fsmtutor::engine::model::{Machine, Mealy, StateId};
use fsmtutor::engine::random::Random;
use fsmtutor::format::{self, Format};
use fsmtutor::store::files::read_text;
use itertools::Itertools;
use tempfile::TempDir;

use crate::measure::{from_environment, fsmtutor, process, report, report_beside};
use crate::suites::write_fsm;

/// A peer is timed beside us where its record took longer than this.
const SLOW_SECONDS: f64 = 2.0;

struct Record {
    file: PathBuf,
    k: usize,
    cost: f64,
    method: String,
    seconds: f64,
}

impl Record {
    fn parse(line: &str, models: &Path) -> Result<Self> {
        let columns = line.split('\t').next_array().context("a short row")?;
        let [file, _, _, k, cost, method, seconds] = columns;
        Ok(Self {
            file: models.join(file),
            k: k.parse()?,
            cost: cost.parse()?,
            method: method.into(),
            seconds: seconds.parse()?,
        })
    }

    fn name(&self) -> String {
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        format!("{stem:.40}, k = {}", self.k)
    }
}

fn command(words: &str, k: usize, files: &[&Path]) -> Command {
    let mut command = fsmtutor(words.split(' '));
    command.args(files).args(["--extra-states", &k.to_string()]);
    command
}

/// Runs a command once, with its output going to `file`. Returns its time by the clock, since a
/// search may use two cores, and its exit status.
fn run_into(mut command: Command, file: &Path) -> Result<(Duration, Option<i32>)> {
    command.stdout(File::create(file)?).stderr(Stdio::null());
    let started = Instant::now();
    let status = command.status()?;
    Ok((started.elapsed(), status.code()))
}

/// Builds a suite, has it judged, and returns its cost over the record's with the time to build it.
fn against_record(record: &Record, effort: &str, folder: &Path) -> Result<(f64, Duration)> {
    let (suite, verdict) = (folder.join("suite"), folder.join("verdict"));
    let build = format!("suite --effort {effort}");
    let (time, _) = run_into(command(&build, record.k, &[&record.file]), &suite)?;
    let judge = command("judge --json", record.k, &[&record.file, &suite]);
    let (judging, status) = run_into(judge, &verdict)?;
    ensure!(
        status == Some(0),
        "{} was not judged complete",
        record.name()
    );
    let verdict: serde_json::Value = serde_json::from_str(&fs::read_to_string(verdict)?)?;
    let cost = verdict["cost"].as_f64().context("no cost")?;
    let ratio = cost / record.cost;
    let figure = format!("{cost}, {ratio:.3} of the record, {time:.2?}; judged in {judging:.2?}");
    report(format_args!("{effort}, {}", record.name()), figure);
    Ok((ratio, time))
}

fn means(records: &[Record], effort: &str, folder: &Path) -> Result<()> {
    let is_averaged = |r: &&Record| r.file.extension() == Some(OsStr::new("dot"));
    let mut total = Duration::ZERO;
    for k in 0..=if effort == "quick" { 2 } else { 0 } {
        let rows = records.iter().filter(is_averaged).filter(|r| r.k == k);
        let rows: Vec<_> = rows
            .map(|r| against_record(r, effort, folder))
            .try_collect()?;
        let mean = rows.iter().map(|row| row.0.ln()).sum::<f64>() / rows.len() as f64;
        total += rows.iter().map(|row| row.1).sum::<Duration>();
        report(
            format_args!("{effort}, k = {k}, geometric mean"),
            format!("{:.3}", mean.exp()),
        );
    }
    report(
        format_args!("{effort}, those rows together"),
        format!("{total:.1?}"),
    );
    for record in records
        .iter()
        .filter(|r| !is_averaged(r) && effort == "quick")
    {
        against_record(record, effort, folder)?;
    }
    Ok(())
}

fn beside_fsmlib(record: &Record, binary: &Path, folder: &Path) -> Result<()> {
    let machine = format::read(&read_text(&record.file, format::Encoding::UTF_8)?, None)?.machine;
    let machine = machine
        .as_plain()
        .context("not a plain machine")?
        .to_mealy()?;
    let (cover, file) = (StateCover::of(&machine), folder.join("model.fsm"));
    let place = |state| cover.states().iter().position(|&other| other == state);
    let renamed = |state| StateId::new(place(state).unwrap_or_default());
    write_fsm(&minimal(&machine.mapped(cover.states(), renamed)), &file)?;
    let mut theirs = Command::new(binary);
    theirs
        .arg(&record.method)
        .arg(record.k.to_string())
        .arg(file);
    let ours = process(&mut command("suite", record.k, &[&record.file]))?;
    report_beside(
        format_args!("best, {}", record.name()),
        ours,
        "FSMlib",
        process(&mut theirs)?,
    );
    Ok(())
}

/// The slowest verdict on suites of small random machines, whole and with a test left out.
fn small_verdicts(states: usize, k: usize, folder: &Path) -> Result<()> {
    let (model, suite) = (folder.join("small.dot"), folder.join("suite"));
    let (random, mut slowest) = (&mut Random::new(1), Duration::ZERO);
    let machines = std::iter::repeat_with(|| uniform(states, 3, 2, random).ok()).flatten();
    let machines: Vec<Mealy> = machines.filter(is_minimal).take(5).collect();
    for (machine, method) in itertools::iproduct!(&machines, ["w", "hsi", "h", "spy", "best"]) {
        fs::write(
            &model,
            format::to_text(&Machine::from(machine), Format::Dot)?,
        )?;
        run_into(
            command(&format!("suite --method {method}"), k, &[&model]),
            &suite,
        )?;
        let whole = fs::read_to_string(&suite)?;
        let mut tests = whole.lines().collect_vec();
        for _ in 0..3 {
            fs::write(&suite, tests.join("\n"))?;
            let judge = command("judge", k, &[&model, &suite]);
            let (time, status) = run_into(judge, &folder.join("verdict"))?;
            ensure!(matches!(status, Some(0 | 1)), "no verdict");
            slowest = slowest.max(time);
            tests.remove(random.below(tests.len()));
        }
    }
    report(
        format_args!("judge, {states} states, k = {k}, slowest of 75"),
        format!("{slowest:.1?}"),
    );
    Ok(())
}

pub fn run() -> Result<()> {
    let folder = TempDir::new()?;
    let folder = folder.path();
    small_verdicts(6, 1, folder)?;
    small_verdicts(15, 0, folder)?;
    let table = from_environment("FSMTUTOR_RECORDS");
    let Some((table, models)) = table.zip(from_environment("FSMTUTOR_MODELS")) else {
        return Ok(());
    };
    let table = fs::read_to_string(table)?;
    let records = table
        .lines()
        .skip(1)
        .map(|line| Record::parse(line, &models));
    let records: Vec<_> = records.try_collect()?;
    means(&records, "quick", folder)?;
    if let Some(binary) = from_environment("FSMTUTOR_FSMLIB_SUITES") {
        let mut slow = records
            .iter()
            .filter(|record| record.seconds > SLOW_SECONDS);
        slow.try_for_each(|record| beside_fsmlib(record, &binary, folder))?;
    }
    if from_environment("FSMTUTOR_THOROUGH").is_some() {
        means(&records, "thorough", folder)?;
    }
    Ok(())
}
