//! A course as a folder: reading one, and starting one.

use std::borrow::Cow;
use std::path::Path;

use super::files::{PathError, cannot, files_below, read_text, refuse_if_filled, write_files};
use crate::format::Encoding;
use crate::tutor::course::{Course, Faults, Files, starter_files};
use crate::tutor::lab::slug;

#[derive(Debug, thiserror::Error)]
pub enum CourseError {
    #[error(transparent)]
    Unreadable(#[from] PathError),
    #[error(transparent)]
    Faulty(#[from] Faults),
}

/// The course in `folder`, or without one the built-in course.
pub fn open(folder: Option<&Path>, encoding: Encoding) -> Result<Course, CourseError> {
    let Some(folder) = folder else {
        return Ok(Course::built_in()?);
    };
    // Fail on a folder that is no course before listing all that lies in it.
    let front = folder.join("course.toml");
    std::fs::metadata(&front).map_err(cannot("read", &front))?;
    let mut files = Files::default();
    for (name, path) in files_below(folder)? {
        files.add(name, move || {
            read_text(&path, encoding)
                .map(Cow::Owned)
                .map_err(cannot("read", &path))
        });
    }
    Ok(Course::load(files)?)
}

/// Writes a small course to build on, named after its folder.
pub fn create(folder: &Path) -> Result<(), PathError> {
    let absolute = std::path::absolute(folder).map_err(cannot("write", folder))?;
    let id = slug(&absolute.file_name().unwrap_or_default().to_string_lossy());
    // Progress is kept by this id, so it must not be that of the built-in course.
    let id_line = format!("id = \"course-{id}\"");
    let files = starter_files().into_iter();
    let files = files.map(|file| {
        (
            file.path,
            file.text.replacen("id = \"starter\"", &id_line, 1),
        )
    });
    refuse_if_filled(folder)?;
    write_files(folder, files)
}
