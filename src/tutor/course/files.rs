//! A course's files as text, and what can be wrong in them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::engine::model::Machine;
use crate::format::{self, ReadError, Span};

static EXERCISES: Dir = include_dir!("$CARGO_MANIFEST_DIR/exercises");
static MACHINES: Dir = include_dir!("$CARGO_MANIFEST_DIR/machines");
static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/courses/starter");

fn embedded_below(root: &'static Dir) -> Vec<File> {
    let (mut folders, mut files) = (vec![root], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(File::embedded));
    }
    files
}

/// The files that a new course starts with.
pub fn starter_files() -> Vec<File> {
    embedded_below(&STARTER)
}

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

type Reader = Box<dyn FnOnce() -> Result<File, Fault> + Send>;

/// Everything that a course can refer to, by path. A file is read when it is first needed.
#[derive(Debug, Default)]
pub struct Files(BTreeMap<String, LazyLock<Result<File, Fault>, Reader>>);

impl Files {
    pub fn add<E: fmt::Display>(
        &mut self,
        path: String,
        read: impl FnOnce() -> Result<Cow<'static, str>, E> + Send + 'static,
    ) {
        // macOS and an editor may spell an accent in two ways.
        let key = path.nfc().collect();
        let file = move || match read().map(Arc::new) {
            Ok(text) => Ok(File { path, text }),
            Err(cause) => Err(Fault(cause.to_string())),
        };
        self.0.insert(key, LazyLock::new(Box::new(file)));
    }

    pub(super) fn built_in() -> Self {
        let mut files = Self::default();
        for File { path, text } in embedded_below(&EXERCISES) {
            files.add::<Fault>(path, move || Ok(Arc::unwrap_or_clone(text)));
        }
        files
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub(super) fn required(&self, path: &str) -> Result<&File, Fault> {
        let missing = || Fault(format!("the course has no file {path}"));
        let file = self.0.get(path).ok_or_else(missing)?;
        file.as_ref().map_err(Fault::clone)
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
        let path: String = path.join("/").nfc().collect();
        if inside && self.has(&path) {
            return self.required(&path).cloned();
        }
        let bundled = bundled_machines().find(|&(stem, _)| stem == name);
        bundled.map(|(_, file)| file).ok_or_else(|| {
            let cause = format!("`{name}` is neither a file of this course nor a bundled example");
            from.fault_at(span, cause)
        })
    }
}
