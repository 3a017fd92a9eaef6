//! Figures for extended machines: unfolding, and the suites that need none.

use std::fs;

use anyhow::{Result, anyhow, bail};
use fsmtutor::engine::budget::Budget;
use fsmtutor::engine::efsm::{Size, unfold};
use fsmtutor::engine::model::Machine;
use fsmtutor::format;

use crate::measure::{self, fsmtutor, report};

const CONNECTION: &str = include_str!("../../machines/connection.toml");

/// The connection protocol with `sent` counting up to `limit`, in a range of `range` values.
fn connection(limit: u64, range: u64) -> String {
    let counting = CONNECTION.replace("% 4", &format!("% {limit}"));
    let wide = format!("sent = {{ range = [0, {}]", range - 1);
    counting.replace("sent = { range = [0, 3]", &wide)
}

/// Two counters that jump about, so that look-ups miss the caches.
fn scattered(size: u64) -> String {
    format!(
        r#"kind = "efsm"
initial = "s"
transitions = [
  "s -> s : add(n) [x < y] / x = (x * 31 + n) % {size}; low(n)",
  "s -> s : add(n) [x >= y] / y = (y * 17 + x + n) % {size}; high",
  "s -> s : turn / x = (x + 1) % {size}; ok",
  "s -> s : flip / y = {size} - 1 - y; ok",
]
inputs.add.n = [0, 7]
variables.x.range = [0, {0}]
variables.y.range = [0, {0}]
"#,
        size - 1
    )
}

fn unfolding(name: &str, text: &str, path: &str) -> Result<()> {
    let Machine::Efsm(machine) = format::read(text, None)?.machine else {
        bail!("{name} is no extended machine");
    };
    let count = || Size::of(&machine, &mut Budget::unlimited());
    let size = count().map_err(|why| anyhow!("{why:?}"))?;
    let millions = size.transitions as f64 / 1e6;
    let rate = |time: std::time::Duration| {
        format!("{:.1} million a second", millions / time.as_secs_f64())
    };
    fs::write(path, text)?;
    let whole = measure::process(&mut fsmtutor(["unfold", path]))?;
    let bytes = whole.peak_bytes as f64 / size.transitions as f64;
    report(
        format!("unfold, {name}, {millions:.1} million transitions"),
        format!("{}, {bytes:.1} bytes each", rate(whole.cpu)),
    );
    report("  without printing", rate(measure::call(count)));
    let as_table =
        || unfold(&machine, None, &mut Budget::unlimited()).map(|unfolding| unfolding.is_cut);
    report("  into a table, with names", rate(measure::call(as_table)));
    Ok(())
}

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("machine.toml").display().to_string();
    let suite = |label: &str, text: &str, method: &str| -> Result<()> {
        fs::write(&path, text)?;
        let usage = measure::process(&mut fsmtutor(["suite", &path, "--method", method]))?;
        report(format!("suite --method {method}, {label}"), usage);
        Ok(())
    };
    suite("connection", CONNECTION, "mutation")?;
    suite("cash", include_str!("../../machines/cash.toml"), "mutation")?;
    suite(
        "18 billion configurations",
        &connection(1_000_000_000, 1_000_000_000),
        "slices",
    )?;
    suite("a billion in the R-slice too", &scattered(32_000), "slices")?;
    // A process counts the memory of the one that started it, so the leanest case goes first.
    unfolding("scattered", &scattered(1000), &path)?;
    unfolding("connection", &connection(200_000, 200_000), &path)?;
    unfolding("connection, sparse", &connection(200_000, 1 << 40), &path)
}
