//! The characters that graphs are made of.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::diagram::EMPTY_MOVE;
use super::printable;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Charset {
    #[default]
    Unicode,
    Ascii,
}

impl Charset {
    /// The charset for the first of `LC_ALL`, `LC_CTYPE` and `LANG` that is set. With none set
    /// the locale is C, except on Windows, whose consoles do not use these variables.
    pub fn for_locale(locale: Option<&str>) -> Self {
        let names_utf8 = |locale: &str| locale.to_lowercase().replace('-', "").contains("utf8");
        if locale.map_or(cfg!(windows), names_utf8) {
            Self::Unicode
        } else {
            Self::Ascii
        }
    }

    /// One of two spellings.
    pub fn pick<T>(self, unicode: T, ascii: T) -> T {
        match self {
            Self::Unicode => unicode,
            Self::Ascii => ascii,
        }
    }

    /// A user's text as one [`printable`] line. What this charset lacks is escaped too, and so is
    /// what would take no room, and leave two names looking the same.
    pub fn spell(self, text: &str) -> Cow<'_, str> {
        let text = printable(text);
        if text.is_ascii() {
            return text;
        }
        let mut spelled = String::new();
        for cluster in text.graphemes(true) {
            match self {
                Self::Unicode if cluster.width() > 0 => spelled.push_str(cluster),
                Self::Ascii if cluster == EMPTY_MOVE => spelled.push_str("eps"),
                _ if cluster.is_ascii() => spelled.push_str(cluster),
                _ => spelled.extend(cluster.escape_default()),
            }
        }
        Cow::Owned(spelled)
    }
}

/// The cells that printable text takes. Terminals place one cluster at a time, so ligatures
/// between clusters save nothing.
pub(super) fn columns(text: &str) -> usize {
    match text.is_ascii() {
        true => text.len(),
        false => text.graphemes(true).map(UnicodeWidthStr::width).sum(),
    }
}

/// One cell of line art: plain and marked in Unicode, then plain and marked in ASCII.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Glyph([char; 4]);

impl Glyph {
    pub const ACROSS: Self = Self(['─', '━', '-', '=']);
    pub const UPRIGHT: Self = Self(['│', '┃', '|', '#']);
    pub const TURN_DOWN_RIGHT: Self = Self(['╭', '┏', '.', '#']);
    pub const TURN_DOWN_LEFT: Self = Self(['╮', '┓', '.', '#']);
    pub const TURN_UP_RIGHT: Self = Self(['╰', '┗', '\'', '#']);
    pub const TURN_UP_LEFT: Self = Self(['╯', '┛', '\'', '#']);
    pub const FORK_DOWN: Self = Self(['┬', '┳', '+', '#']);
    pub const FORK_RIGHT: Self = Self(['├', '┣', '+', '#']);
    pub const FORK_LEFT: Self = Self(['┤', '┫', '+', '#']);
    pub const HEAD_UP: Self = Self(['▲', '▲', '^', '^']);
    pub const HEAD_DOWN: Self = Self(['▼', '▼', 'v', 'v']);
    pub const HEAD_LEFT: Self = Self(['◄', '◄', '<', '<']);
    pub const HEAD_RIGHT: Self = Self(['►', '►', '>', '>']);
    pub const LOOP: Self = Self(['↺', '●', '@', '*']);

    pub const BOX_ACROSS: Self = Self(['─', '═', '-', '=']);
    pub const BOX_UPRIGHT: Self = Self(['│', '║', '|', '#']);
    pub const BOX_TOP_LEFT: Self = Self(['┌', '╔', '+', '#']);
    pub const BOX_TOP_RIGHT: Self = Self(['┐', '╗', '+', '#']);
    pub const BOX_BOTTOM_LEFT: Self = Self(['└', '╚', '+', '#']);
    pub const BOX_BOTTOM_RIGHT: Self = Self(['┘', '╝', '+', '#']);
    pub const PORT_UP: Self = Self(['┴', '╧', '-', '=']);
    pub const PORT_DOWN: Self = Self(['┬', '╤', '-', '=']);
    pub const PORT_LEFT: Self = Self(['┤', '╢', '|', '#']);
    pub const PORT_RIGHT: Self = Self(['├', '╟', '|', '#']);

    pub fn character(self, charset: Charset, marked: bool) -> char {
        self.0[charset.pick(0, 2) + usize::from(marked)]
    }
}
