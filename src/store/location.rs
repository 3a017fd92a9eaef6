//! Where the data lives.

use std::io;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// `FSMTUTOR_DATA`, else the platform's place for a program's data.
pub fn data_folder() -> io::Result<PathBuf> {
    let chosen = std::env::var_os("FSMTUTOR_DATA").filter(|folder| !folder.is_empty());
    let usual = || Some(ProjectDirs::from("", "", "fsmtutor")?.data_dir().to_owned());
    let nowhere = || io::Error::other("there is no home folder; set FSMTUTOR_DATA to a folder");
    chosen.map(PathBuf::from).or_else(usual).ok_or_else(nowhere)
}

/// The folder of one student on a shared account. No name leads out of the data folder.
pub fn profile_folder(data: &Path, name: &str) -> io::Result<PathBuf> {
    let allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '@');
    if name.is_empty() || name.len() > 100 || name.starts_with('.') || !name.chars().all(allowed) {
        let rule = "a profile's name is up to 100 letters, digits and - _ . @, with no dot first";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, rule));
    }
    Ok(data.join("profiles").join(name))
}
