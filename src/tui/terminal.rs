//! Taking the terminal over, drawing on it, and giving it back.

use std::io::{self, BufWriter, Stdout, Write};

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

/// Clicks and the wheel only. Crossterm's own switch also reports every move, which floods a slow link.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";

/// No window is larger; a terminal that claims to be would only cost memory.
const MOST_CELLS_A_SIDE: u16 = 1000;

/// Safe to call twice, and from any thread.
pub fn restore() {
    // A terminal that is gone needs no restoring.
    let _ = execute!(
        io::stdout(),
        ResetColor,
        Print(MOUSE_OFF),
        DisableBracketedPaste,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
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

    /// Sets the terminal up, and forgets what it shows, so that the next frame is drawn whole.
    pub fn enter(&mut self) -> io::Result<()> {
        // Crossterm skips the switch if it believes raw mode is on, but a shell may have undone it.
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        (self.shown, self.cursor) = (Buffer::default(), None);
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

    /// Returns when the shell lets the program go on.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore();
        #[cfg(unix)]
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.enter()
    }

    /// Sends only what changed, and nothing at all if nothing did.
    pub fn draw(&mut self, render: impl FnOnce(&mut Buffer) -> Option<Position>) -> io::Result<()> {
        let (width, height) = terminal::size()?;
        let area = Rect::new(
            0,
            0,
            width.min(MOST_CELLS_A_SIDE),
            height.min(MOST_CELLS_A_SIDE),
        );
        if area != self.shown.area {
            queue!(self.out, ResetColor, Clear(ClearType::All))?;
            self.shown = Buffer::empty(area);
        }
        let mut frame = Buffer::empty(area);
        let cursor = render(&mut frame);
        let changes = super::emit::changes(&self.shown, &frame);
        if !changes.is_empty() || cursor != self.cursor {
            self.out.write_all(changes.as_bytes())?;
            match (self.cursor, cursor) {
                (_, Some(at)) => queue!(self.out, cursor::MoveTo(at.x, at.y), cursor::Show)?,
                (Some(_), None) => queue!(self.out, cursor::Hide)?,
                (None, None) => {}
            }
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
