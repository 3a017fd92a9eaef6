//! The arguments that name a machine, and reading it.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::note;
use super::{Result, Source};
use crate::analysis::walkthrough::DocumentFormat;
use crate::analysis::{Model, completed};
use crate::engine::model::Completion;
use crate::format::{self, Encoding, Format, Loaded};

/// FILE, and the flags that say how to read it.
#[derive(clap::Args)]
pub struct Input {
    /// The machine, in any format; `-` is standard input
    #[arg(help_heading = None::<&str>)]
    pub file: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(clap::Args)]
pub struct TwoMachines {
    /// The first machine; `-` is standard input
    #[arg(help_heading = None::<&str>)]
    a: PathBuf,
    /// The second machine
    #[arg(help_heading = None::<&str>)]
    b: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
pub struct MachineAndSuite {
    #[command(flatten)]
    pub input: Input,
    /// The tests, one a line; `-` is standard input
    #[arg(help_heading = None::<&str>)]
    suite: PathBuf,
}

/// For every command whose result is a machine.
#[derive(clap::Args)]
pub struct Printing {
    /// The format in which to print the machine
    #[arg(long, value_name = "FORMAT", default_value = "toml")]
    #[arg(ignore_case = true, value_parser = one_of(Format::WRITTEN))]
    pub to: Format,
}

/// For a command whose result is a machine, and whose steps can be a document.
#[derive(clap::Args)]
pub struct PrintingSteps {
    /// The format in which to print the machine; with --steps, svg, html and tex give all steps as one document
    #[arg(
        long,
        value_name = "FORMAT",
        default_value = "toml",
        ignore_case = true
    )]
    #[arg(value_parser = PossibleValuesParser::new(Format::WRITTEN.iter().map(|format| format.keyword()).chain(["html", "tex"])))]
    to: String,
}

pub enum Target {
    Machine(Format),
    Document(DocumentFormat),
}

impl PrintingSteps {
    pub fn target(&self, has_steps: bool) -> Result<Target> {
        let document = self.to.parse().ok().filter(|_| has_steps);
        let target = document
            .map(Target::Document)
            .or(Format::for_extension(&self.to).map(Target::Machine));
        target.with_context(|| {
            format!(
                "`--to {}` needs `--steps`; `--to tikz` draws a machine for LaTeX",
                self.to
            )
        })
    }
}

/// The flags alone, for a command that takes several files.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading the machine")]
pub struct Reading {
    /// The file's format, where its content should not decide
    #[arg(long, ignore_case = true, value_parser = one_of(Format::READ))]
    format: Option<Format>,
    /// The encoding of files that are not UTF-8, such as windows-1250
    #[arg(long, global = true, value_name = "LABEL", help_heading = "Options")]
    #[arg(default_value = "utf-8", hide_default_value = true)]
    pub encoding: Encoding,
    /// Which state diagram of a Markdown page to read, counted from 1
    #[arg(long, value_name = "N", conflicts_with = "format")]
    diagram: Option<usize>,
    /// Start in this state
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    initial: Option<String>,
    /// Fill the missing transitions
    #[arg(long, value_name = "HOW", ignore_case = true)]
    complete: Option<Fill>,
    /// The output of those transitions, unless the file has a default output
    #[arg(long, value_name = "OUTPUT", requires = "complete")]
    #[arg(allow_hyphen_values = true)]
    pub complete_output: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Fill {
    /// Stay in the state
    Loop,
    /// Go to a new error state
    Sink,
}

/// Parses the keyword of one of `formats`.
fn one_of(formats: &'static [Format]) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(formats.iter().map(|format| format.keyword())).try_map(|keyword| {
        let named = |format: &&Format| format.keyword().eq_ignore_ascii_case(&keyword);
        formats.iter().find(named).copied().ok_or("unknown format")
    })
}

impl Input {
    pub fn model(&self) -> Result<Model> {
        self.reading.model(&self.file)
    }
}

fn require_one_stream(paths: [&Path; 2], what: &str) -> Result<()> {
    ensure!(
        !paths.into_iter().all(Source::is_standard_input),
        "{what} cannot both come from standard input"
    );
    Ok(())
}

impl TwoMachines {
    pub fn models(&self) -> Result<[Model; 2]> {
        require_one_stream([&self.a, &self.b], "the two machines")?;
        Ok([self.reading.model(&self.a)?, self.reading.model(&self.b)?])
    }
}

impl MachineAndSuite {
    pub fn read(&self) -> Result<(Model, Source)> {
        require_one_stream([&self.input.file, &self.suite], "the machine and the suite")?;
        Ok((
            self.input.model()?,
            Source::read(&self.suite, self.input.reading.encoding)?,
        ))
    }
}

impl Reading {
    /// Reads a machine, applies the flags, and prints the notes.
    pub fn load(&self, path: &Path) -> Result<Loaded> {
        self.completed(self.read(path)?)
    }

    pub fn model(&self, path: &Path) -> Result<Model> {
        Ok(Model::new(self.load(path)?.machine).named(path.display().to_string()))
    }

    /// The machine with its gaps still open, whatever `--complete` says.
    pub fn uncompleted(&self, path: &Path) -> Result<Model> {
        Ok(Model::new(self.read(path)?.machine))
    }

    /// Whether none of the flags is given.
    pub fn is_plain(&self) -> bool {
        self.format.is_none()
            && self.diagram.is_none()
            && self.initial.is_none()
            && self.complete.is_none()
    }

    /// As [`Reading::load`], for text that is read already. It prints nothing.
    pub fn interpret(&self, source: Source) -> Result<Loaded> {
        self.completed(self.parse(source)?)
    }

    fn read(&self, path: &Path) -> Result<Loaded> {
        let source = Source::read(path, self.encoding)?;
        let name = source.name.clone();
        let loaded = self.parse(source)?;
        for text in &loaded.notes {
            note(format_args!("{name}: {text}"));
        }
        if loaded.machine.lacks_outputs() {
            note(format_args!("{name}: {}", format::STATE_IS_OUTPUT));
        }
        Ok(loaded)
    }

    fn parse(&self, source: Source) -> Result<Loaded> {
        let mut loaded = source.parse(|text| match self.diagram {
            Some(number) => format::read_diagram(text, number),
            None => format::read(text, self.format),
        })?;
        if let Some(state) = &self.initial {
            loaded = loaded.starting_at(state).context(source.name)?;
        }
        Ok(loaded)
    }

    pub fn completion(&self) -> Option<Completion> {
        self.complete.map(|fill| match fill {
            Fill::Loop => Completion::Loop,
            Fill::Sink => Completion::Sink,
        })
    }

    fn completed(&self, mut loaded: Loaded) -> Result<Loaded> {
        if let Some(how) = self.completion() {
            loaded.machine = completed(loaded.machine, how, self.complete_output.as_deref())?;
        }
        Ok(loaded)
    }
}
