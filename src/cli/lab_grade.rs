//! `lab grade`: the gradebook, a page of feedback for each student, and a summary.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use super::output::note;
use super::study::Study;
use super::{Output, Result, Source, Status};
use crate::format::Encoding;
use crate::format::wording::listed;
use crate::store::{self, lab::Inbox};
use crate::tutor::course::MARKING_WORK;
use crate::tutor::lab::exports::{self, Submission};
use crate::tutor::lab::{self, Arrival, Lab, Marked, Marking, MarkingOptions, Received};

#[derive(clap::Args)]
pub struct Grade {
    /// The folder that `lab assign` wrote, or the lecturer's lab.json from it
    lab: PathBuf,
    /// Hand-ins, folders of them, and the ZIP files that Moodle, Canvas and Gradescope give
    #[arg(required = true)]
    hand_ins: Vec<PathBuf>,
    /// The folder for grades.csv, summary.txt and feedback/
    #[arg(long, value_name = "DIR", default_value = "marks")]
    out: PathBuf,
    /// The work after which a check of one part is undecided
    #[arg(long, value_name = "WORK", default_value_t = MARKING_WORK)]
    budget: u64,
    /// Also write the marks as this platform imports them, and print them
    #[arg(long, value_name = "PLATFORM", value_enum, ignore_case = true)]
    to: Option<Platform>,
    /// In an autograder: Gradescope's submission_metadata.json, which says whose the files are and when they came
    #[arg(long, value_name = "FILE", requires = "to")]
    metadata: Option<PathBuf>,
    /// Add the worked solutions to the feedback, and let the students fetch it
    #[arg(long)]
    release: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Platform {
    Moodle,
    Canvas,
    Gradescope,
}

impl Platform {
    /// Each with its path in the folder of marks.
    fn files(self, marking: &Marking) -> io::Result<Vec<(String, Vec<u8>)>> {
        let present = marking
            .students
            .iter()
            .filter(|marked| marked.file.is_some() || marking.students.len() == 1)
            .collect_vec();
        let results = |marked: &Marked| match present.len() {
            1 => Ok((
                "results.json".to_owned(),
                exports::gradescope(marked, &marking.strays)?,
            )),
            _ => Ok((
                format!("gradescope/{}/results.json", marked.assignment.student.key),
                exports::gradescope(marked, &[])?,
            )),
        };
        match self {
            Self::Moodle => Ok(vec![("moodle.csv".to_owned(), exports::moodle(marking)?)]),
            Self::Canvas => Ok(vec![("canvas.csv".to_owned(), exports::canvas(marking)?)]),
            Self::Gradescope => present.iter().copied().map(results).collect(),
        }
    }
}

/// Leaves only the student whom Gradescope names, whatever the files say.
fn narrow(lab: &mut Lab, received: &mut [Received], metadata: &Source) -> Result<()> {
    let submission: Submission = serde_json::from_str(&metadata.text)
        .with_context(|| format!("cannot read {}", metadata.name))?;
    let place = submission
        .student(lab)
        .map_err(|why| anyhow!("{}: {why}", metadata.name))?;
    let student = lab.assignments.swap_remove(place);
    for file in received {
        (file.name, file.arrival) = (
            format!("{}/{}", student.student.key, file.name),
            Arrival::At(submission.created_at.time()),
        );
    }
    lab.assignments = vec![student];
    Ok(())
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
        "late": marked.flag_words().contains(&"late"),
        "receipt": marked.file.map(|file| file.receipt().code),
    })
}

impl Grade {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let mut lab = store::lab::read_lab(&self.lab)?;
        let mut received = store::lab::receive(&self.hand_ins, study.encoding)?;
        if let Some(path) = &self.metadata {
            narrow(
                &mut lab,
                &mut received,
                &Source::read(path, Encoding::UTF_8)?,
            )?;
        }
        let begun = |assignment| {
            self.hand_ins
                .iter()
                .filter_map(|folder| Inbox::new(folder.clone(), assignment).begun())
                .min()
        };
        let bar = super::lab::students_bar("marking", lab.assignments.len())?;
        let options = MarkingOptions {
            overrides: &store::lab::read_overrides(&self.lab)?,
            work: self.budget,
            begun: &lab.assignments.iter().map(begun).collect_vec(),
            on_progress: &|| bar.inc(1),
        };
        let marking = lab::mark(&lab, &received, &options).map_err(|why| anyhow!(why))?;
        drop(bar);
        let open = marking.open_questions();
        let page = |marked: &Marked| {
            let (is_over, earlier) = (
                !marked.has_time_left(),
                store::lab::released(&self.lab, marked),
            );
            let page = lab::feedback(
                marked,
                is_over && (self.release || earlier.is_some()),
                &open,
            );
            if is_over && self.release {
                store::lab::release(&self.lab, marked, &page)?;
            }
            let is_stale = !self.release && earlier.is_some_and(|earlier| earlier != page);
            Ok((page, is_stale))
        };
        let (pages, stale): (Vec<_>, Vec<_>) = marking
            .students
            .par_iter()
            .map(page)
            .collect::<Result<_>>()?;
        let exports = self
            .to
            .map(|platform| platform.files(&marking))
            .transpose()?
            .unwrap_or_default();
        let diverted = store::lab::write_marks(&self.out, &marking, pages, exports.clone())?;
        if output.wants_json() {
            let students = marking.students.iter().map(as_json).collect_vec();
            output.json(&json!({ "students": students, "not_marked": marking.strays }))?;
        } else if let [(_, export)] = &exports[..] {
            output.write_all(export)?;
        } else {
            let (summary, folder) = (lab::summary(&marking), self.out.display());
            output.line(format_args!(
                "{summary}\nThe gradebook and the feedback are in {folder}"
            ))?;
        }
        let whose = |suits: fn(&Marked) -> bool| {
            Some(listed(
                marking
                    .students
                    .iter()
                    .filter(|marked| suits(marked))
                    .map(|marked| &marked.assignment.student.key),
            ))
            .filter(|_| marking.students.iter().any(suits))
        };
        if let Some(waiting) = whose(|marked| marked.pending() > 0.0).filter(|_| self.to.is_some())
        {
            note(format_args!(
                "not final, since parts are pending: {waiting}"
            ));
        }
        if let Some(working) = whose(|marked| marked.has_time_left()).filter(|_| self.release) {
            note(format_args!(
                "not released, since their time is not up: {working}. Nobody gets the solution of a \
                 question that they have too. `lab extend --due` ends a student's time"
            ));
        }
        if stale.contains(&true) {
            note("some feedback that students can fetch is out of date; `--release` renews it");
        }
        let most = marking.usual_most();
        let scaled = marking
            .students
            .iter()
            .filter(|marked| marked.most() != most);
        let scaled = scaled
            .map(|marked| &marked.assignment.student.key)
            .collect_vec();
        if !scaled.is_empty() && matches!(self.to, Some(Platform::Moodle | Platform::Canvas)) {
            note(format_args!(
                "scaled to the others' total: {}",
                listed(scaled)
            ));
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
