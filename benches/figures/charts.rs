//! Running and flattening statecharts.

use std::fmt::Write;

use anyhow::{Result, anyhow, bail};
use fsmtutor::engine::budget::Budget;
use fsmtutor::engine::chart::{Plan, Situation, Trigger, flatten};
use fsmtutor::engine::model::Machine;
use fsmtutor::engine::random::Random;
use fsmtutor::format;

use crate::measure::{self, report};

/// Rings of states side by side. With `shared`, that many events serve all rings; `label` follows
/// each event.
fn rings(count: usize, size: usize, shared: usize, label: &str) -> Result<String> {
    let (mut transitions, mut states) = (String::new(), String::new());
    for ring in 0..count {
        let names: Vec<_> = (0..size).map(|at| format!("s{ring}_{at}")).collect();
        for (name, next) in names.iter().zip(names.iter().cycle().skip(1)) {
            writeln!(
                transitions,
                "'{name} -> {next} : e{} {label}',",
                ring % shared
            )?;
        }
        writeln!(states, "r{ring} = {{ children = {names:?} }}")?;
    }
    let regions: Vec<_> = (0..count).map(|ring| format!("r{ring}")).collect();
    Ok(format!(
        "kind = 'statechart'\ninitial = 'all'\ntransitions = [\n{transitions}]\n\
         [variables]\nn = {{ range = [0, 3] }}\n[states]\nall = {{ parallel = {regions:?} }}\n{states}"
    ))
}

fn plan(text: &str) -> Result<Plan> {
    match format::read(text, None)?.machine {
        Machine::Chart(chart) => Ok(Plan::new(*chart)),
        _ => bail!("this is no chart"),
    }
}

pub fn run() -> Result<()> {
    const GUARDED: &str = "[n < 3] / out(n); n = (n + 1) % 3";
    let folder = tempfile::tempdir()?;
    for (count, size, label) in [
        (5, 10, ""),
        (5, 10, GUARDED),
        (2, 317, ""),
        (1, 100_000, ""),
        (17, 2, ""),
    ] {
        let text = rings(count, size, count, label)?;
        let plan = plan(&text)?;
        let flat = flatten(&plan, &mut Budget::default())?.efsm;
        let (states, transitions) = (flat.states.len(), flat.transitions.len());
        drop(flat);
        let time = measure::call(|| flatten(&plan, &mut Budget::default()).is_ok());
        let path = folder.path().join("chart.toml");
        std::fs::write(&path, text)?;
        let whole = measure::process(measure::fsmtutor(["flatten"]).arg(&path))?;
        let data = if label.is_empty() { "" } else { ", guards" };
        report(
            format!("flatten {count} x {size}{data}: {states} states, {transitions} transitions"),
            format!("{time:.1?}; the command {whole}"),
        );
    }
    for (count, size, shared, label) in [
        (1, 198, 1, ""),
        (10, 19, 10, ""),
        (10, 19, 10, GUARDED),
        (10, 19, 1, ""),
        (66, 2, 66, ""),
    ] {
        let (plan, mut random) = (plan(&rings(count, size, shared, label)?)?, Random::new(1));
        let inputs: Vec<Trigger> = plan
            .chart()
            .inputs()
            .into_iter()
            .map(Trigger::from)
            .collect();
        let word: Vec<_> = (0..1_000_000)
            .filter_map(|_| random.pick(&inputs))
            .collect();
        let mut situation = Situation::start(&plan, drop).map_err(|why| anyhow!("{why:?}"))?;
        let time = measure::call(|| {
            word.iter()
                .try_for_each(|input| situation.step(&plan, input, drop))
        });
        let data = if label.is_empty() { "" } else { ", guards" };
        report(
            format!(
                "run {count} x {size}{data}, {} firing on each event",
                count / shared
            ),
            format!("{:.1} million events a second", 1.0 / time.as_secs_f64()),
        );
    }
    Ok(())
}
