//! The speed of each reader, and `minimize` from a file to a file.

use std::fmt::Write;
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fsmtutor::engine::generate::{ring, uniform};
use fsmtutor::engine::model::{Machine, Mealy};
use fsmtutor::engine::random::Random;
use fsmtutor::format::{self, Format};

use crate::measure::{Usage, fsmtutor, process, report};

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    // From small to large, because a child's peak memory counts from that of this process.
    large_dot_files(folder.path())?;
    readers(folder.path())
}

fn random(states: usize) -> Result<Mealy> {
    Ok(uniform(states, 5, 5, &mut Random::new(1))?)
}

/// The machine in any format that is read, those that we do not write included.
fn text(machine: &Mealy, format: Format) -> Result<String> {
    let (states, inputs) = (machine.states().len(), machine.inputs().len());
    let outputs = machine.outputs().len();
    let rows = machine.transitions().map(|(state, input, step)| {
        [
            state.index(),
            input.index(),
            step.output.index(),
            step.target.index(),
        ]
    });
    let mut text = String::new();
    match format {
        Format::Arrow => {
            for [s, i, o, t] in rows {
                writeln!(text, "s{s} -- i{i} / o{o} -> s{t}")?;
            }
        }
        Format::Prague => {
            for [s, i, o, t] in rows {
                writeln!(text, "transition: s{s} -> e{i}/o{o} -> s{t}")?;
            }
        }
        Format::Tomsk => {
            writeln!(text, "F 0\ns {states}\ni {inputs}\no {outputs}\nn0 0")?;
            for [s, i, o, t] in rows {
                writeln!(text, "{s} {i} {t} {o}")?;
            }
        }
        Format::Fsmlib => {
            write!(text, "2 0\n{states} {inputs} {outputs}\n{states}")?;
            for (field, row) in itertools::iproduct!([2, 3], rows) {
                if row[1] == 0 {
                    write!(text, "\n{}", row[0])?;
                }
                write!(text, "\t{}", row[field])?;
            }
        }
        written => text = format::to_text(&Machine::from(machine), written)?,
    }
    Ok(text)
}

/// The whole process, of which `trace` with no word does little but read.
fn readers(folder: &Path) -> Result<()> {
    let machine = random(100_000)?;
    let plain = [
        Format::Toml,
        Format::Dot,
        Format::Csv,
        Format::Jff,
        Format::Mermaid,
        Format::Arrow,
        Format::Prague,
        Format::Fsmlib,
        Format::Tomsk,
    ];
    for format in plain {
        let text = text(&machine, format)?;
        let file = folder.join("machine");
        std::fs::write(&file, &text)?;
        let (time, megabytes) = (run_on("trace", &file)?.cpu, text.len() as f64 / 1e6);
        let speed = megabytes / time.as_secs_f64();
        let job = format!("read 500,000 transitions, {format} ({megabytes:.0} MB)");
        report(job, format!("{time:.1?}, {speed:.0} MB/s"));
    }
    Ok(())
}

fn save(machine: Mealy, folder: &Path) -> Result<PathBuf> {
    let (path, whole) = (folder.join("machine.dot"), Machine::from(&machine));
    drop(machine);
    let mut file = BufWriter::new(File::create(&path)?);
    format::write(&whole, Format::Dot, &mut file)?;
    file.into_inner()?;
    Ok(path)
}

fn run_on(command: &str, file: &Path) -> Result<Usage> {
    process(fsmtutor([command]).arg(file))
}

fn large_dot_files(folder: &Path) -> Result<()> {
    let minimize = |states| {
        for shape in ["random", "ring"] {
            let machine = if shape == "ring" {
                ring(states, 5)?
            } else {
                random(states)?
            };
            let usage = run_on("minimize", &save(machine, folder)?)?;
            report(
                format!("minimize from DOT, {shape}, {states} states"),
                usage,
            );
        }
        anyhow::Ok(())
    };
    minimize(100_000)?;
    let usage = run_on("trace", &save(random(200_000)?, folder)?)?;
    report("load a million edges of DOT", usage);
    minimize(1_000_000)
}
