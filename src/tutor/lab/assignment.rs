//! What is assigned. It holds its machines and its pars, so later releases mark it the same.

use serde::{Deserialize, Serialize};

use super::{Person, Times};
use crate::format::did_you_mean;
use crate::tutor::course::{Course, Fault, Rules};
use crate::tutor::wording::listed;
use crate::tutor::{Instance, Posed, Rubric, Unfit, rounded};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// Made from the title, the seed and the student, so it outlasts the mending of an exercise.
    pub id: String,
    pub title: String,
    pub rules: Rules,
    pub rubric: Rubric,
    #[serde(default, skip_serializing_if = "Times::are_none")]
    pub times: Times,
}

/// One exercise as it was dealt to one student.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Set {
    pub id: String,
    pub title: String,
    /// Made from the question. A hand-in repeats it, to say which question it answers.
    pub stamp: Option<String>,
    pub instance: Instance,
    /// By part. A student's copy has none: a par tells that a word exists, and how long it is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pars: Vec<Option<usize>>,
    /// For the whole exercise, where it is not worth what the rubric says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
}

impl Set {
    /// The rubric for its parts, which share its points evenly.
    pub fn rubric(&self, terms: &Terms, posed: &Posed) -> Rubric {
        let share = |points| points / posed.parts().len() as f64;
        Rubric {
            points_a_part: self.points.map_or(terms.rubric.points_a_part, share),
            ..terms.rubric
        }
    }

    pub fn pose(&self) -> Result<Posed, Unfit> {
        Posed::new(&self.instance).map_err(|why| Unfit(format!("{}: {why}", self.id)))
    }
}

/// One student's exercises.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    pub terms: Terms,
    pub student: Person,
    pub exercises: Vec<Set>,
}

/// The lecturer's copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lab {
    /// In the roster's order.
    pub assignments: Vec<Assignment>,
}

impl Lab {
    /// The place on the roster of the student with this id or key.
    pub fn student_called(&self, name: &str) -> Option<usize> {
        let students = || {
            self.assignments
                .iter()
                .map(|assignment| &assignment.student)
        };
        // A key wins, since one student's id may be spelled like another's key.
        let by_key = students().position(|student| student.key == name);
        by_key.or_else(|| students().position(|student| student.is_called(name)))
    }

    /// The student that a file, or a folder above it, is named after.
    pub fn student_in_path(&self, path: &str) -> Option<usize> {
        path.rsplit(['/', '\\']).find_map(|step| {
            let stems = step
                .match_indices('.')
                .map(|(at, _)| &step[..at])
                .chain([step]);
            stems.rev().find_map(|stem| self.student_called(stem))
        })
    }

    /// The place of the student whom the lecturer names, or `None` for `all`.
    pub fn one_or_all(&self, name: &str) -> Result<Option<usize>, Unfit> {
        let found = self.student_called(name);
        if found.is_none() && name != "*" && !name.eq_ignore_ascii_case("all") {
            let ids = self
                .assignments
                .iter()
                .map(|assignment| assignment.student.id.as_str());
            let suggestion = did_you_mean(name, ids);
            return Err(Unfit(format!(
                "`{name}` is not on the roster{suggestion}; `all` is everyone"
            )));
        }
        Ok(found)
    }
}

impl Assignment {
    /// The student's work on it is kept under this id.
    pub fn course_id(&self) -> String {
        format!("{}-{}", self.terms.id, self.student.key)
    }

    /// The copy that the student may read. It holds answers only if the tutor may show solutions.
    pub fn for_student(&self) -> Result<Self, Unfit> {
        let mut copy = self.clone();
        for set in &mut copy.exercises {
            set.pars.clear();
            if !self.terms.rules.solutions {
                set.instance = set.instance.for_student()?;
            }
        }
        Ok(copy)
    }

    /// How the points are given, in sentences.
    pub fn rubric_statement(&self) -> String {
        let weighted = self
            .exercises
            .iter()
            .filter_map(|set| Some(format!("{} is worth {}", set.id, rounded(set.points?))));
        match listed(weighted) {
            _ if self.exercises.iter().all(|set| set.points.is_none()) => {
                self.terms.rubric.statement()
            }
            own => format!(
                "{} Some exercises have points of their own, which their parts share evenly: {own}.",
                self.terms.rubric.statement()
            ),
        }
    }

    pub fn has_sealed_exercises(&self) -> bool {
        self.exercises.iter().any(|set| set.instance.is_sealed())
    }

    /// Takes the machines of the sealed exercises from the lecturer's copy of the same questions.
    pub fn unseal_from(&mut self, lecturers: Self) {
        for whole in lecturers.exercises {
            let mut sets = self.exercises.iter_mut();
            if let Some(set) = sets.find(|set| (&set.id, &set.stamp) == (&whole.id, &whole.stamp)) {
                set.instance = whole.instance;
            }
        }
    }

    /// The assignment as a course, which the tutor and the commands can open.
    pub fn course(&self) -> Result<Course, Fault> {
        let sets = self.exercises.iter();
        let exercises = sets.map(|set| (set.id.as_str(), set.title.as_str(), &set.instance));
        Course::of_instances(
            (&self.course_id(), &self.terms.title),
            self.terms.rules,
            exercises,
        )
    }
}
