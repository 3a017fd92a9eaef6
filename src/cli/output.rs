//! Results to standard output, notes and errors to standard error, and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::process::ExitCode;

use serde_json::Value;

use crate::analysis::{Error, Lines, Report, Status};
use crate::draw::printable_lines;
use crate::engine::budget::GaveUp;

const BAD_INPUT: u8 = 2;

/// Buffered standard output. Writing to it directly is for formats that escape their own text.
pub struct Output {
    /// Not locked, since the tutor writes from several threads.
    stdout: BufWriter<Stdout>,
    json: bool,
    /// The keys that the JSON has, as null, if the command gives up.
    promised: &'static [&'static str],
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self {
            stdout: BufWriter::with_capacity(1 << 16, io::stdout()),
            json,
            promised: &[],
        }
    }

    pub fn wants_json(&self) -> bool {
        self.json
    }

    /// Whether the reader of standard output is known to have gone.
    pub fn is_closed(&self) -> bool {
        crate::platform::terminal::is_output_closed()
    }

    pub fn json(&mut self, object: &impl serde::Serialize) -> io::Result<()> {
        let written = serde_json::to_writer(&mut self.stdout, object).map_err(io::Error::from);
        unless_closed(written.and_then(|()| writeln!(self.stdout)))
    }

    /// Prints text for people, with the control characters of any names in it escaped.
    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        unless_closed(self.stdout.line(text))
    }

    pub fn promise(&mut self, keys: &'static [&'static str]) {
        self.promised = keys;
    }

    /// Prints a report, and then its notes.
    pub fn report(&mut self, report: &impl Report) -> super::Result {
        match self.json {
            true => self.json(&report.json()?)?,
            false => match report.write(&mut self.stdout) {
                Err(Error::Io(error)) => unless_closed(Err(error))?,
                written => written?,
            },
        }
        unless_closed(self.stdout.flush())?;
        report.notes().into_iter().for_each(note);
        Ok(report.status())
    }

    /// The one ending of every command.
    pub fn finish(mut self, result: super::Result) -> ExitCode {
        let flushed = unless_closed(self.stdout.flush());
        match result.and_then(|status| Ok(flushed.map(|()| status)?)) {
            Ok(status) => ExitCode::from(status as u8),
            Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
            Err(error)
                if error.is::<GaveUp>()
                    || matches!(error.downcast_ref(), Some(Error::GaveUp { .. })) =>
            {
                let reason = format!("{error:#}");
                note(&reason);
                if self.json {
                    let ending = [
                        ("status", Status::GaveUp.keyword().into()),
                        ("reason", reason.into()),
                    ];
                    let nulls = self.promised.iter().map(|&key| (key, Value::Null));
                    // The status says what happened, whether or not this can be written.
                    let _ = self.json(&ending.into_iter().chain(nulls).collect::<Value>());
                }
                ExitCode::from(Status::GaveUp as u8)
            }
            Err(error) => {
                tell("error", format_args!("{error:#}"));
                ExitCode::from(BAD_INPUT)
            }
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stdout.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// Says something beside the result, such as a guess that was made.
pub fn note(text: impl Display) {
    tell("note", text);
}

fn tell(label: &str, text: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(
        io::stderr(),
        "{label}: {}",
        printable_lines(&text.to_string())
    );
}

/// A verdict's exit status must stand even if nobody reads its words.
fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    })
}

/// A reader such as `head` has seen enough of a stream, which is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(Error::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
