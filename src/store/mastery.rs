//! What a check, a hint or a look at the solution adds to a student's progress.
//!
//! An exercise is mastered by a fresh variant that is right at the first check, with no help.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::lab::Slip;
use super::{Attempt, Latest, Mastery, Progress, Record, Stamp, Student};
use crate::tutor::course::{Course, Exercise};
use crate::tutor::{Mistake, Verdict};

/// So many failed checks give away as much as a hint does.
const FAILURES_AS_HELP: u32 = 3;
/// The times that are kept of one kind of mistake.
const MOST_TIMES: usize = 99;

/// A set of variants, as runs of numbers in order. It is stored as `0-17 40`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct Variants(Vec<(u64, u64)>);

impl Variants {
    fn of(runs: impl IntoIterator<Item = (u64, u64)>) -> Self {
        let joined = runs.into_iter().sorted().coalesce(|one, next| {
            match next.0 <= one.1.saturating_add(1) {
                true => Ok((one.0, one.1.max(next.1))),
                false => Err((one, next)),
            }
        });
        Self(joined.collect())
    }

    fn run_with(&self, variant: u64) -> Option<(u64, u64)> {
        self.0
            .iter()
            .copied()
            .find(|&(first, last)| (first..=last).contains(&variant))
    }
}

impl From<Variants> for String {
    fn from(variants: Variants) -> Self {
        let run = |(first, last)| {
            if first == last {
                format!("{first}")
            } else {
                format!("{first}-{last}")
            }
        };
        variants.0.into_iter().map(run).join(" ")
    }
}

impl TryFrom<String> for Variants {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let runs = text.split_whitespace().map(|run| {
            let (first, last) = run.split_once('-').unwrap_or((run, run));
            Ok((first.parse()?, last.parse()?))
        });
        runs.process_results(|runs| Self::of(runs))
    }
}

/// What is known of one exercise's variants.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tried {
    /// Those that have had a check, a hint or their solution shown.
    spent: Variants,
    last_spent: Stamp,
    /// The highest that the tutor has picked.
    dealt: u64,
    /// The variant that failed last, and how often it has.
    failures: Latest<(u64, u32)>,
}

impl Tried {
    pub(super) fn merge(self, other: Self) -> Self {
        Self {
            spent: Variants::of(self.spent.0.into_iter().chain(other.spent.0)),
            last_spent: self.last_spent.max(other.last_spent),
            dealt: self.dealt.max(other.dealt),
            failures: self.failures.merge(other.failures),
        }
    }

    /// The lowest variant above `seen` that has been neither dealt nor spent.
    pub fn next_fresh(&self, seen: u64) -> u64 {
        let next = self.dealt.max(seen).wrapping_add(1);
        self.spent
            .run_with(next)
            .map_or(next, |(_, last)| last.wrapping_add(1))
    }

    /// Where all variants have one answer, it must have had a day to be forgotten.
    fn is_fresh(&self, exercise: &Exercise, variant: u64) -> bool {
        let is_new = match exercise.has_one_answer() {
            true => self.last_spent.later_by(Stamp::DAY) < Stamp::now(),
            false => variant > 0,
        };
        is_new && self.spent.run_with(variant).is_none()
    }

    pub(super) fn failures_of(&self, variant: u64) -> u32 {
        let (last, count) = self.failures.value;
        if last == variant { count } else { 0 }
    }
}

/// When one kind of mistake was made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Made {
    /// The latest. A set merges without counting any twice.
    pub times: BTreeSet<Stamp>,
    /// Where it was made last.
    pub exercise: Latest<String>,
}

impl Made {
    pub(super) fn merge(mut self, other: Self) -> Self {
        self.times.extend(other.times);
        Self {
            times: self.times.into_iter().rev().take(MOST_TIMES).collect(),
            exercise: self.exercise.merge(other.exercise),
        }
    }
}

/// How one question has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Ending {
    Mastered,
    Solved,
    Helped,
    Shown,
    Wrong,
    Undecided,
    Blank,
}

impl Ending {
    pub fn is_right(self) -> bool {
        matches!(self, Self::Mastered | Self::Solved | Self::Helped)
    }
}

impl Student {
    fn add(&mut self, id: &str, record: Record, tried: Tried) {
        let mut change = Progress::default();
        change.add(id, record);
        change.tried.insert(id.to_owned(), tried);
        self.change(change);
        self.tell(id, |_| {});
    }

    fn spend(&mut self, id: &str, variant: u64, record: Record, failures: Latest<(u64, u32)>) {
        let spent = Variants::of([(variant, variant)]);
        self.add(
            id,
            record,
            Tried {
                spent,
                last_spent: Stamp::now(),
                dealt: 0,
                failures,
            },
        );
    }

    /// Picks a variant that the student has not met, above the one that they have `seen`.
    pub fn take_fresh_variant(&mut self, id: &str, seen: u64) -> u64 {
        let dealt = self.progress().tried(id).next_fresh(seen);
        self.add(
            id,
            Record::default(),
            Tried {
                dealt,
                ..Tried::default()
            },
        );
        dealt
    }

    /// After this, the variant can no longer master its exercise.
    pub fn note_known(&mut self, id: &str, variant: u64) {
        self.spend(id, variant, Record::seen_now(), Latest::default());
    }

    /// Format 1 kept no account of variants, so one that it had open in a solved exercise may be known.
    pub fn migrate_open_variant(&mut self, id: &str, variant: u64) {
        if self.progress().record(id).is_solved() && !self.progress().tried.contains_key(id) {
            self.note_known(id, variant);
        }
    }

    /// A revealed solution calls for practice, as a mistake does.
    pub fn note_shown(&mut self, id: &str, variant: u64) {
        let record = Record {
            best: Some(Mastery::Revealed),
            ..Record::wrong_now()
        };
        self.spend(id, variant, record, Latest::default());
    }

    /// An answer that is unfinished or cannot be read counts for nothing.
    pub fn note_mistake(
        &mut self,
        course: &Course,
        exercise: &Exercise,
        variant: u64,
        mistake: &Mistake,
    ) {
        if mistake.is_of_form() {
            return;
        }
        self.refresh();
        let (id, tried) = (exercise.id(), self.progress().tried(exercise.id()));
        let failures = (variant, tried.failures_of(variant).saturating_add(1));
        self.spend(
            id,
            variant,
            Record::wrong_now(),
            tried.failures.replaced_by(failures),
        );

        let kind = course
            .misconception_behind(id, mistake.code)
            .map_or(id, |known| &known.id);
        let made = Made {
            times: [Stamp::now()].into(),
            exercise: Latest::default().replaced_by(id.to_owned()),
        };
        self.change(Progress {
            mistakes: [(kind.to_owned(), made)].into(),
            ..Progress::default()
        });
        self.tell(id, |presence| {
            presence.mistake = Some(Slip {
                code: mistake.code,
                reason: mistake.reason.clone(),
            })
        });
    }

    /// Records a verdict on a whole answer.
    pub fn note_verdict(
        &mut self,
        course: &Course,
        exercise: &Exercise,
        attempt: &Attempt,
        verdict: &Verdict,
    ) -> Ending {
        if verdict.correct() == Some(true) {
            return self.note_right(exercise, attempt, verdict);
        }
        self.record(exercise.id(), Record::seen_now());
        match verdict.mistakes().find(|mistake| !mistake.is_of_form()) {
            Some(mistake) => self.note_mistake(course, exercise, attempt.variant, mistake),
            None if verdict.correct().is_none() => return Ending::Undecided,
            None if attempt.answer.is_blank() => return Ending::Blank,
            None => {}
        }
        Ending::Wrong
    }

    fn note_right(&mut self, exercise: &Exercise, attempt: &Attempt, verdict: &Verdict) -> Ending {
        self.refresh();
        let (tried, now) = (self.progress().tried(exercise.id()), Stamp::now());
        let failures = tried.failures_of(attempt.variant);
        let was_helped =
            failures >= FAILURES_AS_HELP || attempt.hints.iter().any(|&given| given > 0);
        let is_clean = !(attempt.revealed || was_helped || attempt.was_wrong || failures > 0);
        let is_mastered = is_clean && tried.is_fresh(exercise, attempt.variant);
        let (best, ending) = match (attempt.revealed, was_helped) {
            (true, _) => (Mastery::Revealed, Ending::Shown),
            (false, true) => (Mastery::SolvedWithHints, Ending::Helped),
            (false, false) if is_mastered => (Mastery::Solved, Ending::Mastered),
            (false, false) => (Mastery::Solved, Ending::Solved),
        };
        let when = |holds: bool| if holds { now } else { Stamp::default() };
        let record = Record {
            best: Some(best),
            at_par: best == Mastery::Solved && verdict.has_par() && verdict.is_at_par(),
            last_clean: when(is_clean),
            first_mastered: when(is_mastered),
            last_mastered: when(is_mastered),
            ..Record::seen_now()
        };
        self.spend(exercise.id(), attempt.variant, record, Latest::default());
        ending
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::Random;

    #[test]
    fn a_set_of_variants_holds_just_what_was_put_in_and_comes_back_from_its_text() {
        let random = &mut Random::new(1);
        for _ in 0..100 {
            let put: BTreeSet<_> = (0..random.below(20))
                .map(|_| random.below(30) as u64)
                .chain([u64::MAX])
                .collect();
            let spent = put.iter().fold(Variants::default(), |set, &one| {
                Variants::of(set.0.into_iter().chain([(one, one)]))
            });
            assert_eq!(
                Variants::try_from(String::from(spent.clone())).as_ref(),
                Ok(&spent)
            );
            let tried = Tried {
                spent,
                ..Tried::default()
            };
            for seen in 0..32 {
                assert_eq!(
                    Some(tried.next_fresh(seen)),
                    (seen + 1..).find(|variant| !put.contains(variant))
                );
            }
        }
    }
}
