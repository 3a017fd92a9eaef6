//! How far a student is in one course.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::mastery::{Made, Tried};
use super::practice::{Purpose, Sitting};
use super::{Document, Latest, Stamp};
use crate::tutor::course::{Course, Item};

/// How an item was finished, from the least to the best. A lesson that was read counts as solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mastery {
    Revealed,
    SolvedWithHints,
    Solved,
}

/// Every field moves one way only, so more practice never lowers it and any two can be merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub best: Option<Mastery>,
    /// Whether a right answer of the student's own was no larger than par.
    pub at_par: bool,
    pub last_seen: Stamp,
    pub last_wrong: Stamp,
    /// When it was last solved with no mistake, hint or solution on the way.
    pub last_clean: Stamp,
    #[serde(default, skip_serializing_if = "Stamp::is_never")]
    pub first_mastered: Stamp,
    #[serde(default, skip_serializing_if = "Stamp::is_never")]
    pub last_mastered: Stamp,
}

impl Record {
    pub fn seen_now() -> Self {
        Self {
            last_seen: Stamp::now(),
            ..Self::default()
        }
    }

    pub fn wrong_now() -> Self {
        Self {
            last_wrong: Stamp::now(),
            ..Self::seen_now()
        }
    }

    pub fn merge(self, other: Self) -> Self {
        let firsts = [self.first_mastered, other.first_mastered];
        Self {
            best: self.best.max(other.best),
            at_par: self.at_par || other.at_par,
            last_seen: self.last_seen.max(other.last_seen),
            last_wrong: self.last_wrong.max(other.last_wrong),
            last_clean: self.last_clean.max(other.last_clean),
            first_mastered: firsts
                .into_iter()
                .filter(|first| !first.is_never())
                .min()
                .unwrap_or_default(),
            last_mastered: self.last_mastered.max(other.last_mastered),
        }
    }

    pub fn is_mastered(&self) -> bool {
        !self.last_mastered.is_never()
    }

    /// When a mastered exercise is to be done again: at once after a mistake, and else after twice
    /// the time for which it has been known without one. So cramming lengthens nothing.
    pub fn due(&self) -> Option<Stamp> {
        const LONGEST_DAYS: u32 = 180;
        let known_for = self
            .last_mastered
            .since(self.first_mastered.max(self.last_wrong));
        let interval = (2 * known_for).clamp(Stamp::DAY, LONGEST_DAYS * Stamp::DAY);
        self.is_mastered()
            .then(|| match self.last_wrong > self.last_mastered {
                true => self.last_wrong,
                false => self.last_mastered.later_by(interval),
            })
    }

    pub fn is_due(&self) -> bool {
        self.due().is_some_and(|due| due < Stamp::now())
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
    /// By exercise.
    #[serde(default)]
    pub(super) tried: BTreeMap<String, Tried>,
    /// By misconception, or by exercise where the course names none.
    #[serde(default)]
    pub(super) mistakes: BTreeMap<String, Made>,
    #[serde(default)]
    pub(super) sittings: BTreeMap<Purpose, Latest<Sitting>>,
}

/// How many of the exercises that count are in each state.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    /// Without help.
    pub solved: usize,
    pub solved_with_hints: usize,
    pub revealed: usize,
    pub mastered: usize,
    pub due: usize,
    pub medals: usize,
    pub total: usize,
}

impl Tally {
    /// With help or without.
    pub fn done(self) -> usize {
        self.solved + self.solved_with_hints
    }
}

fn merge_by_key<K: Ord, V: Default>(
    into: &mut BTreeMap<K, V>,
    other: BTreeMap<K, V>,
    merge: fn(V, V) -> V,
) {
    for (key, value) in other {
        let known = into.entry(key).or_default();
        *known = merge(std::mem::take(known), value);
    }
}

impl Progress {
    /// Of one chapter, or of all.
    pub fn tally(&self, course: &Course, chapter: Option<usize>) -> Tally {
        let mut tally = Tally::default();
        for (item, exercise) in course.exercises() {
            if exercise.counts() && chapter.is_none_or(|chapter| item.chapter == chapter) {
                let record = self.record(&item.id);
                tally.solved += usize::from(record.best == Some(Mastery::Solved));
                tally.solved_with_hints +=
                    usize::from(record.best == Some(Mastery::SolvedWithHints));
                tally.revealed += usize::from(record.best == Some(Mastery::Revealed));
                tally.mastered += usize::from(record.is_mastered());
                tally.due += usize::from(record.is_due());
                tally.medals += usize::from(self.has_medal(item));
                tally.total += 1;
            }
        }
        tally
    }

    /// Whether the exercise has a par, and the student has met it without help.
    pub fn has_medal(&self, item: &Item) -> bool {
        self.record(&item.id).at_par
            && item
                .exercise()
                .is_some_and(|exercise| exercise.may_have_par())
    }

    pub fn tried(&self, id: &str) -> Tried {
        self.tried.get(id).cloned().unwrap_or_default()
    }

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
        merge_by_key(&mut self.records, other.records, Record::merge);
        merge_by_key(&mut self.tried, other.tried, Tried::merge);
        merge_by_key(&mut self.mistakes, other.mistakes, Made::merge);
        merge_by_key(&mut self.sittings, other.sittings, Latest::merge);
        self.place = self.place.merge(other.place);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(number: u32) -> Stamp {
        Stamp::default().later_by((1000 + number) * Stamp::DAY)
    }

    fn mastered_on(stamp: Stamp) -> Record {
        Record {
            first_mastered: stamp,
            last_mastered: stamp,
            ..Record::default()
        }
    }

    #[test]
    fn intervals_grow_with_each_review_and_start_again_after_a_mistake() {
        let mut record = mastered_on(day(0));
        for due in [1, 3, 9, 27, 81, 243, 423].map(day) {
            assert_eq!(record.due(), Some(due));
            record = mastered_on(due).merge(record);
        }
        record = record.merge(Record {
            last_wrong: day(430),
            ..Record::default()
        });
        assert_eq!(record.due(), Some(day(430)));
        assert_eq!(
            record
                .merge(mastered_on(day(430).later_by(Stamp::DAY / 2)))
                .due(),
            Some(day(431).later_by(Stamp::DAY / 2))
        );
    }
}
