//! Laying graphs out away from the thread that draws.
//!
//! A frame waits a moment for the layouts that it needs. Past that it is drawn without them, and
//! again when they are done. Outside of a frame, as in an export, the caller simply waits.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::draw::Picture;

const PATIENCE: Duration = Duration::from_micros(700);

thread_local! {
    /// While a frame is drawn: when it stops waiting, and whether it has done without something.
    static FRAME: Cell<Option<(Instant, bool)>> = const { Cell::new(None) };
}

/// Draws a frame, and says whether it lacks a layout that is still being made.
pub fn in_a_hurry<T>(draw: impl FnOnce() -> T) -> (T, bool) {
    FRAME.set(Some((Instant::now() + PATIENCE, false)));
    (
        draw(),
        FRAME.take().is_some_and(|(_, is_lacking)| is_lacking),
    )
}

/// A picture that is on its way.
pub struct Layout {
    coming: Receiver<Picture>,
    done: OnceCell<Rc<Picture>>,
}

impl Layout {
    pub fn start(lay_out: impl FnOnce() -> Picture + Send + 'static) -> Self {
        let (sender, coming) = mpsc::channel();
        // Nobody waits for the picture of a pane that has gone.
        std::thread::spawn(move || drop(sender.send(lay_out())));
        Self {
            coming,
            done: OnceCell::new(),
        }
    }

    /// For a picture that takes no time.
    pub fn ready(picture: Picture) -> Self {
        Self {
            coming: mpsc::channel().1,
            done: OnceCell::from(Rc::new(picture)),
        }
    }

    /// `None` if the frame cannot wait for it.
    pub fn picture(&self) -> Option<Rc<Picture>> {
        if self.done.get().is_none() {
            let wait = FRAME.get().map_or(Duration::MAX, |(end, _)| {
                end.saturating_duration_since(Instant::now())
            });
            match self.coming.recv_timeout(wait) {
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    FRAME.set(FRAME.get().map(|(end, _)| (end, true)))
                }
                picture => drop(self.done.set(Rc::new(picture.unwrap_or_default()))),
            }
        }
        self.done.get().cloned()
    }
}
