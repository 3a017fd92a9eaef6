//! Text to machine and back. Nothing here touches a file or the terminal.

mod dot;
mod draft;
mod error;
mod label;
pub mod notation;
mod state_table;
pub mod toml;
pub mod words;

use std::borrow::Cow;
use std::{fmt, io};

pub use draft::known_state;
pub use error::{Problem, ReadError, Span, did_you_mean};

use crate::engine::model::Machine;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Toml,
    Dot,
}

impl Format {
    pub const READ: &[Format] = &[Format::Toml, Format::Dot];
    pub const WRITTEN: &[Format] = &[Format::Toml, Format::Dot];

    /// The word that `--format` and `--to` take.
    pub fn keyword(self) -> &'static str {
        match self {
            Format::Toml => "toml",
            Format::Dot => "dot",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())
    }
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub machine: Machine,
    pub format: Format,
    /// Every guess that was made, to be shown to the user.
    pub notes: Vec<String>,
}

impl Loaded {
    /// The same machine with another initial state, which makes a guess at one beside the point.
    pub fn starting_at(mut self, state: &str) -> Result<Self, ReadError> {
        let Machine::Plain(automaton) = self.machine;
        let mut builder = automaton.into_builder();
        builder.initial = vec![draft::known_state(&builder.states, state, 0..0)?];
        self.machine = Machine::Plain(builder.build());
        let notes = &mut self.notes;
        notes.retain(|note| !note.starts_with(draft::UNMARKED_INITIAL));
        Ok(self)
    }
}

/// Bytes as text: UTF-8, or UTF-16 behind its byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Reads a machine. Without `format`, the content tells which it is.
pub fn read(text: &str, format: Option<Format>) -> Result<Loaded, ReadError> {
    let format = format.unwrap_or(if dot::starts_graph(text) {
        Format::Dot
    } else {
        Format::Toml
    });
    let mut notes = Vec::new();
    let machine = match format {
        Format::Toml => toml::read(text, &mut notes)?,
        Format::Dot => Machine::Plain(dot::read(text, &mut notes)?),
    };
    Ok(Loaded {
        machine,
        format,
        notes,
    })
}

/// Writes a machine. One that the format cannot hold is refused before anything is written.
pub fn write(machine: &Machine, format: Format, out: &mut impl io::Write) -> io::Result<()> {
    let Machine::Plain(automaton) = machine;
    match format {
        Format::Toml => toml::write(automaton, out),
        Format::Dot => dot::write(automaton, out),
    }
}

/// As [`write()`], into a string.
pub fn to_text(machine: &Machine, format: Format) -> io::Result<String> {
    let mut bytes = Vec::new();
    write(machine, format, &mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}
