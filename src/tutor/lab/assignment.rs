//! What is assigned. It holds its machines and its pars, so later releases mark it the same.

use serde::{Deserialize, Serialize};

use super::Person;
use crate::tutor::course::{Course, Fault, Rules};
use crate::tutor::{Instance, Pass, Posed, Unfit};

/// Every part is worth the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rubric {
    pub points_a_part: f64,
    /// The share of a part's points that goes by size, where the part has a par.
    pub size_share: f64,
}

impl Rubric {
    /// The points for being right, and those for being small.
    pub fn score(self, pass: &Pass, par: Option<usize>) -> (f64, f64) {
        let (validity, size) = self.worth(par);
        let nearness = pass
            .size
            .zip(par)
            .map_or(1.0, |(size, par)| match size.yours <= par {
                true => 1.0,
                false => par as f64 / size.yours as f64,
            });
        (validity, size * nearness)
    }

    /// The most that a part can get for being right, and for being small.
    pub fn worth(self, par: Option<usize>) -> (f64, f64) {
        let size = par.map_or(0.0, |_| self.points_a_part * self.size_share);
        (self.points_a_part - size, size)
    }

    pub fn statement(self) -> String {
        let (validity, size) = self.worth(Some(0));
        format!(
            "Each part is worth {}, and a wrong or missing one gets 0. Where a part has a par, \
             being right gives {validity:.2} and size gives {size:.2}: in full at or under par, \
             else times par over your size. A part is checked against your own earlier parts. \
             One that the checker cannot decide counts as right, without points for size, and is \
             flagged for the lecturer.",
            self.points_a_part
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// Made from the student's machines, so a hand-in for another lab or seed is recognised.
    pub id: String,
    pub title: String,
    pub rules: Rules,
    pub rubric: Rubric,
}

/// One exercise as it was dealt to one student.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Set {
    pub id: String,
    pub title: String,
    pub instance: Instance,
    /// By part.
    pub pars: Vec<Option<usize>>,
}

impl Set {
    pub fn pose(&self) -> Result<Posed, Unfit> {
        Posed::new(&self.instance).map_err(|why| Unfit(format!("{}: {why}", self.id)))
    }
}

/// One student's file.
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

impl Assignment {
    /// The student's work on it is kept under this id.
    pub fn course_id(&self) -> String {
        format!("{}-{}", self.terms.id, self.student.key)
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
