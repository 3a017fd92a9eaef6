//! `answer`: check an answer file, and record the result.

use std::path::PathBuf;

use anyhow::anyhow;
use itertools::Itertools;
use serde_json::{Value, json};

use super::Limits;
use super::Source;
use super::output::note;
use super::study::{Study, Which};
use super::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::store::{Attempt, Ending};
use crate::tutor::{AnswerFile, Checked, Fail, Part, Verdict};

#[derive(clap::Args)]
pub struct CheckAnswer {
    #[command(flatten)]
    which: Which,
    /// The answer, as `course show --template` lays it out; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    limits: Limits,
}

fn part_as_json(part: &Part, checked: &Checked) -> Value {
    let mut object = json!({ "name": part.name, "reason": Verdict::describe(checked) });
    match checked {
        Ok(pass) => {
            object["correct"] = json!(true);
            object["size"] = json!(pass.scored_size().map(|size| size.yours));
            object["par"] = json!(pass.scored_size().map(|size| size.par));
        }
        Err(Fail::Undecided(_)) => object["correct"] = Value::Null,
        Err(Fail::Wrong(mistake)) => {
            object["correct"] = json!(false);
            object["code"] = json!(mistake.code.name());
            object["word"] = json!(mistake.witness.as_ref().map(|witness| &witness.word));
        }
    }
    object
}

impl CheckAnswer {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let course = study.with_utf_8_course().course()?;
        let (item, exercise) = self.which.find(&course)?;
        let rules = course.rules_for(exercise);
        let instance = exercise.deal(self.which.variant)?;
        let posed = exercise.pose(&instance)?;
        let source = Source::read(&self.file, study.encoding)?;
        let file = source.parse(|text| AnswerFile::read(text, posed.parts()))?;
        let check = |budget: &mut Budget| match rules.checking {
            true => posed.advised(posed.check(&file.answer, budget), &file.answer),
            false => posed.check_form(&file.answer),
        };
        let verdict = self
            .limits
            .spend([], |budget| budget.stage(exercise.work(), check));
        if let Some(error) = file.unreadable(&verdict) {
            return Err(anyhow!(error.render(&source.name, &source.text)));
        }

        let mut student = study.student(&course)?;
        if let Some(beacon) = study
            .assignment()?
            .and_then(|assignment| study.beacon(&assignment))
        {
            student.be_watched(beacon);
        }
        let mut attempt = Attempt::new(self.which.variant, instance);
        student.recall_help(&item.id, &mut attempt);
        attempt.answer = file.answer;
        let ending = rules
            .checking
            .then(|| student.note_verdict(&course, exercise, &attempt, &verdict));
        if !exercise.has_variants() {
            // An assigned exercise's answer is kept, because it is what gets handed in.
            student.set_aside(&item.id);
            student.save_attempt(&item.id, &attempt);
        }
        student.take_troubles().into_iter().for_each(note);
        student.saver().flush().unwrap_or_else(note);

        if !rules.checking && verdict.correct() == Some(true) {
            let reason = "Your answer can be read, and is saved. It is marked after you hand in.";
            match output.wants_json() {
                true => output.json(&json!({ "correct": null, "reason": reason }))?,
                false => output.line(reason)?,
            }
            return Ok(Status::Yes);
        }
        let parts = posed.parts().iter().zip(&verdict.parts);
        let parts = parts.filter(|(_, checked)| rules.checking || checked.is_err());
        if output.wants_json() {
            let telling = verdict
                .first_failure()
                .map_or(verdict.parts.len() - 1, |(part, _)| part);
            output.json(&json!({
                "correct": verdict.correct(),
                "reason": Verdict::describe(&verdict.parts[telling]),
                "mastered": ending == Some(Ending::Mastered),
                "parts": parts.map(|(part, checked)| part_as_json(part, checked)).collect_vec(),
            }))?;
        } else {
            for (part, checked) in parts {
                output.line(format_args!(
                    "{}: {}",
                    part.name,
                    Verdict::describe_fully(checked)
                ))?;
            }
            if ending == Some(Ending::Mastered) {
                note("mastered: a fresh variant, right at the first check");
            }
        }
        Ok(Status::from(verdict.correct()))
    }
}
