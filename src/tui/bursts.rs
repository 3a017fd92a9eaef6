//! Characters that come faster than anyone types: keys that a slow link held up, or a paste from
//! a terminal that does not mark its pastes.

use std::time::Duration;

use crossterm::event::{Event, KeyCode};

use super::keys::{Action, Key};

/// More letters than this in a row are text, even where no field is open.
const MOST_COMMANDS: usize = 24;
/// A longer burst is one paste, in which a line break is not Enter.
const MOST_TYPED: usize = 256;

const LINE_BREAKS: [char; 2] = ['\r', '\n'];

/// The character of a key that a paste could hold.
pub fn character(event: &Event) -> Option<char> {
    let key = event.as_key_event()?;
    match Key::of(key)? {
        Key::Char(character) => Some(character),
        Key::Special(KeyCode::Enter) if key.code == KeyCode::Enter => Some('\r'),
        Key::Special(KeyCode::Enter) => Some('\n'),
        Key::Special(KeyCode::Tab) => Some('\t'),
        _ => None,
    }
}

/// How long to wait for more. A key must answer at once, but a long paste comes in pieces.
pub fn patience(burst: &str) -> Duration {
    match burst.len() > MOST_COMMANDS {
        true => Duration::from_millis(50),
        false => Duration::from_micros(200),
    }
}

/// The event that a burst starts with, and the rest of it. Text goes into a field in one piece,
/// so that it is one step to undo.
pub fn split_first(burst: &str, typing: bool) -> Option<(Event, &str)> {
    let first = burst.chars().next()?;
    let line = burst.split(['\r', '\n', '\t']).next()?;
    let is_long = burst.chars().nth(MOST_TYPED).is_some();
    // Punctuation is let through, because it may open the field that the rest is meant for.
    let is_prose = first.is_alphanumeric() && line.chars().nth(MOST_COMMANDS).is_some();
    let would_quit = Action::Quit.key(false) == Some(Key::Char(first));
    let pasted = match typing {
        true if is_long => burst.trim_end_matches(LINE_BREAKS),
        true => line,
        false if is_long || is_prose || would_quit => burst,
        false => "",
    };
    match pasted {
        "" => split_key(burst),
        _ => Some((Event::Paste(pasted.to_owned()), &burst[pasted.len()..])),
    }
}

/// The first character of a burst as a key, and the rest.
pub fn split_key(burst: &str) -> Option<(Event, &str)> {
    let first = burst.chars().next()?;
    let code = match first {
        '\r' | '\n' => KeyCode::Enter,
        '\t' => KeyCode::Tab,
        _ => KeyCode::Char(first),
    };
    Some((Event::Key(code.into()), &burst[first.len_utf8()..]))
}
