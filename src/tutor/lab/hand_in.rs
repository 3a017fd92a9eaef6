//! A hand-in: a few lines that say whose it is, then each exercise's answer file under its id.

use std::fmt::Write;

use itertools::Itertools;

use super::{Assignment, Set};
use crate::format::{ReadError, Span, did_you_mean};
use crate::tutor::{Answer, AnswerFile, Posed};

const FORMAT_VERSION: u32 = 1;
/// These two are comments to the answer, so they stay with it when a section is copied.
const STAMP: &str = "# question ";
pub(super) const SOLUTION_SEEN: &str = "# the solution was shown";
const COLLECTED: &str = "collected";

/// A student's work on one exercise.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Response {
    pub answer: Answer,
    pub saw_solution: bool,
}

/// A value, and where it stands.
type Placed<'a> = (&'a str, Span);

#[derive(Debug)]
struct Section<'a> {
    exercise: Placed<'a>,
    answer: Span,
    stamp: Option<&'a str>,
    saw_solution: bool,
}

/// A hand-in cut into its sections. Only the answers in it count.
#[derive(Debug)]
pub struct HandIn<'a> {
    text: &'a str,
    assignment: Option<Placed<'a>>,
    student: Option<Placed<'a>>,
    /// Whether the lecturer took it from the student's saved work.
    pub is_collected: bool,
    sections: Vec<Section<'a>>,
}

/// The id in `== id ==`.
fn section_heading(line: &str) -> Option<&str> {
    let id = line
        .trim()
        .strip_prefix("==")?
        .trim_matches(['=', ' ', '\t']);
    (!id.is_empty()).then_some(id)
}

impl Section<'_> {
    fn is_for(&self, set: &Set) -> bool {
        self.exercise.0.eq_ignore_ascii_case(&set.id)
    }

    /// Whether it answers the very question of `set`, if the stamps tell.
    fn matches(&self, set: &Set) -> Option<bool> {
        Some(self.stamp?.eq_ignore_ascii_case(set.stamp.as_deref()?))
    }
}

impl<'a> HandIn<'a> {
    /// The text of a hand-in, from the answer file of each exercise.
    pub fn write(assignment: &Assignment, answers: impl IntoIterator<Item = String>) -> String {
        let (id, student) = (&assignment.terms.id, &assignment.student.key);
        let mut text = format!("version: {FORMAT_VERSION}\nassignment: {id}\nstudent: {student}\n");
        for (set, answer) in assignment.exercises.iter().zip(answers) {
            let stamp = set
                .stamp
                .iter()
                .map(|stamp| format!("{STAMP}{stamp}\n"))
                .join("");
            let _ = write!(text, "\n== {} ==\n{stamp}{}\n", set.id, answer.trim_end());
        }
        text
    }

    /// The same hand-in, marked as taken from saved work.
    pub fn as_collected(text: &str) -> String {
        format!("{COLLECTED}: yes\n{text}")
    }

    pub fn read(text: &'a str) -> Result<Self, ReadError> {
        let mut hand_in = Self {
            text,
            assignment: None,
            student: None,
            is_collected: false,
            sections: Vec::new(),
        };
        let mut end = 0;
        for line in text.split_inclusive(['\n', '\r']) {
            let place = end..end + line.trim_end().len();
            end += line.len();
            match (section_heading(line), hand_in.sections.last_mut()) {
                (Some(id), _) => hand_in.sections.push(Section {
                    exercise: (id, place),
                    answer: end..end,
                    stamp: None,
                    saw_solution: false,
                }),
                (None, Some(section)) => {
                    let stamp = line.trim().strip_prefix(STAMP);
                    let is_stamp =
                        |text: &&str| text.len() == 8 && u32::from_str_radix(text, 16).is_ok();
                    section.stamp = section.stamp.or(stamp.filter(is_stamp));
                    section.saw_solution |= line.trim() == SOLUTION_SEEN;
                    section.answer.end = end;
                }
                (None, None) => hand_in.read_header(line, place)?,
            }
        }
        if hand_in.sections.is_empty() {
            let cause = "this is no hand-in: no line like `== exercise-id ==` starts an answer";
            return Err(ReadError::at(0..0, cause));
        }
        Ok(hand_in)
    }

    /// Other lines above the first section are the student's own notes.
    fn read_header(&mut self, line: &'a str, place: Span) -> Result<(), ReadError> {
        let Some((key, value)) = line.split_once([':', '=']) else {
            return Ok(());
        };
        let value = value.trim().trim_matches('"');
        match key.trim().to_lowercase().as_str() {
            "assignment" => self.assignment = Some((value, place)),
            "student" => self.student = Some((value, place)),
            COLLECTED => self.is_collected = true,
            "version"
                if value
                    .parse()
                    .is_ok_and(|version: u32| version > FORMAT_VERSION) =>
            {
                return Err(ReadError::at(place, "a newer fsmtutor wrote this hand-in"));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn student(&self) -> Option<&'a str> {
        self.student.as_ref().map(|&(name, _)| name)
    }

    /// The id of the exercise that the text ends with.
    pub(super) fn last_exercise(&self) -> Option<&'a str> {
        self.sections.last().map(|section| section.exercise.0)
    }

    fn sections_for(&self, set: &Set) -> impl Iterator<Item = &Section<'a>> {
        self.sections.iter().filter(|section| section.is_for(set))
    }

    /// Its `assignment` line, if that names another.
    fn other_id(&self, assignment: &Assignment) -> Option<Placed<'a>> {
        let given = self.assignment.clone();
        given.filter(|(given, _)| !given.eq_ignore_ascii_case(&assignment.terms.id))
    }

    /// Fails if the hand-in is another student's, or for another lab. One for the same lab as it
    /// was assigned before passes: it shares a question, or has no stamps and the same title.
    pub fn check_owner(&self, assignment: &Assignment) -> Result<(), ReadError> {
        let (student, id) = (&assignment.student, &assignment.terms.id);
        if let Some((name, place)) = self
            .student
            .clone()
            .filter(|(name, _)| !student.is_called(name))
        {
            let cause = format!("this is the hand-in of `{name}`, not of `{}`", student.key);
            return Err(ReadError::at(place, cause));
        }
        let Some((given, place)) = self.other_id(assignment) else {
            return Ok(());
        };
        let title = |id: &str| id.rsplit_once('-').map(|(title, _)| title.to_lowercase());
        let is_same_lab = match self.sections.iter().any(|section| section.stamp.is_some()) {
            true => (assignment.exercises.iter()).any(|set| {
                self.sections_for(set)
                    .any(|section| section.matches(set) == Some(true))
            }),
            false => title(given) == title(id),
        };
        let cause = format!("this answers the assignment `{given}`, not `{id}`");
        is_same_lab.then_some(()).ok_or(ReadError::at(place, cause))
    }

    /// Fails on a section that is no exercise of the assignment, and never was.
    pub fn check_sections(&self, assignment: &Assignment) -> Result<(), ReadError> {
        let ids = || assignment.exercises.iter().map(|set| set.id.as_str());
        ReadError::gather(self.sections.iter().map(|section| {
            let (id, place) = &section.exercise;
            let was_assigned = section.stamp.is_some() && did_you_mean(id, ids()).is_empty();
            if ids().any(|known| known.eq_ignore_ascii_case(id)) || was_assigned {
                return Ok(());
            }
            let cause = format!(
                "the assignment has no exercise `{id}`{}",
                did_you_mean(id, ids())
            );
            Err(ReadError::at(place.clone(), cause))
        }))
    }

    /// Whether the exercise may have been another when this answer to it was written.
    pub fn is_outdated(&self, assignment: &Assignment, set: &Set) -> bool {
        self.sections_for(set).any(|section| {
            !(section.matches(set)).unwrap_or_else(|| self.other_id(assignment).is_none())
        })
    }

    pub fn saw_solution(&self, set: &Set) -> bool {
        self.sections_for(set).any(|section| section.saw_solution)
    }

    /// The answer to one exercise, blank if there is none. Places are those in the whole hand-in.
    pub fn answer(&self, set: &Set, posed: &Posed) -> Result<AnswerFile, ReadError> {
        let span = match self.sections_for(set).at_most_one() {
            Ok(section) => section
                .map(|section| section.answer.clone())
                .unwrap_or_default(),
            Err(several) => {
                let place = several.last().map(|section| section.exercise.1.clone());
                let cause = format!("`{}` is answered twice", set.id);
                return Err(ReadError::at(place.unwrap_or_default(), cause));
            }
        };
        AnswerFile::read_within(self.text, span, posed.parts())
    }
}
