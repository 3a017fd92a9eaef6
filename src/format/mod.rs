//! Text to machine and back. Nothing here touches a file or the terminal.

mod arrows;
pub mod chart;
mod detect;
mod dot;
mod draft;
pub mod efsm;
mod encoding;
mod error;
mod foreign;
mod fsmlib;
mod jflap;
mod label;
mod lines;
pub mod mermaid;
pub mod notation;
mod prague;
mod rewrite;
mod state_table;
mod table;
#[cfg(test)]
mod tests;
pub mod toml;
mod tomsk;
pub mod wording;
pub mod words;
pub mod xml;

use std::{fmt, io};

pub use draft::{kind_named, known_state};
pub use encoding::{Encoding, NotText, UnknownEncoding};
pub use error::{Problem, ReadError, Span, did_you_mean};
pub use rewrite::{losses, rewrite};
pub use table::spreadsheet_rows;

use crate::draw::{self, Diagram};
use crate::engine::model::{Automaton, Machine};

/// A way to write a machine as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// This program's own format, which holds every kind of machine.
    Toml,
    /// Graphviz.
    Dot,
    /// A table. Reading takes any separator, and the Prague course's tables too.
    Csv,
    /// A table whose cells are parted by tabs.
    Tsv,
    /// JFLAP.
    Jff,
    /// A Mermaid state diagram.
    Mermaid,
    /// A PlantUML state diagram.
    Plantuml,
    /// State Chart XML.
    Scxml,
    /// `s -- i / o -> t`.
    Arrow,
    /// The Prague course's text.
    Prague,
    /// The text format of FSMlib.
    Fsmlib,
    /// The text format of the Tomsk tools.
    Tomsk,
    /// A drawing, which is only written.
    Svg,
    /// A drawing for LaTeX, which is only written.
    Tikz,
}

impl Format {
    /// The formats that are read.
    pub const READ: &[Format] = &[
        Self::Toml,
        Self::Dot,
        Self::Csv,
        Self::Tsv,
        Self::Jff,
        Self::Mermaid,
        Self::Plantuml,
        Self::Scxml,
        Self::Arrow,
        Self::Prague,
        Self::Fsmlib,
        Self::Tomsk,
    ];
    /// The formats that are written.
    pub const WRITTEN: &[Format] = &[
        Self::Toml,
        Self::Dot,
        Self::Csv,
        Self::Tsv,
        Self::Jff,
        Self::Mermaid,
        Self::Svg,
        Self::Tikz,
    ];

    /// The word that `--format` and `--to` take.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Toml => "toml",
            Self::Dot => "dot",
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Jff => "jff",
            Self::Mermaid => "mermaid",
            Self::Plantuml => "plantuml",
            Self::Scxml => "scxml",
            Self::Arrow => "arrow",
            Self::Prague => "prague",
            Self::Fsmlib => "fsmlib",
            Self::Tomsk => "tomsk",
            Self::Svg => "svg",
            Self::Tikz => "tikz",
        }
    }

    /// Whether it can say all that a machine has: its nested states, or its guards and variables.
    pub fn holds(self, machine: &Machine) -> bool {
        let holds_nesting = matches!(self, Self::Toml | Self::Mermaid | Self::Svg | Self::Tikz);
        match machine {
            Machine::Plain(_) => true,
            Machine::Efsm(_) => holds_nesting || self == Self::Dot,
            Machine::Chart(_) => holds_nesting,
        }
    }

    /// The format in which to write a file whose name ends in `extension`.
    pub fn for_extension(extension: &str) -> Option<Self> {
        match extension.to_lowercase().as_str() {
            "gv" => Some(Self::Dot),
            "mmd" => Some(Self::Mermaid),
            other => Self::WRITTEN
                .iter()
                .copied()
                .find(|format| format.keyword() == other),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())
    }
}

/// The note on a machine that [lacks outputs](Machine::lacks_outputs).
pub const STATE_IS_OUTPUT: &str = "there are no outputs and no accepting states, so a tester sees \
    the state: its name is the output";

/// A machine that was read from text.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// As it is written. [`Machine::observed`] gives what a tester sees of it.
    pub machine: Machine,
    /// The format that the text was in.
    pub format: Format,
    /// Every guess that was made, to be shown to the user.
    pub notes: Vec<String>,
}

impl Loaded {
    /// The same machine with another initial state, which makes a guess at one beside the point.
    pub fn starting_at(mut self, state: &str) -> Result<Self, ReadError> {
        match &mut self.machine {
            Machine::Plain(automaton) => {
                let mut builder = automaton.clone().into_builder();
                builder.initial = vec![draft::known_state(&builder.states, state, 0..0)?];
                *automaton = builder.build();
            }
            Machine::Efsm(machine) => {
                machine.initial = draft::known_state(&machine.states, state, 0..0)?;
            }
            Machine::Chart(machine) => chart::start_at(machine, state)?,
        }
        let notes = &mut self.notes;
        notes.retain(|note| !note.starts_with(draft::UNMARKED_INITIAL));
        Ok(self)
    }
}

/// Reads a machine. Without `format`, the content tells which it is.
pub fn read(text: &str, format: Option<Format>) -> Result<Loaded, ReadError> {
    let format = format.map_or_else(|| detect::format_of(text), Ok)?;
    let mut notes = Vec::new();
    let machine = match format {
        Format::Toml if let Some(automaton) = toml::read_lean(text, &mut notes) => {
            Machine::Plain(automaton)
        }
        Format::Toml => match toml::Document::parse(text)? {
            file if chart::is_meant(&file) => chart::read(file, &mut notes)?.into(),
            file if efsm::is_meant(&file) => Machine::Efsm(efsm::read(file, &mut notes)?),
            file => toml::read(file, &mut notes)?,
        },
        Format::Dot => Machine::Plain(dot::read(text, &mut notes)?),
        Format::Csv | Format::Tsv => Machine::Plain(table::read(text, &mut notes)?),
        Format::Prague if !arrows::is_course_text(text) => {
            Machine::Plain(table::read(text, &mut notes)?)
        }
        Format::Arrow | Format::Prague => Machine::Plain(arrows::read(text, &mut notes)?),
        Format::Jff => Machine::Plain(jflap::read(text, &mut notes)?),
        Format::Mermaid | Format::Plantuml => chart::diagram::read(text, format, None, &mut notes)?,
        Format::Scxml => chart::scxml::read(text, &mut notes)?.into(),
        Format::Fsmlib => Machine::Plain(fsmlib::read(text, &mut notes)?),
        Format::Tomsk => Machine::Plain(tomsk::read(text, &mut notes)?),
        Format::Svg | Format::Tikz => return Err(ReadError::at(0..0, detect::SVG_IS_NOT_READ)),
    };
    Ok(Loaded {
        machine,
        format,
        notes,
    })
}

/// Reads one of the state diagrams of a page, counted from 1.
pub fn read_diagram(text: &str, number: usize) -> Result<Loaded, ReadError> {
    let mut notes = Vec::new();
    let format = chart::diagram::language(text).unwrap_or(Format::Mermaid);
    Ok(Loaded {
        machine: chart::diagram::read(text, format, Some(number), &mut notes)?,
        format,
        notes,
    })
}

/// Writes a machine. One that the format cannot [hold](Format::holds) is refused before anything
/// is written; `analysis::convert` flattens or unfolds it first.
pub fn write(machine: &Machine, format: Format, out: &mut impl io::Write) -> io::Result<()> {
    match machine {
        _ if format == Format::Svg => out.write_all(figure(machine).svg().as_bytes()),
        _ if format == Format::Tikz => out.write_all(figure(machine).tikz().as_bytes()),
        Machine::Plain(automaton) => write_plain(automaton, format, out),
        _ if !format.holds(machine) => Err(unsupported(format!(
            "the format {format} cannot hold this machine; `convert` writes it flat"
        ))),
        Machine::Chart(machine) => chart::write_as(machine, format, out),
        Machine::Efsm(machine) => match format {
            Format::Dot => efsm::write_dot(machine, out),
            Format::Mermaid => efsm::write_mermaid(machine, out),
            _ => efsm::write(machine, out),
        },
    }
}

fn figure(machine: &Machine) -> draw::Figure {
    match machine {
        Machine::Plain(machine) => draw::slide(&Diagram::of(machine), &Default::default()),
        Machine::Efsm(machine) => draw::slide(&efsm::diagram(machine), &Default::default()),
        Machine::Chart(machine) => chart::figure(machine),
    }
}

fn write_plain(machine: &Automaton, format: Format, out: &mut impl io::Write) -> io::Result<()> {
    match format {
        Format::Toml => toml::write(machine, out),
        Format::Dot => dot::write(machine, out),
        Format::Csv => table::write(machine, b',', out),
        Format::Tsv => table::write(machine, b'\t', out),
        Format::Jff => jflap::write(machine, out),
        Format::Mermaid => mermaid::write(machine, out),
        Format::Svg
        | Format::Tikz
        | Format::Plantuml
        | Format::Scxml
        | Format::Arrow
        | Format::Prague
        | Format::Fsmlib
        | Format::Tomsk => Err(unsupported(format!(
            "the format {format} is read, but not written"
        ))),
    }
}

/// Why a machine cannot be written in some format.
fn unsupported(why: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, why.to_string())
}

/// As [`write()`], into a string.
pub fn to_text(machine: &Machine, format: Format) -> io::Result<String> {
    let mut bytes = Vec::new();
    write(machine, format, &mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}
