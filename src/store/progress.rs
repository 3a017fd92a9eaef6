//! How far a student is in one course.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Document, Latest, Stamp};

/// How an item was finished, from the least to the best. A lesson that was read counts as solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mastery {
    Revealed,
    SolvedWithHints,
    Solved,
}

/// Every field only ever rises, so more practice never lowers it and merging is a maximum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub best: Option<Mastery>,
    /// Whether a right answer of the student's own was no larger than par.
    pub at_par: bool,
    pub last_seen: Stamp,
    pub last_wrong: Stamp,
    /// When it was last solved with no mistake, hint or solution on the way.
    pub last_clean: Stamp,
}

impl Record {
    pub fn seen_now() -> Self {
        Self {
            last_seen: Stamp::now(),
            ..Self::default()
        }
    }

    /// A revealed solution also calls for practice, as a mistake does.
    pub fn revealed_now() -> Self {
        Self {
            best: Some(Mastery::Revealed),
            ..Self::wrong_now()
        }
    }

    pub fn wrong_now() -> Self {
        Self {
            last_wrong: Stamp::now(),
            ..Self::seen_now()
        }
    }

    pub fn merge(self, other: Self) -> Self {
        Self {
            best: self.best.max(other.best),
            at_par: self.at_par || other.at_par,
            last_seen: self.last_seen.max(other.last_seen),
            last_wrong: self.last_wrong.max(other.last_wrong),
            last_clean: self.last_clean.max(other.last_clean),
        }
    }

    pub fn is_solved(&self) -> bool {
        self.best > Some(Mastery::Revealed)
    }

    /// The word that JSON uses.
    pub fn status(&self) -> &'static str {
        match self.best {
            Some(Mastery::Solved) => "solved",
            Some(Mastery::SolvedWithHints) => "solved_with_hints",
            Some(Mastery::Revealed) => "revealed",
            None if self.last_seen.is_never() => "new",
            None => "started",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// The id of the item that was open last.
    pub place: Latest<Option<String>>,
    /// By id. Those of items that the course no longer has are kept.
    pub records: BTreeMap<String, Record>,
}

impl Progress {
    pub fn record(&self, id: &str) -> Record {
        self.records.get(id).copied().unwrap_or_default()
    }

    pub fn add(&mut self, id: &str, record: Record) {
        let merged = self.record(id).merge(record);
        self.records.insert(id.to_owned(), merged);
    }
}

impl Document for Progress {
    fn merge(mut self, other: Self) -> Self {
        for (id, record) in other.records {
            self.add(&id, record);
        }
        self.place = self.place.merge(other.place);
        self
    }
}
