//! Reading whole files as text, under the size limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::engine::model::MAX_FILE_BYTES;
use crate::format;

/// The decoded text of a file.
pub fn read_text(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size)?;
    read_all(file, Vec::with_capacity(size as usize))
}

/// The decoded text of a stream, such as standard input.
pub fn read_stream(stream: impl Read) -> io::Result<String> {
    read_all(stream, Vec::new())
}

fn read_all(stream: impl Read, mut bytes: Vec<u8>) -> io::Result<String> {
    stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    // Text that needs no decoding keeps its buffer, so a large file is held only once.
    let mark_length = match format::decode(&bytes) {
        Cow::Owned(text) => return Ok(text),
        Cow::Borrowed(text) => bytes.len() - text.len(),
    };
    bytes.drain(..mark_length);
    String::from_utf8(bytes).map_err(io::Error::other)
}

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > MAX_FILE_BYTES {
        let cause = "the file is past the limit of 1 GiB";
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}
