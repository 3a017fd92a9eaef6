//! Edits to machines that are not saved to their files yet.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::machine_file::Version;
use super::{Document, Latest, Saver, Stamp, Student};
use crate::engine::model::Machine;
use crate::engine::random::Random;
use crate::format::{self, Format, ReadError};

const FOLDER: &str = "edits";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unsaved {
    pub name: String,
    /// The file that the edits belong to, and the version of it that they started from.
    pub file: Option<(String, Option<Version>)>,
    pub machine: Kept,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub half_typed: Option<HalfTyped>,
}

/// Text that was typed into the table, and is not part of the machine yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HalfTyped {
    /// The row and the column, with the headings as 0.
    pub place: (usize, usize),
    /// Whether a column for empty moves was asked for, which `place` then counts.
    pub empty_moves: bool,
    pub text: String,
}

/// Stored as TOML. It becomes text only on the thread that saves, and a machine only when wanted.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub enum Kept {
    InHand(Arc<Machine>),
    Text(String),
}

impl From<String> for Kept {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Serialize for Kept {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => text.serialize(serializer),
            Self::InHand(machine) => {
                let text = format::to_text(machine, Format::Toml);
                text.map_err(serde::ser::Error::custom)?
                    .serialize(serializer)
            }
        }
    }
}

impl Kept {
    pub fn machine(&self) -> Result<Arc<Machine>, ReadError> {
        match self {
            Self::InHand(machine) => Ok(machine.clone()),
            Self::Text(text) => Ok(Arc::new(format::read(text, Some(Format::Toml))?.machine)),
        }
    }
}

impl Unsaved {
    pub fn path(&self) -> Option<PathBuf> {
        self.file.as_ref().map(|(path, _)| path.into())
    }
}

/// Unsaved edits by the sitting that made them; `None` once they are saved or given up.
#[derive(Clone, Default, Serialize, Deserialize)]
struct EditsByRun(BTreeMap<Stamp, Latest<Option<Unsaved>>>);

impl Document for EditsByRun {
    fn merge(mut self, other: Self) -> Self {
        for (sitting, theirs) in other.0 {
            let ours = self.0.remove(&sitting).unwrap_or_default();
            self.0.insert(sitting, ours.merge(theirs));
        }
        self
    }
}

/// Where one sitting keeps its unsaved edits.
#[derive(Clone)]
pub struct EditBackup {
    document: String,
    sitting: Stamp,
    /// Our entry, and the one that we took the edits over from.
    entries: EditsByRun,
}

impl EditBackup {
    /// A machine without a file gets a document of its own.
    pub fn new(path: Option<&Path>) -> Self {
        Self::on(&match path {
            Some(path) => format!("{:016x}", Random::named(0, &path.to_string_lossy()).bits()),
            None => format!("new-{}", Stamp::now()),
        })
    }

    fn on(name: &str) -> Self {
        Self {
            document: format!("{FOLDER}/{name}"),
            sitting: Stamp::now(),
            entries: EditsByRun::default(),
        }
    }

    /// The edits that earlier sittings left, latest first, each with a keeper that takes them over.
    pub fn left_behind(&self, student: &mut Student) -> Vec<(EditBackup, Unsaved)> {
        let stored = student
            .load::<EditsByRun>(&self.document)
            .unwrap_or_default();
        let unsaved = stored
            .0
            .into_iter()
            .rev()
            .filter_map(|(sitting, mut entry)| {
                let unsaved = entry.value.take()?;
                let entries = EditsByRun(BTreeMap::from([(sitting, entry.replaced_by(None))]));
                Some((
                    Self {
                        entries,
                        ..self.clone()
                    },
                    unsaved,
                ))
            });
        unsaved.collect()
    }

    /// As [`EditBackup::left_behind`], for every file and for the machines that have none.
    pub fn all_left_behind(student: &mut Student) -> Vec<(EditBackup, Unsaved)> {
        let names = student.documents().names_in(FOLDER).unwrap_or_default();
        names
            .iter()
            .flat_map(|name| Self::on(name).left_behind(student))
            .collect()
    }

    /// Stores the edits, or with `None` forgets them.
    pub fn keep(&mut self, unsaved: Option<Unsaved>, saver: &Saver) {
        if unsaved.is_some() || !self.entries.0.is_empty() {
            let entry = self.entries.0.entry(self.sitting).or_default();
            *entry = entry.replaced_by(unsaved);
            saver.save(self.document.clone(), self.entries.clone());
        }
    }
}
