//! Signals, hang-ups and job control.

use std::io;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Signal, getpgrp, getpid, getsid, kill_current_process_group, kill_process};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGTSTP, SIGXFSZ};

use super::Asked;
use super::process::ENDING_SIGNALS;

/// Whether the reader of standard output has gone, or goes within the limit.
fn hangs_up(limit: Option<&Timespec>) -> bool {
    let output = io::stdout();
    let mut watched = [PollFd::new(&output, PollFlags::HUP)];
    let polled = rustix::io::retry_on_intr(|| poll(&mut watched, limit));
    polled.is_ok()
        && watched[0]
            .revents()
            .intersects(PollFlags::ERR | PollFlags::HUP)
}

pub fn is_output_closed() -> bool {
    hangs_up(Some(&Timespec::default()))
}

/// Calls `obey` on a thread of its own.
pub fn watch(obey: impl Fn(Asked) + Send + 'static) -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(
        ENDING_SIGNALS.iter().chain(&[SIGCONT, SIGTSTP, SIGXFSZ]),
    )?;
    thread::spawn(move || {
        for signal in &mut signals {
            match signal {
                SIGTSTP => obey(Asked::Stop),
                SIGCONT => obey(Asked::GoOn),
                // Caught only so that a file size limit fails the write, and not the program.
                SIGXFSZ => {}
                _ => obey(Asked::End(128 + signal)),
            }
        }
    });
    // The system tells only the shell of a hang-up, and not every shell passes it on.
    thread::spawn(|| hangs_up(None).then(|| signal_hook::low_level::raise(SIGHUP)));
    Ok(())
}

/// Whether a shell runs the program as a job, and so can let it go on after a stop.
pub fn is_job() -> bool {
    getsid(None).is_ok_and(|session| session != getpgrp())
}

/// Returns when the program may go on. If it is woken only to be ended, it waits for that.
pub fn stop(time_to_end: Duration) -> io::Result<()> {
    match is_job() {
        // A script that started the program must stop too, or its shell would go on waiting.
        true => kill_current_process_group(Signal::STOP)?,
        false => kill_process(getpid(), Signal::STOP)?,
    }
    // After `kill %1`, reaching for the terminal would stop it again.
    if rustix::termios::tcgetpgrp(io::stdout()) != Ok(getpgrp()) {
        thread::sleep(time_to_end);
    }
    Ok(())
}
