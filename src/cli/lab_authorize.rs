//! `lab authorize`: the lines of `authorized_keys` for a shared account.

use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, anyhow};
use itertools::Itertools;
use serde_json::json;

use super::output::note;
use super::study::Study;
use super::{Output, Result, Source, Status};
use crate::format::Encoding;
use crate::store::files::{cannot, create_private_folder, files_below, write_privately};
use crate::store::lab;
use crate::tutor::lab::keys::{PublicKey, merged};
use crate::tutor::lab::{Assignment, Download, Lab};
use crate::tutor::wording::{counted, listed};

#[derive(clap::Args)]
pub struct Authorize {
    /// The folder that `lab assign` wrote
    lab: PathBuf,
    /// Public keys, and folders of them. Each is named after its student, as in s001.pub
    #[arg(required = true)]
    keys: Vec<PathBuf>,
    /// Put the lines in this file, in place of earlier ones for the same students [default: print them]
    #[arg(long, value_name = "FILE")]
    into: Option<PathBuf>,
}

fn full(path: &Path) -> Result<String> {
    let path = absolute(path)?;
    Ok(path
        .to_str()
        .with_context(|| format!("{} is not UTF-8", path.display()))?
        .to_owned())
}

impl Authorize {
    /// Each key that is one student's alone. What is wrong with the others goes to `refused`.
    fn read_keys(
        &self,
        lab: &Lab,
        encoding: Encoding,
        refused: &mut Vec<String>,
    ) -> Result<Vec<(usize, PublicKey)>> {
        let mut keys = Vec::new();
        for path in &self.keys {
            let files = if path.is_dir() {
                files_below(path)?
            } else {
                vec![(path.to_string_lossy().into_owned(), path.clone())]
            };
            for (name, path) in files {
                let student = Download::at(&name)
                    .and_then(|download| download.uploader(lab))
                    .or_else(|| lab.student_in_path(&name));
                let student =
                    student.with_context(|| format!("{name} is named after nobody on the roster"));
                match student.and_then(|student| {
                    Ok((
                        student,
                        Source::read_hand_in(&path, encoding)?.parse(PublicKey::read_all)?,
                    ))
                }) {
                    Ok((student, read)) => keys.extend(read.into_iter().map(|key| (student, key))),
                    Err(why) => refused.push(format!("{why:#}")),
                }
            }
        }
        let keys = keys
            .into_iter()
            .unique()
            .sorted_by_key(|(student, _)| *student)
            .collect_vec();
        let counts = keys.iter().map(|(_, key)| key.clone()).counts();
        let (own, shared): (Vec<_>, Vec<_>) =
            keys.into_iter().partition(|(_, key)| counts[key] == 1);
        let sharers = listed(
            shared
                .iter()
                .map(|(student, _)| &lab.assignments[*student].student.key),
        );
        refused.extend(
            (!shared.is_empty()).then(|| {
                format!("{sharers} have a key in common, which would let one in as another")
            }),
        );
        Ok(own)
    }

    fn command(
        &self,
        study: &Study,
        assignment: &Assignment,
        hand_ins: &Path,
    ) -> Result<Vec<String>> {
        let data = std::env::var_os("FSMTUTOR_DATA").filter(|folder| !folder.is_empty());
        let mut words = Vec::new();
        if let Some(data) = data {
            words.extend([
                "/usr/bin/env".to_owned(),
                format!("FSMTUTOR_DATA={}", full(data.as_ref())?),
            ]);
        }
        words.extend([
            full(&std::env::current_exe()?)?,
            "--locked".to_owned(),
            "--profile".to_owned(),
            assignment.student.key.clone(),
        ]);
        let paths = [
            (
                "--assignment",
                Some(&*lab::students_assignment(&self.lab, assignment)),
            ),
            ("--hand-in-to", Some(hand_ins)),
            ("--course", study.course.as_deref()),
        ]
        .map(|(flag, path)| (flag, path.map(full)));
        for (flag, path) in paths {
            words.extend(
                path.transpose()?
                    .into_iter()
                    .flat_map(|path| [flag.to_owned(), path]),
            );
        }
        Ok(words)
    }

    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let (lab, mut refused) = (lab::read_lab(&self.lab)?, Vec::new());
        let keys = self.read_keys(&lab, study.encoding, &mut refused)?;
        let hand_ins = study
            .hand_in_folder()?
            .unwrap_or_else(|| lab::hand_in_folder(&self.lab));
        let line = |(student, key): &(usize, PublicKey)| {
            let assignment = &lab.assignments[*student];
            key.line(
                &assignment.student.key,
                &self.command(study, assignment, &hand_ins)?,
            )
            .map_err(|why| anyhow!(why))
        };
        let lines: Vec<_> = keys.iter().map(line).try_collect()?;
        create_private_folder(&hand_ins).map_err(cannot("write", &hand_ins))?;
        if let Some(path) = &self.into {
            let before = if path.exists() {
                Source::read(path, Encoding::UTF_8)?.text
            } else {
                String::new()
            };
            let folder = absolute(path)?.with_file_name("");
            create_private_folder(&folder).map_err(cannot("write", &folder))?;
            write_privately(
                path,
                &merged(&before, &lines).map_err(|why| anyhow!("{}: {why}", path.display()))?,
            )?;
        }
        let lacking = lab
            .assignments
            .iter()
            .enumerate()
            .filter(|(student, _)| keys.iter().all(|(known, _)| known != student));
        let lacking = lacking
            .map(|(_, assignment)| &assignment.student.id)
            .collect_vec();
        refused
            .iter()
            .for_each(|why| note(format_args!("left out: {why}")));
        if !lacking.is_empty() {
            note(format_args!("no key for {}", listed(&lacking)));
        }
        match (output.wants_json(), &self.into) {
            (true, _) => output
                .json(&json!({ "lines": lines, "refused": refused, "without_key": lacking }))?,
            (false, Some(path)) => output.line(format_args!(
                "{} in {}. Hand-ins go to {}.",
                counted(lines.len(), "line"),
                path.display(),
                hand_ins.display()
            ))?,
            (false, None) => lines.iter().try_for_each(|line| output.line(line))?,
        }
        Ok(Status::from(Some(refused.is_empty())))
    }
}
