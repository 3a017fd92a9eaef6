//! Figures for the classic suites, tours and minimization, each as a whole process beside a peer's.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use fsmtutor::engine::generate::uniform;
use fsmtutor::engine::model::{Machine, Mealy, Step};
use fsmtutor::engine::random::Random;
use fsmtutor::format::{self, Format};
use fsmtutor::store::files::read_text;
use tempfile::TempDir;

use crate::measure::{from_environment, fsmtutor, process, report, report_beside};

/// A real controller of 3,410 states and 78 inputs, under the folder of models.
const ESM: &str = "fsm-soucha/fsmlib__Mealy_3410_esm.fsm";

/// One machine in the formats that we and the peers read.
struct Model {
    name: String,
    folder: TempDir,
}

impl Model {
    fn of(name: String, machine: &Mealy) -> Result<Self> {
        let model = Self {
            name,
            folder: TempDir::new()?,
        };
        write_fsm(machine, &model.file("fsm"))?;
        let machine = Machine::Plain(machine.to_automaton());
        for format in [Format::Dot, Format::Toml] {
            let mut file = BufWriter::new(File::create(model.file(format.keyword()))?);
            format::write(&machine, format, &mut file)?;
            file.flush()?;
        }
        Ok(model)
    }

    fn random(states: usize) -> Result<Self> {
        let machine = uniform(states, 5, 5, &mut Random::new(1))?;
        Self::of(format!("{states} random states"), &machine)
    }

    fn real(folder: &Path) -> Result<Self> {
        let machine = format::read(
            &read_text(&folder.join(ESM), format::Encoding::UTF_8)?,
            None,
        )?
        .machine;
        let machine = machine
            .as_plain()
            .context("not a plain machine")?
            .to_mealy()?;
        Self::of("ESM".into(), &machine)
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.folder.path().join("model").with_extension(extension)
    }

    /// Our command, on the file in the format of `extension`.
    fn ours(&self, words: &str, extension: &str) -> Command {
        let mut command = fsmtutor(words.split(' '));
        command.arg(self.file(extension));
        command
    }
}

/// Writes a complete machine that starts in its first state as FSMlib does, not marked as minimal.
pub fn write_fsm(machine: &Mealy, path: &Path) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let (states, inputs) = (machine.states().len(), machine.inputs().len());
    writeln!(
        file,
        "2 0\n{states} {inputs} {}\n{states}",
        machine.outputs().len()
    )?;
    let tables: [fn(Step) -> usize; 2] = [|step| step.output.index(), |step| step.target.index()];
    for (cell, state) in itertools::iproduct!(tables, machine.states().ids()) {
        write!(file, "{}", state.index())?;
        (machine.moves(state)).try_for_each(|(_, step)| write!(file, "\t{}", cell(step)))?;
        writeln!(file)?;
    }
    Ok(file.flush()?)
}

fn beside(job: String, mut ours: Command, peer: &str, theirs: Option<Command>) -> Result<()> {
    let ours = process(&mut ours)?;
    match theirs {
        Some(mut theirs) => report_beside(job, ours, peer, process(&mut theirs)?),
        None => report(job, ours),
    }
    Ok(())
}

pub fn run() -> Result<()> {
    let hybrid_ads = from_environment("FSMTUTOR_HYBRID_ADS");
    let automatalib = from_environment("FSMTUTOR_AUTOMATALIB");
    let fsmlib = from_environment("FSMTUTOR_FSMLIB_MINIMIZE");
    let real = from_environment("FSMTUTOR_MODELS")
        .map(|folder| Model::real(&folder))
        .transpose()?;
    let (medium, large) = (Model::random(10_000)?, Model::random(100_000)?);

    let cases = (0..=2).map(|extra| (&medium, extra));
    for (model, extra) in cases.chain(real.iter().map(|model| (model, 0))) {
        let ours = model.ours(&format!("suite --method hsi --extra-states {extra}"), "dot");
        let theirs = hybrid_ads.as_ref().map(|binary| {
            let (mut command, depth) = (Command::new(binary), (extra + 1).to_string());
            command.args(["-m", "fixed", "-x", "1", "-k", &depth, "-l", &depth, "-f"]);
            command.arg(model.file("dot"));
            command
        });
        beside(
            format!("hsi, {}, k = {extra}", model.name),
            ours,
            "hybrid-ads",
            theirs,
        )?;
    }

    let theirs = automatalib.map(|binary| {
        let mut command = Command::new(binary);
        command.arg("w").arg(large.file("fsm"));
        command
    });
    let ours = large.ours("suite --method w", "fsm");
    beside(format!("w, {}", large.name), ours, "AutomataLib", theirs)?;

    for (model, extension) in itertools::iproduct!(real.iter().chain([&large]), ["toml", "fsm"]) {
        let theirs = fsmlib.as_ref().map(|binary| {
            let mut command = Command::new(binary);
            command
                .arg(model.file("fsm"))
                .arg(model.folder.path().join(""));
            command
        });
        let job = format!("minimize, {}, from .{extension}", model.name);
        beside(job, model.ours("minimize", extension), "FSMlib", theirs)?;
    }

    let (small, huge) = (Model::random(1000)?, Model::random(1_000_000)?);
    let alone = [
        ("h", &small),
        ("spy", &large),
        ("wp", &large),
        ("transitions", &large),
        ("hsi", &huge),
    ];
    for (method, model) in alone {
        let usage = process(&mut model.ours(&format!("suite --method {method}"), "dot"))?;
        report(format_args!("{method}, {}", model.name), usage);
    }
    Ok(())
}
