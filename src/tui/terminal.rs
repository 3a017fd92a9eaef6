//! Taking the terminal over, drawing on it, and giving it back.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use crate::platform;

/// Clicks and the wheel only. Crossterm's own switch also reports every move, which floods a slow link.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";

/// No window is larger; a terminal that claims to be would only cost memory.
const MOST_CELLS_A_SIDE: u16 = 1000;

/// For a terminal that gives its size as 0, as serial lines and some containers do.
const USUAL: Size = Size::new(80, 24);

/// Ample for saving and restoring, unless the terminal is stuck.
const TIME_TO_END: std::time::Duration = std::time::Duration::from_secs(1);

/// Leaving the alternate screen a second time would move the cursor back over the shell's text.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Safe to call twice, and from any thread.
fn restore() {
    let mut out = io::stdout().lock();
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        // A terminal that is gone needs no restoring.
        let _ = execute!(
            out,
            ResetColor,
            Print(MOUSE_OFF),
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show
        );
    }
    let _ = terminal::disable_raw_mode();
}

/// Ends the program from any thread, even if the terminal takes no more output.
pub fn restore_and_exit(status: i32) -> ! {
    std::thread::spawn(move || {
        // Held to the end, so that no frame follows.
        let _output = io::stdout().lock();
        restore();
        std::process::exit(status)
    });
    std::thread::sleep(TIME_TO_END);
    std::process::exit(status)
}

pub struct Terminal {
    out: BufWriter<Stdout>,
    /// What the screen holds.
    shown: Buffer,
    cursor: Option<Position>,
}

impl Terminal {
    pub fn take_over() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            // A panic on any thread ends the program, which could not go on with the terminal restored.
            std::process::exit(101);
        }));
        let mut terminal = Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            shown: Buffer::default(),
            cursor: None,
        };
        terminal.enter()?;
        Ok(terminal)
    }

    /// Has the next frame drawn whole. A window that shrank has lost text, even if it grew again.
    pub fn forget(&mut self) {
        self.shown = Buffer::default();
    }

    /// Sets the terminal up, and forgets what it shows.
    pub fn enter(&mut self) -> io::Result<()> {
        // Crossterm skips the switch if it believes raw mode is on, but a shell may have undone it.
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        self.forget();
        self.cursor = None;
        queue!(
            self.out,
            EnterAlternateScreen,
            cursor::Hide,
            Print(MOUSE_ON)
        )?;
        // An old Windows console has no bracketed paste, and works without it.
        let _ = queue!(self.out, EnableBracketedPaste);
        Ok(())
    }

    /// Stops, unless no shell is there to take over.
    pub fn suspend(&mut self) -> io::Result<()> {
        if platform::terminal::is_job() {
            return self.stop();
        }
        self.enter()
    }

    /// Gives the terminal back, and returns when the program may go on.
    pub fn stop(&mut self) -> io::Result<()> {
        restore();
        platform::terminal::stop(TIME_TO_END)?;
        self.enter()
    }

    /// Sends only what changed, and nothing at all if nothing did.
    pub fn draw(&mut self, render: impl FnOnce(&mut Buffer) -> Option<Position>) -> io::Result<()> {
        let (width, height) = terminal::size()?;
        let side = |cells: u16, usual| match cells {
            0 => usual,
            _ => cells.min(MOST_CELLS_A_SIDE),
        };
        let area = Rect::new(0, 0, side(width, USUAL.width), side(height, USUAL.height));
        if area != self.shown.area {
            queue!(self.out, ResetColor, Clear(ClearType::All))?;
            self.shown = Buffer::empty(area);
        }
        let mut frame = Buffer::empty(area);
        let cursor = render(&mut frame);
        let changes = super::emit::changes(&self.shown, &frame);
        if !changes.is_empty() || cursor != self.cursor {
            // A frame that comes in pieces over a slow link is then still shown at once.
            queue!(self.out, terminal::BeginSynchronizedUpdate)?;
            self.out.write_all(changes.as_bytes())?;
            match (self.cursor, cursor) {
                (_, Some(at)) => queue!(self.out, cursor::MoveTo(at.x, at.y), cursor::Show)?,
                (Some(_), None) => queue!(self.out, cursor::Hide)?,
                (None, None) => {}
            }
            queue!(self.out, terminal::EndSynchronizedUpdate)?;
        }
        (self.shown, self.cursor) = (frame, cursor);
        self.out.flush()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}
