//! A course's files as text, and what can be wrong in them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use itertools::Itertools;

use crate::engine::model::Machine;
use crate::format::{self, ReadError, Span};

static EXERCISES: Dir = include_dir!("$CARGO_MANIFEST_DIR/exercises");
static MACHINES: Dir = include_dir!("$CARGO_MANIFEST_DIR/machines");

/// The example machines that are part of the program, each with its name.
pub fn bundled_machines() -> impl Iterator<Item = (&'static str, File)> {
    MACHINES.files().filter_map(|file| {
        let name = file.path().file_stem()?.to_str()?;
        Some((name, File::embedded(file)?))
    })
}

#[derive(Clone, Debug)]
pub struct File {
    /// From the course's folder, with `/` between the names.
    pub path: String,
    pub text: Arc<Cow<'static, str>>,
}

/// Something wrong in a course, shown with its file and line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fault(String);

#[derive(Clone, Debug, thiserror::Error)]
pub struct Faults(pub Vec<Fault>);

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().format("\n\n"))
    }
}

impl Fault {
    /// A fault that lies in no one file.
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl File {
    fn embedded(file: &'static include_dir::File) -> Option<Self> {
        Some(Self {
            path: file.path().to_str()?.replace('\\', "/"),
            text: Arc::new(Cow::Borrowed(file.contents_utf8()?)),
        })
    }

    pub fn fault(&self, error: impl Into<ReadError>) -> Fault {
        Fault(error.into().render(&self.path, &self.text))
    }

    pub fn fault_at(&self, span: Span, cause: impl fmt::Display) -> Fault {
        self.fault(ReadError::at(span, cause.to_string()))
    }

    pub fn toml<T: serde::de::DeserializeOwned>(&self) -> Result<T, Fault> {
        toml::from_str(&self.text).map_err(|error| self.fault(error))
    }

    pub fn machine(&self) -> Result<Arc<Machine>, Fault> {
        let loaded = format::read(&self.text, None).map_err(|error| self.fault(error))?;
        Ok(Arc::new(loaded.machine))
    }
}

/// Everything that a course can refer to. It reads nothing else.
#[derive(Clone, Debug, Default)]
pub struct Files(BTreeMap<String, File>);

impl FromIterator<File> for Files {
    fn from_iter<T: IntoIterator<Item = File>>(files: T) -> Self {
        let keyed = files.into_iter().map(|file| (file.path.clone(), file));
        Self(keyed.collect())
    }
}

impl Files {
    pub(super) fn built_in() -> Self {
        let (mut folders, mut files) = (vec![&EXERCISES], Vec::new());
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            files.extend(folder.files().filter_map(File::embedded));
        }
        files.into_iter().collect()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &File> {
        self.0.values()
    }

    pub(super) fn required(&self, path: &str) -> Result<&File, Fault> {
        let missing = || Fault(format!("the course has no file {path}"));
        self.0.get(path).ok_or_else(missing)
    }

    /// The machine that `from` names at `span`: a path from its own folder, else a bundled example.
    pub(super) fn machine(&self, name: &str, from: &File, span: Span) -> Result<File, Fault> {
        let mut path = from.path.split('/').collect_vec();
        path.pop();
        let mut inside = true;
        for step in name.split('/') {
            match step {
                "." => {}
                ".." => inside &= path.pop().is_some(),
                _ => path.push(step),
            }
        }
        let own = self.0.get(&path.join("/")).filter(|_| inside).cloned();
        let bundled = || bundled_machines().find(|&(stem, _)| stem == name);
        own.or_else(|| Some(bundled()?.1)).ok_or_else(|| {
            let cause = format!("`{name}` is neither a file of this course nor a bundled example");
            from.fault_at(span, cause)
        })
    }
}
