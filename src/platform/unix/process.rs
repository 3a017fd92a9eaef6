//! Pipes and sockets that never block, and a program that is ended with all that it has started.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::platform::Ending;

/// Those that tell us to quit.
pub const ENDING_SIGNALS: &[i32] = &[SIGHUP, SIGINT, SIGQUIT, SIGTERM];

pub type Reader = File;
pub type Writer = File;

pub fn reader(end: impl Into<OwnedFd>) -> io::Result<Reader> {
    let file = File::from(end.into());
    ioctl_fionbio(&file, true)?;
    Ok(file)
}

pub use reader as writer;

/// Waits until one of them can go on, and says whether one can.
pub fn wait(
    readers: [Option<&Reader>; 2],
    writer: Option<&Writer>,
    limit: Duration,
) -> io::Result<bool> {
    let reading = readers
        .into_iter()
        .flatten()
        .map(|file| PollFd::new(file, PollFlags::IN));
    let mut all: Vec<_> = reading
        .chain(writer.map(|file| PollFd::new(file, PollFlags::OUT)))
        .collect();
    match poll(&mut all, Timespec::try_from(limit).ok().as_ref()) {
        Ok(ready) => Ok(ready > 0),
        Err(Errno::INTR) => Ok(true),
        Err(error) => Err(error.into()),
    }
}

/// In a group of its own, whatever it starts can be ended with it.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// The program is not reaped, so the number of its group stays ours.
pub fn ending(child: &mut Child) -> io::Result<Option<Ending>> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(
        waitid(WaitId::Pid(Pid::from_child(child)), options)?.and_then(|status| {
            let killed = status.terminating_signal().map(Ending::Killed);
            status.exit_status().map(Ending::Exited).or(killed)
        }),
    )
}

/// It fails only where there is nothing left to end.
pub fn kill_descendants(child: &mut Child) {
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}
