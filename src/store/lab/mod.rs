//! A lab on disk: what is given out, what is handed in, and the marks.

mod assignments;
mod class;
mod hand_ins;
mod marks;
mod presence;
mod saved;

pub use assignments::{
    FEEDBACK, SHEET, extend, hand_in_folder, is_assignment, read_assignment, read_lab,
    students_assignment, unseal, write_lab,
};
pub use class::{Class, Seat, State};
pub use hand_ins::{Inbox, read_hand_in, receive};
pub use marks::{read_overrides, release, released, write_marks, write_overrides};
pub use presence::{Beacon, Presence, Slip, WHAT_IS_SEEN};
pub use saved::{collect, save_responses, saved_responses};

use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::{self, PathError, cannot};
use super::versioned::{decode, encode};
use crate::format::Encoding;

fn read_versioned<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T, PathError> {
    let text = files::read_text(path, Encoding::UTF_8).map_err(cannot("read", path))?;
    let unfit = |error| io::Error::other(format!("it is not {what}: {error}"));
    decode(text.as_bytes())
        .map_err(unfit)
        .map_err(cannot("read", path))
}

fn read_or_default<T: DeserializeOwned + Default>(path: &Path, what: &str) -> Result<T, PathError> {
    match path.try_exists().map_err(cannot("read", path))? {
        true => read_versioned(path, what),
        false => Ok(T::default()),
    }
}

fn write_versioned(path: &Path, content: &impl Serialize) -> Result<(), PathError> {
    files::write_atomically(path, |file| encode(content, file)).map_err(cannot("write", path))
}

fn encoded(content: &impl Serialize) -> io::Result<String> {
    let mut bytes = Vec::new();
    encode(content, &mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}
