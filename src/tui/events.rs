//! The threads that wait: for keys, for signals, and for the terminal to close.

use std::io;
use std::sync::mpsc::Sender;
use std::thread;

use crossterm::event::{Event as Input, poll, read};

use super::bursts;
use crate::platform::{self, Asked};
use crate::store::{News, Saver};

pub enum Event {
    Input(Input),
    /// Several characters that came at once.
    Burst(String),
    Resized,
    InputEnded(io::Error),
    Store(News),
    /// The program is asked from outside to stop for a while.
    Stop,
    /// The program was stopped from outside, and now goes on.
    Continued,
}

pub fn watch_input(events: Sender<Event>) -> io::Result<()> {
    // The first call starts the watch on the window's size, which must precede the first frame.
    poll(std::time::Duration::ZERO)?;
    thread::spawn(move || {
        // Nobody listens once the program is ending.
        let send = |event| drop(events.send(event));
        loop {
            if let Err(error) = read_together(send) {
                return send(Event::InputEnded(error));
            }
        }
    });
    Ok(())
}

/// Waits for an input, and passes it on with the characters that come right after it.
fn read_together(send: impl Fn(Event)) -> io::Result<()> {
    let single = |input| match input {
        Input::Resize(..) => Event::Resized,
        input => Event::Input(input),
    };
    let first = read()?;
    let (mut burst, mut after) = (String::from_iter(bursts::character(&first)), None);
    while !burst.is_empty() && after.is_none() && poll(bursts::patience(&burst))? {
        let next = read()?;
        match bursts::character(&next) {
            Some(character) => burst.push(character),
            None if next.is_key_release() => {}
            None => after = Some(next),
        }
    }
    send(match burst.chars().nth(1) {
        Some(_) => Event::Burst(burst),
        None => single(first),
    });
    after.map(single).into_iter().for_each(send);
    Ok(())
}

/// After a hang-up, reading input spins and drawing may block, so this thread saves and exits
/// without the help of either.
pub fn watch_signals(events: Sender<Event>, saver: Saver) -> io::Result<()> {
    platform::terminal::watch(move |asked| match asked {
        Asked::Stop => drop(events.send(Event::Stop)),
        Asked::GoOn => drop(events.send(Event::Continued)),
        Asked::End(status) => {
            // Whether it worked, nobody is left to tell.
            let _ = saver.flush();
            super::terminal::restore_and_exit(status);
        }
    })
}
