//! A lab on disk: what is given out, what is handed in, and the marks.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::{self, PathError, cannot, create_private_folder, write_atomically};
use super::versioned::{decode, encode};
use super::{Stamp, Student};
use crate::format::{self, Encoding, Format};
use crate::tutor::lab::{self, Assigned, Assignment, HandIn, Lab, Marking, Received, slug};
use crate::tutor::{Answer, Posed};

const LECTURER: &str = "lecturer";
const LECTURERS_COPY: &str = "lecturer/lab.json";
pub const MAX_HAND_IN_BYTES: u64 = 4 << 20;

/// Whether the file starts as an assignment does, and as no machine file does.
pub fn is_assignment(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_file = path.is_file();
    is_file
        && File::open(path)
            .and_then(|file| file.take(200).read_to_end(&mut start))
            .is_ok()
        && String::from_utf8_lossy(&start)
            .split_once('{')
            .is_some_and(|(before, after)| {
                before
                    .trim_matches(['\u{feff}', ' ', '\t', '\r', '\n'])
                    .is_empty()
                    && after.contains("\"version\"")
            })
}

fn read_versioned<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T, PathError> {
    let text = files::read_text(path, Encoding::UTF_8).map_err(cannot("read", path))?;
    let unfit = |error| io::Error::other(format!("it is not {what}: {error}"));
    decode(text.as_bytes())
        .map_err(unfit)
        .map_err(cannot("read", path))
}

pub fn read_assignment(path: &Path) -> Result<Assignment, PathError> {
    read_versioned(path, "a student's assignment")
}

/// The lecturer's copy: the file itself, or the one in the folder that `lab assign` wrote.
pub fn read_lab(path: &Path) -> Result<Lab, PathError> {
    let inside = [path.join(LECTURERS_COPY), path.join("lab.json")]
        .into_iter()
        .find(|p| p.is_file());
    read_versioned(
        inside.as_deref().unwrap_or(path),
        "the lecturer's copy of a lab",
    )
}

fn encoded(content: &impl Serialize) -> io::Result<String> {
    let mut bytes = Vec::new();
    encode(content, &mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

fn pose_all(assignment: &Assignment) -> io::Result<Vec<Posed>> {
    let posed = assignment.exercises.iter().map(|set| set.pose());
    posed
        .map(|posed| posed.map_err(|why| io::Error::other(why.0)))
        .collect()
}

/// A hand-in with nothing filled in.
pub fn template(assignment: &Assignment) -> io::Result<String> {
    Ok(HandIn::write(
        assignment,
        pose_all(assignment)?.iter().map(Posed::template),
    ))
}

/// The files of one student, by their names in the student's folder.
fn students_files(assignment: &Assignment) -> io::Result<Vec<(String, String)>> {
    let posed = pose_all(assignment)?;
    let mut files = vec![
        ("assignment.json".to_owned(), encoded(assignment)?),
        (
            "sheet.txt".to_owned(),
            lab::sheet_as_text(assignment, &posed),
        ),
        (
            "sheet.html".to_owned(),
            lab::sheet_as_html(assignment, &posed),
        ),
        (
            "answers.txt".to_owned(),
            HandIn::write(assignment, posed.iter().map(Posed::template)),
        ),
    ];
    for set in &assignment.exercises {
        for (index, machine) in set.instance.machines.iter().enumerate() {
            let number = if index == 0 {
                String::new()
            } else {
                format!(".{}", index + 1)
            };
            files.push((
                format!("{}{number}.toml", set.id),
                format::to_text(machine, Format::Toml)?,
            ));
        }
    }
    Ok(files)
}

/// Writes `students/KEY/` for each student, and `lecturer/`, which only its owner can read.
pub fn write_lab(folder: &Path, assigned: &Assigned) -> Result<(), PathError> {
    let assignments = &assigned.lab.assignments;
    let given_out = assignments.par_iter().map(|assignment| {
        let within = |(name, text)| (format!("students/{}/{name}", assignment.student.key), text);
        Ok(students_files(assignment)?
            .into_iter()
            .map(within)
            .collect_vec())
    });
    let given_out: io::Result<Vec<_>> = given_out.collect();
    let given_out = given_out.map_err(cannot("write", folder))?.concat();
    let solutions = assignments
        .iter()
        .zip(&assigned.solutions)
        .map(|(assignment, sections)| {
            let name = format!("solutions/{}.txt", assignment.student.key);
            (name, HandIn::write(assignment, sections.iter().cloned()))
        });
    let copy = encoded(&assigned.lab).map_err(cannot("write", folder))?;
    let kept = solutions
        .chain([("lab.json".to_owned(), copy)])
        .collect_vec();

    files::write_new_folder(
        folder,
        given_out.iter().map(|(name, text)| (&**name, &**text)),
    )?;
    let private = folder.join(LECTURER);
    create_private_folder(&private).map_err(cannot("write", &private))?;
    files::write_new_folder(&private, kept.iter().map(|(name, text)| (&**name, &**text)))
}

/// The answers that the student has given in the tutor, by exercise.
pub fn answers(assignment: &Assignment, student: &mut Student) -> Vec<Answer> {
    let answer = |set: &lab::Set| {
        student
            .draft(&set.id)
            .map(|draft| draft.attempt.answer.clone())
    };
    assignment
        .exercises
        .iter()
        .map(answer)
        .map(Option::unwrap_or_default)
        .collect()
}

pub fn hand_in_of(assignment: &Assignment, answers: &[Answer]) -> io::Result<String> {
    let posed = pose_all(assignment)?;
    let files = posed
        .iter()
        .zip(answers)
        .map(|(posed, answer)| answer.to_file(posed.parts(), false));
    Ok(HandIn::write(assignment, files))
}

/// Puts a hand-in in a folder, for its owner and the folder's group to read. An earlier one that
/// differs is kept as a hidden file, which marking passes over.
pub fn deliver(assignment: &Assignment, text: &str, folder: &Path) -> Result<PathBuf, PathError> {
    let name = format!(
        "{}.{}.txt",
        slug(&assignment.student.key),
        slug(&assignment.terms.title)
    );
    let path = folder.join(&name);
    let deliver = || {
        if text.len() as u64 > MAX_HAND_IN_BYTES {
            return Err(too_large());
        }
        // In a folder that others can write to, a link could lead to any file of the student's.
        if files::is_special(&path) {
            return Err(io::Error::other(
                "something other than a file has that name",
            ));
        }
        fs::create_dir_all(folder)?;
        if fs::read(&path).is_ok_and(|earlier| earlier != text.as_bytes()) {
            fs::copy(&path, folder.join(format!(".{name}.{}", Stamp::now())))?;
        }
        write_atomically(&path, |file| {
            #[cfg(unix)]
            file.get_ref()
                .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o640))?;
            file.write_all(text.as_bytes())
        })
    };
    deliver().map_err(cannot("write", &path))?;
    Ok(path)
}

fn too_large() -> io::Error {
    io::Error::other("it is past the limit of 4 MiB for a hand-in")
}

/// The text of a hand-in, under its own limit.
pub fn read_hand_in(from: impl Read, encoding: Encoding) -> io::Result<String> {
    let mut limited = from.take(MAX_HAND_IN_BYTES + 1);
    let text = files::read_stream(&mut limited, encoding);
    if limited.limit() == 0 {
        Err(too_large())
    } else {
        text
    }
}

/// The files at these paths and below them. One that cannot be read says why, and stops nothing.
pub fn receive(paths: &[PathBuf], encoding: Encoding) -> Result<Vec<Received>, PathError> {
    let mut found = Vec::new();
    for path in paths {
        match fs::metadata(path).map_err(cannot("read", path))?.is_dir() {
            true => found.extend(files::files_below(path)?),
            false => found.push((path.to_string_lossy().into_owned(), path.clone())),
        }
    }
    let receive = |(name, path): (String, PathBuf)| Received {
        name,
        modified: (fs::metadata(&path).and_then(|file| file.modified()))
            .unwrap_or(SystemTime::UNIX_EPOCH),
        text: (File::open(&path).and_then(|file| read_hand_in(file, encoding)))
            .map_err(|error| error.to_string()),
    };
    Ok(found.into_iter().map(receive).collect())
}

/// Writes `grades.csv`, `summary.txt` and `feedback/KEY.txt`, in a folder for the owner alone.
pub fn write_marks(folder: &Path, marking: &Marking) -> Result<(), PathError> {
    let pages = folder.join("feedback");
    create_private_folder(&pages).map_err(cannot("write", &pages))?;
    let mut book = Vec::new();
    lab::gradebook(marking, &mut book).map_err(cannot("write", folder))?;
    let feedback = marking.students.iter().map(|marked| {
        let name = format!("{}.txt", slug(&marked.assignment.student.key));
        (pages.join(name), lab::feedback(marked).into_bytes())
    });
    let whole = [
        (folder.join("grades.csv"), book),
        (
            folder.join("summary.txt"),
            lab::summary(marking).into_bytes(),
        ),
    ];
    (feedback.chain(whole))
        .try_for_each(|(path, bytes)| fs::write(&path, bytes).map_err(cannot("write", &path)))
}
