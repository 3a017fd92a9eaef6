//! An assignment whose questions are ready: writing and reading its hand-in, and looking it over.

use itertools::Itertools;

use super::hand_in::SOLUTION_SEEN;
use super::{Assignment, HandIn, Response, Set};
use crate::engine::budget::Budget;
use crate::tutor::course::MARKING_WORK;
use crate::tutor::{Fail, Part, Posed, Unfit, Verdict, rounded};

pub struct PosedAssignment {
    pub assignment: Assignment,
    /// By exercise.
    pub posed: Vec<Posed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartIndex {
    pub exercise: usize,
    pub part: usize,
}

/// What a student should hear of a part before handing it in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Concern {
    /// It is blank, unfinished or unreadable, for this reason.
    Form(String),
    Unproved,
    /// It is right, but so large that it earns only these points.
    TooLarge(String),
}

impl std::fmt::Display for Concern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Form(reason) => f.write_str(reason),
            Self::Unproved => f.write_str(
                "This could not be proved right or wrong, so it earns nothing unless your lecturer \
                 decides it. An answer that follows a method can be proved.",
            ),
            Self::TooLarge(points) => {
                write!(f, "This is right, but so large that it earns {points}.")
            }
        }
    }
}

impl PosedAssignment {
    pub fn new(assignment: Assignment) -> Result<Self, Unfit> {
        let posed = assignment.exercises.iter().map(Set::pose).try_collect()?;
        Ok(Self { assignment, posed })
    }

    pub fn exercises(&self) -> impl Iterator<Item = (&Set, &Posed)> {
        self.assignment.exercises.iter().zip(&self.posed)
    }

    pub fn parts(&self) -> impl Iterator<Item = PartIndex> {
        self.posed.iter().enumerate().flat_map(|(exercise, posed)| {
            (0..posed.parts().len()).map(move |part| PartIndex { exercise, part })
        })
    }

    pub fn part(&self, at: PartIndex) -> &Part {
        &self.posed[at.exercise].parts()[at.part]
    }

    /// `exercise/part`.
    pub fn label(&self, at: PartIndex) -> String {
        format!(
            "{}/{}",
            self.assignment.exercises[at.exercise].id,
            self.part(at).name
        )
    }

    /// A hand-in with nothing filled in.
    pub fn template(&self) -> String {
        HandIn::write(&self.assignment, self.posed.iter().map(Posed::template))
    }

    pub fn write(&self, responses: &[Response]) -> String {
        let files = self.posed.iter().zip(responses).map(|(posed, response)| {
            let file = response.answer.to_file(posed.parts(), false);
            match response.saw_solution {
                true => format!("{SOLUTION_SEEN}\n{file}"),
                false => file,
            }
        });
        HandIn::write(&self.assignment, files)
    }

    /// By exercise. What cannot be read, or answers another question, is blank.
    pub fn read(&self, text: &str) -> Vec<Response> {
        let hand_in = HandIn::read(text).ok();
        let hand_in = hand_in.filter(|hand_in| hand_in.check_owner(&self.assignment).is_ok());
        let response = |(set, posed)| {
            let hand_in = hand_in
                .as_ref()
                .filter(|read| !read.is_outdated(&self.assignment, set))?;
            Some(Response {
                answer: hand_in.answer(set, posed).ok()?.answer,
                saw_solution: hand_in.saw_solution(set),
            })
        };
        self.exercises()
            .map(|exercise| response(exercise).unwrap_or_default())
            .collect()
    }

    fn flaw_of_form(&self, at: PartIndex, responses: &[Response]) -> Option<Concern> {
        let form = self.posed[at.exercise].check_form_of(at.part, &responses[at.exercise].answer);
        form.err()
            .map(|flaw| Concern::Form(Verdict::describe(&Err(flaw))))
    }

    /// Checks the part as marking will. Right and wrong look alike in the result, unless the
    /// assignment allows checking.
    pub fn concern(
        &self,
        at: PartIndex,
        responses: &[Response],
        budget: &mut Budget,
    ) -> Option<Concern> {
        let flaw = self.flaw_of_form(at, responses);
        if flaw.is_some()
            || self.part(at).is_marked_by_hand()
            || self.assignment.exercises[at.exercise].instance.is_sealed()
        {
            return flaw;
        }
        let (terms, shape) = (&self.assignment.terms, &self.part(at).shape);
        let answer = &responses[at.exercise].answer;
        let check =
            |budget: &mut Budget| self.posed[at.exercise].check_part(at.part, answer, budget);
        let rubric = self.assignment.exercises[at.exercise].rubric(terms, &self.posed[at.exercise]);
        match budget.within(MARKING_WORK, check) {
            Err(Fail::Undecided(_)) => Some(Concern::Unproved),
            Ok(pass)
                if terms.rules.checking && rubric.share_within_limit(shape, pass.size) < 1.0 =>
            {
                let earned = rounded(rubric.score(shape, pass.size).total());
                Some(Concern::TooLarge(format!(
                    "{earned} of {}",
                    rounded(rubric.points_a_part)
                )))
            }
            Ok(_) | Err(Fail::Wrong(_)) => None,
        }
    }
}
