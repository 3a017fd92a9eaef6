//! A text that a command reads.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, anyhow};

use super::Result;
use crate::analysis;
use crate::format::{Encoding, ReadError};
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

    pub fn is_standard_input(path: &Path) -> bool {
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

    /// Names this text in an error that is about the tests in it.
    pub fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        match error.downcast_ref() {
            Some(analysis::Error::Read(why)) => anyhow!(why.render(&self.name, &self.text)),
            Some(analysis::Error::UndefinedTest(why)) => anyhow!("{}: {why}", self.name),
            _ => error,
        }
    }
}
