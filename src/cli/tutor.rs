//! With no command: the full-screen tutor.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;

use super::study::Study;
use super::{Reading, Source};
use super::{Result, Status, terminal};
use crate::store::lab::is_assignment;
use crate::store::machine_file::Reader;
use crate::tui::{self, Lab, Launch, Opened};

#[derive(clap::Args)]
pub struct Tutor {
    /// A machine to open in the workbench, or an assignment
    file: Option<PathBuf>,
    /// Draw with ASCII characters only [default: if the locale is not UTF-8]
    #[arg(long)]
    ascii: bool,
    /// Use this theme, now and from now on
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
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
        let hand_in_folder = study.hand_in_folder()?.unwrap_or_else(|| ".".into());
        tui::run(Launch {
            machine: machine.map(open).transpose()?,
            lab: assigned.map(|assignment| Lab::new(assignment, hand_in_folder)),
            locked: study.locked,
            course: study.taught()?,
            documents: study.documents()?,
            charset: terminal::charset(self.ascii),
            theme: self.theme,
            no_colour: std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()),
        })?;
        Ok(Status::Yes)
    }
}
