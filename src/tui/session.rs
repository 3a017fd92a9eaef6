//! The event loop.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};

use super::app::{App, Next};
use super::events::{self, Event};
use super::launch::Launch;
use super::terminal::Terminal;
use super::widgets::layouts::in_a_hurry;
use crate::store::Saver;

/// How soon a frame that lacks a graph is drawn again.
const LAYOUT_POLL: Duration = Duration::from_millis(4);

/// Runs the tutor until the user quits.
pub fn run(launch: Launch) -> anyhow::Result<()> {
    let is_capable = std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    ensure!(
        io::stdout().is_terminal() && is_capable,
        "the tutor needs a terminal (over SSH, add -t). Every command works without one, such as \
         `course list`, `course show`, `answer`, `info`, `trace` and `minimize`; see `--help`"
    );
    let (sender, events) = mpsc::channel();
    let from_store = sender.clone();
    let saver = Saver::start(launch.documents.clone(), move |news| {
        drop(from_store.send(Event::Store(news)));
    });
    let mut app = App::new(launch, saver.clone())?;
    events::watch_signals(sender.clone(), saver.clone())?;
    let ended = Terminal::take_over().and_then(|mut terminal| {
        events::watch_input(sender)?;
        serve(&mut app, &mut terminal, &events)
    });
    saver.flush().map_err(|unsaved| anyhow!(unsaved))?;
    Ok(ended?)
}

fn serve(app: &mut App, terminal: &mut Terminal, events: &Receiver<Event>) -> io::Result<()> {
    loop {
        let (drawn, lacks_layout) = in_a_hurry(|| terminal.draw(|buffer| app.draw(buffer)));
        drawn?;
        let waits = app
            .poll_every()
            .into_iter()
            .chain(lacks_layout.then_some(LAYOUT_POLL));
        let first = match waits.min() {
            Some(wait) => events.recv_timeout(wait).ok(),
            None => Some(events.recv().map_err(io::Error::other)?),
        };
        // Keys that came while the link was busy share one frame.
        for event in first.into_iter().chain(events.try_iter()) {
            match event {
                Event::InputEnded(error) => return Err(error),
                Event::Store(news) => app.hear(news),
                Event::Stop => terminal.stop()?,
                Event::Continued => terminal.enter()?,
                Event::Resized => terminal.forget(),
                Event::Burst(text) => app.handle_burst(&text, Instant::now()),
                Event::Input(input) => match app.handle(input, Instant::now()) {
                    Next::GoOn => {}
                    Next::Redraw => terminal.enter()?,
                    Next::Suspend => terminal.suspend()?,
                    Next::Quit => return Ok(()),
                },
            }
        }
        app.tick();
    }
}
