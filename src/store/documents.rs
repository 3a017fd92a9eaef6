//! Documents that several running tutors can save at once, without locks.
//!
//! A document is a folder of files that never change once written. Reading merges them all.
//! Saving merges them with the change into one new file, and then deletes just the files that it
//! merged. So at every moment each saved change is in some file, whoever else is saving or killed.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Stamp;
use super::files::{create_private_folder, write_atomically};
use super::versioned::{DecodeError, decode, encode};

/// How often to start again when a file vanishes. A dangling link seems to vanish for ever.
const MOST_PASSES: usize = 100;

/// Merging must lose nothing of either side, and merging the same thing twice must change nothing.
pub trait Document: Serialize + DeserializeOwned + Clone + Send + 'static {
    fn merge(self, other: Self) -> Self;
}

/// Something about the stored files that the user should know.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error("A damaged file was set aside as {}.", .0.display())]
    Damaged(PathBuf),
    #[error("A newer fsmtutor wrote {}; it is left alone.", .0.display())]
    Newer(PathBuf),
    #[error("Cannot read {}: {cause}.", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("Your work is not being saved: {cause} ({}).", path.display())]
    Unsaved { path: PathBuf, cause: io::Error },
}

/// A folder of documents. A document's name is a relative path that the program chose.
#[derive(Clone, Debug)]
pub struct Documents(PathBuf);

/// What a document's files hold, and which files those are.
struct Merged<T> {
    value: Option<T>,
    files: Vec<PathBuf>,
}

impl Documents {
    /// The files that a document is in now. None is ever changed, so the same files are the same content.
    pub(super) fn files_of(&self, name: &str) -> Option<Vec<PathBuf>> {
        listing(&self.0.join(name)).ok()
    }

    pub fn new(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn load<T: Document>(&self, name: &str, troubles: &mut Vec<Trouble>) -> Option<T> {
        let folder = self.0.join(name);
        remove_unfinished(&folder);
        read_all(&folder, troubles).value
    }

    /// Merges `change` into the document. Only a failure to save is an error.
    pub fn save<T: Document>(
        &self,
        name: &str,
        change: T,
        troubles: &mut Vec<Trouble>,
    ) -> Result<(), Trouble> {
        let folder = self.0.join(name);
        let stored = read_all::<T>(&folder, troubles);
        let whole = match stored.value {
            Some(value) => value.merge(change),
            None => change,
        };
        write_new(&folder, &whole).map_err(|cause| Trouble::Unsaved {
            path: self.0.clone(),
            cause,
        })?;
        for merged in stored.files {
            // One that stays, or that another tutor deleted first, does no harm.
            let _ = fs::remove_file(merged);
        }
        Ok(())
    }

    /// The names of the folders directly inside `name`, in order.
    pub fn names_in(&self, name: &str) -> io::Result<Vec<String>> {
        let folders = listing(&self.0.join(name))?.into_iter();
        let names = folders.filter(|path| path.is_dir());
        Ok(names
            .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
            .collect())
    }
}

fn write_new(folder: &Path, content: &impl Serialize) -> io::Result<()> {
    create_private_folder(folder)?;
    let unique = RandomState::new().hash_one(std::process::id());
    let name = format!("{}-{unique:016x}.json", Stamp::now());
    let write = || write_atomically(&folder.join(&name), |file| encode(content, file));
    let was_removed = |error: &io::Error| {
        [ErrorKind::NotFound, ErrorKind::StaleNetworkFileHandle].contains(&error.kind())
    };
    let mut tries = iter::repeat_with(write).take(MOST_PASSES);
    let ended = tries.find(|written| !written.as_ref().is_err_and(was_removed));
    ended.unwrap_or_else(write)
}

/// Removes what a killed tutor was writing. One that still runs then writes its file again.
fn remove_unfinished(folder: &Path) {
    for path in listing(folder).unwrap_or_default() {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if stem.starts_with('.') && stem.ends_with(".json") {
            // One that stays does no harm.
            let _ = fs::remove_file(&path);
        }
    }
}

fn listing(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut paths = (entries.map(|entry| Ok(entry?.path()))).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn read_all<T: Document>(folder: &Path, troubles: &mut Vec<Trouble>) -> Merged<T> {
    let mut merged = Merged::<T> {
        value: None,
        files: Vec::new(),
    };
    let mut visited = Vec::new();
    // A file that vanishes was merged into a newer one, so look until nothing is new.
    for () in iter::repeat_n((), MOST_PASSES) {
        let mut paths = listing(folder).unwrap_or_else(|cause| {
            let path = folder.to_owned();
            troubles.push(Trouble::Unreadable { path, cause });
            Vec::new()
        });
        paths.retain(|path| path.extension().is_some_and(|e| e == "json"));
        paths.retain(|path| !visited.contains(path));
        if paths.is_empty() {
            break;
        }
        for path in &paths {
            match read_one::<T>(path) {
                Ok(Some(value)) => {
                    merged.value = merged.value.into_iter().chain([value]).reduce(T::merge);
                    merged.files.push(path.clone());
                }
                Ok(None) => {}
                Err(trouble) => troubles.push(trouble),
            }
        }
        visited.extend(paths);
    }
    merged
}

fn read_one<T: Document>(path: &Path) -> Result<Option<T>, Trouble> {
    let unreadable = |cause| Trouble::Unreadable {
        path: path.to_owned(),
        cause,
    };
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes.map_err(unreadable)?,
    };
    match decode(&bytes) {
        Ok(value) => Ok(Some(value)),
        Err(DecodeError::Newer) => Err(Trouble::Newer(path.to_owned())),
        Err(DecodeError::Damaged(cause)) => {
            let aside = path.with_extension(format!("damaged-{}", Stamp::now()));
            fs::rename(path, &aside).map_err(|_| unreadable(cause.into()))?;
            Err(Trouble::Damaged(aside))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    type Numbers = BTreeSet<u32>;

    impl Document for Numbers {
        fn merge(mut self, other: Self) -> Self {
            self.extend(other);
            self
        }
    }

    fn documents() -> (tempfile::TempDir, Documents) {
        let folder = tempfile::tempdir().unwrap();
        let documents = Documents::new(folder.path().to_owned());
        (folder, documents)
    }

    #[test]
    fn writers_at_once_lose_nothing_and_readers_never_see_less() {
        let (_folder, documents) = documents();
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let documents = &documents;
                scope.spawn(move || {
                    let (mut mine, mut troubles) = (Numbers::new(), Vec::new());
                    for number in (0..25).map(|n| writer * 25 + n) {
                        mine.insert(number);
                        let change = Numbers::from([number]);
                        documents.save("n", change, &mut troubles).unwrap();
                        let seen: Numbers = documents.load("n", &mut troubles).unwrap();
                        assert!(seen.is_superset(&mine));
                    }
                    assert!(troubles.is_empty(), "{troubles:?}");
                });
            }
        });
        documents
            .save("n", Numbers::new(), &mut Vec::new())
            .unwrap();
        assert_eq!(
            documents.load("n", &mut Vec::new()),
            Some::<Numbers>((0..100).collect())
        );
        assert_eq!(listing(&documents.0.join("n")).unwrap().len(), 1);
    }

    #[test]
    fn a_damaged_file_is_set_aside_and_a_newer_one_left_alone() {
        let (_folder, documents) = documents();
        let mut troubles = Vec::new();
        documents
            .save("n", Numbers::from([1]), &mut troubles)
            .unwrap();
        let newer = r#"{"version": 2, "else": true}"#;
        fs::write(documents.0.join("n/a.json"), r#"{"version": 1, "con"#).unwrap();
        fs::write(documents.0.join("n/b.json"), newer).unwrap();

        documents
            .save("n", Numbers::from([2]), &mut troubles)
            .unwrap();
        let [Trouble::Damaged(aside), Trouble::Newer(left)] = &troubles[..] else {
            panic!("{troubles:?}");
        };
        assert!(fs::read_to_string(aside).unwrap().ends_with("con"));
        assert_eq!(fs::read_to_string(left).unwrap(), newer);
        assert_eq!(
            documents.load("n", &mut troubles),
            Some(Numbers::from([1, 2]))
        );
    }
}
