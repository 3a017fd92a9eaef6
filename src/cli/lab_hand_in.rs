//! `lab hand-in`: one file of answers, from the tutor's drafts or from the student's own file.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use itertools::Itertools;
use serde_json::json;

use super::Limits;
use super::Source;
use super::output::note;
use super::study::Study;
use super::{Output, Result, Status};
use crate::store::lab::{self, Inbox};
use crate::tutor::lab::{Change, Concern, HandIn, PosedAssignment, Response, Resubmission};
use crate::tutor::wording::{counted, listed};

#[derive(Default, clap::Args)]
pub struct HandInCommand {
    /// The assignment, unless --assignment gives it; then a hand-in that you wrote yourself, where
    /// `-` is standard input [default: your answers in the tutor]
    #[arg(value_name = "FILE", num_args = 0..=2)]
    pub files: Vec<PathBuf>,
    /// Only check that every part is answered and can be read
    #[arg(long)]
    pub check: bool,
    /// Print a hand-in with nothing filled in
    #[arg(long, conflicts_with = "check")]
    pub template: bool,
    /// Take the file although it looks like a cut-off copy of what is handed in
    #[arg(long, conflicts_with_all = ["check", "template"])]
    pub replace: bool,
    #[command(flatten)]
    limits: Limits,
}

/// Fails on a file that is not this student's, and on text that cannot be read.
fn read_strictly<'a>(lab: &PosedAssignment, source: &'a Source) -> Result<HandIn<'a>> {
    let (assignment, hand_in) = (&lab.assignment, source.parse(HandIn::read)?);
    source.parse(|_| {
        hand_in
            .check_owner(assignment)
            .and(hand_in.check_sections(assignment))
    })?;
    for (set, posed) in lab.exercises() {
        if hand_in.is_outdated(assignment, set) {
            note(format_args!(
                "{}: this answer was written before the lab was assigned again; see whether the \
                 question is still the same, and take its first lines from a new template",
                set.id
            ));
            continue;
        }
        let file = source.parse(|_| hand_in.answer(set, posed))?;
        source.parse(|_| {
            file.unreadable(&posed.check_form(&file.answer))
                .map_or(Ok(()), Err)
        })?;
    }
    Ok(hand_in)
}

/// What the student is told of a hand-in's parts.
#[derive(Default)]
struct Concerns {
    gaps: Vec<String>,
    warnings: Vec<String>,
}

impl Concerns {
    fn tell(lab: &PosedAssignment, responses: &[Response], limits: Limits) -> Self {
        let found = limits.spend([], |budget| {
            let check = |at| {
                Some((
                    at,
                    budget.search(|budget| lab.concern(at, responses, budget))?,
                ))
            };
            lab.parts().filter_map(check).collect::<Vec<_>>()
        });
        let mut concerns = Self::default();
        for (at, concern) in found {
            let (exercise, part) = (
                &lab.assignment.exercises[at.exercise].id,
                &lab.part(at).name,
            );
            let told = format!("{exercise}, {part}: {concern}");
            note(&told);
            match concern {
                Concern::Form(_) => concerns.gaps.push(told),
                Concern::Unproved | Concern::TooLarge(_) => concerns.warnings.push(told),
            }
        }
        concerns
    }

    fn as_json(&self, text: &str) -> serde_json::Value {
        json!({
            "complete": self.gaps.is_empty(),
            "gaps": self.gaps,
            "warnings": self.warnings,
            "file": null,
            "text": text,
        })
    }
}

impl HandInCommand {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let mut files = self.files.iter();
        let assignment = match study.assignment()? {
            Some(assignment) => assignment,
            None => study.assignment_at(files.next().context("name the assignment's file")?)?,
        };
        let lab = PosedAssignment::new(assignment).map_err(|why| anyhow!(why))?;
        if self.template {
            match output.wants_json() {
                true => output.json(&json!({ "text": lab.template() }))?,
                false => output.line(lab.template().trim_end())?,
            }
            return Ok(Status::Yes);
        }
        let own_file = files
            .next()
            .map(|path| Source::read_hand_in(path, study.encoding))
            .transpose()?;
        let is_own_file = own_file.is_some();
        let source = match own_file {
            Some(source) => source,
            None => {
                let mut student = study.student(&lab.assignment.course()?)?;
                let saved = lab::saved_responses(&lab.assignment.exercises, &mut student);
                student.take_troubles().into_iter().for_each(note);
                let (name, text) = ("your answers".to_owned(), lab.write(&saved));
                Source { name, text }
            }
        };
        let sent = read_strictly(&lab, &source)?;
        match study.hand_in_folder()?.filter(|_| !self.check) {
            Some(folder) => self.deliver(
                &lab,
                &sent,
                is_own_file,
                Inbox::new(folder, &lab.assignment),
                study,
                output,
            ),
            None => self.look_over(&lab, &source.text, output),
        }
    }

    fn look_over(&self, lab: &PosedAssignment, text: &str, output: &mut Output) -> Result {
        let concerns = Concerns::tell(lab, &lab.read(text), self.limits);
        if output.wants_json() {
            output.json(&concerns.as_json(text))?;
        } else if !self.check {
            output.write_all(text.as_bytes())?;
        } else if concerns.gaps.is_empty() {
            output.line("Every part is answered and can be read.")?;
        }
        Ok(Status::from(Some(concerns.gaps.is_empty() || !self.check)))
    }

    fn deliver(
        &self,
        lab: &PosedAssignment,
        sent: &HandIn,
        is_own_file: bool,
        inbox: Inbox,
        study: &Study,
        output: &mut Output,
    ) -> Result {
        let (given, earlier) = (lab.read(sent.text()), inbox.current().unzip().0);
        let again = Resubmission::of(lab, &earlier.unwrap_or_default(), given.clone());
        let labels = |change| {
            again
                .parts_that(|c| c == change)
                .map(|at| lab.label(at))
                .collect_vec()
        };
        let (kept, replaced) = (labels(Change::Kept), labels(Change::Replaced));
        let cut_off = again
            .cut_off_in(lab, sent)
            .filter(|_| is_own_file && !self.replace);
        if let Some(at) = cut_off {
            let reason = format!(
                "Not handed in: the file seems to break off in {}, where your earlier hand-in goes \
                 on. That one stands. Send the file again; if it is whole, add --replace.",
                lab.label(at)
            );
            match output.wants_json() {
                true => {
                    output.json(&json!({ "complete": false, "file": null, "reason": reason }))?
                }
                false => output.line(reason)?,
            }
            return Ok(Status::No);
        }
        // A dropped connection ends the input just as the end of the file does.
        anyhow::ensure!(
            replaced.is_empty() || !output.is_closed(),
            "the connection was lost, so nothing is replaced"
        );
        let text = if kept.is_empty() {
            sent.text().to_owned()
        } else {
            lab.write(&again.responses)
        };
        let receipt = inbox.deliver(&text, is_own_file.then_some(sent.text()))?;
        if is_own_file && let Ok(mut student) = study.student(&lab.assignment.course()?) {
            lab::save_responses(lab, &given, &mut student);
            student.saver().flush().unwrap_or_else(note);
        }

        let (concerns, path) = (
            Concerns::tell(lab, &again.responses, self.limits),
            inbox.path(),
        );
        let missed = lab
            .assignment
            .terms
            .times
            .deadline(inbox.begun())
            .filter(|deadline| deadline.time() < receipt.time.time());
        if output.wants_json() {
            let mut object = concerns.as_json(&text);
            object["file"] = json!(path.display().to_string());
            object["receipt"] = json!({ "code": receipt.code, "time": receipt.time });
            (object["kept"], object["replaced"]) = (json!(kept), json!(replaced));
            object["late"] = json!(missed.is_some());
            output.json(&object)?;
            return Ok(Status::Yes);
        }
        let parts = lab.parts().count();
        output.line(format_args!(
            "Handed in as {}\nReceipt: {receipt}, with {} of {} answered.",
            path.display(),
            parts - concerns.gaps.len(),
            counted(parts, "part")
        ))?;
        if let Some(deadline) = missed {
            output.line(format_args!(
                "It was due at {deadline}, so it is kept and flagged as late."
            ))?;
        }
        for (told, labels) in [
            ("Kept from your earlier hand-in", kept),
            ("Replaced", replaced),
        ] {
            if !labels.is_empty() {
                output.line(format_args!("{told}: {}.", listed(labels)))?;
            }
        }
        Ok(Status::Yes)
    }
}
