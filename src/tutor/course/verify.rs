//! Proving that a course can be taken.

use rayon::prelude::*;

use super::fairness::{Proved, verify_par};
use super::{Content, Course, Exercise, Fault, Item};
use crate::engine::budget::Budget;
use crate::tutor::blind::BlindAnswer;
use crate::tutor::{Answer, AnswerFile, Instance, Pass, Posed, Size, Verdict};

/// How many variants of each exercise are proved, besides the exercise as written.
pub const VARIANTS_CHECKED: u64 = 100;
/// Trying to beat par takes a search.
const VARIANTS_WITH_PAR_TRIED: u64 = 4;

impl Course {
    /// For each item, its first fault if it has one.
    pub fn verify(&self, variants: u64) -> Vec<Result<(), Fault>> {
        let verify = |item: &Item| match &item.content {
            Content::Lesson(lesson) => lesson.verify(self),
            Content::Exercise(exercise) => {
                let all = (0..=variants)
                    .into_par_iter()
                    .map(|variant| exercise.verify(variant));
                let proved = all
                    .collect::<Vec<_>>()
                    .into_iter()
                    .collect::<Result<Vec<_>, _>>()?;
                exercise.verify_guesses(&proved)?;
                exercise.verify_marks()
            }
        };
        self.items.par_iter().map(verify).collect()
    }
}

impl Exercise {
    /// The variant can be dealt and stored, its solution passes, and a blank answer fails.
    fn verify(&self, variant: u64) -> Result<Proved, Fault> {
        let fault = |cause: String| self.fault(format_args!("variant {variant}: {cause}"));
        let has_par_tried = variant < VARIANTS_WITH_PAR_TRIED;
        let dealt = self.deal_as(variant, !has_par_tried)?;
        let stored = serde_json::to_value(&dealt).and_then(serde_json::from_value::<Instance>);
        let stored = stored.map_err(|error| fault(format!("it cannot be stored: {error}")))?;
        if stored != dealt {
            return Err(fault("it comes back changed from being stored".to_owned()));
        }
        let posed = self.pose(&stored)?;
        let solution = posed.solution().0;
        let verdict = verify_question(&posed, &solution).map_err(fault)?;
        if has_par_tried {
            verify_par(&posed, &solution, &verdict).map_err(fault)?;
        }
        Ok(Proved {
            instance: stored,
            posed,
            solution,
        })
    }

    /// As a lab deals it, the exercise gives nothing for an answer that ignores the machine, and
    /// the student's copy asks the same question.
    fn verify_marks(&self) -> Result<(), Fault> {
        const STUDENTS: u64 = 20;
        const LENGTHS: [usize; 7] = [2, 3, 4, 6, 8, 16, 32];
        /// Of a length that happens to suit. A short word is often right by luck, as a choice is.
        const MOST_BY_LUCK: f64 = 0.4;
        let mut earned = [0.0; LENGTHS.len()];
        for seed in 1..=STUDENTS {
            let dealt = self.deal_for_marks(|attempt| seed + attempt * STUDENTS)?;
            if let Some(blind) = dealt.guessable_by {
                return Err(self.fault(format_args!(
                    "{blind} earns points in variant after variant, without a look at the machine"
                )));
            }
            let public = dealt
                .instance
                .for_student()
                .map_err(|why| self.fault(why))?;
            if self.pose(&public)?.template() != dealt.posed.template() {
                return Err(self.fault("a student's copy would ask another question"));
            }
            for (sum, length) in earned.iter_mut().zip(LENGTHS) {
                // Other words than those that the dealing tried.
                *sum += BlindAnswer::luck(&dealt.posed, length, 100 * seed..100 * seed + 4);
            }
        }
        for (sum, length) in earned.into_iter().zip(LENGTHS) {
            let (blind, share) = (
                BlindAnswer::RandomWords { length, seed: 0 },
                sum / STUDENTS as f64,
            );
            if share > MOST_BY_LUCK {
                return Err(self.fault(format_args!(
                    "{blind} earns {:.0}% of the points; ask for a longer answer, or on a larger machine",
                    100.0 * share
                )));
            }
        }
        Ok(())
    }
}

fn verify_question(posed: &Posed, solution: &Answer) -> Result<Verdict, String> {
    let check = |file: &str| -> Result<Verdict, String> {
        let read = AnswerFile::read(file, posed.parts()).map_err(|error| error.to_string())?;
        Ok(posed.check(&read.answer, &mut Budget::default()))
    };
    let verdict = check(&solution.to_file(posed.parts(), false))?;
    if let Some(part) = posed.first_failure_of_solution(&verdict) {
        let finding = Verdict::describe(&verdict.parts[part]);
        return Err(format!("the worked solution does not pass: {finding}"));
    }
    let mut sizes = verdict.parts.iter().flatten().filter_map(Pass::scored_size);
    if let Some(Size {
        yours,
        par,
        measure,
        ..
    }) = sizes.find(|size| !size.is_at_par())
    {
        return Err(format!(
            "the worked solution is above par: its {measure} is {yours}, and par is {par}"
        ));
    }
    for blank in [String::new(), posed.template()] {
        if check(&blank)?.correct() != Some(false) {
            return Err("a blank answer does not fail".to_owned());
        }
    }
    for part in 0..posed.parts().len() {
        if posed
            .hints(part, &Answer::default())
            .iter()
            .any(String::is_empty)
        {
            return Err("a hint is empty".to_owned());
        }
    }
    Ok(verdict)
}
