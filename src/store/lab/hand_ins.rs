//! The folder of hand-ins. A student has one file there. Each version that it had before stays
//! beside it as a hidden file, `.NAME.NUMBER`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::engine::model::MAX_FILE_BYTES;
use crate::format::Encoding;
use crate::platform;
use crate::store::Stamp;
use crate::store::files::{self, PathError, cannot};
use crate::tutor::lab::{Arrival, Assignment, Download, Receipt, Received, slug};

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

/// When a file was put in its folder. Its owner can set the time of its last change, so unless the
/// folder is theirs too, the time counts that only the system sets.
pub(super) fn arrival_time(path: &Path) -> Option<SystemTime> {
    let about = fs::metadata(path).ok()?;
    let folder = fs::metadata(std::path::absolute(path).ok()?.parent()?).ok()?;
    platform::time_if_foreign(&about, &folder).max(about.modified().ok())
}

fn received(name: String, path: &Path, encoding: Encoding) -> Received {
    let modified = fs::metadata(path)
        .and_then(|file| file.modified())
        .unwrap_or(SystemTime::UNIX_EPOCH);
    let text = File::open(path).and_then(|file| read_hand_in(file, encoding));
    Received {
        arrival: match Download::at(&name) {
            Some(download) => Arrival::Downloaded {
                is_late: download.is_late,
            },
            None => Arrival::At(arrival_time(path).unwrap_or(modified)),
        },
        name,
        modified,
        is_superseded: false,
        text: text.map_err(|error| error.to_string()),
    }
}

/// The files in an archive that a platform has made. Nothing is unpacked onto the disk.
fn receive_archive(path: &Path, encoding: Encoding) -> io::Result<Vec<Received>> {
    let (mut archive, mut found, mut bytes) =
        (zip::ZipArchive::new(File::open(path)?)?, Vec::new(), 0);
    for index in 0..archive.len() {
        let name = archive.by_index_raw(index)?.name()?.into_owned();
        if name.ends_with('/')
            || name
                .split('/')
                .any(|step| step.starts_with('.') && step != ".")
        {
            continue;
        }
        let text = archive
            .by_index(index)
            .map_err(io::Error::from)
            .and_then(|file| read_hand_in(file, encoding));
        bytes += text.as_ref().map_or(MAX_BYTES, |text| text.len() as u64);
        if bytes > MAX_FILE_BYTES {
            return Err(io::Error::other("unpacked, it is past the limit of 1 GiB"));
        }
        found.push(Received {
            arrival: Arrival::Downloaded {
                is_late: Download::at(&name).is_some_and(|download| download.is_late),
            },
            name,
            modified: fs::metadata(path)?.modified()?,
            is_superseded: false,
            text: text.map_err(|error| error.to_string()),
        });
    }
    Ok(found)
}

/// The files at these paths and below them. One that cannot be read says why, and stops nothing.
pub fn receive(paths: &[PathBuf], encoding: Encoding) -> Result<Vec<Received>, PathError> {
    let mut found = Vec::new();
    for path in paths {
        if fs::metadata(path).map_err(cannot("read", path))?.is_dir() {
            let files = files::files_below_with(path, |name| former_name(name).is_some(), true)?;
            found.extend(
                files
                    .into_iter()
                    .map(|(name, path)| any_version(name, &path, encoding)),
            );
        } else if path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
        {
            found.extend(receive_archive(path, encoding).map_err(cannot("read", path))?);
        } else {
            found.push(received(
                path.to_string_lossy().into_owned(),
                path,
                encoding,
            ));
        }
    }
    Ok(found)
}

fn any_version(name: String, path: &Path, encoding: Encoding) -> Received {
    let (folder, own_name) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    let Some(former) = former_name(own_name) else {
        return received(name, path, encoding);
    };
    // It was copied when the next one came, with the time that it had.
    let copy = received(format!("{folder}{former}"), path, encoding);
    Received {
        is_superseded: true,
        arrival: Arrival::At(copy.modified),
        ..copy
    }
}

/// Without the earlier versions. Before the first student has come there may be no folder.
pub(super) fn receive_latest(folder: &Path) -> Result<Vec<Received>, PathError> {
    let files = if folder.exists() {
        files::files_below_with(folder, |_| false, true)?
    } else {
        Vec::new()
    };
    Ok(files
        .into_iter()
        .map(|(name, path)| received(name, &path, Encoding::UTF_8))
        .collect())
}

/// One student's place in a folder of hand-ins. Nothing here lists the folder, which students
/// may only be allowed to write to.
#[derive(Clone)]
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

    pub(super) fn hidden(&self, ending: &str) -> PathBuf {
        self.folder.join(format!(".{}.{ending}", self.name))
    }

    /// A new file, for its owner and the folder's group to read.
    pub(super) fn create(&self, path: &Path) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        platform::create_for_group(path)
    }

    fn write_hidden(
        &self,
        ending: &str,
        mut content: impl Read,
        time: SystemTime,
    ) -> io::Result<PathBuf> {
        let path = self.hidden(&format!("{}{ending}", Stamp::now()));
        let mut file = self.create(&path)?;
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
