//! `course`: listing, verifying and printing the exercises of a course.

use std::path::PathBuf;

use super::output::note;
use super::study::Study;
use super::{Output, Result, course_check, course_list, course_show, course_tasks};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the exercises, and how far you are with each
    List {
        /// A course's folder [default: the built-in course]
        dir: Option<PathBuf>,
    },
    /// Prove that every exercise can be dealt and solved
    Check(course_check::Check),
    /// Print an exercise, or a blank answer file for it
    Show(course_show::Show),
    /// Open the tutor at an exercise or a lesson
    Open(super::tutor::Open),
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
            Command::List { dir } => course_list::run(&study.of_folder(dir), output),
            Command::Check(command) => command.run(study, output),
            Command::Show(command) => command.run(study, output),
            Command::Open(command) => command.run(study),
            Command::New { dir } => {
                crate::store::courses::create(&dir)?;
                note(format_args!(
                    "started a course in {}; `--course` opens it",
                    dir.display()
                ));
                course_list::run(&study.of_folder(Some(dir)), output)
            }
            Command::Tasks => course_tasks::run(output),
        }
    }
}
