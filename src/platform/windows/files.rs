//! Here a file takes its permissions from its folder, and a user's data folder is private.

use std::fs::{DirBuilder, File, Metadata};
use std::io;
use std::path::Path;
use std::time::SystemTime;

pub fn private_folders() -> DirBuilder {
    DirBuilder::new()
}

pub fn create_for_group(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

pub fn time_if_foreign(_file: &Metadata, _folder: &Metadata) -> Option<SystemTime> {
    None
}
