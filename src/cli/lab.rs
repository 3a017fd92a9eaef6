//! `lab`: a lecturer's round trip.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::study::Study;
use super::{
    Output, Result, lab_assign, lab_authorize, lab_collect, lab_extend, lab_grade, lab_hand_in,
    lab_override, lab_paper, lab_status,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Give each student of a roster machines of their own
    Assign(lab_assign::Assign),
    /// Lock the students' SSH keys to their tutors, on a shared account
    Authorize(lab_authorize::Authorize),
    /// See who is connected, who is stuck and on what, and who has handed in
    Status(lab_status::StatusCommand),
    /// Give a student, or all, other times
    Extend(lab_extend::Extend),
    /// Write a hand-in, or check one for its form
    HandIn(lab_hand_in::HandInCommand),
    /// Gather the answers that students saved in the tutor, handed in or not
    Collect(lab_collect::Collect),
    /// Mark all hand-ins from the lecturer's copy of the lab
    Grade(lab_grade::Grade),
    /// Set points yourself, or drop an exercise; it outlasts regrading
    Override(lab_override::OverrideCommand),
    /// Make an exam to print, in several variants, with its key
    Paper(lab_paper::Paper),
}

impl Command {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        match self {
            Command::Assign(command) => command.run(study, output),
            Command::Authorize(command) => command.run(study, output),
            Command::Status(command) => command.run(study, output),
            Command::Extend(command) => command.run(output),
            Command::Paper(command) => command.run(study, output),
            Command::HandIn(command) => command.run(study, output),
            Command::Collect(command) => command.run(output),
            Command::Grade(command) => command.run(study, output),
            Command::Override(command) => command.run(output),
        }
    }
}

/// A bar that counts students. It shows only on a terminal, and goes when it is dropped.
pub fn students_bar(doing: &'static str, students: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} students")?;
    let bar = ProgressBar::new(students as u64).with_style(style);
    Ok(bar
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear))
}
