//! What a locked student can fetch over SSH: files from beside their assignment, and no others.

use anyhow::{Context, bail};
use itertools::Itertools;

use super::study::Study;
use super::{Output, Result, Source, Status};
use crate::format::Encoding;
use crate::format::wording::listed;
use crate::store::lab::{FEEDBACK, SHEET};

pub enum Fetch {
    Sheet,
    SheetAsHtml,
    /// Of the exercise with this id, which may be left out if only one has a machine.
    Machine(Option<String>),
    Feedback,
}

impl Fetch {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let (path, assignment) = study
            .assignment
            .as_ref()
            .zip(study.assignment()?)
            .context("there is no assignment")?;
        let name = match self {
            Self::Sheet => SHEET.to_owned(),
            Self::SheetAsHtml => "sheet.html".to_owned(),
            Self::Feedback if path.with_file_name(FEEDBACK).is_file() => FEEDBACK.to_owned(),
            Self::Feedback => {
                output.line("Your feedback is not released yet.")?;
                return Ok(Status::No);
            }
            Self::Machine(asked) => {
                let stems = assignment.exercises.iter().flat_map(|set| {
                    let further = (2..=set.instance.machines.len())
                        .map(|number| format!("{}.{number}", set.id));
                    [set.id.clone()].into_iter().chain(further)
                });
                let stems = stems
                    .filter(|stem| path.with_file_name(format!("{stem}.toml")).is_file())
                    .collect_vec();
                match stems
                    .iter()
                    .filter(|&stem| asked.as_ref().is_none_or(|asked| asked == stem))
                    .exactly_one()
                {
                    Ok(stem) => format!("{stem}.toml"),
                    Err(_) if stems.is_empty() => bail!("this assignment has no machine to fetch"),
                    Err(_) => bail!("after `machine`, name one of {}", listed(&stems)),
                }
            }
        };
        output.line(
            Source::read(&path.with_file_name(name), Encoding::UTF_8)?
                .text
                .trim_end(),
        )?;
        Ok(Status::Yes)
    }
}
