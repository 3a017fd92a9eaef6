//! A slow link can split an arrow key into Esc, `[` and `A`. This puts it together again.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

use super::keys::Key;

/// Nobody types `[` this soon after Esc on purpose.
const PATIENCE: Duration = Duration::from_millis(1500);

#[derive(Debug, PartialEq, Eq)]
pub enum Joined {
    /// An ordinary key. Esc is passed on at once too, so that it answers at once.
    Key(Key),
    /// The Esc before was the start of a sequence, and what it did should be taken back.
    NotEscape,
    /// A part of a sequence, or a whole one that means nothing here.
    Nothing,
}

#[derive(Default)]
pub struct Joiner {
    /// When the last piece came, and what followed the Esc so far.
    open: Option<(Instant, String)>,
}

impl Joiner {
    /// Whether `text` starts with the next piece of a sequence.
    pub fn awaits(&self, text: &str, now: Instant) -> bool {
        self.open.as_ref().is_some_and(|(last, pieces)| {
            let goes_on = !pieces.is_empty() || text.starts_with(['[', 'O']);
            goes_on && now.duration_since(*last) < PATIENCE
        })
    }

    pub fn feed(&mut self, key: Key, now: Instant) -> Joined {
        let open = self.open.take();
        let open = open.filter(|(last, _)| now.duration_since(*last) < PATIENCE);
        match (key, open.map(|(_, pieces)| pieces)) {
            (Key::Special(KeyCode::Esc), _) => {
                self.open = Some((now, String::new()));
                Joined::Key(key)
            }
            (Key::Char(c @ ('[' | 'O')), Some(pieces)) if pieces.is_empty() => {
                self.open = Some((now, c.to_string()));
                Joined::NotEscape
            }
            (Key::Char(c), Some(mut pieces)) if !pieces.is_empty() => {
                if matches!(c, '0'..='9' | ';' | '<') {
                    pieces.push(c);
                    self.open = Some((now, pieces));
                    return Joined::Nothing;
                }
                meaning(&pieces[1..], c).map_or(Joined::Nothing, Joined::Key)
            }
            _ => Joined::Key(key),
        }
    }
}

fn meaning(parameters: &str, last: char) -> Option<Key> {
    let code = match (last, parameters) {
        ('A', _) => KeyCode::Up,
        ('B', _) => KeyCode::Down,
        ('C', _) => KeyCode::Right,
        ('D', _) => KeyCode::Left,
        ('Z', _) => KeyCode::BackTab,
        ('H', _) | ('~', "1" | "7") => KeyCode::Home,
        ('F', _) | ('~', "4" | "8") => KeyCode::End,
        ('~', "3") => KeyCode::Delete,
        ('~', "5") => KeyCode::PageUp,
        ('~', "6") => KeyCode::PageDown,
        _ => return None,
    };
    let is_modified = parameters.contains(';') && ('A'..='D').contains(&last);
    Some(if is_modified {
        Key::Shifted(code)
    } else {
        Key::Special(code)
    })
}
