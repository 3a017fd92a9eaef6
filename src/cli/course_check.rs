//! `course check`: every exercise can be dealt, its solution passes and a blind answer fails.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::course_list as list;
use super::study::Study;
use super::{Output, Result, Status};
use crate::tutor::course::VARIANTS_CHECKED;
use crate::tutor::wording::counted;

#[derive(clap::Args)]
pub struct Check {
    /// A course's folder [default: the built-in course]
    dir: Option<PathBuf>,
    /// How many variants of each exercise to prove, besides the exercise as written
    #[arg(long, value_name = "N", default_value_t = VARIANTS_CHECKED)]
    variants: u64,
    /// Check only the items whose id or chapter holds this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
}

impl Check {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let mut course = study.of_folder(self.dir).course()?;
        if let Some(text) = &self.only {
            let chapters = &course.chapters;
            (course.items).retain(|item| {
                item.id.contains(text) || chapters[item.chapter].title.contains(text)
            });
            anyhow::ensure!(!course.items.is_empty(), "no id or chapter holds `{text}`");
        }
        let results = course.verify(self.variants);
        let faults = results.iter().filter_map(|result| result.as_ref().err());
        let faults = faults.map(ToString::to_string).collect_vec();
        if output.wants_json() {
            let exercises = course
                .items
                .iter()
                .zip(&results)
                .filter_map(|(item, result)| {
                    let status = if result.is_ok() { "ok" } else { "failed" };
                    Some(list::entry(&course, item, item.exercise()?, status))
                });
            output.json(&json!({ "exercises": exercises.collect_vec(), "faults": faults }))?;
        } else {
            for fault in &faults {
                output.line(format_args!("{fault}\n"))?;
            }
            output.line(format_args!(
                "{}, each as written and in {}: {}",
                counted(course.exercises().count(), "exercise"),
                counted(self.variants as usize, "variant"),
                counted(faults.len(), "fault"),
            ))?;
        }
        Ok(Status::from(Some(faults.is_empty())))
    }
}
