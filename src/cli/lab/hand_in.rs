//! `lab hand-in`: one file of answers, from the tutor's drafts or from the student's own file.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use serde_json::json;

use crate::cli::course::Study;
use crate::cli::input::Source;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::format::Encoding;
use crate::store::lab;
use crate::tutor::Verdict;
use crate::tutor::lab::{Assignment, HandIn};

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
}

/// The parts that cannot be marked as they stand. Text that cannot be read is an error.
fn gaps(assignment: &Assignment, source: &Source) -> Result<Vec<String>> {
    let hand_in = source.parse(HandIn::read)?;
    source.parse(|_| {
        hand_in
            .check_owner(assignment)
            .and(hand_in.check_sections(assignment))
    })?;
    let mut gaps = Vec::new();
    for set in &assignment.exercises {
        let posed = set.pose().map_err(|why| anyhow!(why))?;
        let file = source.parse(|_| hand_in.answer(set, &posed))?;
        let verdict = posed.check_form(&file.answer);
        source.parse(|_| file.unreadable(&verdict).map_or(Ok(()), Err))?;
        let flawed = posed
            .parts()
            .iter()
            .zip(&verdict.parts)
            .filter(|(_, checked)| checked.is_err());
        gaps.extend(flawed.map(|(part, checked)| {
            format!("{}, {}: {}", set.id, part.name, Verdict::describe(checked))
        }));
    }
    Ok(gaps)
}

fn own_file(path: &Path, encoding: Encoding) -> Result<Source> {
    let (name, text) = match path.to_str() {
        Some("-") => (
            "standard input".to_owned(),
            lab::read_hand_in(io::stdin(), encoding),
        ),
        _ => (
            path.display().to_string(),
            File::open(path).and_then(|file| lab::read_hand_in(file, encoding)),
        ),
    };
    let text = text.with_context(|| format!("cannot read {name}"))?;
    Ok(Source { name, text })
}

impl HandInCommand {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let mut files = self.files.iter();
        let assignment = match study.assignment()? {
            Some(assignment) => assignment,
            None => lab::read_assignment(files.next().context("name the assignment's file")?)?,
        };
        if self.template {
            let text = lab::template(&assignment)?;
            match output.wants_json() {
                true => output.json(&json!({ "text": text }))?,
                false => output.line(text.trim_end())?,
            }
            return Ok(Status::Yes);
        }
        let source = match files.next() {
            Some(path) => own_file(path, study.encoding)?,
            None => {
                let mut student = study.student(&assignment.course()?)?;
                let answers = lab::answers(&assignment, &mut student);
                student.take_troubles().into_iter().for_each(note);
                let (name, text) = (
                    "your answers".to_owned(),
                    lab::hand_in_of(&assignment, &answers)?,
                );
                Source { name, text }
            }
        };
        let gaps = gaps(&assignment, &source)?;
        gaps.iter().for_each(note);
        let folder = study.hand_in_folder()?.filter(|_| !self.check);
        let delivered = folder.map(|folder| lab::deliver(&assignment, &source.text, &folder));
        let delivered = delivered
            .transpose()?
            .map(|path| path.display().to_string());
        if output.wants_json() {
            let (complete, text) = (gaps.is_empty(), &source.text);
            output.json(
                &json!({ "complete": complete, "gaps": gaps, "file": delivered, "text": text }),
            )?;
        } else {
            match delivered {
                Some(path) => output.line(format_args!("Handed in as {path}"))?,
                None if !self.check => output.write_all(source.text.as_bytes())?,
                None if gaps.is_empty() => {
                    output.line("Every part is answered and can be read.")?
                }
                None => {}
            }
        }
        Ok(Status::from(Some(gaps.is_empty() || !self.check)))
    }
}
