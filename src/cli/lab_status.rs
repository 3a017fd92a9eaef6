//! `lab status`: the class at a glance.

use std::path::PathBuf;

use anyhow::ensure;

use super::study::Study;
use super::tutor::Screen;
use super::{Output, Result, Status};
use crate::draw::{aligned, printable_lines};
use crate::store::lab::{self, Class};

#[derive(clap::Args)]
pub struct StatusCommand {
    /// The folder that `lab assign` wrote, or the lecturer's lab.json from it
    lab: PathBuf,
    /// The folder of hand-ins [default: the lab's own, if `lab authorize` made one; else that of --locked]
    hand_ins: Option<PathBuf>,
    /// Fill the screen, and keep it up to date
    #[arg(long)]
    watch: bool,
}

impl StatusCommand {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        let own = Some(lab::hand_in_folder(&self.lab)).filter(|folder| folder.is_dir());
        if let Some(given) = &self.hand_ins {
            ensure!(given.is_dir(), "{} is no folder", given.display());
        }
        let class = Class {
            lab: lab::read_lab(&self.lab)?,
            folder: self
                .hand_ins
                .or(own)
                .map_or_else(Study::usual_hand_in_folder, Ok)?,
            course: study.taught()?,
        };
        if self.watch {
            ensure!(!output.wants_json(), "`--json` does not apply to `--watch`");
            return Screen::default().watch(study, class);
        }
        let seats = class.seats()?;
        if output.wants_json() {
            output.json(&class.as_json(&seats))?;
            return Ok(Status::Yes);
        }
        let table = aligned(
            [Class::HEADINGS.map(str::to_owned)]
                .into_iter()
                .chain(seats.iter().map(|seat| class.row(seat))),
        );
        output.line(format_args!("{table}\n{}", Class::counts(&seats)))?;
        if let Some(mistake) = class.commonest_mistake(&seats) {
            output.line(format_args!(
                "The commonest mistake now, by {}",
                printable_lines(&mistake)
            ))?;
        }
        Ok(Status::Yes)
    }
}
