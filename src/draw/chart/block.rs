//! The boxes of a chart once they have their places, and the arrows between them.

use super::Link;
use crate::draw::sketch::Point;
use crate::draw::width;
use crate::engine::model::StateId;

/// From a box's border to a label on its wire: a head, a stroke and a space.
pub(super) const LEAD: usize = 4;

/// A state with all inside it.
#[derive(Default)]
pub(super) struct Block {
    pub state: StateId,
    pub title: String,
    /// The root and most regions have none.
    pub has_border: bool,
    pub is_default: bool,
    pub width: usize,
    pub height: usize,
    pub lines: Vec<Line>,
    pub children: Vec<(Point, Block)>,
    pub wires: Vec<Wire>,
    /// Each from one end to the other.
    pub dividers: Vec<(Point, Point)>,
}

/// A link between two children, by their places in a row or column.
pub(super) struct Join<'a> {
    pub link: &'a Link,
    pub ends: [usize; 2],
    pub label: Vec<String>,
}

impl Join<'_> {
    pub fn first(&self) -> usize {
        self.ends[0].min(self.ends[1])
    }

    pub fn last(&self) -> usize {
        self.ends[0].max(self.ends[1])
    }

    /// `path` runs from the first end to the last.
    pub fn wire(&self, mut path: Vec<Point>, label_at: Point) -> Wire {
        if self.ends[0] > self.ends[1] {
            path.reverse();
        }
        Wire {
            edge: self.link.edge,
            source: self.link.source,
            path,
            label: self.label.clone(),
            label_at,
        }
    }
}

pub(super) fn widest(lines: &[String]) -> usize {
    lines.iter().map(|line| width(line)).max().unwrap_or(0)
}

pub(super) struct Wire {
    pub edge: usize,
    pub source: StateId,
    /// From the source's border, by way of each corner, to the target's border.
    pub path: Vec<Point>,
    /// Its first line stands on the wire.
    pub label: Vec<String>,
    pub label_at: Point,
}

pub(super) struct Line {
    pub at: Point,
    pub text: String,
    pub edge: Option<usize>,
    /// Whether the sign of a loop stands before it.
    pub is_loop: bool,
}
