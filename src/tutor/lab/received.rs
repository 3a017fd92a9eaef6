//! The files that came in: whose each is, and which of a student's count.

use std::cmp::Reverse;
use std::time::SystemTime;

use itertools::Itertools;

use super::{HandIn, Lab, digest};
use crate::format::ReadError;

/// A file among the hand-ins.
pub struct Received {
    /// Its path below the folder of hand-ins; for an earlier version, the path that it had.
    pub name: String,
    pub modified: SystemTime,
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
    pub time: SystemTime,
}

impl Receipt {
    pub fn time_as_text(&self) -> String {
        // The formatter fails on times outside these bounds, and a file can have any.
        let latest = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(250_000_000_000);
        humantime::format_rfc3339_seconds(self.time.clamp(SystemTime::UNIX_EPOCH, latest))
            .to_string()
    }
}

impl std::fmt::Display for Receipt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let time = self.time_as_text().replace('T', " ").replace('Z', " UTC");
        write!(f, "{}, {time}", self.code)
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
            time: self.modified,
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

    /// The student that a folder or the file is named after.
    fn named_after(&self, lab: &Lab) -> Option<usize> {
        self.name.rsplit(['/', '\\']).find_map(|step| {
            let stems = step
                .match_indices('.')
                .map(|(at, _)| &step[..at])
                .chain([step]);
            stems.rev().find_map(|stem| lab.student_called(stem))
        })
    }

    /// Whose the file is: the student that it names, else the one that it is named after.
    pub(super) fn owner(&self, lab: &Lab) -> Result<usize, String> {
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
