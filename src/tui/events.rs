//! The threads that wait: for keys, and for signals.

use std::io;
use std::sync::mpsc::Sender;
use std::thread;

use crate::store::{News, Saver};

pub enum Event {
    Input(crossterm::event::Event),
    InputEnded(io::Error),
    Store(News),
    /// The program was stopped from outside, and now goes on.
    Continued,
}

pub fn watch_input(events: Sender<Event>) -> io::Result<()> {
    // The first call starts the watch on the window's size, which must precede the first frame.
    crossterm::event::poll(std::time::Duration::ZERO)?;
    thread::spawn(move || {
        loop {
            let event = crossterm::event::read().map_or_else(Event::InputEnded, Event::Input);
            let is_last = matches!(event, Event::InputEnded(_));
            if events.send(event).is_err() || is_last {
                return;
            }
        }
    });
    Ok(())
}

/// After a hang-up, reading input spins and drawing may block, so this thread saves and exits
/// without the help of either.
#[cfg(unix)]
pub fn watch_signals(events: Sender<Event>, saver: Saver) -> io::Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    let watched = [SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ];
    let mut signals = signal_hook::iterator::Signals::new(watched)?;
    thread::spawn(move || {
        for signal in &mut signals {
            match signal {
                SIGCONT => drop(events.send(Event::Continued)),
                // Caught only so that a file size limit fails the write, and not the program.
                SIGXFSZ => {}
                _ => {
                    // Whether it worked, nobody is left to tell.
                    let _ = saver.flush();
                    if signal != SIGHUP {
                        super::terminal::restore();
                    }
                    std::process::exit(128 + signal);
                }
            }
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn watch_signals(_: Sender<Event>, _: Saver) -> io::Result<()> {
    Ok(())
}
