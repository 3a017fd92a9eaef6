//! What a student's tutor tells the lecturer, through two hidden files in the folder of hand-ins.
//!
//! One is empty. Its time is when the assignment was first opened, and a running tutor holds a lock
//! on it, which the system drops however the tutor ends. The other says what the student is doing.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::hand_ins::{Inbox, arrival_time, read_hand_in};
use crate::format::Encoding;
use crate::store::versioned::{decode, encode};
use crate::store::{Stamp, files};
use crate::tutor::{Answer, Code};

/// What students are told of it.
pub const WHAT_IS_SEEN: &str = "Your lecturer can see that you are here, which exercise you are on, your failed checks, and your answer as you type it.";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// The one that was open last.
    pub exercise: Option<String>,
    pub since: Stamp,
    pub last_change: Stamp,
    pub is_solved: bool,
    pub failed_checks: u32,
    pub mistake: Option<Slip>,
    pub answer: Answer,
    /// Of all exercises.
    pub solved: usize,
}

/// The last mistake on the open exercise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slip {
    pub code: Code,
    pub reason: String,
}

/// The student's end.
#[derive(Clone)]
pub struct Beacon {
    inbox: Inbox,
    begun: Arc<File>,
}

impl Beacon {
    /// Notes that the assignment is begun, unless it was before.
    pub fn light(inbox: &Inbox) -> io::Result<Self> {
        let path = inbox.begun_path();
        let begun = match inbox.create(&path) {
            Err(error)
                if error.kind() == io::ErrorKind::AlreadyExists && !files::is_special(&path) =>
            {
                File::options().append(true).open(&path)
            }
            created => created,
        };
        let beacon = Self {
            inbox: inbox.clone(),
            begun: Arc::new(begun?),
        };
        beacon.hold();
        Ok(beacon)
    }

    /// It fails while the lecturer looks, or the student has another tutor, so it is tried at each change.
    fn hold(&self) {
        let _ = self.begun.try_lock();
    }

    /// What the last tutor has left.
    pub fn last_told(&self) -> Presence {
        self.inbox.presence().ok().flatten().unwrap_or_default()
    }

    pub fn tell(&self, presence: &Presence) -> io::Result<()> {
        self.hold();
        let new = self.inbox.hidden(&format!("{}.part", Stamp::now()));
        let written = encode(presence, &mut self.inbox.create(&new)?)
            .and_then(|()| fs::rename(&new, self.inbox.presence_path()));
        written.inspect_err(|_| drop(fs::remove_file(&new)))
    }
}

/// The lecturer's end.
impl Inbox {
    fn begun_path(&self) -> PathBuf {
        self.hidden("begun")
    }

    fn presence_path(&self) -> PathBuf {
        self.hidden("now")
    }

    /// When the student first opened the assignment.
    pub fn begun(&self) -> Option<SystemTime> {
        arrival_time(&self.begun_path())
    }

    pub(super) fn is_connected(&self) -> bool {
        files::open_ordinary(&self.begun_path())
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    }

    /// The error says how the file is damaged.
    pub(super) fn presence(&self) -> Result<Option<Presence>, String> {
        let path = self.presence_path();
        let damaged = |why: &dyn std::fmt::Display| format!("{}: {why}", path.display());
        match files::open_ordinary(&path).and_then(|file| read_hand_in(file, Encoding::UTF_8)) {
            Ok(text) => decode(text.as_bytes())
                .map(Some)
                .map_err(|why| damaged(&why)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(damaged(&error)),
        }
    }
}
