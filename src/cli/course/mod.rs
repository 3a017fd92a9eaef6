//! Commands on the course and on a student's progress.

mod answer;
mod check;
mod list;
mod progress;
mod show;
mod study;
mod tasks;

use std::path::PathBuf;

pub use study::{Study, find_exercise};

use super::output::note;
use super::{Output, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List, verify or print the exercises of a course
    #[command(subcommand)]
    Course(CourseCommand),
    /// Check an answer that is written in a file, and record it
    Answer(answer::CheckAnswer),
    /// Show, export, import or reset your progress
    Progress(progress::ProgressCommand),
}

#[derive(clap::Subcommand)]
pub enum CourseCommand {
    /// List the exercises, and how far you are with each
    List {
        /// A course's folder [default: the built-in course]
        dir: Option<PathBuf>,
    },
    /// Prove that every exercise can be dealt and solved
    Check(check::Check),
    /// Print an exercise, or a blank answer file for it
    Show(show::Show),
    /// Start a course of your own in a new folder
    New {
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// List the tasks that an exercise can set, and their settings
    Tasks,
}

impl Command {
    pub fn run(self, study: &Study, output: &mut Output) -> Result {
        match self {
            Command::Course(CourseCommand::List { dir }) => {
                list::run(&study.of_folder(dir), output)
            }
            Command::Course(CourseCommand::Check(command)) => command.run(study, output),
            Command::Course(CourseCommand::Show(command)) => command.run(study, output),
            Command::Course(CourseCommand::New { dir }) => {
                crate::store::courses::create(&dir)?;
                note(format_args!(
                    "started a course in {}; `--course` opens it",
                    dir.display()
                ));
                list::run(&study.of_folder(Some(dir)), output)
            }
            Command::Course(CourseCommand::Tasks) => tasks::run(output),
            Command::Answer(command) => command.run(study, output),
            Command::Progress(command) => command.run(study, output),
        }
    }
}
