//! The characters that graphs are made of.

use super::Charset;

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
