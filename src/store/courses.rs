//! Reading a course from a folder.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::files::read_text;
use crate::tutor::course::{Course, Faults, File};

#[derive(Debug, thiserror::Error)]
pub enum CourseError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    Faulty(#[from] Faults),
}

/// The course in `folder`, or without one the built-in course.
pub fn open(folder: Option<&Path>) -> Result<Course, CourseError> {
    let Some(folder) = folder else {
        return Ok(Course::built_in()?);
    };
    // Fail on a folder that is no course before reading all that lies in it.
    let front = folder.join("course.toml");
    fs::metadata(&front).map_err(unreadable(&front))?;
    let mut files = Vec::new();
    gather(folder, "", &mut files)?;
    Ok(Course::load(files.into_iter().collect())?)
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> CourseError {
    move |cause| CourseError::Unreadable {
        path: path.to_owned(),
        cause,
    }
}

/// Links are not followed, so a course reads nothing outside its folder.
fn gather(folder: &Path, prefix: &str, files: &mut Vec<File>) -> Result<(), CourseError> {
    for entry in fs::read_dir(folder).map_err(unreadable(folder))? {
        let entry = entry.map_err(unreadable(folder))?;
        let (on_disk, name) = (entry.path(), entry.file_name());
        let kind = entry.file_type().map_err(unreadable(&on_disk))?;
        let path = format!("{prefix}{}", name.to_string_lossy());
        if name.as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if kind.is_dir() {
            gather(&on_disk, &format!("{path}/"), files)?;
        } else if kind.is_file() {
            let text = read_text(&on_disk).map_err(unreadable(&on_disk))?;
            let text = Arc::new(Cow::Owned(text));
            files.push(File { path, text });
        }
    }
    Ok(())
}
