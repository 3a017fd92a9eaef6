//! `lab paper`: an exam in several variants, and its key.

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use super::lab_assign::Exercises;
use super::output::note;
use super::study::Study;
use super::{Output, Result, Status};
use crate::analysis::walkthrough::DocumentFormat;
use crate::store::files::{cannot, create_private_folder, refuse_if_filled, write_files};
use crate::tutor::Rubric;
use crate::tutor::course::Rules;
use crate::tutor::lab::{self, Order, Person, PosedAssignment, Times};
use crate::tutor::wording::counted;

#[derive(clap::Args)]
pub struct Paper {
    #[command(flatten)]
    exercises: Exercises,
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    variants: u16,
    /// The same seed gives the same exam everywhere
    #[arg(long, value_name = "S")]
    seed: u64,
    /// A new or empty folder for the files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, default_value = "Exam")]
    title: String,
    /// What a question is worth that has no weight
    #[arg(long, value_name = "N", default_value_t = 5.0, value_parser = super::lab_assign::points)]
    points: f64,
}

impl Paper {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        refuse_if_filled(&self.out)?;
        let course = study.taught()?;
        let (exercises, weights) = self.exercises.find(&course)?;
        for (item, exercise) in &exercises {
            ensure!(
                !exercise.needs_feedback(),
                "`{}` is played against a hidden machine, and cannot be done on paper",
                item.id
            );
        }
        let order = Order {
            title: self.title,
            people: (1..=self.variants)
                .map(|number| Person::new(number.to_string(), format!("variant {number}")))
                .collect(),
            seed: self.seed,
            rules: Rules::EXAM,
            rubric: Rubric {
                points_a_part: self.points,
                ..Rubric::default()
            },
            times: Times::default(),
            exercises,
            weights,
        };
        let assigned = lab::assign(&order, &|| {})?;
        assigned.notes.iter().for_each(note);
        let of_variant = |assignment: lab::Assignment| {
            let exam = PosedAssignment::new(assignment).map_err(|why| anyhow!(why))?;
            let named = |(name, format, text): (_, DocumentFormat, _)| {
                (
                    format!(
                        "{name}-{}.{}",
                        exam.assignment.student.key,
                        format.keyword()
                    ),
                    text,
                )
            };
            Ok(lab::paper(&exam).into_iter().map(named).collect_vec())
        };
        let files = assigned
            .lab
            .assignments
            .into_par_iter()
            .map(of_variant)
            .collect::<Result<Vec<_>>>()?
            .concat();
        let names = files.iter().map(|(name, _)| name.clone()).collect_vec();
        create_private_folder(&self.out).map_err(cannot("write", &self.out))?;
        write_files(&self.out, files)?;
        match output.wants_json() {
            true => output.json(&json!({ "files": names }))?,
            false => output.line(format_args!(
                "The exam and its key in {}, as HTML and as LaTeX, are in {}",
                counted(self.variants.into(), "variant"),
                self.out.display()
            ))?,
        }
        Ok(Status::Yes)
    }
}
