//! What every job returns.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use super::Result;
use crate::draw::{aligned, printable_lines};
use crate::engine::budget::Outcome;

/// How a job ended. The numbers are the commands' exit statuses, and the greater is the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Done, or the answer is yes.
    Yes = 0,
    /// The answer is no: none exists, not equivalent, not complete.
    No = 1,
    /// The budget ran out, so the answer or a part of it is open.
    GaveUp = 3,
}

impl Status {
    /// JSON's word for a search that ended so.
    pub fn keyword(self) -> &'static str {
        match self {
            Status::Yes => "found",
            Status::No => "absent",
            Status::GaveUp => "gave_up",
        }
    }

    /// JSON's word where the answer is yes if a search finds no witness against it.
    pub(super) fn keyword_of_witness(self) -> &'static str {
        match self {
            Status::Yes => Status::No.keyword(),
            Status::No => Status::Yes.keyword(),
            Status::GaveUp => self.keyword(),
        }
    }

    /// For a job that has no answer but "done".
    pub(super) fn done_unless(gave_up: bool) -> Self {
        if gave_up { Status::GaveUp } else { Status::Yes }
    }
}

/// `None` is undecided.
impl From<Option<bool>> for Status {
    fn from(answer: Option<bool>) -> Self {
        answer.map_or(Status::GaveUp, Status::from)
    }
}

impl From<bool> for Status {
    fn from(answer: bool) -> Self {
        if answer { Status::Yes } else { Status::No }
    }
}

impl<T, Proof> From<&Outcome<T, Proof>> for Status {
    fn from(outcome: &Outcome<T, Proof>) -> Self {
        match outcome {
            Outcome::Found(_) => Status::Yes,
            Outcome::Absent(_) => Status::No,
            Outcome::GaveUp(_) => Status::GaveUp,
        }
    }
}

/// The result of a job, for people and for programs.
pub trait Report {
    /// The JSON keys that are there, as null, even if the job gave up before it had a report.
    const KEYS: &[&str] = &[];

    /// How the job ended. A report that streams knows it only once it is written.
    fn status(&self) -> Status {
        Status::Yes
    }

    /// What is said beside the result, such as a cost or a piece of advice.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// Writes the result as the command prints it.
    fn write(&self, out: &mut impl Write) -> Result<()>;

    /// The object that the command prints with `--json`.
    fn json(&self) -> Result<impl Serialize>;

    /// What [`write`](Self::write) writes.
    fn text(&self) -> Result<String> {
        let mut bytes = Vec::new();
        self.write(&mut bytes)?;
        Ok(String::from_utf8(bytes).map_err(io::Error::other)?)
    }
}

/// Writing text for people, with the control characters of any names in it escaped.
pub(crate) trait Lines: Write {
    fn line(&mut self, text: impl Display) -> io::Result<()> {
        writeln!(self, "{}", printable_lines(&text.to_string()))
    }

    fn table<S: AsRef<str>>(
        &mut self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = S>>,
    ) -> io::Result<()> {
        self.write_all(aligned(rows).as_bytes())
    }

    fn headed_table<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> io::Result<()> {
        self.table([headings.map(String::from)].into_iter().chain(rows))
    }
}

impl<W: Write> Lines for W {}

/// The first `most` items, and then a line that counts the rest.
pub(super) fn first_few(
    items: impl ExactSizeIterator<Item = String>,
    most: usize,
) -> impl Iterator<Item = String> {
    let rest = items.len().checked_sub(most).filter(|&rest| rest > 0);
    items
        .take(most)
        .chain(rest.map(|rest| format!("and {rest} more; `--json` lists all")))
}

/// A JSON array that is made as it is written, since it may have millions of items.
pub(super) struct Streamed<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_seq(self.0())
    }
}

/// Adds the keys of one JSON object to another.
pub(super) fn merge(object: &mut serde_json::Value, more: serde_json::Value) {
    if let (Some(object), serde_json::Value::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
}
