//! `lab override`: a decision of the lecturer's, kept with the lab.

use std::path::PathBuf;

use anyhow::{anyhow, bail};
use serde_json::json;

use super::{Output, Result, Status};
use crate::store;
use crate::tutor::lab::{Override, Ruling};
use crate::tutor::wording::counted;

#[derive(clap::Args)]
pub struct OverrideCommand {
    /// The folder that `lab assign` wrote, or the lecturer's lab.json from it
    lab: PathBuf,
    /// An id from the roster, or `all`
    student: String,
    /// One part, as the gradebook heads its column, or a whole exercise
    #[arg(value_name = "EXERCISE[/PART]")]
    target: String,
    /// A number; `full`; `drop`, so that it does not count; or `clear`, to take an override back
    #[arg(value_parser = decision, allow_negative_numbers = true)]
    points: Decision,
    /// For the student's feedback and the gradebook
    #[arg(long, value_name = "TEXT")]
    comment: Option<String>,
}

#[derive(Clone, Copy)]
enum Decision {
    Rule(Ruling),
    Clear,
}

fn decision(text: &str) -> Result<Decision> {
    Ok(
        match (text.to_lowercase().as_str(), text.replace(',', ".").parse()) {
            ("full", _) => Decision::Rule(Ruling::Full),
            ("drop", _) => Decision::Rule(Ruling::Dropped),
            ("clear", _) => Decision::Clear,
            (_, Ok(points)) => Decision::Rule(Ruling::Points(points)),
            (_, Err(_)) => bail!("give a number, or one of full, drop and clear"),
        },
    )
}

impl OverrideCommand {
    pub fn run(self, output: &mut Output) -> Result {
        let lab = store::lab::read_lab(&self.lab)?;
        let mut overrides = store::lab::read_overrides(&self.lab)?;
        let ruling = match self.points {
            Decision::Rule(ruling) => ruling,
            Decision::Clear => Ruling::Full,
        };
        let made = Override::new(&lab, &self.student, &self.target, ruling);
        let mut made = made.map_err(|why| anyhow!(why))?;
        let cleared = overrides.clear(&made);
        let done = match self.points {
            Decision::Clear => format!("Took back {}.", counted(cleared, "override")),
            Decision::Rule(_) => {
                made.comment = self.comment;
                overrides.add(made);
                "Noted.".to_owned()
            }
        };
        store::lab::write_overrides(&self.lab, &overrides)?;
        match output.wants_json() {
            true => output.json(&json!({ "overrides": overrides }))?,
            false => output.line(format_args!(
                "{done} Run `lab grade` again for the new marks."
            ))?,
        }
        Ok(Status::Yes)
    }
}
