//! `lab collect`: the answers that students saved in the tutor, as files that `lab grade` takes.

use std::path::PathBuf;

use serde_json::json;

use super::output::note;
use super::{Output, Result, Status};
use crate::store;
use crate::tutor::wording::counted;

#[derive(clap::Args)]
pub struct Collect {
    /// The folder that `lab assign` wrote, or the lecturer's lab.json from it
    lab: PathBuf,
    /// The tutor's data folders, each with all its profiles [default: this account's]
    data: Vec<PathBuf>,
    /// A new or empty folder for the files
    #[arg(long, value_name = "DIR", default_value = "collected")]
    out: PathBuf,
}

impl Collect {
    pub fn run(mut self, output: &mut Output) -> Result {
        let lab = store::lab::read_lab(&self.lab)?;
        if self.data.is_empty() {
            self.data.push(store::data_folder()?);
        }
        let mut troubles = Vec::new();
        let keys = store::lab::collect(&lab, &self.data, &self.out, &mut troubles)?;
        troubles.into_iter().for_each(note);
        match output.wants_json() {
            true => output.json(&json!({ "collected": keys }))?,
            false => output.line(format_args!(
                "The saved work of {} of {} is in {}. Give `lab grade` that folder too.",
                keys.len(),
                counted(lab.assignments.len(), "student"),
                self.out.display()
            ))?,
        }
        Ok(Status::Yes)
    }
}
