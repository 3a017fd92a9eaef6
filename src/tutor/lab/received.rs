//! The files that came in: whose each is, and which of a student's count.

use std::cmp::Reverse;
use std::time::SystemTime;

use itertools::Itertools;

use super::{Download, HandIn, Lab, Moment, digest, roughly};
use crate::format::ReadError;

/// When a file has reached the lecturer's side. Nothing in its text has a say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    At(SystemTime),
    /// A platform took it in, and the file's time is only that of the download.
    Downloaded {
        is_late: bool,
    },
}

/// A file among the hand-ins.
pub struct Received {
    /// Its path below the folder of hand-ins; for an earlier version, the path that it had.
    pub name: String,
    pub modified: SystemTime,
    pub arrival: Arrival,
    /// Whether a later hand-in has taken its place.
    pub is_superseded: bool,
    /// Or why it could not be read.
    pub text: Result<String, String>,
}

/// What a student is told on handing in, and what their feedback repeats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// The start of the file's SHA-256 sum.
    pub code: String,
    pub time: Moment,
}

impl std::fmt::Display for Receipt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {}", self.code, self.time)
    }
}

/// Whom a file's name points to, from the most trusted to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NamedAfter {
    Owner,
    Nobody,
    Another,
}

/// A file that can be read, and is for this lab.
pub(super) struct Version<'a> {
    pub file: &'a Received,
    pub hand_in: HandIn<'a>,
}

impl Received {
    pub fn receipt(&self) -> Receipt {
        Receipt {
            code: digest(self.text.as_deref().unwrap_or_default(), 12),
            time: Moment::in_utc(self.modified),
        }
    }

    fn hand_in(&self) -> Result<HandIn<'_>, String> {
        let text = self
            .text
            .as_ref()
            .map_err(|why| format!("{}: {why}", self.name))?;
        HandIn::read(text).map_err(|error| self.explain(&error))
    }

    pub(super) fn explain(&self, error: &ReadError) -> String {
        error.render(&self.name, self.text.as_deref().unwrap_or_default())
    }

    /// How it is late, if it is.
    pub fn lateness(&self, deadline: Option<Moment>) -> Option<String> {
        match (self.arrival, deadline) {
            (Arrival::At(time), Some(deadline)) => {
                let over = time
                    .duration_since(deadline.time())
                    .ok()
                    .filter(|over| !over.is_zero())?;
                Some(format!(
                    "it came at {}, {} after {deadline}",
                    deadline.zoning(time),
                    roughly(over)
                ))
            }
            (Arrival::Downloaded { is_late: true }, _) => {
                Some("the platform has marked it as late".to_owned())
            }
            _ => None,
        }
    }

    /// The student that a platform says has uploaded it, else that a folder or the file is named after.
    pub(super) fn named_after(&self, lab: &Lab) -> Option<usize> {
        let uploader = Download::at(&self.name).and_then(|download| download.uploader(lab));
        uploader.or_else(|| lab.student_in_path(&self.name))
    }

    /// Whose the file is: the student that it names, else the one that it is named after.
    fn owner(&self, lab: &Lab) -> Result<usize, String> {
        let hand_in = self.hand_in();
        let claimed = hand_in.as_ref().ok().and_then(HandIn::student);
        let found = claimed.and_then(|name| lab.student_called(name));
        found
            .or_else(|| self.named_after(lab))
            .ok_or_else(|| match (claimed, &hand_in) {
                (Some(name), _) => format!("{}: `{name}` is not on the roster", self.name),
                (None, Ok(_)) => format!("{}: it has no `student:` line", self.name),
                (None, Err(why)) => why.clone(),
            })
    }
}

/// The files that came in, by whose they are.
pub struct Sorted<'a> {
    /// In the roster's order.
    pub by_student: Vec<Vec<&'a Received>>,
    /// Those that belong to nobody on the roster, each with why.
    pub strays: Vec<String>,
}

impl<'a> Sorted<'a> {
    pub fn of(lab: &Lab, received: &'a [Received]) -> Self {
        let (mut by_student, mut strays) = (vec![Vec::new(); lab.assignments.len()], Vec::new());
        for file in received {
            match file.owner(lab) {
                Ok(student) => by_student[student].push(file),
                Err(_) if file.is_superseded => {}
                Err(why) => strays.push(why),
            }
        }
        Self { by_student, strays }
    }

    /// The file that marking would take for a student's hand-in, and what it would flag in their files.
    pub fn hand_in_of(&self, lab: &Lab, student: usize) -> (Option<&'a Received>, Vec<Flag>) {
        let mut flags = Vec::new();
        let versions = versions(lab, student, &self.by_student[student], &mut flags);
        (versions.first().map(|version| version.file), flags)
    }
}

/// The versions of a student's work that count. The first is the hand-in, and each later one only
/// fills what those before it leave open. Anyone can write `student:` in a file, so where a file
/// is named after the student, no other counts.
pub(super) fn versions<'a>(
    lab: &Lab,
    student: usize,
    files: &[&'a Received],
    flags: &mut Vec<Flag>,
) -> Vec<Version<'a>> {
    let assignment = &lab.assignments[student];
    let naming = |file: &Received| match file.named_after(lab) {
        Some(named) if named == student => NamedAfter::Owner,
        Some(_) => NamedAfter::Another,
        None => NamedAfter::Nobody,
    };
    let mut readable = Vec::new();
    for &file in files {
        let checked = file.hand_in().and_then(|hand_in| {
            let owned = hand_in.check_owner(assignment);
            owned
                .map(|()| hand_in)
                .map_err(|error| file.explain(&error))
        });
        match checked {
            Ok(hand_in) => readable.push(Version { file, hand_in }),
            Err(_) if file.is_superseded => {}
            Err(why) => flags.push(Flag::new("damaged", why)),
        }
    }
    readable.sort_by_cached_key(|Version { file, hand_in }| {
        let age = Reverse((file.modified, &file.name));
        (hand_in.is_collected, naming(file), file.is_superseded, age)
    });
    let Some(first) = readable.first() else {
        flags.extend(
            files
                .is_empty()
                .then(|| Flag::new("missing", "no hand-in was found")),
        );
        return readable;
    };
    let (name, trusted) = (&first.file.name, naming(first.file));
    let others = readable[1..].iter();
    let others = others.filter(|other| !other.file.is_superseded && !other.hand_in.is_collected);
    let others = others.map(|other| &other.file.name).join(", ");
    if !others.is_empty() {
        flags.push(Flag::new(
            "doubled",
            format!("{name} was marked, and not {others}"),
        ));
    }
    if trusted == NamedAfter::Another {
        flags.push(Flag::new(
            "misnamed",
            format!("{name} is named after another student"),
        ));
    }
    if let Err(error) = first.hand_in.check_sections(assignment) {
        flags.push(Flag::new("damaged", first.file.explain(&error)));
    }
    readable.retain(|version| version.hand_in.is_collected || naming(version.file) == trusted);
    readable
}

/// Something that the lecturer should look at.
pub struct Flag {
    /// For the gradebook.
    pub word: &'static str,
    pub details: String,
}

impl Flag {
    pub(super) fn new(word: &'static str, details: impl Into<String>) -> Self {
        let details = details.into();
        Self { word, details }
    }
}
