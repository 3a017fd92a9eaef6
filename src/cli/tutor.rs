//! With no command: the full-screen tutor.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;

use super::study::{Study, find_exercise};
use super::{Reading, Source};
use super::{Result, Status, terminal};
use crate::store::lab::{Class, is_assignment};
use crate::store::machine_file::Reader;
use crate::tui::{self, Lab, Launch, Opened};
use crate::tutor::course::Item;
use crate::tutor::lab::Assignment;

#[derive(clap::Args)]
pub struct Tutor {
    /// A machine to open in the workbench, or an assignment
    file: Option<PathBuf>,
    #[command(flatten)]
    screen: Screen,
    #[command(flatten)]
    pub reading: Reading,
}

/// `course open`.
#[derive(clap::Args)]
pub struct Open {
    /// The id of an exercise, as `course list` gives it, or of a lesson
    exercise: String,
    /// 0 is the exercise as written; any other number gives a variant of it [default: the one last open]
    #[arg(long, value_name = "N")]
    variant: Option<u64>,
    #[command(flatten)]
    screen: Screen,
}

#[derive(Default, clap::Args)]
pub struct Screen {
    /// Draw with ASCII characters only [default: if the locale is not UTF-8]
    #[arg(long)]
    ascii: bool,
    /// Use this theme, now and from now on
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
}

impl Tutor {
    pub fn run(self, study: &Study) -> Result {
        let open = |path: PathBuf| -> Result<Opened> {
            let reading = self.reading.clone();
            Ok(Opened {
                reader: Some(Reader {
                    encoding: reading.encoding,
                    interpret: Arc::new(move |name, text| reading.interpret(Source { name, text })),
                }),
                loaded: self.reading.load(&path)?,
                path: Some(path).filter(|path| path.as_os_str() != "-"),
            })
        };
        let (assigned, machine) = match self.file {
            Some(file) if is_assignment(&file) => (Some(study.assignment_at(&file)?), None),
            Some(_) if study.locked => bail!("--locked opens no machine's file"),
            file => (study.assignment()?, file),
        };
        tui::run(Launch {
            machine: machine.map(open).transpose()?,
            ..self.screen.launch(study, assigned)?
        })?;
        Ok(Status::Yes)
    }
}

impl Open {
    pub fn run(self, study: &Study) -> Result {
        let course = study.course()?;
        let is_named =
            |item: &&Item| self.variant.is_none() && item.id.eq_ignore_ascii_case(&self.exercise);
        let item = match course.items.iter().find(is_named) {
            Some(item) => item,
            None => {
                let (item, exercise) = find_exercise(&course, &self.exercise)?;
                exercise.deal(self.variant.unwrap_or(0))?;
                item
            }
        };
        let item = Some((item.id.clone(), self.variant));
        tui::run(Launch {
            item,
            ..self.screen.launch(study, study.assignment()?)?
        })?;
        Ok(Status::Yes)
    }
}

impl Screen {
    pub fn watch(self, study: &Study, class: Class) -> Result {
        tui::run(Launch {
            class: Some(class),
            ..self.launch(study, None)?
        })?;
        Ok(Status::Yes)
    }

    fn launch(self, study: &Study, assigned: Option<Assignment>) -> Result<Launch> {
        let hand_in_folder = study.hand_in_folder()?.unwrap_or_else(|| ".".into());
        Ok(Launch {
            machine: None,
            item: None,
            class: None,
            lab: assigned
                .map(|assignment| Lab::new(study.beacon(&assignment), assignment, hand_in_folder)),
            locked: study.locked,
            course: study.taught()?,
            documents: study.documents()?,
            charset: terminal::charset(self.ascii),
            theme: self.theme,
            no_colour: std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()),
        })
    }
}
