//! A half-done exercise.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Document, Stamp};
use crate::tutor::{Answer, Instance};

/// One variant, and the work on it so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub variant: u64,
    pub instance: Instance,
    pub answer: Answer,
    /// By its name, what each working sheet holds.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sheets: BTreeMap<String, String>,
    /// The part that is open.
    pub part: usize,
    /// By part, how many hints were given.
    pub hints: Vec<usize>,
    pub revealed: bool,
    pub was_wrong: bool,
}

impl Attempt {
    pub fn new(variant: u64, instance: Instance) -> Self {
        Self {
            variant,
            instance,
            answer: Answer::default(),
            sheets: BTreeMap::new(),
            part: 0,
            hints: Vec::new(),
            revealed: false,
            was_wrong: false,
        }
    }

    /// Whether nothing is written, in the answer or on a sheet.
    pub fn is_blank(&self) -> bool {
        self.answer.is_blank() && self.sheets.is_empty()
    }

    /// Help that was seen on this variant stays seen, whatever is undone or merged.
    pub fn remember_help_of(&mut self, other: &Attempt) {
        if self.instance != other.instance {
            return;
        }
        self.revealed |= other.revealed;
        self.was_wrong |= other.was_wrong;
        self.hints
            .resize(self.hints.len().max(other.hints.len()), 0);
        for (mine, &theirs) in self.hints.iter_mut().zip(&other.hints) {
            *mine = theirs.max(*mine);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub attempt: Attempt,
    /// Unfinished variants, and what another tutor wrote at the same time. Undo brings them back.
    pub set_aside: Vec<Attempt>,
    saved: Stamp,
    /// When the line of changes that led here was taken up, which also tells it from others.
    begun: Stamp,
    /// The latest stored draft that this line had seen.
    builds_on: Stamp,
}

impl Draft {
    const MOST_SET_ASIDE: usize = 20;

    pub fn new(attempt: Attempt) -> Self {
        Self {
            attempt,
            set_aside: Vec::new(),
            saved: Stamp::now(),
            begun: Stamp::now(),
            builds_on: Stamp::default(),
        }
    }

    pub(super) fn saved(&self) -> Stamp {
        self.saved
    }

    /// Starts a new line of changes on a draft that was read from disk.
    pub(super) fn taken_up(mut self) -> Self {
        (self.builds_on, self.begun) = (self.saved, Stamp::now());
        self
    }

    /// Keeps the answer as it stands among those that undo can bring back.
    pub(super) fn set_aside(&mut self) {
        if !self.attempt.is_blank() && !self.set_aside.contains(&self.attempt) {
            self.set_aside.push(self.attempt.clone());
        }
    }

    pub(super) fn change_to(&mut self, attempt: Attempt) {
        (self.attempt, self.saved) = (attempt, Stamp::after(self.saved));
    }
}

impl Document for Draft {
    fn merge(self, other: Self) -> Self {
        let (older, mut newer) = match self.saved <= other.saved {
            true => (self, other),
            false => (other, self),
        };
        newer.attempt.remember_help_of(&older.attempt);
        let is_superseded = older.begun == newer.begun || older.saved <= newer.builds_on;
        let rival = (!is_superseded && !older.attempt.is_blank()).then_some(older.attempt);
        for attempt in older.set_aside.into_iter().chain(rival) {
            if attempt != newer.attempt && !newer.set_aside.contains(&attempt) {
                newer.set_aside.push(attempt);
            }
        }
        let excess = newer.set_aside.len().saturating_sub(Self::MOST_SET_ASIDE);
        newer.set_aside.drain(..excess);
        newer
    }
}
