//! The folder that `lab assign` writes: one for each student, and the lecturer's own.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{encoded, read_or_default, read_versioned, write_versioned};
use crate::format::{self, Format};
use crate::store::files::{
    PathError, cannot, create_private_folder, refuse_if_filled, write_files,
};
use crate::tutor::lab::{
    self, Assigned, Assignment, HandIn, Lab, OnProgress, PosedAssignment, Times,
};

const LECTURER: &str = "lecturer";
const LECTURERS_COPY: &str = "lab.json";
const ASSIGNMENT: &str = "assignment.json";
pub const SHEET: &str = "sheet.txt";
pub const FEEDBACK: &str = "feedback.txt";

/// Whether the file starts as an assignment does, and as no machine file does.
pub fn is_assignment(path: &Path) -> bool {
    let mut start = Vec::new();
    let mut read = || File::open(path)?.take(200).read_to_end(&mut start);
    if !path.is_file() || read().is_err() {
        return false;
    }
    let start = String::from_utf8_lossy(&start);
    start
        .trim_start_matches('\u{feff}')
        .trim_start()
        .starts_with('{')
        && start.contains("\"version\"")
}

pub fn read_assignment(path: &Path) -> Result<Assignment, PathError> {
    read_versioned(path, "a student's assignment")
}

/// The lecturer's copy: the file itself, or the one in the folder that `lab assign` wrote.
pub(super) fn lecturers_copy(path: &Path) -> PathBuf {
    let inside = [path.join(LECTURER), path.to_owned()].map(|folder| folder.join(LECTURERS_COPY));
    (inside.into_iter().find(|file| file.is_file())).unwrap_or(path.to_owned())
}

/// The folder that `lab assign` wrote, from that or from the lecturer's copy.
fn lab_folder(path: &Path) -> PathBuf {
    let copy = std::path::absolute(lecturers_copy(path)).unwrap_or_default();
    copy.ancestors()
        .nth(2)
        .map(Path::to_owned)
        .unwrap_or_default()
}

/// The full path of a student's own copy.
pub fn students_assignment(lab: &Path, assignment: &Assignment) -> PathBuf {
    lab_folder(lab)
        .join("students")
        .join(&assignment.student.key)
        .join(ASSIGNMENT)
}

/// Where hand-ins go unless the lecturer names another folder.
pub fn hand_in_folder(lab: &Path) -> PathBuf {
    lab_folder(lab).join("hand-ins")
}

/// By the student's id. They have a file of their own, so that they can be carried to a lab that is assigned again.
type Extensions = BTreeMap<String, Times>;

fn extensions_file(lab: &Path) -> PathBuf {
    lecturers_copy(lab).with_extension("extensions.json")
}

/// With its extensions.
pub fn read_lab(path: &Path) -> Result<Lab, PathError> {
    let mut lab: Lab = read_versioned(&lecturers_copy(path), "the lecturer's copy of a lab")?;
    let extensions: Extensions = read_or_default(&extensions_file(path), "a list of extensions")?;
    for assignment in &mut lab.assignments {
        let extension = extensions.get(&assignment.student.id).copied();
        assignment.terms.times = assignment
            .terms
            .times
            .extended_by(extension.unwrap_or_default());
    }
    Ok(lab)
}

/// Gives these students other times, in their own copies too where those lie in the lab's folder.
pub fn extend(lab: &Path, students: &[(&Assignment, Times)]) -> Result<(), PathError> {
    let mut extensions: Extensions =
        read_or_default(&extensions_file(lab), "a list of extensions")?;
    for &(assignment, times) in students {
        let known = extensions.entry(assignment.student.id.clone()).or_default();
        *known = known.extended_by(times);
    }
    write_versioned(&extensions_file(lab), &extensions)?;
    for &(assignment, times) in students {
        let path = students_assignment(lab, assignment);
        if path.is_file() {
            let mut copy = read_assignment(&path)?;
            copy.terms.times = assignment.terms.times.extended_by(times);
            write_versioned(&path, &copy)?;
        }
    }
    Ok(())
}

fn unsealed_name(assignment: &Assignment) -> String {
    format!("unsealed/{}.json", lab::slug(&assignment.student.key))
}

/// For a locked tutor: lets it check the sealed exercises too, if the assignment at `path` still
/// lies in its lab and this account may read the lecturer's folder there.
pub fn unseal(assignment: &mut Assignment, path: &Path) {
    let path = std::path::absolute(path).unwrap_or_default();
    let lecturers = path
        .ancestors()
        .nth(3)
        .filter(|_| assignment.has_sealed_exercises());
    let file = lecturers.map(|lab| lab.join(LECTURER).join(unsealed_name(assignment)));
    if let Some(Ok(whole)) = file.as_deref().map(read_assignment) {
        assignment.unseal_from(whole);
    }
}

/// A file's name within its folder, and its text.
type Named = (String, String);

/// The files for the student's folder, and those for the lecturer's.
fn files_of(whole: &Assignment, solutions: &[String]) -> io::Result<[Vec<Named>; 2]> {
    let unfit = |why: crate::tutor::Unfit| io::Error::other(why.0);
    let public = whole.for_student().map_err(unfit)?;
    let posed = PosedAssignment::new(whole.clone()).map_err(unfit)?;
    let sheets = lab::sheets(&posed);
    let mut given = vec![
        (ASSIGNMENT.to_owned(), encoded(&public)?),
        (SHEET.to_owned(), sheets.text),
        ("sheet.html".to_owned(), sheets.html),
        ("answers.txt".to_owned(), posed.template()),
    ];
    for set in &public.exercises {
        // Even where the tutor may show solutions, none lies about as a file.
        let shown = set.instance.for_student().map_err(unfit)?;
        for (number, machine) in (1..).zip(&shown.machines) {
            let number = if number == 1 {
                String::new()
            } else {
                format!(".{number}")
            };
            given.push((
                format!("{}{number}.toml", set.id),
                format::to_text(machine, Format::Toml)?,
            ));
        }
    }
    let solved = HandIn::write(whole, solutions.iter().cloned());
    let mut kept = vec![(format!("solutions/{}.txt", whole.student.key), solved)];
    if public.has_sealed_exercises() {
        let mut sealed_only = whole.clone();
        let mut is_sealed = public.exercises.iter().map(|set| set.instance.is_sealed());
        sealed_only
            .exercises
            .retain(|_| is_sealed.next() == Some(true));
        kept.push((unsealed_name(whole), encoded(&sealed_only)?));
    }
    Ok([given, kept])
}

/// Writes `students/KEY/` for each student, and `lecturer/`, which only its owner can read.
pub fn write_lab(
    folder: &Path,
    assigned: &Assigned,
    on_progress: OnProgress,
) -> Result<(), PathError> {
    refuse_if_filled(folder)?;
    let private = folder.join(LECTURER);
    // The lab's own folder has to let students through.
    std::fs::create_dir_all(folder).map_err(cannot("write", folder))?;
    create_private_folder(&private).map_err(cannot("write", &private))?;
    let write_copy = || {
        let copy = encoded(&assigned.lab).map_err(cannot("write", &private))?;
        write_files(&private, [(LECTURERS_COPY, copy)])
    };
    let each = assigned.lab.assignments.par_iter().zip(&assigned.solutions);
    let write_students = || {
        each.try_for_each(|(assignment, solutions)| {
            let students_folder = folder.join("students").join(&assignment.student.key);
            let [given, kept] =
                files_of(assignment, solutions).map_err(cannot("write", &students_folder))?;
            write_files(&students_folder, given)?;
            write_files(&private, kept).inspect(|()| on_progress())
        })
    };
    let (copy, students) = rayon::join(write_copy, write_students);
    copy.and(students)
}
