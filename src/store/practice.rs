//! A sitting of practice or a mock exam: which questions it has, and how each has ended.

use std::cmp::Reverse;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Attempt, Ending, Progress, Record, Stamp, Student};
use crate::engine::random::Random;
use crate::tutor::course::{Course, Exercise};

pub const EXAM_QUESTIONS: usize = 10;
pub const EXAM_TIME: Duration = Duration::from_secs(40 * 60);

/// A student has at most one sitting of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Practice,
    Exam,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sitting {
    pub title: String,
    pub questions: Vec<Asked>,
    pub begun: Stamp,
    /// While an exam is not marked: when its time is up.
    pub ends: Option<Stamp>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Asked {
    pub exercise: String,
    pub variant: u64,
    pub ending: Option<Ending>,
    /// What marking found.
    pub finding: String,
}

/// One question of a sitting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    pub purpose: Purpose,
    pub index: usize,
}

impl Seat {
    /// No exercise has a dot in its id, so work in a sitting never replaces that in the course.
    pub fn draft(self) -> String {
        let purpose = if self.purpose == Purpose::Exam {
            "exam"
        } else {
            "practice"
        };
        format!("{purpose}.{}", self.index)
    }
}

impl Sitting {
    /// The first question that is still to be answered.
    pub fn first_open(&self) -> Option<usize> {
        self.questions
            .iter()
            .position(|asked| matches!(asked.ending, None | Some(Ending::Wrong)))
    }

    /// Zero once the time is up; `None` unless it is an exam that is not marked.
    pub fn time_left(&self) -> Option<Duration> {
        Some(self.ends?.since(Stamp::now()))
    }
}

/// The exercises that count, by position, each with its record.
fn counted<'a>(
    course: &'a Course,
    progress: &'a Progress,
) -> impl Iterator<Item = (usize, &'a Exercise, Record)> + Clone {
    course
        .items
        .iter()
        .enumerate()
        .filter_map(|(position, item)| {
            let exercise = item.exercise().filter(|exercise| exercise.counts())?;
            Some((position, exercise, progress.record(&item.id)))
        })
}

/// Up to `length` exercises, from one chapter or else from all that the student has met. They come
/// in turn from what went wrong lately, what is due, and what was solved last but is not mastered.
pub fn most_needed(
    course: &Course,
    progress: &Progress,
    chapter: Option<usize>,
    length: usize,
) -> Vec<usize> {
    let now = Stamp::now();
    let known = counted(course, progress).filter(|(position, exercise, record)| {
        // Asking again at once what has one answer tests nothing.
        let is_known = exercise.has_one_answer()
            && record.is_solved()
            && now.since(record.last_seen) < Stamp::DAY;
        !is_known
            && chapter.map_or(!record.last_seen.is_never(), |chapter| {
                course.items[*position].chapter == chapter
            })
    });
    let known = known
        .map(|(position, _, record)| (position, record))
        .collect_vec();
    let having = |holds: fn(&Record) -> bool| known.iter().filter(move |(_, record)| holds(record));
    let wrong = having(|record| record.last_wrong > record.last_clean)
        .sorted_by_key(|(_, record)| Reverse(record.last_wrong));
    let due = having(Record::is_due).sorted_by_key(|(_, record)| record.due());
    let unmastered = having(|record| record.is_solved() && !record.is_mastered())
        .sorted_by_key(|(position, _)| Reverse(*position));
    let in_turn = [wrong, due, unmastered]
        .map(Iterator::enumerate)
        .into_iter()
        .kmerge_by(|one, other| one.0 < other.0);
    let rest = known.iter().sorted_by_key(|(_, record)| record.due());
    let needed = in_turn
        .map(|(_, needed)| needed)
        .chain(rest)
        .map(|&(position, _)| position);
    let once = needed.unique().collect_vec();
    let varies = |&position: &usize| {
        !course.items[position]
            .exercise()
            .is_some_and(Exercise::has_one_answer)
    };
    let again = once.iter().copied().filter(varies).cycle();
    once.iter().copied().chain(again).take(length).collect()
}

/// A paper that takes the chapters in turn: those in which something is solved, or else all.
pub fn exam_paper(course: &Course, progress: &Progress, random: &mut Random) -> Vec<usize> {
    let chapter = |position: usize| course.items[position].chapter;
    let solved = counted(course, progress).filter(|(.., record)| record.is_solved());
    let begun = solved
        .map(|(position, ..)| chapter(position))
        .unique()
        .collect_vec();
    let fitting = counted(course, progress).filter(|(position, exercise, _)| {
        !exercise.needs_feedback() && (begun.is_empty() || begun.contains(&chapter(*position)))
    });
    let mut positions = fitting.map(|(position, ..)| position).collect_vec();
    random.shuffle(&mut positions);
    let mut taken = vec![0; course.chapters.len()];
    let turns = positions.into_iter().map(|position| {
        taken[chapter(position)] += 1;
        (taken[chapter(position)], position)
    });
    let in_turn = turns
        .sorted_by_key(|&(turn, _)| turn)
        .map(|(_, position)| position);
    in_turn.take(EXAM_QUESTIONS).sorted().collect()
}

impl Student {
    pub fn sitting(&self, purpose: Purpose) -> Option<&Sitting> {
        Some(&self.progress().sittings.get(&purpose)?.value)
    }

    /// The work on a question. The draft of its seat may still be that of an earlier sitting.
    pub fn attempt_at(&mut self, seat: Seat) -> Option<Attempt> {
        let begun = self.sitting(seat.purpose)?.begun;
        let draft = self
            .draft(&seat.draft())
            .filter(|draft| draft.saved() > begun)?;
        Some(draft.attempt.clone())
    }

    fn set_sitting(&mut self, purpose: Purpose, sitting: Sitting) {
        let before = self
            .progress()
            .sittings
            .get(&purpose)
            .cloned()
            .unwrap_or_default();
        self.change(Progress {
            sittings: [(purpose, before.replaced_by(sitting))].into(),
            ..Progress::default()
        });
    }

    /// Starts a sitting with a fresh variant of each of these exercises, in place of the last one.
    pub fn begin_sitting(
        &mut self,
        course: &Course,
        purpose: Purpose,
        title: String,
        positions: &[usize],
    ) {
        let mut ask = |position: &usize| {
            let exercise = course.items[*position].id.clone();
            let seen = self
                .draft(&exercise)
                .map_or(0, |draft| draft.attempt.variant);
            let variant = self.take_fresh_variant(&exercise, seen);
            Asked {
                exercise,
                variant,
                ending: None,
                finding: String::new(),
            }
        };
        let questions = positions.iter().map(&mut ask).collect();
        let ends = (purpose == Purpose::Exam).then(|| Stamp::now().later_by(EXAM_TIME));
        self.set_sitting(
            purpose,
            Sitting {
                title,
                questions,
                begun: Stamp::now(),
                ends,
            },
        );
    }

    pub fn change_sitting(&mut self, purpose: Purpose, change: impl FnOnce(&mut Sitting)) {
        if let Some(mut sitting) = self.sitting(purpose).cloned() {
            change(&mut sitting);
            self.set_sitting(purpose, sitting);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Mastery;

    /// A student who has solved the first 49 exercises, none of them on a fresh variant.
    fn well_begun(course: &Course) -> (Progress, Vec<usize>) {
        let mut progress = Progress::default();
        let positions = counted(course, &progress)
            .map(|(position, ..)| position)
            .take(49)
            .collect_vec();
        for &position in &positions {
            let record = Record {
                best: Some(Mastery::Solved),
                last_clean: Stamp::now(),
                ..Record::seen_now()
            };
            progress.add(&course.items[position].id, record);
        }
        (progress, positions)
    }

    #[test]
    fn practice_takes_in_turn_what_went_wrong_what_is_due_and_what_was_solved_last() {
        let course = Course::built_in().unwrap();
        assert!(most_needed(&course, &Progress::default(), None, 5).is_empty());
        let (mut progress, mut solved) = well_begun(&course);
        solved.retain(|&position| !course.exercise_at(position).unwrap().has_one_answer());
        let long_ago = Stamp::default().later_by(Stamp::DAY);
        progress.add(&course.items[solved[5]].id, Record::wrong_now());
        progress.add(
            &course.items[solved[9]].id,
            Record {
                first_mastered: long_ago,
                last_mastered: long_ago,
                ..Record::default()
            },
        );
        let dealt = most_needed(&course, &progress, None, 4)
            .into_iter()
            .sorted()
            .collect_vec();
        assert_eq!(
            dealt,
            [
                solved[5],
                solved[9],
                solved[solved.len() - 2],
                solved[solved.len() - 1]
            ]
        );

        let of_chapter = most_needed(&course, &progress, Some(7), 20);
        assert!(
            of_chapter.len() == 20
                && of_chapter
                    .iter()
                    .all(|&position| course.items[position].chapter == 7)
        );
    }

    #[test]
    fn an_exam_mixes_the_chapters_that_are_begun() {
        let course = Course::built_in().unwrap();
        let (progress, solved) = well_begun(&course);
        let chapters = |positions: &[usize]| {
            positions
                .iter()
                .map(|&position| course.items[position].chapter)
                .dedup()
                .collect_vec()
        };
        for seed in 0..20 {
            let paper = exam_paper(&course, &progress, &mut Random::new(seed));
            assert_eq!(
                (paper.iter().unique().count(), chapters(&paper)),
                (EXAM_QUESTIONS, chapters(&solved))
            );
        }
    }
}
