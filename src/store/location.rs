//! Where the data lives.

use std::io;
use std::path::PathBuf;

use directories::ProjectDirs;

/// `FSMTUTOR_DATA`, else the platform's place for a program's data.
pub fn data_folder() -> io::Result<PathBuf> {
    let chosen = std::env::var_os("FSMTUTOR_DATA").filter(|folder| !folder.is_empty());
    let usual = || Some(ProjectDirs::from("", "", "fsmtutor")?.data_dir().to_owned());
    let nowhere = || io::Error::other("there is no home folder; set FSMTUTOR_DATA to a folder");
    chosen.map(PathBuf::from).or_else(usual).ok_or_else(nowhere)
}
