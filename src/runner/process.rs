//! One run of the program under test, or one connection to it.
//! No call here waits without a deadline or reads without a cap.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Program, Protocol, RunError, Seen, Target};
use crate::platform::Ending;
use crate::platform::process::{self as platform, Reader, Writer};

/// An answer longer than this is a flood.
const LONGEST_LINE: usize = 1 << 20;
/// How much of the end of standard error is kept.
const ERRORS_KEPT: usize = 2000;
/// How long a program whose output has ended gets to end itself.
pub(super) const GRACE: Duration = Duration::from_millis(500);
/// The longest wait between two looks at the deadline and the stop flag.
const NAP: Duration = Duration::from_millis(20);

/// Why a test cannot go on.
pub(super) enum Stopped {
    Misbehaved(Seen),
    Broke(RunError),
}

impl From<Seen> for Stopped {
    fn from(seen: Seen) -> Self {
        Stopped::Misbehaved(seen)
    }
}

impl From<RunError> for Stopped {
    fn from(error: RunError) -> Self {
        Stopped::Broke(error)
    }
}

/// One end of a pipe, and the bytes that wait to be written to it or were read from it.
struct Pipe<End> {
    /// `None` once closed.
    file: Option<End>,
    bytes: Vec<u8>,
}

impl Pipe<Reader> {
    fn read_some(&mut self) {
        let mut chunk = [0; 1 << 12];
        if let Some(count) = self.transfer(|file, _| file.read(&mut chunk)) {
            self.bytes.extend_from_slice(&chunk[..count]);
        }
    }
}

impl Pipe<Writer> {
    fn write_some(&mut self) {
        if let Some(count) = self.transfer(|file, bytes| file.write(bytes)) {
            self.bytes.drain(..count);
        }
    }
}

impl<End> Pipe<End> {
    fn new(end: Option<io::Result<End>>) -> io::Result<Self> {
        Ok(Self {
            file: end.transpose()?,
            bytes: Vec::new(),
        })
    }

    /// How many bytes moved. The pipe is closed if its other end is.
    fn transfer(
        &mut self,
        action: impl FnOnce(&mut End, &[u8]) -> io::Result<usize>,
    ) -> Option<usize> {
        match action(self.file.as_mut()?, &self.bytes) {
            Ok(count @ 1..) => return Some(count),
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Ok(0) | Err(_) => self.file = None,
        }
        None
    }
}

pub(super) struct Process<'a> {
    /// A connection has a protocol in its place.
    child: Option<Child>,
    protocol: Option<&'a Protocol>,
    socket: Option<TcpStream>,
    input: Pipe<Writer>,
    output: Pipe<Reader>,
    errors: Pipe<Reader>,
    patience: Duration,
    stop: &'a AtomicBool,
}

impl<'a> Process<'a> {
    pub fn start(program: &'a Program, stop: &'a AtomicBool) -> Result<Self, RunError> {
        match &program.target {
            Target::Command(name, arguments) => {
                Self::spawn(name, arguments, program.patience, stop)
            }
            Target::Server(address, protocol) => {
                Self::connect(address, protocol, program.patience, stop).map_err(|source| {
                    RunError::Connect {
                        address: address.clone(),
                        source,
                    }
                })
            }
        }
    }

    fn connect(
        address: &str,
        protocol: &'a Protocol,
        patience: Duration,
        stop: &'a AtomicBool,
    ) -> io::Result<Self> {
        let mut stream = Err(io::Error::other("the name has no address"));
        for address in address.to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, patience));
        }
        let stream = stream?;
        stream.set_nodelay(true)?;
        Ok(Self {
            input: Pipe::new(Some(platform::writer(stream.try_clone()?)))?,
            output: Pipe::new(Some(platform::reader(stream.try_clone()?)))?,
            errors: Pipe::new(None)?,
            socket: Some(stream),
            child: None,
            protocol: Some(protocol),
            patience,
            stop,
        })
    }

    /// Takes a server's banner, and sends the messages that come before the first input.
    pub fn greet(&mut self) -> Result<(), Stopped> {
        let Some(protocol) = self.protocol else {
            return Ok(());
        };
        (0..protocol.banner).try_for_each(|_| self.next_line(Instant::now()).map(drop))?;
        protocol.setup.iter().try_for_each(|message| {
            self.send(message);
            self.receive().map(drop)
        })
    }

    fn spawn(
        name: &OsStr,
        arguments: &[OsString],
        patience: Duration,
        stop: &'a AtomicBool,
    ) -> Result<Self, RunError> {
        let mut command = Command::new(name);
        command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = platform::spawn(&mut command).map_err(|source| {
            let command = name.display().to_string();
            RunError::Start { command, source }
        })?;
        Ok(Self {
            input: Pipe::new(child.stdin.take().map(platform::writer))?,
            output: Pipe::new(child.stdout.take().map(platform::reader))?,
            errors: Pipe::new(child.stderr.take().map(platform::reader))?,
            socket: None,
            child: Some(child),
            protocol: None,
            patience,
            stop,
        })
    }

    /// What does not fit in the pipe now is written while waiting for the answer.
    pub fn send(&mut self, line: &str) {
        match self.protocol {
            Some(protocol) => self.input.bytes.extend(protocol.message(line)),
            None => self.input.bytes.extend(line.bytes().chain(*b"\n")),
        }
        self.input.write_some();
    }

    /// The next answer.
    pub fn receive(&mut self) -> Result<String, Stopped> {
        let start = Instant::now();
        loop {
            let line = self.next_line(start);
            let Some(protocol) = self.protocol else {
                return line;
            };
            let line = match (line, &protocol.closed, &protocol.silent) {
                (Err(Stopped::Misbehaved(Seen::Dropped)), Some(output), _)
                | (Err(Stopped::Misbehaved(Seen::Silent(_))), _, Some(output)) => {
                    return Ok(output.clone());
                }
                (line, ..) => line?,
            };
            let (output, more) = protocol.meaning(line);
            (0..more).try_for_each(|_| self.next_line(start).map(drop))?;
            if let Some(output) = output {
                return Ok(output);
            }
        }
    }

    /// The next line, without its end. The patience counts from `start`.
    fn next_line(&mut self, start: Instant) -> Result<String, Stopped> {
        let mut has_exited = false;
        loop {
            if let Some(end) = memchr::memchr(b'\n', &self.output.bytes) {
                let line: Vec<_> = self.output.bytes.drain(..=end).collect();
                let line = line[..end].strip_suffix(b"\r").unwrap_or(&line[..end]);
                return Ok(String::from_utf8_lossy(line).into_owned());
            }
            if self.output.bytes.len() > LONGEST_LINE {
                return Err(Seen::EndlessLine.into());
            }
            if self.output.file.is_none() && self.child.is_none() {
                return Err(Seen::Dropped.into());
            } else if self.output.file.is_none() || has_exited {
                return Err(self
                    .ends_within(GRACE)?
                    .unwrap_or(Seen::ClosedOutput)
                    .into());
            }
            if start.elapsed() >= self.patience {
                return Err(if self.child.is_some() {
                    Seen::Hung
                } else {
                    Seen::Silent
                }(self.patience)
                .into());
            }
            // A process that it left behind may hold the pipe open.
            if !self.wait_and_transfer()? && self.ending()?.is_some() {
                has_exited = !self.wait_and_transfer()?;
            }
        }
    }

    /// Fails if the program has said more than it was asked.
    pub fn require_silence(&mut self) -> Result<(), Seen> {
        // A server's lines that the protocol passes over may come at any time.
        let is_passed_over = |line: &&[u8]| {
            self.protocol.is_some_and(|protocol| {
                !line.ends_with(b"\n")
                    || protocol
                        .meaning(String::from_utf8_lossy(line).trim_end().to_owned())
                        .0
                        .is_none()
            })
        };
        let Some(line) = self
            .output
            .bytes
            .split_inclusive(|&byte| byte == b'\n')
            .find(|line| !is_passed_over(line))
        else {
            return Ok(());
        };
        Err(Seen::Unasked(
            String::from_utf8_lossy(line).trim_end().to_owned(),
        ))
    }

    /// Closes the program's input, and says whether it then ended within `limit`. Fails if it says
    /// anything more, or ends in an error.
    pub fn let_end(&mut self, limit: Duration) -> Result<bool, Stopped> {
        if self.child.is_none() {
            return Ok(true);
        }
        self.input.file = None;
        let start = Instant::now();
        loop {
            let ending = self.ending()?;
            if ending.is_none() || self.output.file.is_some() {
                self.nap()?;
            }
            let has_ended = ending.is_some() && self.output.file.is_none();
            let is_over = has_ended || start.elapsed() >= limit;
            // A line may come in pieces, and the report should show it whole.
            let said = &self.output.bytes;
            if is_over || said.contains(&b'\n') || said.len() > LONGEST_LINE {
                self.require_silence()?;
            }
            match ending {
                None | Some(Seen::Exited(0)) if is_over => return Ok(has_ended),
                None | Some(Seen::Exited(0)) => {}
                Some(crash) => return Err(crash.into()),
            }
        }
    }

    /// The last whole lines that the program wrote to standard error.
    pub fn last_errors(&mut self) -> String {
        // A pipe holds this much at most, and a program that still writes must not keep us here.
        (0..16).for_each(|_| self.errors.read_some());
        let cut = self.errors.bytes.len().saturating_sub(ERRORS_KEPT);
        let text = String::from_utf8_lossy(&self.errors.bytes[cut..]);
        let whole = text.trim_end().split_once('\n').filter(|_| cut > 0);
        whole.map_or(text.trim_end(), |(_, rest)| rest).to_owned()
    }

    /// Waits a short while for any pipe, and says whether one was ready.
    fn wait_and_transfer(&mut self) -> Result<bool, RunError> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(RunError::Interrupted);
        }
        let has_input = !self.input.bytes.is_empty();
        let readers = [&self.output, &self.errors].map(|pipe| pipe.file.as_ref());
        if !platform::wait(readers, self.input.file.as_ref().filter(|_| has_input), NAP)? {
            return Ok(false);
        }
        self.output.read_some();
        self.errors.read_some();
        let old_errors = self.errors.bytes.len().saturating_sub(2 * ERRORS_KEPT);
        self.errors.bytes.drain(..old_errors);
        if has_input {
            self.input.write_some();
        }
        Ok(true)
    }

    /// Waits a short while. A program that has closed its pipes is about to end, so hardly at all.
    fn nap(&mut self) -> Result<(), RunError> {
        if self.output.file.is_some() || self.errors.file.is_some() {
            self.wait_and_transfer()?;
        } else {
            std::thread::sleep(Duration::from_micros(100));
        }
        Ok(())
    }

    /// How the program ends, if it does within `limit`. What it prints is dropped.
    pub fn ends_within(&mut self, limit: Duration) -> Result<Option<Seen>, RunError> {
        let start = Instant::now();
        while start.elapsed() < limit {
            if let Some(ending) = self.ending()? {
                return Ok(Some(ending));
            }
            self.output.bytes.clear();
            self.nap()?;
        }
        Ok(None)
    }

    /// How the program ended, if it has.
    fn ending(&mut self) -> Result<Option<Seen>, RunError> {
        let ending = self
            .child
            .as_mut()
            .map(platform::ending)
            .transpose()?
            .flatten();
        Ok(ending.map(|ending| match ending {
            Ending::Exited(status) => Seen::Exited(status),
            Ending::Killed(signal) => Seen::Killed(signal),
        }))
    }
}

/// These fail only where there is nothing left to end.
impl Drop for Process<'_> {
    fn drop(&mut self) {
        let _ = self
            .socket
            .as_ref()
            .map(|socket| socket.shutdown(Shutdown::Both));
        let Some(child) = &mut self.child else { return };
        platform::kill_descendants(child);
        let _ = child.kill();
        let _ = child.wait();
    }
}
