//! Where a layout has put everything, in cells.

use super::scene::{Rows, State};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Bounds {
    pub(super) fn right(self) -> usize {
        self.x + self.width - 1
    }

    pub(super) fn bottom(self) -> usize {
        self.y + self.height - 1
    }

    pub fn contains(self, x: usize, y: usize) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

/// A column and a row.
pub(super) type Point = (usize, usize);

/// The columns left of an initial state's name that its entry arrow takes.
pub(super) const ENTRY_WIDTH: usize = 2;

#[derive(Default)]
pub(super) struct Sketch<'a> {
    pub frames: Vec<Frame<'a>>,
    pub wires: Vec<Wire<'a>>,
}

/// A state's box.
pub(super) struct Frame<'a> {
    pub state: &'a State,
    pub bounds: Bounds,
    /// The loops that are listed inside, and so have no wire.
    pub loops: Rows<'a>,
}

pub(super) struct Wire<'a> {
    /// The frame that it leaves.
    pub source: usize,
    /// From the source's border, by way of each corner, to the target's border.
    pub path: Vec<Point>,
    pub labels: Rows<'a>,
    /// Where the labels start on a level stretch of the path. Further rows hang below.
    pub plate: Point,
    /// Whether a space parts the labels from the line. Several rows always have one.
    pub padded: bool,
}
