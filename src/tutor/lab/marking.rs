//! Marking a class. Every answer is checked again, on the lecturer's own copy of the machines.

use itertools::Itertools;
use rayon::prelude::*;

use super::Flag;
use super::received::{Version, versions};
use super::resubmission::{fill_from, written};
use super::{Assignment, Change, Lab, OnProgress, Overrides, Received, Ruling, Set};
use crate::engine::budget::Budget;
use crate::tutor::{Answer, Checked, Fail, Points, Posed, Unfit};

pub struct MarkingOptions<'a> {
    pub overrides: &'a Overrides,
    /// The budget for each part of each student.
    pub work: u64,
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
    pub checked: Checked,
    pub points: Points,
    pub standing: Standing,
    pub comment: Option<String>,
}

impl MarkedPart {
    pub fn label(&self) -> String {
        format!("{}/{}", self.exercise, self.part)
    }
}

pub struct Marked<'a> {
    pub assignment: &'a Assignment,
    /// The file that was marked.
    pub file: Option<&'a Received>,
    pub flags: Vec<Flag>,
    pub parts: Vec<MarkedPart>,
}

impl Marked<'_> {
    pub fn score(&self) -> f64 {
        (self.parts.iter()).fold(0.0, |sum, part| sum + part.points.total())
    }

    fn worth(&self, counts: impl Fn(Standing) -> bool) -> f64 {
        let parts = self.parts.iter().filter(|part| counts(part.standing));
        parts.count() as f64 * self.assignment.terms.rubric.points_a_part
    }

    pub fn most(&self) -> f64 {
        self.worth(|standing| standing != Standing::Dropped)
    }

    /// What the score may still rise by.
    pub fn pending(&self) -> f64 {
        self.worth(|standing| standing == Standing::Pending)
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

pub fn mark<'a>(
    lab: &'a Lab,
    received: &'a [Received],
    options: &MarkingOptions,
) -> Result<Marking<'a>, Unfit> {
    let mut files = vec![Vec::new(); lab.assignments.len()];
    let mut strays = Vec::new();
    for file in received {
        match file.owner(lab) {
            Ok(student) => files[student].push(file),
            Err(_) if file.is_superseded => {}
            Err(why) => strays.push(why),
        }
    }
    let students = files.par_iter().enumerate().map(|(student, files)| {
        let mut flags = Vec::new();
        let versions = versions(lab, student, files, &mut flags);
        let mut marked = Marked {
            assignment: &lab.assignments[student],
            file: versions.first().map(|version| version.file),
            flags,
            parts: Vec::new(),
        };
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
        let rubric = assignment.terms.rubric;
        for (index, part) in posed.parts().iter().enumerate() {
            let mut marked = MarkedPart {
                exercise: set.id.clone(),
                part: part.name.clone(),
                checked: posed.check_part(index, &answer, &mut Budget::new(options.work)),
                points: Points::default(),
                standing: Standing::Checked,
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
                marked.points = Points {
                    validity,
                    size: 0.0,
                };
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
