//! Which course is meant, and whose progress.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, bail};

use super::Result;
use super::output::note;
use crate::format::{Encoding, did_you_mean};
use crate::store::files::{cannot, create_private_folder};
use crate::store::lab::{Beacon, Inbox};
use crate::store::{self, Documents, News, Saver, Student, Trouble};
use crate::tutor::course::{Course, Exercise, Item};
use crate::tutor::lab::Assignment;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Course and progress")]
pub struct Study {
    /// A course's folder [default: the built-in course]
    #[arg(long, global = true, value_name = "DIR")]
    pub course: Option<PathBuf>,
    /// Work on an assignment from `lab assign`
    #[arg(long, global = true, value_name = "FILE")]
    pub assignment: Option<PathBuf>,
    /// The folder that hand-ins are put in
    #[arg(long, global = true, value_name = "DIR")]
    hand_in_to: Option<PathBuf>,
    /// Keep this student's work apart from others' on the same account
    #[arg(long, global = true, value_name = "NAME")]
    profile: Option<String>,
    /// Allow the course and handing in, and nothing else
    #[arg(long, global = true)]
    pub locked: bool,
    /// The value of `--encoding`, which every command has.
    #[arg(skip)]
    pub encoding: Encoding,
}

impl Study {
    /// The same, with the course that a command's own argument names, if it names one.
    pub fn of_folder(&self, folder: Option<PathBuf>) -> Self {
        let mut study = self.clone();
        study.course = folder.or(study.course);
        study
    }

    /// The same for a command with a file of its own, which is then what `--encoding` is about.
    pub fn with_utf_8_course(&self) -> Self {
        Self {
            encoding: Encoding::UTF_8,
            ..self.clone()
        }
    }

    pub fn assignment(&self) -> Result<Option<Assignment>> {
        (self
            .assignment
            .as_deref()
            .map(|path| self.assignment_at(path)))
        .transpose()
    }

    /// Only behind the lock may the tutor hold what the student must not read. A timed exam begins
    /// with the first command that reads it.
    pub fn assignment_at(&self, path: &Path) -> Result<Assignment> {
        let mut assignment = store::lab::read_assignment(path)?;
        let times = assignment.terms.times;
        if let Some(opens) = times.opens.filter(|opens| opens.time() > SystemTime::now()) {
            bail!("{} opens at {opens}", assignment.terms.title);
        }
        if let Some(folder) = self.hand_in_folder()?.filter(|_| times.minutes.is_some()) {
            Beacon::light(&Inbox::new(folder.clone(), &assignment))
                .map_err(cannot("write", &folder))?;
        }
        if self.locked {
            store::lab::unseal(&mut assignment, path);
        }
        Ok(assignment)
    }

    /// The way to the lecturer, if the student works where one could watch.
    pub fn beacon(&self, assignment: &Assignment) -> Option<Beacon> {
        let shared = || {
            self.profile
                .as_ref()
                .and_then(|_| Self::usual_hand_in_folder().ok())
        };
        let folder = self.hand_in_folder().ok()?.or_else(shared)?;
        Beacon::light(&Inbox::new(folder, assignment)).ok()
    }

    pub fn usual_hand_in_folder() -> Result<PathBuf> {
        let data = store::data_folder()?;
        create_private_folder(&data).map_err(cannot("write", &data))?;
        Ok(data.join("hand-ins"))
    }

    /// The course, whether or not there is an assignment too.
    pub fn taught(&self) -> Result<Course> {
        Ok(store::courses::open(self.course.as_deref(), self.encoding)?)
    }

    /// The exercises that commands are about: the assignment's, else the course's.
    pub fn course(&self) -> Result<Course> {
        match self.assignment()? {
            Some(assignment) => Ok(assignment.course()?),
            None => self.taught(),
        }
    }

    pub fn documents(&self) -> Result<Documents> {
        let data = store::data_folder()?;
        Ok(Documents::new(match &self.profile {
            Some(name) => store::profile_folder(&data, name)?,
            None => data,
        }))
    }

    /// A locked student has no other way to a file, so theirs always goes to a folder.
    pub fn hand_in_folder(&self) -> Result<Option<PathBuf>> {
        match &self.hand_in_to {
            None if self.locked => Self::usual_hand_in_folder().map(Some),
            given => Ok(given.clone()),
        }
    }

    /// Trouble with stored files becomes notes. A failure to save is for the caller's flush to tell.
    pub fn student(&self, course: &Course) -> Result<Student> {
        let saver = Saver::start(self.documents()?, |news| match news {
            News::Trouble(Trouble::Unsaved { .. }) | News::Recovered => {}
            News::Trouble(trouble) => note(trouble),
        });
        let mut student = Student::open(self.documents()?, saver, &course.id);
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
        find_exercise(course, &self.exercise)
    }
}

pub fn find_exercise<'a>(course: &'a Course, id: &str) -> Result<(&'a Item, &'a Exercise)> {
    let found = course
        .exercises()
        .find(|(item, _)| item.id.eq_ignore_ascii_case(id));
    found.with_context(|| {
        let suggestion = did_you_mean(id, course.exercises().map(|(item, _)| item.id.as_str()));
        format!("the course has no exercise `{id}`{suggestion} (`course list` has the ids)")
    })
}
