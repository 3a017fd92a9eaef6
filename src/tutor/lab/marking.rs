//! Marking a class. Every answer is checked again, on the lecturer's own copy of the machines.

use std::time::SystemTime;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Assignment, HandIn, Lab, Rubric, Set};
use crate::engine::budget::Budget;
use crate::format::ReadError;
use crate::tutor::{Answer, Checked, Fail, Unfit};

/// A file among the hand-ins.
pub struct Received {
    /// Its path below the folder of hand-ins.
    pub name: String,
    pub modified: SystemTime,
    /// Or why it could not be read.
    pub text: Result<String, String>,
}

pub struct MarkedPart {
    pub exercise: String,
    pub part: String,
    pub checked: Checked,
    pub validity: f64,
    pub size: f64,
}

pub struct Marked<'a> {
    pub assignment: &'a Assignment,
    /// The file that was marked.
    pub file: Option<&'a str>,
    /// What the lecturer should look at: a word for the gradebook, and the details.
    pub flags: Vec<(&'static str, String)>,
    pub parts: Vec<MarkedPart>,
}

impl Marked<'_> {
    pub fn score(&self) -> f64 {
        self.parts
            .iter()
            .fold(0.0, |sum, part| sum + part.validity + part.size)
    }

    pub fn most(&self) -> f64 {
        self.parts.len() as f64 * self.assignment.terms.rubric.points_a_part
    }
}

pub struct Marking<'a> {
    /// In the roster's order.
    pub students: Vec<Marked<'a>>,
    /// The files that belong to nobody on the roster, each with why.
    pub strays: Vec<String>,
}

impl Received {
    fn hand_in(&self) -> Result<HandIn<'_>, String> {
        let text = self
            .text
            .as_ref()
            .map_err(|why| format!("{}: {why}", self.name))?;
        HandIn::read(text).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &ReadError) -> String {
        error.render(&self.name, self.text.as_deref().unwrap_or_default())
    }

    /// The student that a folder or the file is named after.
    fn named_after(&self, lab: &Lab) -> Option<usize> {
        self.name.rsplit('/').find_map(|step| {
            let stems = step
                .match_indices('.')
                .map(|(at, _)| &step[..at])
                .chain([step]);
            stems.rev().find_map(|stem| student_called(lab, stem))
        })
    }

    /// Whose the file is: the student that it names, else the one that it is named after.
    fn owner(&self, lab: &Lab) -> Result<usize, String> {
        let hand_in = self.hand_in();
        let claimed = hand_in.as_ref().ok().and_then(HandIn::student);
        let found = claimed.and_then(|name| student_called(lab, name));
        found
            .or_else(|| self.named_after(lab))
            .ok_or_else(|| match (claimed, &hand_in) {
                (Some(name), _) => format!("{}: `{name}` is not on the roster", self.name),
                (None, Ok(_)) => format!("{}: it has no `student:` line", self.name),
                (None, Err(why)) => why.clone(),
            })
    }
}

fn student_called(lab: &Lab, name: &str) -> Option<usize> {
    let students = || lab.assignments.iter().map(|assignment| &assignment.student);
    // A key wins, since one student's id may be spelled like another's key.
    let by_key = students().position(|student| student.key == name);
    by_key.or_else(|| students().position(|student| student.is_called(name)))
}

/// `work` is the budget for each exercise of each student.
pub fn mark<'a>(lab: &'a Lab, received: &'a [Received], work: u64) -> Result<Marking<'a>, Unfit> {
    let mut files = vec![Vec::new(); lab.assignments.len()];
    let mut strays = Vec::new();
    for file in received {
        match file.owner(lab) {
            Ok(student) => files[student].push(file),
            Err(why) => strays.push(why),
        }
    }
    let each = files.into_par_iter().enumerate();
    let students = each.map(|(student, files)| mark_student(lab, student, files, work));
    Ok(Marking {
        students: students.collect::<Result<_, _>>()?,
        strays,
    })
}

fn mark_student<'a>(
    lab: &'a Lab,
    student: usize,
    mut files: Vec<&'a Received>,
    work: u64,
) -> Result<Marked<'a>, Unfit> {
    let assignment = &lab.assignments[student];
    let mut flags = Vec::new();
    // A file named after somebody else never displaces the student's own; else the newest counts.
    let is_foreign = |file: &Received| file.named_after(lab).is_some_and(|other| other != student);
    files.sort_by_key(|file| (!is_foreign(file), file.modified, &file.name));
    let readable = files.iter().rev().filter_map(|&file| {
        let owned = |hand_in: HandIn<'a>| match hand_in.check_owner(assignment) {
            Ok(()) => Ok(hand_in),
            Err(error) => Err(file.explain(&error)),
        };
        let read = file.hand_in().and_then(owned);
        Some((file, read.map_err(|why| flags.push(("damaged", why))).ok()?))
    });
    let readable = readable.collect_vec();
    let chosen = readable.first();
    match chosen {
        None if files.is_empty() => flags.push(("missing", "no hand-in was found".to_owned())),
        None => {}
        Some((file, hand_in)) => {
            if readable.len() > 1 {
                let others = readable[1..]
                    .iter()
                    .map(|(other, _)| &other.name)
                    .join(", ");
                flags.push((
                    "doubled",
                    format!("{} was marked, and not {others}", file.name),
                ));
            }
            if is_foreign(file) {
                flags.push((
                    "misnamed",
                    format!("{} is named after another student", file.name),
                ));
            }
            let unknown = hand_in.check_sections(assignment).err();
            flags.extend(unknown.map(|error| ("damaged", file.explain(&error))));
        }
    }

    let mut parts = Vec::new();
    for set in &assignment.exercises {
        let posed = set.pose()?;
        let read =
            chosen.map(|(file, hand_in)| hand_in.answer(set, &posed).map_err(|e| file.explain(&e)));
        let read = read.and_then(|read| read.map_err(|why| flags.push(("damaged", why))).ok());
        let answer = read.map_or_else(Answer::default, |file| file.answer);
        let verdict = posed.check(&answer, &mut Budget::new(work));
        for (index, (part, checked)) in posed.parts().iter().zip(verdict.parts).enumerate() {
            if matches!(checked, Err(Fail::Undecided(_))) {
                flags.push((
                    "undecided",
                    format!("{}, {} could not be decided", set.id, part.name),
                ));
            }
            parts.push(scored(
                set,
                (index, &part.name),
                checked,
                assignment.terms.rubric,
            ));
        }
    }
    Ok(Marked {
        assignment,
        file: chosen.map(|(file, _)| file.name.as_str()),
        flags,
        parts,
    })
}

fn scored(
    set: &Set,
    (index, name): (usize, &str),
    mut checked: Checked,
    rubric: Rubric,
) -> MarkedPart {
    let par = set.pars.get(index).copied().flatten();
    let (validity, size) = match &mut checked {
        Ok(pass) => {
            // The par that counts is the one that was fixed when the lab was assigned.
            pass.size
                .iter_mut()
                .zip(par)
                .for_each(|(size, par)| size.par = par);
            rubric.score(pass, par)
        }
        Err(Fail::Undecided(_)) => (rubric.worth(par).0, 0.0),
        Err(Fail::Wrong(_)) => (0.0, 0.0),
    };
    MarkedPart {
        exercise: set.id.clone(),
        part: name.to_owned(),
        checked,
        validity,
        size,
    }
}
