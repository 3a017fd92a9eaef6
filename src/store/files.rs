//! Reading and writing whole files.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::engine::model::MAX_FILE_BYTES;
use crate::format::Encoding;
use crate::platform;

/// The decoded text of a file.
pub fn read_text(path: &Path, encoding: Encoding) -> io::Result<String> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size)?;
    read_all(file, Vec::with_capacity(size as usize), encoding)
}

/// The decoded text of a stream, such as standard input.
pub fn read_stream(stream: impl Read, encoding: Encoding) -> io::Result<String> {
    read_all(stream, Vec::new(), encoding)
}

fn read_all(stream: impl Read, mut bytes: Vec<u8>, encoding: Encoding) -> io::Result<String> {
    stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    // Text that needs no decoding keeps its buffer, so a large file is held only once.
    let mark_length = match encoding.decode(&bytes).map_err(io::Error::other)? {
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

/// Replaces the file in one step, so that a reader or a crash meets the old content or the new.
/// A link, a device or a pipe is written through, since replacing it is not what anyone means.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let write_to = |file: &File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered).and_then(|()| buffered.flush())
    };
    if is_special(path) {
        return write_to(&File::create(path)?);
    }
    let file = AtomicWriteFile::open(path)?;
    write_to(file.as_file())?;
    file.commit()
}

/// Whether something other than an ordinary file stands at the path.
pub fn is_special(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| !found.is_file())
}

/// For a folder that others can write to, where a link could lead anywhere and a pipe would block.
pub fn open_ordinary(path: &Path) -> io::Result<File> {
    match is_special(path) {
        true => Err(io::Error::other("it is not an ordinary file")),
        false => File::open(path),
    }
}

/// On a lab's shared machine, other accounts must not read answers or solutions.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    platform::private_folders().recursive(true).create(folder)
}

/// A file or folder that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {cause}", path.display())]
pub struct PathError {
    verb: &'static str,
    path: PathBuf,
    cause: io::Error,
}

/// For `map_err`: adds what was being done, and to what.
pub fn cannot(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> PathError {
    move |cause| PathError {
        verb,
        path: path.to_owned(),
        cause,
    }
}

/// The ordinary files in and below `folder`, in order, as paths from it with `/` between the names.
/// Hidden ones are left out, and links are not followed, so nothing outside is ever reached.
pub fn files_below(folder: &Path) -> Result<Vec<(String, PathBuf)>, PathError> {
    files_below_with(folder, |_| false, false)
}

/// As [`files_below`], with those hidden files whose names are wanted. Where others write, a folder below that cannot be
/// listed is given as a file, which then cannot be read.
pub fn files_below_with(
    folder: &Path,
    is_wanted: fn(&str) -> bool,
    do_others_write: bool,
) -> Result<Vec<(String, PathBuf)>, PathError> {
    let (mut files, mut pending) = (Vec::new(), vec![(String::new(), folder.to_owned())]);
    while let Some((prefix, folder)) = pending.pop() {
        let entries = match (fs::read_dir(&folder), prefix.strip_suffix('/')) {
            (Err(_), Some(name)) if do_others_write => {
                files.push((name.to_owned(), folder));
                continue;
            }
            (entries, _) => entries.map_err(cannot("read", &folder))?,
        };
        for entry in entries {
            let entry = entry.map_err(cannot("read", &folder))?;
            let Ok(kind) = entry.file_type() else {
                continue;
            };
            let name = entry.file_name().to_string_lossy().into_owned();
            match (name.starts_with('.'), kind.is_dir(), kind.is_file()) {
                (false, true, _) => pending.push((format!("{prefix}{name}/"), entry.path())),
                (is_hidden, _, true) if !is_hidden || is_wanted(&name) => {
                    files.push((format!("{prefix}{name}"), entry.path()))
                }
                _ => {}
            }
        }
    }
    files.sort();
    Ok(files)
}

/// A folder for new files must hold nothing, so that nothing is lost.
pub fn refuse_if_filled(folder: &Path) -> Result<(), PathError> {
    match fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        true => Err(cannot("fill", folder)(io::Error::other("it is not empty"))),
        false => Ok(()),
    }
}

/// Writes texts under their paths from `folder`.
pub fn write_files(
    folder: &Path,
    files: impl IntoIterator<Item = (impl AsRef<Path>, String)>,
) -> Result<(), PathError> {
    files.into_iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder));
        (written.and_then(|()| fs::write(&path, text))).map_err(cannot("write", &path))
    })
}

/// Replaces the file in one step by one that only its owner can read.
pub fn write_privately(path: &Path, text: &str) -> Result<(), PathError> {
    let write = || {
        let path = &fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(cannot("write", path))
}
