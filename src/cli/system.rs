//! The flags that name a real program or server, and ending it when we are told to quit.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, ensure};

use super::{Result, Source};
use crate::format::Encoding;
use crate::platform::process::ENDING_SIGNALS;
use crate::runner::{Program, Protocol, Reset, Target};

#[derive(clap::Args)]
#[command(next_help_heading = "The system")]
pub struct SystemFlags {
    /// Reset the program by sending this line, not by starting it again
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    reset: Option<String>,
    /// The line that answers the reset line, if the program prints one
    #[arg(
        long,
        value_name = "LINE",
        requires = "reset",
        allow_hyphen_values = true
    )]
    reset_answer: Option<String>,
    /// Talk to a server over TCP, in place of a program
    #[arg(long, value_name = "HOST:PORT", conflicts_with = "program")]
    connect: Option<String>,
    /// For `--connect`: which message each input is, and which output each answer
    #[arg(long, value_name = "FILE", requires = "connect")]
    protocol: Option<PathBuf>,
    /// The program and its arguments. It reads an input a line and prints an output a line
    #[arg(last = true,  help_heading = None::<&str>)]
    program: Vec<OsString>,
}

impl SystemFlags {
    pub fn program(&self, patience: Duration, go_on_after_hang: bool) -> Result<Program> {
        let target = match (&self.connect, self.program.split_first()) {
            (Some(address), _) => {
                let file = self
                    .protocol
                    .as_deref()
                    .map(|path| Source::read(path, Encoding::UTF_8))
                    .transpose()?;
                let protocol = file.map(|file| file.parse(Protocol::read));
                let protocol = protocol.transpose()?.unwrap_or_default();
                ensure!(
                    self.reset.is_none() || !protocol.may_close(),
                    "a closed connection cannot take a reset line; leave `--reset` out, and each test connects afresh"
                );
                Target::Server(address.clone(), protocol)
            }
            (None, named) => named
                .map(|(command, arguments)| Target::Command(command.clone(), arguments.to_vec()))
                .context("name a program after `--`, or a server with `--connect`")?,
        };
        let answer = self.reset_answer.clone();
        Ok(Program {
            target,
            reset: (self.reset.clone()).map_or(Reset::Restart, |line| Reset::Line { line, answer }),
            patience,
            go_on_after_hang,
        })
    }

    /// A text that changes if the system may have: its flags, and when the files among them were written.
    pub fn fingerprint(&self) -> String {
        let files = self
            .program
            .iter()
            .map(PathBuf::from)
            .chain(self.protocol.clone());
        let written: Vec<_> = files
            .map(|file| {
                (
                    file.metadata().and_then(|about| about.modified()).ok(),
                    file,
                )
            })
            .collect();
        format!(
            "{:?}",
            (
                std::env::current_dir().ok(),
                &self.connect,
                &self.reset,
                &self.reset_answer,
                written
            )
        )
    }
}

/// Runs `job` with a flag that is set when we are told to quit, and only then quits. The program
/// under test has a process group of its own, so Ctrl-C would not reach it.
pub fn holding_signals<T>(job: impl FnOnce(&AtomicBool) -> T) -> Result<T> {
    let [stop, finished] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    let received = Arc::new(AtomicUsize::new(0));
    for &signal in ENDING_SIGNALS {
        signal_hook::flag::register_conditional_default(signal, finished.clone())?;
        signal_hook::flag::register_usize(signal, received.clone(), signal as usize)?;
        signal_hook::flag::register(signal, stop.clone())?;
    }
    let result = job(&stop);
    finished.store(true, Ordering::SeqCst);
    if let signal @ 1.. = received.load(Ordering::SeqCst) {
        signal_hook::low_level::emulate_default_handler(signal as i32)?;
    }
    Ok(result)
}
