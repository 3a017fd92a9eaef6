//! Marking a class. Every answer is checked again, on the lecturer's own copy of the machines.

use std::time::{Duration, SystemTime};

use itertools::Itertools;
use rayon::prelude::*;

use super::Flag;
use super::received::{Version, versions};
use super::resubmission::{fill_from, written};
use super::{
    Arrival, Assignment, Change, Lab, Moment, OnProgress, Overrides, Received, Ruling, Set, Sorted,
};
use crate::engine::budget::Budget;
use crate::tutor::{Answer, Checked, Fail, Points, Posed, Unfit};

pub struct MarkingOptions<'a> {
    pub overrides: &'a Overrides,
    /// The budget for each part of each student.
    pub work: u64,
    /// By student, when they first opened the assignment, if that was noted.
    pub begun: &'a [Option<SystemTime>],
    pub on_progress: OnProgress<'a>,
}

/// Who settled a part's points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Checked,
    /// Nobody yet, so it has none.
    Pending,
    Overridden,
    Dropped,
}

pub struct MarkedPart {
    pub exercise: String,
    pub part: String,
    /// What the student wrote.
    pub text: String,
    pub is_marked_by_hand: bool,
    pub checked: Checked,
    pub points: Points,
    pub worth: f64,
    pub standing: Standing,
    /// Whether an override for this student alone has settled it.
    pub is_personal: bool,
    pub comment: Option<String>,
}

impl MarkedPart {
    pub fn label(&self) -> String {
        format!("{}/{}", self.exercise, self.part)
    }

    pub fn counts(&self) -> bool {
        self.standing != Standing::Dropped
    }
}

pub struct Marked<'a> {
    pub assignment: &'a Assignment,
    /// The file that was marked.
    pub file: Option<&'a Received>,
    pub deadline: Option<Moment>,
    pub flags: Vec<Flag>,
    pub parts: Vec<MarkedPart>,
}

impl Marked<'_> {
    pub fn score(&self) -> f64 {
        (self.parts.iter()).fold(0.0, |sum, part| sum + part.points.total())
    }

    fn worth(&self, counts: impl Fn(Standing) -> bool) -> f64 {
        let parts = self.parts.iter().filter(|part| counts(part.standing));
        parts.fold(0.0, |sum, part| sum + part.worth)
    }

    pub fn most(&self) -> f64 {
        self.worth(|standing| standing != Standing::Dropped)
    }

    /// What the score may still rise by.
    pub fn pending(&self) -> f64 {
        self.worth(|standing| standing == Standing::Pending)
    }

    /// `None` while a part is pending, and for a student who has handed in nothing and got no points by hand.
    pub fn final_score(&self) -> Option<f64> {
        let is_present = self.file.is_some() || self.parts.iter().any(|part| part.is_personal);
        (is_present && self.pending() == 0.0).then(|| self.score())
    }

    /// A timed exam that has neither begun nor a due time has all its time left.
    pub fn has_time_left(&self) -> bool {
        let is_to_come = self.assignment.terms.times.minutes.is_some() && self.file.is_none();
        self.deadline
            .map_or(is_to_come, |deadline| deadline.time() > SystemTime::now())
    }

    pub fn flag_words(&self) -> Vec<&'static str> {
        self.flags.iter().map(|flag| flag.word).unique().collect()
    }
}

pub struct Marking<'a> {
    /// In the roster's order.
    pub students: Vec<Marked<'a>>,
    /// The files that belong to nobody on the roster, each with why.
    pub strays: Vec<String>,
}

impl Marking<'_> {
    /// The questions that some student may still answer. Their solutions are not for anyone yet.
    pub fn open_questions(&self) -> Vec<&Set> {
        let working = self.students.iter().filter(|marked| marked.has_time_left());
        working
            .flat_map(|marked| &marked.assignment.exercises)
            .collect()
    }

    /// What most students' marks are out of.
    pub fn usual_most(&self) -> f64 {
        let totals = self
            .students
            .iter()
            .map(Marked::most)
            .sorted_by(f64::total_cmp);
        let commonest = totals.dedup_with_count().max_by_key(|&(count, _)| count);
        commonest.map_or(0.0, |(_, most)| most)
    }
}

pub fn mark<'a>(
    lab: &'a Lab,
    received: &'a [Received],
    options: &MarkingOptions,
) -> Result<Marking<'a>, Unfit> {
    let Sorted { by_student, strays } = Sorted::of(lab, received);
    let students = by_student.par_iter().enumerate().map(|(student, files)| {
        let mut flags = Vec::new();
        let versions = versions(lab, student, files, &mut flags);
        let (assignment, begun) = (
            &lab.assignments[student],
            options.begun.get(student).copied().flatten(),
        );
        for flag in flags.iter_mut().filter(|flag| flag.word == "missing") {
            let foreign = received
                .iter()
                .find(|file| !file.is_superseded && file.named_after(lab) == Some(student));
            flag.details.extend(
                foreign.map(|file| format!("; {} says that it is another student's", file.name)),
            );
            flag.details.extend(
                begun.map(|_| "; the tutor was opened, and `lab collect` gathers what it saved"),
            );
        }
        let mut marked = Marked {
            assignment,
            file: versions.first().map(|version| version.file),
            deadline: assignment.terms.times.deadline(begun),
            flags,
            parts: Vec::new(),
        };
        marked.flag_time(&versions, begun.is_some());
        for set in &lab.assignments[student].exercises {
            marked.mark(set, &versions, options)?;
        }
        (options.on_progress)();
        Ok(marked)
    });
    Ok(Marking {
        students: students.collect::<Result<_, Unfit>>()?,
        strays,
    })
}

impl Marked<'_> {
    fn flag_time(&mut self, versions: &[Version], was_seen_to_begin: bool) {
        let Some(Version { file, .. }) = versions.first() else {
            return;
        };
        if let Some(how) = file.lateness(self.deadline) {
            let in_time = versions
                .iter()
                .find(|version| version.file.lateness(self.deadline).is_none());
            let earlier = in_time.map(|version| match version.hand_in.is_collected {
                true => "; the answers in the tutor were last changed in time".to_owned(),
                false => format!(
                    "; the one with the receipt {} was in time",
                    version.file.receipt()
                ),
            });
            self.flags
                .push(Flag::new("late", how + &earlier.unwrap_or_default()));
        }
        if self.assignment.terms.times.minutes.is_some() && !was_seen_to_begin {
            self.flags.push(Flag::new(
                "untimed",
                "the folder of hand-ins does not say when the exam was begun",
            ));
        }
    }

    /// The answer that `versions` give together, each filling what those before it leave open.
    fn gather(&mut self, set: &Set, posed: &Posed, versions: &[&Version]) -> Answer {
        let mut answer = Answer::default();
        for Version { file, hand_in } in versions {
            let is_marked_file = self.file.is_some_and(|marked| std::ptr::eq(marked, *file));
            let changes = match hand_in.answer(set, posed) {
                Ok(read) => fill_from(posed, &read.answer, &mut answer),
                Err(error) => {
                    self.flags
                        .extend(is_marked_file.then(|| Flag::new("damaged", file.explain(&error))));
                    continue;
                }
            };
            let taken = changes
                .iter()
                .zip(posed.parts())
                .filter(|(c, _)| **c == Change::Kept);
            let taken = taken
                .map(|(_, part)| format!("{}/{}", set.id, part.name))
                .join(", ");
            if hand_in.saw_solution(set) && !taken.is_empty() {
                self.flags.push(Flag::new(
                    "revealed",
                    format!("the tutor showed the solution of {}", set.id),
                ));
            }
            if let Some(how) = file
                .lateness(self.deadline)
                .filter(|_| !is_marked_file && !taken.is_empty())
            {
                self.flags
                    .push(Flag::new("late", format!("{taken}: {how}")));
            }
            let (word, source) = match hand_in.is_collected {
                _ if taken.is_empty() => continue,
                true => ("collected", "saved work that was not handed in".to_owned()),
                false if is_marked_file => continue,
                false => (
                    "earlier",
                    format!("the hand-in with the receipt {}", file.receipt()),
                ),
            };
            self.flags
                .push(Flag::new(word, format!("{taken}: marked from {source}")));
        }
        answer
    }

    fn mark(
        &mut self,
        set: &Set,
        versions: &[Version],
        options: &MarkingOptions,
    ) -> Result<(), Unfit> {
        let (assignment, posed) = (self.assignment, set.pose()?);
        let (outdated, current): (Vec<_>, Vec<_>) =
            (versions.iter()).partition(|version| version.hand_in.is_outdated(assignment, set));
        let mut answer = self.gather(set, &posed, &current);
        let is_outdated = answer.is_blank();
        if is_outdated {
            answer = self.gather(set, &posed, &outdated);
        }
        let rubric = set.rubric(&assignment.terms, &posed);
        for (index, part) in posed.parts().iter().enumerate() {
            let mut marked = MarkedPart {
                exercise: set.id.clone(),
                part: part.name.clone(),
                checked: posed.check_part(index, &answer, &mut Budget::new(options.work)),
                text: written(&posed, index, &answer)
                    .map(|_| answer.text(part).trim_matches('\n').to_owned())
                    .unwrap_or_default(),
                is_marked_by_hand: part.is_marked_by_hand(),
                points: Points::default(),
                worth: rubric.points_a_part,
                standing: Standing::Checked,
                is_personal: false,
                comment: None,
            };
            let doubt = match &mut marked.checked {
                Ok(pass) => {
                    // The par that counts is the one that was fixed when the lab was assigned.
                    let par = set.pars.get(index).copied().flatten();
                    pass.size
                        .iter_mut()
                        .zip(par)
                        .for_each(|(size, par)| size.par = par);
                    marked.points = rubric.score(&part.shape, pass.size);
                    None
                }
                Err(Fail::Undecided(_)) if part.is_marked_by_hand() => {
                    Some(("to-mark", "is marked by hand"))
                }
                Err(Fail::Undecided(_)) => {
                    Some(("undecided", "could not be proved right or wrong"))
                }
                Err(Fail::Wrong(_)) if is_outdated && written(&posed, index, &answer).is_some() => {
                    Some((
                        "outdated",
                        "is wrong, but was answered before the lab was assigned again",
                    ))
                }
                Err(Fail::Wrong(_)) => None,
            };
            if let Some(made) = options.overrides.on(assignment, set, &part.name) {
                let shared_by = made.part.as_ref().map_or(posed.parts().len(), |_| 1);
                let (standing, validity) = match made.ruling {
                    Ruling::Points(points) => (Standing::Overridden, points / shared_by as f64),
                    Ruling::Full => (Standing::Overridden, rubric.points_a_part),
                    Ruling::Dropped => (Standing::Dropped, 0.0),
                };
                (marked.standing, marked.comment) = (standing, made.comment.clone());
                marked.is_personal = made.student.is_some() && standing == Standing::Overridden;
                marked.points = Points {
                    validity,
                    size: 0.0,
                };
                let came_later = |file: &Received| matches!((file.arrival, made.time), (Arrival::At(came), Some(time)) if came > time.time() + Duration::from_secs(1));
                if marked.is_personal && self.file.is_some_and(came_later) {
                    let why = format!("{} got its points before this hand-in came", marked.label());
                    self.flags.push(Flag::new("overtaken", why));
                }
            } else if let Some((word, why)) = doubt {
                marked.standing = Standing::Pending;
                self.flags.push(Flag::new(
                    word,
                    format!("{} {why}, and is pending", marked.label()),
                ));
            }
            self.parts.push(marked);
        }
        Ok(())
    }
}
