//! The folder of hand-ins. A student has one file there. Each version that it had before stays
//! beside it as a hidden file, `.NAME.NUMBER`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::format::Encoding;
use crate::store::Stamp;
use crate::store::files::{self, PathError, cannot};
use crate::tutor::lab::{Assignment, Receipt, Received, slug};

const MAX_BYTES: u64 = 4 << 20;

fn too_large() -> io::Error {
    io::Error::other("it is past the limit of 4 MiB for a hand-in")
}

/// The text of a hand-in, under its own limit.
pub fn read_hand_in(from: impl Read, encoding: Encoding) -> io::Result<String> {
    let mut limited = from.take(MAX_BYTES + 1);
    let text = files::read_stream(&mut limited, encoding);
    if limited.limit() == 0 {
        Err(too_large())
    } else {
        text
    }
}

/// The name that a hidden earlier version had, if `name` is such a one.
fn former_name(name: &str) -> Option<&str> {
    let (former, number) = name.strip_prefix('.')?.rsplit_once('.')?;
    (former.ends_with(".txt") && number.parse::<u64>().is_ok()).then_some(former)
}

fn received(name: String, path: &Path, encoding: Encoding) -> Received {
    let modified = fs::metadata(path).and_then(|file| file.modified());
    let text = File::open(path).and_then(|file| read_hand_in(file, encoding));
    Received {
        name,
        modified: modified.unwrap_or(SystemTime::UNIX_EPOCH),
        is_superseded: false,
        text: text.map_err(|error| error.to_string()),
    }
}

/// The files at these paths and below them. One that cannot be read says why, and stops nothing.
pub fn receive(paths: &[PathBuf], encoding: Encoding) -> Result<Vec<Received>, PathError> {
    let mut found = Vec::new();
    for path in paths {
        if !fs::metadata(path).map_err(cannot("read", path))?.is_dir() {
            found.push(received(
                path.to_string_lossy().into_owned(),
                path,
                encoding,
            ));
            continue;
        }
        for (name, path) in files::files_below_with(path, |name| former_name(name).is_some())? {
            let (folder, own_name) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
            found.push(match former_name(own_name) {
                Some(former) => Received {
                    is_superseded: true,
                    ..received(format!("{folder}{former}"), &path, encoding)
                },
                None => received(name, &path, encoding),
            });
        }
    }
    Ok(found)
}

/// One student's place in a folder of hand-ins. Nothing here lists the folder, which students
/// may only be allowed to write to.
pub struct Inbox {
    folder: PathBuf,
    name: String,
}

impl Inbox {
    pub fn new(folder: PathBuf, assignment: &Assignment) -> Self {
        let (student, title) = (slug(&assignment.student.key), slug(&assignment.terms.title));
        let name = format!("{student}.{title}.txt");
        Self { folder, name }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(&self.name)
    }

    /// What is handed in, with its receipt.
    pub fn current(&self) -> Option<(String, Receipt)> {
        let path = Some(self.path()).filter(|path| !files::is_special(path))?;
        let file = received(self.name.clone(), &path, Encoding::UTF_8);
        let receipt = file.receipt();
        Some((file.text.ok()?, receipt))
    }

    /// A new hidden file, for its owner and the folder's group to read.
    fn write_hidden(
        &self,
        ending: &str,
        mut content: impl Read,
        time: SystemTime,
    ) -> io::Result<PathBuf> {
        let path = self
            .folder
            .join(format!(".{}.{}{ending}", self.name, Stamp::now()));
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(&path)?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o640))?;
        io::copy(&mut content, &mut file)?;
        file.set_modified(time)?;
        file.sync_all().map(|()| path)
    }

    /// Hands `text` in. If that was made from what the student `sent`, that is kept too.
    pub fn deliver(&self, text: &str, sent: Option<&str>) -> Result<Receipt, PathError> {
        let path = self.path();
        let deliver = || {
            if text.len() as u64 > MAX_BYTES {
                return Err(too_large());
            }
            // In a folder that others can write to, a link could lead to any file of the student's.
            if files::is_special(&path) {
                return Err(io::Error::other(
                    "something other than a file has that name",
                ));
            }
            fs::create_dir_all(&self.folder)?;
            if let Some(sent) = sent.filter(|&sent| sent != text) {
                self.write_hidden("", sent.as_bytes(), SystemTime::now())?;
            }
            if let Some((_, receipt)) = self.current().filter(|(current, _)| current == text) {
                return Ok(receipt);
            }
            match File::open(&path) {
                Ok(earlier) => {
                    drop(self.write_hidden("", &earlier, earlier.metadata()?.modified()?)?)
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
            fs::rename(
                self.write_hidden(".part", text.as_bytes(), SystemTime::now())?,
                &path,
            )?;
            let stored = self.current().filter(|(stored, _)| stored == text);
            let replaced = || io::Error::other("another hand-in took its place at the same moment");
            stored.map(|(_, receipt)| receipt).ok_or_else(replaced)
        };
        deliver().map_err(cannot("write", &path))
    }
}
