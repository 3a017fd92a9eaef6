//! `lab grade`: the gradebook, a page of feedback for each student, and a summary.

use std::path::PathBuf;

use anyhow::anyhow;
use itertools::Itertools;
use serde_json::json;

use super::output::note;
use super::study::Study;
use super::{Output, Result, Status};
use crate::store;
use crate::tutor::course::MARKING_WORK;
use crate::tutor::lab::{self, Marked, MarkingOptions};

#[derive(clap::Args)]
pub struct Grade {
    /// The folder that `lab assign` wrote, or the lecturer's lab.json from it
    lab: PathBuf,
    /// Hand-ins, and folders of them
    #[arg(required = true)]
    hand_ins: Vec<PathBuf>,
    /// The folder for grades.csv, summary.txt and feedback/
    #[arg(long, value_name = "DIR", default_value = "marks")]
    out: PathBuf,
    /// The work after which a check of one part is undecided
    #[arg(long, value_name = "WORK", default_value_t = MARKING_WORK)]
    budget: u64,
}

fn as_json(marked: &Marked) -> serde_json::Value {
    let student = &marked.assignment.student;
    json!({
        "id": student.id,
        "name": student.name,
        "score": marked.score(),
        "out_of": marked.most(),
        "pending": marked.pending(),
        "flags": marked.flag_words(),
        "receipt": marked.file.map(|file| file.receipt().code),
    })
}

impl Grade {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let lab = store::lab::read_lab(&self.lab)?;
        let received = store::lab::receive(&self.hand_ins, study.encoding)?;
        let bar = super::lab::students_bar("marking", lab.assignments.len())?;
        let options = MarkingOptions {
            overrides: &store::lab::read_overrides(&self.lab)?,
            work: self.budget,
            on_progress: &|| bar.inc(1),
        };
        let marking = lab::mark(&lab, &received, &options).map_err(|why| anyhow!(why))?;
        drop(bar);
        let diverted = store::lab::write_marks(&self.out, &marking)?;
        if output.wants_json() {
            let students = marking.students.iter().map(as_json).collect_vec();
            output.json(&json!({ "students": students, "not_marked": marking.strays }))?;
        } else {
            let (summary, folder) = (lab::summary(&marking), self.out.display());
            output.line(format_args!(
                "{summary}\nThe gradebook and the feedback are in {folder}"
            ))?;
        }
        for file in diverted {
            note(format_args!(
                "{} was edited, so it is left as it is, and the new one is {}. Points and comments \
                 from `lab override` outlast regrading",
                file.edited.display(),
                file.written.display()
            ));
        }
        Ok(Status::Yes)
    }
}
