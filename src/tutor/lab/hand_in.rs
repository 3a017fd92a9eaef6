//! A hand-in: a few lines that say whose it is, then each exercise's answer file under its id.

use std::fmt::Write;

use itertools::Itertools;

use super::{Assignment, Set};
use crate::format::{ReadError, Span, did_you_mean};
use crate::tutor::{AnswerFile, Posed};

const FORMAT_VERSION: u32 = 1;

/// A value, and where it stands.
type Placed<'a> = (&'a str, Span);

/// A hand-in cut into its sections. Only the answers in it count.
#[derive(Debug)]
pub struct HandIn<'a> {
    text: &'a str,
    assignment: Option<Placed<'a>>,
    student: Option<Placed<'a>>,
    /// Each exercise's id, and the place of its answer.
    sections: Vec<(Placed<'a>, Span)>,
}

/// The id in `== id ==`.
fn section_heading(line: &str) -> Option<&str> {
    let id = line
        .trim()
        .strip_prefix("==")?
        .trim_matches(['=', ' ', '\t']);
    (!id.is_empty()).then_some(id)
}

impl<'a> HandIn<'a> {
    /// The text of a hand-in, from the answer file of each exercise.
    pub fn write(assignment: &Assignment, answers: impl IntoIterator<Item = String>) -> String {
        let (id, student) = (&assignment.terms.id, &assignment.student.key);
        let mut text = format!("version: {FORMAT_VERSION}\nassignment: {id}\nstudent: {student}\n");
        for (set, answer) in assignment.exercises.iter().zip(answers) {
            let _ = write!(text, "\n== {} ==\n{}\n", set.id, answer.trim_end());
        }
        text
    }

    pub fn read(text: &'a str) -> Result<Self, ReadError> {
        let mut hand_in = Self {
            text,
            assignment: None,
            student: None,
            sections: Vec::new(),
        };
        let mut end = 0;
        for line in text.split_inclusive(['\n', '\r']) {
            let place = end..end + line.trim_end().len();
            end += line.len();
            match (section_heading(line), hand_in.sections.last_mut()) {
                (Some(id), _) => hand_in.sections.push(((id, place), end..end)),
                (None, Some((_, answer))) => answer.end = end,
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

    pub fn student(&self) -> Option<&'a str> {
        self.student.as_ref().map(|&(name, _)| name)
    }

    /// Fails if the hand-in says that it is another student's, or for other machines.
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
        match self
            .assignment
            .clone()
            .filter(|(given, _)| !given.eq_ignore_ascii_case(id))
        {
            Some((given, place)) => Err(ReadError::at(
                place,
                format!("this answers the assignment `{given}`, not `{id}`"),
            )),
            None => Ok(()),
        }
    }

    /// Fails on a section that is no exercise of the assignment.
    pub fn check_sections(&self, assignment: &Assignment) -> Result<(), ReadError> {
        let ids = || assignment.exercises.iter().map(|set| set.id.as_str());
        ReadError::gather(self.sections.iter().map(|((id, place), _)| {
            if ids().any(|known| known.eq_ignore_ascii_case(id)) {
                return Ok(());
            }
            let cause = format!(
                "the assignment has no exercise `{id}`{}",
                did_you_mean(id, ids())
            );
            Err(ReadError::at(place.clone(), cause))
        }))
    }

    /// The answer to one exercise, blank if there is none. Places are those in the whole hand-in.
    pub fn answer(&self, set: &Set, posed: &Posed) -> Result<AnswerFile, ReadError> {
        let own = self
            .sections
            .iter()
            .filter(|((id, _), _)| id.eq_ignore_ascii_case(&set.id));
        let span = match own.at_most_one() {
            Ok(section) => section.map(|(_, span)| span.clone()).unwrap_or_default(),
            Err(several) => {
                let place = several.last().map(|((_, place), _)| place.clone());
                let cause = format!("`{}` is answered twice", set.id);
                return Err(ReadError::at(place.unwrap_or_default(), cause));
            }
        };
        AnswerFile::read_within(self.text, span, posed.parts())
    }
}
