//! Where a layout has put everything, in cells.

use std::cmp::Ordering;

use itertools::Itertools;

use super::plate::Plate;
use super::scene::State;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Bounds {
    /// The rectangle with these opposite corners.
    pub(super) fn between(from: Point, to: Point) -> Self {
        Self {
            x: from.0.min(to.0),
            y: from.1.min(to.1),
            width: from.0.abs_diff(to.0) + 1,
            height: from.1.abs_diff(to.1) + 1,
        }
    }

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Up,
    Down,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The side of `from` on which `to` lies.
    pub fn of(from: Point, to: Point) -> Self {
        match (to.0.cmp(&from.0), to.1 < from.1) {
            (Ordering::Less, _) => Self::Left,
            (Ordering::Greater, _) => Self::Right,
            (Ordering::Equal, true) => Self::Up,
            (Ordering::Equal, false) => Self::Down,
        }
    }

    pub fn is_upright(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    /// The next cell on this side, which must exist.
    pub fn beside(self, (x, y): Point) -> Point {
        match self {
            Self::Up => (x, y - 1),
            Self::Down => (x, y + 1),
            Self::Left => (x - 1, y),
            Self::Right => (x + 1, y),
        }
    }
}

/// The columns left of an initial state's name that its entry arrow takes.
pub(super) const ENTRY_WIDTH: usize = 2;

#[derive(Default)]
pub(super) struct Sketch<'a> {
    pub frames: Vec<Frame<'a>>,
    pub wires: Vec<Wire<'a>>,
    /// The columns and rows that it keeps, however little is in them.
    pub least_size: (usize, usize),
}

/// A state's box.
#[derive(Clone)]
pub(super) struct Frame<'a> {
    pub state: &'a State,
    pub bounds: Bounds,
    /// The loops that are listed inside, and so have no wire.
    pub loops: Plate<'a>,
}

#[derive(Clone)]
pub(super) struct Wire<'a> {
    /// The frame that it leaves.
    pub source: usize,
    /// From the source's border, by way of each corner, to the target's border.
    pub path: Vec<Point>,
    pub plate: Plate<'a>,
    /// The plate's top left corner. On a level stretch its first row lies on the line.
    pub plate_at: Point,
    /// Whether the plate interrupts an upright stretch, with its rows centred on the line.
    pub upright: bool,
}

impl<'a> Frame<'a> {
    /// The smallest box that holds the title and the loops, not yet placed.
    pub fn new(state: &'a State, loops: Plate<'a>) -> Self {
        let bounds = Bounds {
            width: (state.title_width() + 4).max(loops.text_width + 3),
            height: state.title.len() + loops.height() + 2,
            ..Bounds::default()
        };
        Self {
            state,
            bounds,
            loops,
        }
    }

    /// Where the sign of the first loop goes.
    pub fn loops_at(&self) -> Point {
        let Bounds { x, y, width, .. } = self.bounds;
        (
            x + (width - self.loops.text_width - 1) / 2,
            y + 1 + self.state.title.len(),
        )
    }
}

impl<'a> Wire<'a> {
    /// A wire whose plate lies on a level stretch.
    pub fn level(source: usize, path: Vec<Point>, plate: Plate<'a>, plate_at: Point) -> Self {
        Self {
            source,
            path,
            plate,
            plate_at,
            upright: false,
        }
    }

    pub fn plate_bounds(&self) -> Bounds {
        let ((x, y), height) = (self.plate_at, self.plate.height());
        let width = if self.upright {
            self.plate.text_width
        } else {
            self.plate.width()
        };
        Bounds {
            x,
            y,
            width,
            height,
        }
    }
}

impl Sketch<'_> {
    /// The smallest rectangle that holds everything.
    pub fn extent(&self) -> Bounds {
        let corners = |b: Bounds| [(b.x, b.y), (b.right(), b.bottom())];
        let frames = self.frames.iter().flat_map(|frame| {
            let [(x, y), far] = corners(frame.bounds);
            [(x - usize::from(frame.state.initial) * ENTRY_WIDTH, y), far]
        });
        let plates = self
            .wires
            .iter()
            .flat_map(|wire| corners(wire.plate_bounds()));
        let paths = self.wires.iter().flat_map(|wire| wire.path.iter().copied());
        let points = frames.chain(plates).chain(paths);
        let range = |axis: fn(Point) -> usize| {
            let ends = points.clone().map(axis).minmax().into_option();
            ends.map_or((0, 0), |(low, high)| (low, high - low + 1))
        };
        let ((x, width), (y, height)) = (range(|point| point.0), range(|point| point.1));
        Bounds {
            x,
            y,
            width,
            height,
        }
    }

    /// The columns and rows from the top left corner that it needs.
    pub fn size(&self) -> (usize, usize) {
        let Bounds {
            x,
            y,
            width,
            height,
        } = self.extent();
        (
            (x + width).max(self.least_size.0),
            (y + height).max(self.least_size.1),
        )
    }

    /// The same, with no empty rows above or columns to the left.
    pub fn trimmed(self) -> Self {
        let Bounds { x, y, .. } = self.extent();
        self.moved(|point| (point.0 - x, point.1 - y))
    }

    pub fn moved(mut self, to: impl Fn(Point) -> Point) -> Self {
        for Frame { bounds, .. } in &mut self.frames {
            (bounds.x, bounds.y) = to((bounds.x, bounds.y));
        }
        for wire in &mut self.wires {
            for point in wire.path.iter_mut().chain([&mut wire.plate_at]) {
                *point = to(*point);
            }
        }
        self
    }

    /// The places where one line passes over another.
    pub fn crossings(&self) -> usize {
        let stretches = self
            .wires
            .iter()
            .flat_map(|wire| wire.path.iter().copied().tuple_windows());
        let (level, upright): (Vec<(Point, Point)>, Vec<_>) =
            stretches.partition(|(from, to)| from.1 == to.1);
        let is_between =
            |at: usize, one: usize, other: usize| one.min(other) < at && at < one.max(other);
        let crosses = |((a, b), (c, d)): &(&(Point, Point), &(Point, Point))| {
            is_between(c.0, a.0, b.0) && is_between(a.1, c.1, d.1)
        };
        level
            .iter()
            .cartesian_product(&upright)
            .filter(crosses)
            .count()
    }
}
