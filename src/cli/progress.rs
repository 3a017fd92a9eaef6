//! `progress`: a summary, and moving or clearing it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde_json::json;

use super::Source;
use super::course_list as list;
use super::output::note;
use super::study::Study;
use super::{Output, Result, Status};
use crate::draw::aligned;
use crate::format::Encoding;
use crate::store::archive::{self, Archive};
use crate::store::files::{cannot, read_text, write_atomically};
use crate::store::{Documents, mistakes};
use crate::tutor::wording::counted;

#[derive(clap::Args)]
pub struct ProgressCommand {
    #[command(subcommand)]
    change: Option<Change>,
}

#[derive(clap::Subcommand)]
enum Change {
    /// List the misconceptions that your mistakes point to, each with its lesson and a drill
    Mistakes,
    /// Write all progress and half-done answers as one file
    Export {
        /// [default: standard output]
        file: Option<PathBuf>,
    },
    /// Merge an exported file into the progress here; the better result stays
    Import {
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Clear the progress in this course; `reset --undo` brings it back
    Reset {
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
        /// Bring back what the last reset cleared
        #[arg(long)]
        undo: bool,
    },
}

impl ProgressCommand {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let documents = study.documents()?;
        let (is_done, message) = match self.change {
            None => return summary(study, output),
            Some(Change::Mistakes) => return list_mistakes(study, output),
            Some(Change::Export { file }) => return export(&documents, file.as_deref(), output),
            Some(Change::Import { file }) => (true, import(&documents, &file)?),
            Some(Change::Reset { undo: true, .. }) => {
                match archive::undo_reset(&documents, &study.course()?.id)? {
                    true => (true, "Your progress is back.".to_owned()),
                    false => (false, "There is no reset to take back.".to_owned()),
                }
            }
            Some(Change::Reset { yes, .. }) if yes || agrees()? => {
                archive::reset(&documents, &study.course()?.id)?;
                (
                    true,
                    "Your progress is cleared. `progress reset --undo` brings it back.".to_owned(),
                )
            }
            Some(Change::Reset { .. }) => (false, "Nothing was changed.".to_owned()),
        };
        match output.wants_json() {
            true => output.json(&json!({ "done": is_done, "message": message }))?,
            false => output.line(message)?,
        }
        Ok(Status::from(Some(is_done)))
    }
}

fn agrees() -> Result<bool> {
    if !io::stdin().is_terminal() {
        bail!("a reset must be confirmed: add --yes");
    }
    note("this clears all progress in the course. Type yes to go on:");
    let reply = io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(matches!(reply.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn export(documents: &Documents, file: Option<&Path>, output: &mut Output) -> Result {
    let mut troubles = Vec::new();
    let archive = Archive::gather(documents, &mut troubles)?;
    troubles.into_iter().for_each(note);
    match file.filter(|path| path.as_os_str() != "-") {
        Some(path) => {
            let holds_other = path.is_file()
                && !read_text(path, Encoding::UTF_8)
                    .is_ok_and(|text| text.is_empty() || Archive::read(&text).is_ok());
            ensure!(
                !holds_other,
                "{} is not an earlier export, so it is left as it is; name a new file",
                path.display()
            );
            write_atomically(path, |file| archive.write(file)).map_err(cannot("write", path))?
        }
        None => archive.write(output)?,
    }
    Ok(Status::Yes)
}

fn import(documents: &Documents, file: &Path) -> Result<String> {
    let source = Source::read(file, Encoding::UTF_8)?;
    let archive = Archive::read(&source.text);
    let archive = archive.with_context(|| format!("{} cannot be imported", source.name))?;
    let mut troubles = Vec::new();
    let items = archive.merge_into(documents, &mut troubles)?;
    troubles.into_iter().for_each(note);
    Ok(format!("Merged the work on {}.", counted(items, "item")))
}

fn summary(study: &Study, output: &mut Output) -> Result {
    let course = study.course()?;
    let student = study.student(&course)?;
    let progress = student.progress();
    if output.wants_json() {
        let mut summary = json!(progress.tally(&course, None));
        summary["place"] = json!(progress.place.value);
        summary["exercises"] = list::entries(&course, progress).into();
        output.json(&summary)?;
        return Ok(Status::Yes);
    }
    let chapters = course
        .chapters
        .iter()
        .zip(0..)
        .map(|(c, index)| (c.title.as_str(), Some(index)));
    let rows = chapters.chain([("All", None)]).map(|(title, chapter)| {
        let tally = progress.tally(&course, chapter);
        let counts = [
            tally.solved,
            tally.solved_with_hints,
            tally.revealed,
            tally.total,
            tally.mastered,
            tally.due,
            tally.medals,
        ]
        .map(|count| count.to_string());
        [title.to_owned()].into_iter().chain(counts).collect()
    });
    let headings = [
        "",
        "solved",
        "with hints",
        "revealed",
        "of",
        "mastered",
        "due",
        "at par",
    ]
    .map(String::from)
    .to_vec();
    output.line(aligned([headings].into_iter().chain(rows)))?;
    output.line(format_args!(
        "Kept in {}",
        student.documents().folder().display()
    ))?;
    Ok(Status::Yes)
}

fn list_mistakes(study: &Study, output: &mut Output) -> Result {
    let course = study.course()?;
    let student = study.student(&course)?;
    let (all, id) = (
        mistakes::met(&course, student.progress()),
        |position: usize| &course.items[position].id,
    );
    let fresh = |met: &mistakes::Met| student.progress().tried(id(met.drill)).next_fresh(0);
    if output.wants_json() {
        let entries = all.iter().map(|met| {
            json!({
                "id": met.id,
                "name": met.name,
                "truth": met.truth,
                "count": met.count,
                "mended": met.is_mended,
                "lesson": met.lesson.map(id),
                "drill": id(met.drill),
                "fresh_variant": fresh(met),
            })
        });
        output.json(&json!({ "mistakes": entries.collect::<Vec<_>>() }))?;
        return Ok(Status::Yes);
    }
    if all.is_empty() {
        output.line("No mistake is on record.")?;
    }
    for met in &all {
        let mended = if met.is_mended {
            ", and mended since"
        } else {
            ""
        };
        output.line(format_args!(
            "{} ({}{mended})",
            met.name,
            counted(met.count, "time")
        ))?;
        let lesson = met
            .lesson
            .map(|lesson| format!("lesson: fsmtutor course open {}", id(lesson)));
        let drill = format!(
            "drill:  fsmtutor course open {} --variant {}",
            id(met.drill),
            fresh(met)
        );
        for line in [met.truth.clone(), lesson.unwrap_or_default(), drill]
            .iter()
            .filter(|line| !line.is_empty())
        {
            output.line(format_args!("  {line}"))?;
        }
    }
    Ok(Status::Yes)
}
