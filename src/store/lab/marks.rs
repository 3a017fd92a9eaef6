//! The folder of marks, and the lecturer's overrides.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::assignments::lecturers_copy;
use super::read_versioned;
use crate::store::files::{PathError, cannot, create_private_folder, write_atomically};
use crate::store::versioned::encode;
use crate::tutor::lab::{self, Marking, Overrides, digest, slug};

/// Holds a sum of each file as it was written, which tells whether a person has changed it since.
const WRITTEN: &str = ".written.json";

fn overrides_file(lab: &Path) -> PathBuf {
    lecturers_copy(lab).with_extension("overrides.json")
}

pub fn read_overrides(lab: &Path) -> Result<Overrides, PathError> {
    let path = overrides_file(lab);
    match path.try_exists().map_err(cannot("read", &path))? {
        true => read_versioned(&path, "a list of overrides"),
        false => Ok(Overrides::default()),
    }
}

pub fn write_overrides(lab: &Path, overrides: &Overrides) -> Result<(), PathError> {
    let path = overrides_file(lab);
    write_atomically(&path, |file| encode(overrides, file)).map_err(cannot("write", &path))
}

/// A file that a person has edited, and the one beside it that got its new content.
pub struct Diverted {
    pub edited: PathBuf,
    pub written: PathBuf,
}

/// Writes `grades.csv`, `summary.txt` and `feedback/KEY.txt`, in a folder for the owner alone.
/// A file that is not as this function left it is never replaced.
pub fn write_marks(folder: &Path, marking: &Marking) -> Result<Vec<Diverted>, PathError> {
    let pages = folder.join("feedback");
    create_private_folder(&pages).map_err(cannot("write", &pages))?;
    let book = lab::gradebook(marking).map_err(cannot("write", folder))?;
    let whole = [
        ("grades", "csv", book),
        ("summary", "txt", lab::summary(marking).into_bytes()),
    ];
    let whole = whole.map(|(stem, extension, bytes)| (stem.to_owned(), extension, bytes));
    let feedback = marking.students.iter().map(|marked| {
        let stem = format!("feedback/{}", slug(&marked.assignment.student.key));
        (stem, "txt", lab::feedback(marked).into_bytes())
    });

    let record = folder.join(WRITTEN);
    // Without the record, every file that differs counts as edited.
    let mut sums: BTreeMap<String, String> =
        read_versioned(&record, "a record").unwrap_or_default();
    let mut diverted = Vec::new();
    for (stem, extension, bytes) in whole.into_iter().chain(feedback) {
        let mut name = format!("{stem}.{extension}");
        let usual = folder.join(&name);
        for number in 1.. {
            match fs::read(folder.join(&name)) {
                Ok(there) if there == bytes || sums.get(&name) == Some(&digest(&there, 32)) => {
                    break;
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => break,
                Err(error) => return Err(cannot("read", &folder.join(&name))(error)),
                Ok(_) => name = format!("{stem}.new-{number}.{extension}"),
            }
        }
        let written = folder.join(&name);
        fs::write(&written, &bytes).map_err(cannot("write", &written))?;
        sums.insert(name, digest(&bytes, 32));
        if written != usual {
            diverted.push(Diverted {
                edited: usual,
                written,
            });
        }
    }
    write_atomically(&record, |file| encode(&sums, file)).map_err(cannot("write", &record))?;
    Ok(diverted)
}
