//! The arguments that name a machine, and reading it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::Result;
use crate::cli::output::note;
use crate::cli::unfolding::{efsm_of, unfolded};
use crate::engine::efsm::completed;
use crate::engine::model::{Automaton, Completion, Kind, Machine, Mealy, NoTable};
use crate::format::{self, Encoding, Format, Loaded, ReadError};
use crate::store::{files, lab};

/// A text file, or standard input for `-`.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path, encoding: Encoding) -> Result<Self> {
        let text = match Self::is_standard_input(path) {
            true => files::read_stream(io::stdin(), encoding),
            false => files::read_text(path, encoding),
        };
        Self::named_after(path, text)
    }

    /// As [`Source::read`], under the limit of size that a hand-in has.
    pub fn read_hand_in(path: &Path, encoding: Encoding) -> Result<Self> {
        let text = match Self::is_standard_input(path) {
            true => lab::read_hand_in(io::stdin(), encoding),
            false => File::open(path).and_then(|file| lab::read_hand_in(file, encoding)),
        };
        Self::named_after(path, text)
    }

    fn is_standard_input(path: &Path) -> bool {
        path.as_os_str() == "-"
    }

    fn named_after(path: &Path, text: io::Result<String>) -> Result<Self> {
        let name = match Self::is_standard_input(path) {
            true => "standard input".to_owned(),
            false => path.display().to_string(),
        };
        let text = text.with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, text })
    }

    /// Runs a reader on the text. Its error gets the file, the line and a caret.
    pub fn parse<'a, T>(
        &'a self,
        reader: impl FnOnce(&'a str) -> std::result::Result<T, ReadError>,
    ) -> Result<T> {
        reader(&self.text).map_err(|error| anyhow!(error.render(&self.name, &self.text)))
    }
}

/// FILE, and the flags that say how to read it.
#[derive(clap::Args)]
pub struct Input {
    /// The machine, in any format; `-` is standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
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
    complete_output: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Fill {
    /// Stay in the state
    Loop,
    /// Go to a new error state
    Sink,
}

/// Parses the keyword of one of `formats`.
pub fn one_of(formats: &'static [Format]) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(formats.iter().map(|format| format.keyword())).try_map(|keyword| {
        let named = |format: &&Format| format.keyword().eq_ignore_ascii_case(&keyword);
        formats.iter().find(named).copied().ok_or("unknown format")
    })
}

impl Input {
    pub fn machine(&self) -> Result<Machine> {
        Ok(self.reading.load(&self.file)?.machine)
    }

    /// For a command that prints the machine again, and must add no outputs to it.
    pub fn as_written(&self) -> Result<Machine> {
        Ok(self.reading.load_as_written(&self.file)?.machine)
    }

    pub fn automaton(&self) -> Result<Automaton> {
        plain(self.machine()?)
    }

    /// The flat table of a deterministic machine, complete or partial.
    pub fn mealy(&self) -> Result<Mealy> {
        table(&self.automaton()?)
    }

    /// The machine with its gaps still open, and the way in which `--complete` would fill them.
    pub fn uncompleted(&self) -> Result<(Automaton, Option<Completion>)> {
        let machine = self.reading.read(&self.file)?.machine;
        let sink = machine.lacks_outputs().then(|| Completion::SINK.to_owned());
        let mut builder = plain(machine.observed())?.into_builder();
        let named = self.reading.complete_output.clone();
        builder.default_output = builder.default_output.or(named).or(sink);
        Ok((builder.build(), self.reading.completion()))
    }
}

impl Reading {
    /// Reads a machine as a tester sees it, applies the flags, and prints the notes.
    pub fn load(&self, path: &Path) -> Result<Loaded> {
        let mut loaded = self.load_as_written(path)?;
        loaded.machine = loaded.machine.observed();
        Ok(loaded)
    }

    /// As [`Reading::load`], but a machine without outputs gets none.
    pub fn load_as_written(&self, path: &Path) -> Result<Loaded> {
        self.completed(self.read(path)?)
    }

    /// As [`Reading::load_as_written`], for text that is read already. It prints nothing.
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

    fn completion(&self) -> Option<Completion> {
        self.complete.map(|fill| match fill {
            Fill::Loop => Completion::Loop,
            Fill::Sink => Completion::Sink,
        })
    }

    fn completed(&self, mut loaded: Loaded) -> Result<Loaded> {
        if let Some(how) = self.completion() {
            // One output of its own would hide the states of a machine that had none.
            if self.complete_output.is_some() {
                loaded.machine = loaded.machine.observed();
            }
            let silent = loaded.machine.lacks_outputs().then_some("");
            let output = self.complete_output.as_deref().or(silent);
            loaded.machine = match loaded.machine {
                Machine::Plain(own) => Machine::Plain(own.completed(how, output)?.automaton),
                // A chart drops what it does not take, so it has no gaps.
                chart @ Machine::Chart(_) => chart,
                other => Machine::Efsm(completed(&efsm_of(other)?, how, output)?),
            };
        }
        Ok(loaded)
    }
}

/// The machine without variables or nesting: its unfolding, if it has any.
pub fn plain(machine: Machine) -> Result<Automaton> {
    match machine {
        Machine::Plain(automaton) => Ok(automaton),
        other => unfolded(&efsm_of(other)?),
    }
}

/// The flat table, or why there is none.
pub fn table(automaton: &Automaton) -> Result<Mealy> {
    let mealy = automaton
        .to_mealy()
        .map_err(|why| refusal(automaton, &why))?;
    if automaton.kind() != Kind::Mealy {
        note("read as a Mealy machine: each step gives the output of the state that it enters");
    }
    Ok(mealy)
}

/// Why a machine has no flat table, and what can be done about it.
pub fn refusal(automaton: &Automaton, why: &NoTable) -> anyhow::Error {
    match (automaton.kind(), why) {
        (Kind::Mealy | Kind::Moore, _) | (_, NoTable::TooLarge(_)) => anyhow!("{why}"),
        (Kind::Acceptor, _) => anyhow!("{why}; `convert --determinize` makes it so"),
    }
}
