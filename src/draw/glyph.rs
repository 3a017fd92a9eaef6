//! The characters that graphs are made of.

use std::borrow::Cow;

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

    /// A user's text as one [`printable`] line, with what this charset lacks escaped too.
    pub fn spell(self, text: &str) -> Cow<'_, str> {
        if self == Self::Unicode || text.is_ascii() {
            return printable(text);
        }
        let mut ascii = String::new();
        for character in printable(text).chars() {
            match character {
                'ε' => ascii.push_str("eps"),
                _ if character.is_ascii() => ascii.push(character),
                _ => ascii.extend(character.escape_unicode()),
            }
        }
        Cow::Owned(ascii)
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
