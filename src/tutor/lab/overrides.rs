//! The lecturer's own decisions, which stand whatever marking finds.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Assignment, Lab, Moment, Set};
use crate::format::did_you_mean;
use crate::tutor::{Unfit, rounded};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    /// For a whole exercise, they are shared out evenly among its parts.
    Points(f64),
    Full,
    /// It counts neither in the score nor in what that is out of.
    Dropped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Override {
    /// The id, or none for everyone.
    pub student: Option<String>,
    pub exercise: String,
    /// None for all parts.
    pub part: Option<String>,
    pub ruling: Ruling,
    pub comment: Option<String>,
    /// When it was made.
    #[serde(default)]
    pub time: Option<Moment>,
}

/// In the order in which they were made. Where several apply, the last one does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overrides(Vec<Override>);

/// Whether a choice of one or all takes in another such choice.
fn takes_in(wide: Option<&str>, narrow: Option<&str>) -> bool {
    wide.is_none() || wide == narrow
}

impl Override {
    /// `student` is an id or `all`, and `target` is `exercise` or `exercise/part`.
    pub fn new(lab: &Lab, student: &str, target: &str, ruling: Ruling) -> Result<Self, Unfit> {
        let found = lab
            .one_or_all(student)?
            .map(|place| &lab.assignments[place]);
        let assignment = found.or(lab.assignments.first());
        let assignment = assignment.ok_or_else(|| Unfit::because("the lab has no students"))?;
        let (exercise, part) = target
            .split_once('/')
            .map_or((target, None), |(e, p)| (e, Some(p)));
        let set = named(
            exercise,
            &assignment.exercises,
            |set| &set.id,
            "the lab has no exercise",
        )?;
        let posed = set.pose()?;
        let part = part.map(|name| named(name, posed.parts(), |part| &part.name, "it has no part"));
        let part = part.transpose()?;
        let parts = if part.is_some() {
            1
        } else {
            posed.parts().len()
        };
        let most = set.rubric(&assignment.terms, &posed).points_a_part * parts as f64;
        if let Ruling::Points(points) = ruling {
            let cause = format!("the points for `{target}` go from 0 to {}", rounded(most));
            Unfit::unless((0.0..=most + 1e-9).contains(&points), cause)?;
        }
        Ok(Self {
            student: found.map(|assignment| assignment.student.id.clone()),
            exercise: set.id.clone(),
            part: part.map(|part| part.name.clone()),
            ruling,
            comment: None,
            time: Some(Moment::in_utc(SystemTime::now())),
        })
    }

    fn applies_to(&self, student: Option<&str>, exercise: &str, part: Option<&str>) -> bool {
        takes_in(self.student.as_deref(), student)
            && self.exercise == exercise
            && takes_in(self.part.as_deref(), part)
    }
}

fn named<'a, T>(
    name: &str,
    all: &'a [T],
    name_of: fn(&T) -> &String,
    lack: &str,
) -> Result<&'a T, Unfit> {
    let found = all
        .iter()
        .find(|one| name_of(one).eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        let names = all.iter().map(|one| name_of(one).as_str());
        let (suggestion, known) = (
            did_you_mean(name, names.clone()),
            crate::tutor::wording::listed(names),
        );
        Unfit(format!("{lack} `{name}`{suggestion} (it has {known})"))
    })
}

impl Overrides {
    pub fn add(&mut self, new: Override) {
        self.0.push(new);
    }

    /// Takes back those made for the same student, or for everyone, within what `target` names.
    /// Returns how many that were.
    pub fn clear(&mut self, target: &Override) -> usize {
        let before = self.0.len();
        self.0.retain(|made| {
            made.student != target.student
                || !target.applies_to(
                    made.student.as_deref(),
                    &made.exercise,
                    made.part.as_deref(),
                )
        });
        before - self.0.len()
    }

    pub(super) fn on(&self, assignment: &Assignment, set: &Set, part: &str) -> Option<&Override> {
        let student = Some(assignment.student.id.as_str());
        self.0
            .iter()
            .rfind(|made| made.applies_to(student, &set.id, Some(part)))
    }
}
