//! The folder of marks, and the lecturer's overrides.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::assignments::{FEEDBACK, lecturers_copy, students_assignment};
use super::{read_or_default, read_versioned, write_versioned};
use crate::store::files::{PathError, cannot, create_private_folder, write_privately};
use crate::tutor::lab::{self, Marked, Marking, Overrides, digest, slug};

/// Holds a sum of each file as it was written, which tells whether a person has changed it since.
const WRITTEN: &str = ".written.json";

fn overrides_file(lab: &Path) -> PathBuf {
    lecturers_copy(lab).with_extension("overrides.json")
}

pub fn read_overrides(lab: &Path) -> Result<Overrides, PathError> {
    read_or_default(&overrides_file(lab), "a list of overrides")
}

pub fn write_overrides(lab: &Path, overrides: &Overrides) -> Result<(), PathError> {
    write_versioned(&overrides_file(lab), overrides)
}

/// A file that a person has edited, and the one beside it that got its new content.
pub struct Diverted {
    pub edited: PathBuf,
    pub written: PathBuf,
}

/// Puts a student's feedback, with the worked solutions, where they can fetch it.
pub fn release(lab: &Path, marked: &Marked, page: &str) -> Result<(), PathError> {
    write_privately(&feedback_file(lab, marked), page)
}

/// The feedback that a student can fetch, if there is any.
pub fn released(lab: &Path, marked: &Marked) -> Option<String> {
    fs::read_to_string(feedback_file(lab, marked)).ok()
}

fn feedback_file(lab: &Path, marked: &Marked) -> PathBuf {
    students_assignment(lab, marked.assignment).with_file_name(FEEDBACK)
}

/// Writes the gradebook, the summary, each student's page, and the `exports` by their paths, in a
/// folder for the owner alone. A file that is not as this function left it is never replaced.
pub fn write_marks(
    folder: &Path,
    marking: &Marking,
    pages: Vec<String>,
    exports: Vec<(String, Vec<u8>)>,
) -> Result<Vec<Diverted>, PathError> {
    let book = lab::gradebook(marking).map_err(cannot("write", folder))?;
    let whole = [
        ("grades.csv", book),
        ("summary.txt", lab::summary(marking).into_bytes()),
        ("to-mark.txt", lab::to_mark(marking).into_bytes()),
    ];
    let whole = whole
        .into_iter()
        .filter(|(name, bytes)| !bytes.is_empty() || folder.join(name).exists());
    let feedback = marking.students.iter().zip(pages).map(|(marked, page)| {
        (
            format!("feedback/{}.txt", slug(&marked.assignment.student.key)),
            page.into_bytes(),
        )
    });

    let record = folder.join(WRITTEN);
    // Without the record, every file that differs counts as edited.
    let mut sums: BTreeMap<String, String> =
        read_versioned(&record, "a record").unwrap_or_default();
    let mut diverted = Vec::new();
    for (first_name, bytes) in whole
        .map(|(name, bytes)| (name.to_owned(), bytes))
        .chain(feedback)
        .chain(exports)
    {
        let (mut name, usual) = (first_name.clone(), folder.join(&first_name));
        let (stem, extension) = first_name.rsplit_once('.').unwrap_or_default();
        create_private_folder(usual.parent().unwrap_or(folder)).map_err(cannot("write", &usual))?;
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
    write_versioned(&record, &sums)?;
    Ok(diverted)
}
