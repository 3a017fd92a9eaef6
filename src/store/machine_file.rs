//! A user's machine file: reading it again when it changes, and saving without losing anything.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::files::{read_text, write_atomically};
use crate::analysis::MachineReport;
use crate::engine::budget::Budget;
use crate::engine::model::Machine;
use crate::format::{self, Encoding, Format, Loaded};

/// How a file was read when it was opened.
#[derive(Clone)]
pub struct Reader {
    pub encoding: Encoding,
    /// Makes a machine of the file's name and text.
    pub interpret: Arc<dyn Fn(String, String) -> Result<Loaded> + Send + Sync>,
}

fn text_of(path: &Path, reader: Option<&Reader>) -> io::Result<String> {
    read_text(
        path,
        reader.map_or(Encoding::UTF_8, |reader| reader.encoding),
    )
}

/// What tells one state of a file from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// Nanoseconds since 1970.
    modified: u64,
    length: u64,
}

impl Version {
    /// `None` unless a plain file is there.
    pub fn of(path: &Path) -> Option<Self> {
        let facts = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let modified = facts.modified().ok()?.duration_since(UNIX_EPOCH);
        Some(Self {
            modified: modified.unwrap_or_default().as_nanos() as u64,
            length: facts.len(),
        })
    }
}

#[derive(Clone)]
pub struct MachineFile {
    /// Absolute.
    pub path: PathBuf,
    pub format: Format,
    /// The version that the machine in hand comes from. `None` for a file that is still to be made.
    pub version: Option<Version>,
    /// Without one, the text is read as it stands.
    pub reader: Option<Reader>,
}

/// Why saving needs the user's word.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Risks {
    /// The file holds something else than the machine in hand came from.
    pub is_other: bool,
    /// What it holds beside a machine, and would lose.
    pub losses: Vec<String>,
}

impl MachineFile {
    /// The file that a machine has just been read from, unless that was a pipe or a device.
    pub fn behind(path: &Path, format: Format, reader: Option<Reader>) -> Option<Self> {
        let (path, version) = (std::path::absolute(path).ok()?, Some(Version::of(path)?));
        Some(Self {
            path,
            format,
            version,
            reader,
        })
    }

    pub fn open(path: &Path) -> Result<(Self, Loaded)> {
        Self::read(&std::path::absolute(path)?, None)
    }

    pub fn reopen(&self) -> Result<(Self, Loaded)> {
        Self::read(&self.path, self.reader.clone())
    }

    fn read(path: &Path, reader: Option<Reader>) -> Result<(Self, Loaded)> {
        let name = name_of(path);
        // Taken first, so that a change during the reading shows as a change afterwards.
        let version = Version::of(path);
        if version.is_none() && path.exists() {
            bail!("{name} is not a plain file");
        }
        let text = text_of(path, reader.as_ref()).with_context(|| format!("cannot read {name}"))?;
        let loaded = match &reader {
            Some(reader) => (reader.interpret)(name, text)?,
            None => {
                format::read(&text, None).map_err(|error| anyhow!(error.render(&name, &text)))?
            }
        };
        let (path, format) = (path.to_owned(), loaded.format);
        Ok((
            Self {
                path,
                format,
                version,
                reader,
            },
            loaded,
        ))
    }

    /// A file to save to, in the format that the end of its name stands for, or else as TOML.
    pub fn to_make(path: &Path) -> Result<Self> {
        let mut path = std::path::absolute(path)?;
        if path.extension().is_none() && !path.is_dir() {
            path.set_extension(Format::Toml.keyword());
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let Some(format) = Format::for_extension(&extension).filter(|&f| holds_machines(f)) else {
            let formats = Format::WRITTEN
                .iter()
                .filter(|&&format| holds_machines(format));
            bail!("end the name in one of .{}", formats.format(" ."));
        };
        Ok(Self {
            path,
            format,
            version: None,
            reader: None,
        })
    }

    pub fn can_be_written(&self) -> bool {
        holds_machines(self.format)
    }

    fn losses(&self, original: String) -> Vec<String> {
        let mut losses = format::losses(&original, self.format);
        if let Some(reader) = &self.reader {
            let as_written = format::read(&original, Some(self.format)).ok();
            let flagged = (reader.interpret)(name_of(&self.path), original).ok();
            if as_written
                .zip(flagged)
                .is_some_and(|(as_written, flagged)| as_written.machine != flagged.machine)
            {
                losses.push("the machine as it is without the command line's flags".to_owned());
            }
        }
        losses
    }

    /// Saves atomically. Unless `forced`, it leaves the file alone if anything would be lost.
    pub fn save(
        &self,
        machine: &Machine,
        forced: bool,
    ) -> Result<std::result::Result<Self, Risks>> {
        let on_disk = Version::of(&self.path);
        let is_ours = on_disk.is_some() && self.version.is_some();
        let original = is_ours
            .then(|| text_of(&self.path, self.reader.as_ref()))
            .transpose()?;
        let written = MachineReport::of(machine, self.format, &mut Budget::default())?;
        let machine = &*written.machine;
        let text = match &original {
            Some(original) => format::rewrite(original, self.format, machine)?,
            None => format::to_text(machine, self.format)?,
        };
        if !forced {
            let losses = original.map(|original| self.losses(original));
            let is_other = Version::of(&self.path).is_some_and(|now| Some(now) != self.version);
            let risks = Risks {
                is_other,
                losses: losses.unwrap_or_default(),
            };
            if risks != Risks::default() {
                return Ok(Err(risks));
            }
        }
        write_text(&self.path, &text)?;
        // The file now holds the machine as it is, with no flags to apply.
        let (version, reader) = (Version::of(&self.path), None);
        Ok(Ok(Self {
            version,
            reader,
            ..self.clone()
        }))
    }
}

fn holds_machines(format: Format) -> bool {
    Format::WRITTEN.contains(&format) && Format::READ.contains(&format)
}

pub fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into_owned()
}

/// Replaces a file's content all at once. A link stays a link.
pub fn write_text(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // Renaming over them would succeed, and is not what anyone means.
    match fs::metadata(&path) {
        Ok(facts) if !facts.is_file() => return Err(io::Error::other("it is not a plain file")),
        Ok(facts) if facts.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    write_atomically(&path, |file| file.write_all(text.as_bytes()))
}
