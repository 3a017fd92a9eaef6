//! Which course is meant, and whose progress.

use std::path::PathBuf;

use anyhow::Context;

use crate::cli::Result;
use crate::cli::output::note;
use crate::format::did_you_mean;
use crate::store::{self, News, Saver, Shelf, Student, Trouble};
use crate::tutor::course::{Course, Exercise, Item};

#[derive(Clone, clap::Args)]
pub struct Study {
    /// A course's folder [default: the built-in course]
    #[arg(long, global = true, value_name = "DIR")]
    course: Option<PathBuf>,
}

impl Study {
    /// The same, with the course that a command's own argument names, if it names one.
    pub fn of_folder(&self, folder: Option<PathBuf>) -> Self {
        let mut study = self.clone();
        study.course = folder.or(study.course);
        study
    }

    pub fn course(&self) -> Result<Course> {
        Ok(store::courses::open(self.course.as_deref())?)
    }

    pub fn shelf(&self) -> Result<Shelf> {
        Ok(Shelf::new(store::data_folder()?))
    }

    /// Trouble with stored files becomes notes. A failure to save is for the caller's flush to tell.
    pub fn student(&self, course: &Course) -> Result<Student> {
        let saver = Saver::start(self.shelf()?, |news| match news {
            News::Trouble(Trouble::Unsaved { .. }) | News::Recovered => {}
            News::Trouble(trouble) => note(trouble),
        });
        let mut student = Student::open(self.shelf()?, saver, &course.id);
        student.take_troubles().into_iter().for_each(note);
        Ok(student)
    }
}

/// EXERCISE and `--variant`.
#[derive(clap::Args)]
pub struct Which {
    /// An id that `course list` gives
    exercise: String,
    /// 0 is the exercise as written; any other number gives a variant of it
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub variant: u64,
}

impl Which {
    pub fn find<'a>(&self, course: &'a Course) -> Result<(&'a Item, &'a Exercise)> {
        let id = &self.exercise;
        let found = course
            .exercises()
            .find(|(item, _)| item.id.eq_ignore_ascii_case(id));
        found.with_context(|| {
            let suggestion = did_you_mean(id, course.exercises().map(|(item, _)| item.id.as_str()));
            format!("the course has no exercise `{id}`{suggestion} (`course list` has the ids)")
        })
    }
}
