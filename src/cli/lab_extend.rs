//! `lab extend`: other times for one student, or for all.

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use itertools::Itertools;
use serde_json::json;

use super::{Output, Result, Status};
use crate::store::lab;
use crate::tutor::lab::{Assignment, Moment, Times};

#[derive(Clone, Copy, clap::Args)]
pub struct TimeFlags {
    /// The tutor does not open it before, as in "2027-03-01 09:00 Europe/Prague" [default zone: this computer's]
    #[arg(long, value_name = "TIME")]
    opens: Option<Moment>,
    /// Later work is kept, and flagged
    #[arg(long, value_name = "TIME")]
    due: Option<Moment>,
    /// For a timed exam: each student has so long from first opening it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    minutes: Option<u32>,
}

impl TimeFlags {
    pub fn times(self) -> Result<Times> {
        let Self {
            opens,
            due,
            minutes,
        } = self;
        in_order(Times {
            opens,
            due,
            minutes,
        })
    }
}

fn in_order(times: Times) -> Result<Times> {
    if let Some((opens, due)) = times.opens.zip(times.due) {
        ensure!(
            opens.time() < due.time(),
            "it would be due at {due}, and open only at {opens}"
        );
    }
    Ok(times)
}

#[derive(clap::Args)]
pub struct Extend {
    /// The folder that `lab assign` wrote, or the lecturer's lab.json from it
    lab: PathBuf,
    /// An id from the roster, or `all`
    student: String,
    #[command(flatten)]
    times: TimeFlags,
}

impl Extend {
    pub fn run(self, output: &mut Output) -> Result {
        let (lab, given) = (lab::read_lab(&self.lab)?, self.times.times()?);
        ensure!(!given.are_none(), "give --due, --opens or --minutes");
        let students = lab
            .one_or_all(&self.student)
            .map_err(|why| anyhow!(why))?
            .map_or(&lab.assignments[..], |place| {
                &lab.assignments[place..=place]
            });
        let own = |assignment: &Assignment| assignment.terms.times;
        let least = Times {
            opens: None,
            due: students
                .iter()
                .map(|student| own(student).due)
                .min()
                .flatten(),
            minutes: students
                .iter()
                .map(|student| own(student).minutes)
                .min()
                .flatten(),
        };
        let extensions = students
            .iter()
            .map(|student| (student, given.sparing(own(student), least)))
            .collect_vec();
        let times: Vec<_> = extensions
            .iter()
            .map(|&(student, given)| in_order(own(student).extended_by(given)))
            .try_collect()?;
        lab::extend(&self.lab, &extensions)?;
        let each = students
            .iter()
            .map(|assignment| &assignment.student.id)
            .zip(times);
        match output.wants_json() {
            true => output.json(&json!({ "students": each.map(|(id, times)| json!({ "id": id, "times": times })).collect_vec() }))?,
            false => output.line(each.map(|(id, times)| format!("{}: {}", crate::draw::printable(id), times.statement())).format("\n"))?,
        }
        Ok(Status::Yes)
    }
}
