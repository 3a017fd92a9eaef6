//! `learn`: a machine from a program, a server or a simulated black box.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;

use super::limits::seconds;
use super::output::note;
use super::system::{SystemFlags, holding_signals};
use super::{Limits, Output, Reading, Result, Source};
use crate::analysis::{LearnOptions, LearnReport, Report, learn, learn_simulated};
use crate::engine::budget::Budget;
use crate::engine::learn::Observed;
use crate::engine::model::{InputId, Names};
use crate::engine::random::Random;
use crate::format::{Encoding, Format};
use crate::runner::{BlackBox, Log, USUAL_PATIENCE};
use crate::store::data_folder;
use crate::store::files::{cannot, create_private_folder};

#[derive(clap::Args)]
pub struct Arguments {
    /// The system's inputs [default: those of `--from`]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', required_unless_present_any = ["simulate", "from"])]
    inputs: Vec<String>,
    /// Learn this machine as a black box, in place of a program
    #[arg(long, value_name = "FILE", conflicts_with_all = ["inputs", "program", "connect", "reset", "observations", "patience"])]
    simulate: Option<PathBuf>,
    /// Start from a machine that is nearly right, and list the differences
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Stop once a system with so many more states would have failed a test
    #[arg(long, short = 'k', value_name = "K", default_value_t = 2)]
    extra_states: u32,
    /// Stop with the best hypothesis after so many inputs and resets
    #[arg(long, value_name = "N")]
    max_cost: Option<u64>,
    /// For the order of the tests
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Keep the answers in this log, and use those that it has [default: in the data folder, until learning is done]
    #[arg(long, value_name = "FILE")]
    observations: Option<PathBuf>,
    /// How long one answer may take [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    patience: Option<Duration>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    system: SystemFlags,
}

/// The answers in a log, and the log opened for more.
fn resume(path: &Path, inputs: &Names<InputId>) -> Result<(Observed, File)> {
    let file = File::options()
        .create(true)
        .append(true)
        .open(path)
        .map_err(cannot("write", path))?;
    let mut source = Source::read(path, Encoding::UTF_8)?;
    // A crash may have cut the last line short.
    let whole = source.text.rfind('\n').map_or(0, |end| end + 1);
    let cut = source.text.split_off(whole);
    let observed = source
        .parse(Log::read)?
        .observed(inputs)
        .with_context(|| format!("{} cannot be used", source.name))?;
    ensure!(
        cut.is_empty() || cut.starts_with(' '),
        "{} does not end with a line break",
        source.name
    );
    if !cut.is_empty() {
        file.set_len(file.metadata()?.len().saturating_sub(cut.len() as u64))?;
    }
    if let known @ 2.. = observed.tree().node_count() {
        note(format_args!(
            "going on from {} answers in {}",
            known - 1,
            source.name
        ));
    }
    Ok((observed, file))
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let start = self
            .from
            .as_deref()
            .map(|path| self.reading.model(path))
            .transpose()?;
        let options = LearnOptions {
            extra_states: self.extra_states,
            seed: self.seed,
            max_cost: self.max_cost,
            start: start.as_ref(),
            format: Format::Toml,
            ..LearnOptions::default()
        };
        if let Some(path) = &self.simulate {
            let model = self.reading.model(path)?;
            return self.limits.run([&model], output, |budget| {
                learn_simulated(&model, options, budget)
            });
        }
        ensure!(
            start.is_some() || self.reading.is_plain(),
            "the flags that say how to read a machine need a file"
        );
        let inputs: Names<InputId> = match &start {
            Some(start) if self.inputs.is_empty() => {
                start.automaton(&mut Budget::default())?.inputs().clone()
            }
            _ => self
                .inputs
                .iter()
                .map(|input| input.trim())
                .unique()
                .collect(),
        };
        ensure!(
            inputs
                .iter()
                .all(|input| !input.is_empty() && !input.contains('\t')),
            "an input is empty, or has a tab in it"
        );
        let program = self
            .system
            .program(self.patience.unwrap_or(USUAL_PATIENCE), false)?;
        let path = match &self.observations {
            Some(path) => path.clone(),
            None => {
                let folder = data_folder()?.join("learning");
                create_private_folder(&folder)?;
                folder.join(format!(
                    "{:016x}.log",
                    Random::named(0, &self.system.fingerprint()).bits()
                ))
            }
        };
        let (observed, journal) = resume(&path, &inputs)?;

        output.promise(LearnReport::KEYS);
        let bar = ProgressBar::no_length()
            .with_style(ProgressStyle::with_template("{msg}, cost {pos}")?)
            .with_finish(ProgressFinish::AndClear);
        let (tick, progress) = (
            || bar.inc(1),
            |states, bound: Option<usize>, _| {
                bar.set_message(format!(
                    "{states} states{}",
                    bound
                        .map(|bound| format!(", proved up to {bound}"))
                        .unwrap_or_default()
                ));
            },
        );
        // The hypothesis is printed before a signal takes its course.
        holding_signals(|stop| {
            let mut system = BlackBox::new(&program, &inputs, stop, journal, &tick)?;
            let report = learn(
                &mut system,
                inputs.clone(),
                LearnOptions {
                    observed,
                    progress: &progress,
                    ..options
                },
                &mut self.limits.budget(),
            );
            bar.finish_and_clear();
            let is_worth_keeping = report
                .as_ref()
                .is_ok_and(|report| report.unfinished.is_some());
            if !is_worth_keeping && self.observations.is_none() {
                fs::remove_file(&path).map_err(cannot("remove", &path))?;
            }
            let report = report?;
            match system.trouble.take() {
                Some(why) if report.cost <= 2 => return Err(why),
                why => why
                    .into_iter()
                    .for_each(|why| note(format_args!("{why:#}"))),
            }
            let status = output.report(&report)?;
            if is_worth_keeping {
                note(format_args!(
                    "the answers are kept in {}; the same command goes on from them",
                    path.display()
                ));
            }
            output.flush()?;
            Ok(status)
        })?
    }
}
