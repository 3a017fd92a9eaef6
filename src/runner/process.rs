//! One run of the program under test, or one connection to it.
//! No call here waits without a deadline or reads without a cap.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::{Program, Protocol, RunError, Seen, Target};

/// An answer longer than this is a flood.
const LONGEST_LINE: usize = 1 << 20;
/// How much of the end of standard error is kept.
const ERRORS_KEPT: usize = 2000;
/// How long a program whose output has ended gets to end itself.
pub(super) const GRACE: Duration = Duration::from_millis(500);
/// The longest wait between two looks at the deadline and the stop flag.
const NAP: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 20_000_000,
};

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
struct Pipe {
    /// `None` once closed.
    file: Option<File>,
    bytes: Vec<u8>,
}

impl Pipe {
    fn new(end: Option<impl Into<OwnedFd>>) -> Self {
        Self {
            file: end.map(|end| File::from(end.into())),
            bytes: Vec::new(),
        }
    }

    fn read_some(&mut self) {
        let mut chunk = [0; 1 << 12];
        if let Some(count) = self.transfer(|file, _| file.read(&mut chunk)) {
            self.bytes.extend_from_slice(&chunk[..count]);
        }
    }

    fn write_some(&mut self) {
        if let Some(count) = self.transfer(|file, bytes| file.write(bytes)) {
            self.bytes.drain(..count);
        }
    }

    /// How many bytes moved. The pipe is closed if its other end is.
    fn transfer(
        &mut self,
        action: impl FnOnce(&mut File, &[u8]) -> io::Result<usize>,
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
    input: Pipe,
    output: Pipe,
    errors: Pipe,
    patience: Duration,
    stop: &'a AtomicBool,
}

impl<'a> Process<'a> {
    pub fn start(program: &'a Program, stop: &'a AtomicBool) -> Result<Self, RunError> {
        let process = match &program.target {
            Target::Command(name, arguments) => {
                Self::spawn(name, arguments, program.patience, stop)?
            }
            Target::Server(address, protocol) => {
                Self::connect(address, protocol, program.patience, stop).map_err(|source| {
                    RunError::Connect {
                        address: address.clone(),
                        source,
                    }
                })?
            }
        };
        for pipe in [&process.input, &process.output, &process.errors] {
            (pipe.file.iter())
                .try_for_each(|file| ioctl_fionbio(file, true))
                .map_err(io::Error::from)?;
        }
        Ok(process)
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
            input: Pipe::new(Some(stream.try_clone()?)),
            output: Pipe::new(Some(stream)),
            errors: Pipe::new(None::<File>),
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
        // In a group of its own, whatever it starts can be ended with it.
        command.args(arguments).process_group(0);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|source| {
            let command = name.display().to_string();
            RunError::Start { command, source }
        })?;
        Ok(Self {
            input: Pipe::new(child.stdin.take()),
            output: Pipe::new(child.stdout.take()),
            errors: Pipe::new(child.stderr.take()),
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
            let line = self.next_line(start)?;
            let Some(protocol) = self.protocol else {
                return Ok(line);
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
        let pipes = [
            (self.output.file.as_ref(), PollFlags::IN),
            (self.errors.file.as_ref(), PollFlags::IN),
            (
                self.input.file.as_ref().filter(|_| has_input),
                PollFlags::OUT,
            ),
        ];
        let open = pipes
            .iter()
            .filter_map(|&(file, flags)| Some(PollFd::new(file?, flags)));
        match poll(&mut open.collect::<Vec<_>>(), Some(&NAP)) {
            Ok(0) => return Ok(false),
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(io::Error::from(error).into()),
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

    /// How the program ended, if it has. It is not reaped, so the number of its group stays ours.
    fn ending(&self) -> Result<Option<Seen>, RunError> {
        let Some(child) = &self.child else {
            return Ok(None);
        };
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status =
            waitid(WaitId::Pid(Pid::from_child(child)), options).map_err(io::Error::from)?;
        Ok(status.and_then(|status| {
            let killed = status.terminating_signal().map(Seen::Killed);
            status.exit_status().map(Seen::Exited).or(killed)
        }))
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        let Some(child) = &mut self.child else { return };
        // These fail only where there is nothing left to end.
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
        let _ = child.kill();
        let _ = child.wait();
    }
}
