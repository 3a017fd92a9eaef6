//! With no command: the full-screen tutor.

use std::path::PathBuf;

use super::course::Study;
use super::machines::input::Reading;
use super::{Result, Status, terminal};
use crate::tui::{self, Launch, Opened};

#[derive(clap::Args)]
pub struct Tutor {
    /// A machine to open in the workbench, in place of the course
    file: Option<PathBuf>,
    /// Draw with ASCII characters only [default: if the locale is not UTF-8]
    #[arg(long)]
    ascii: bool,
    /// Use this theme, now and from now on
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

impl Tutor {
    pub fn run(self, study: &Study) -> Result {
        let open = |path: PathBuf| -> Result<Opened> {
            Ok(Opened {
                loaded: self.reading.load(&path)?,
                path: Some(path).filter(|path| path.as_os_str() != "-"),
            })
        };
        tui::run(Launch {
            machine: self.file.map(open).transpose()?,
            course: study.course()?,
            shelf: study.shelf()?,
            charset: terminal::charset(self.ascii),
            theme: self.theme,
            no_colour: std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()),
        })?;
        Ok(Status::Yes)
    }
}
