//! From a sketch to strokes of characters.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::glyph::Glyph;
use super::scene::Label;
use super::sketch::{Bounds, ENTRY_WIDTH, Frame, Point, Sketch, Wire};

/// A rectangle of one glyph, or a piece of text. Later strokes cover earlier ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stroke {
    pub bounds: Bounds,
    pub fill: Fill,
    pub owner: Owner,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Fill {
    Glyph(Glyph),
    Text(String),
}

/// What must be marked for a stroke to be lit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Nobody,
    Node(Option<usize>),
    Edge(usize),
    /// Any edge of the bundle with this number.
    Bundle(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Painting {
    pub strokes: Vec<Stroke>,
    /// Edges that share a line.
    pub bundles: Vec<Vec<usize>>,
}

impl Painting {
    pub fn of(sketch: &Sketch) -> Self {
        let mut painting = Self::default();
        let owners = sketch.wires.iter();
        let owners = owners.map(|wire| painting.bundle(wire.labels.rows.iter().copied().flatten()));
        let owners = owners.collect_vec();
        // Upright lines come second, so that at a crossing the level one passes behind.
        for glyph in [Glyph::ACROSS, Glyph::UPRIGHT] {
            for (wire, &owner) in sketch.wires.iter().zip(&owners) {
                let stretches = wire.path.iter().tuple_windows();
                for (&from, &to) in
                    stretches.filter(|(a, b)| (a.1 == b.1) == (glyph == Glyph::ACROSS))
                {
                    painting.fill(from, to, glyph, owner);
                }
            }
        }
        for frame in &sketch.frames {
            painting.frame(frame);
        }
        for (wire, &owner) in sketch.wires.iter().zip(&owners) {
            painting.joints(wire, sketch, owner);
            painting.plate(wire, owner);
        }
        painting
    }

    fn bundle<'a>(&mut self, labels: impl IntoIterator<Item = &'a Label>) -> Owner {
        let edges = labels.into_iter().map(|label| label.edge);
        self.bundles.push(edges.collect());
        Owner::Bundle(self.bundles.len() - 1)
    }

    fn fill(&mut self, from: Point, to: Point, glyph: Glyph, owner: Owner) {
        let bounds = Bounds {
            x: from.0.min(to.0),
            y: from.1.min(to.1),
            width: from.0.abs_diff(to.0) + 1,
            height: from.1.abs_diff(to.1) + 1,
        };
        let fill = Fill::Glyph(glyph);
        self.strokes.push(Stroke {
            bounds,
            fill,
            owner,
        });
    }

    fn put(&mut self, at: Point, glyph: Glyph, owner: Owner) {
        self.fill(at, at, glyph, owner);
    }

    pub fn write(&mut self, (x, y): Point, text: &str, owner: Owner) {
        let (width, height) = (text.width(), 1);
        let bounds = Bounds {
            x,
            y,
            width,
            height,
        };
        let fill = Fill::Text(text.to_owned());
        self.strokes.push(Stroke {
            bounds,
            fill,
            owner,
        });
    }

    /// Writes labels with spaces between them, and gives the column after the last.
    fn labels(&mut self, (mut x, y): Point, labels: &[Label]) -> usize {
        for (index, label) in labels.iter().enumerate() {
            if index > 0 {
                self.write((x, y), " ", Owner::Nobody);
                x += 1;
            }
            self.write((x, y), &label.text, Owner::Edge(label.edge));
            x += label.width;
        }
        x
    }

    fn frame(&mut self, frame: &Frame) {
        let Bounds { x, y, width, .. } = frame.bounds;
        let (right, bottom) = (frame.bounds.right(), frame.bounds.bottom());
        let owner = Owner::Node(frame.state.node);
        for (from, to, glyph) in [
            ((x, y), (right, y), Glyph::BOX_ACROSS),
            ((x, bottom), (right, bottom), Glyph::BOX_ACROSS),
            ((x, y), (x, bottom), Glyph::BOX_UPRIGHT),
            ((right, y), (right, bottom), Glyph::BOX_UPRIGHT),
        ] {
            self.fill(from, to, glyph, owner);
        }
        self.put((x, y), Glyph::BOX_TOP_LEFT, owner);
        self.put((right, y), Glyph::BOX_TOP_RIGHT, owner);
        self.put((x, bottom), Glyph::BOX_BOTTOM_LEFT, owner);
        self.put((right, bottom), Glyph::BOX_BOTTOM_RIGHT, owner);
        if frame.state.initial {
            self.put((x - ENTRY_WIDTH, y + 1), Glyph::ACROSS, Owner::Nobody);
            self.put((x - 1, y + 1), Glyph::HEAD_RIGHT, Owner::Nobody);
        }
        for (row, line) in (y + 1..).zip(&frame.state.title) {
            self.write((x + (width - line.width()) / 2, row), line, owner);
        }
        let left = x + (width - frame.loops.width - 1) / 2;
        for (row, labels) in (y + 1 + frame.state.title.len()..).zip(&frame.loops.rows) {
            let owner = self.bundle(*labels);
            self.put((left, row), Glyph::LOOP, owner);
            self.labels((left + 1, row), labels);
        }
    }

    /// The port, the corners and the head.
    fn joints(&mut self, wire: &Wire, sketch: &Sketch, owner: Owner) {
        let (&[start, second, ..], &[.., before, end]) = (&wire.path[..], &wire.path[..]) else {
            return;
        };
        let ports = [
            Glyph::PORT_UP,
            Glyph::PORT_DOWN,
            Glyph::PORT_LEFT,
            Glyph::PORT_RIGHT,
        ];
        let source = Owner::Node(sketch.frames[wire.source].state.node);
        self.put(start, ports[Side::of(start, second) as usize], source);
        for (&from, &corner, &to) in wire.path.iter().tuple_windows() {
            let sides = [Side::of(corner, from), Side::of(corner, to)];
            let glyph = match (sides.contains(&Side::Down), sides.contains(&Side::Right)) {
                (true, true) => Glyph::TURN_DOWN_RIGHT,
                (true, false) => Glyph::TURN_DOWN_LEFT,
                (false, true) => Glyph::TURN_UP_RIGHT,
                (false, false) => Glyph::TURN_UP_LEFT,
            };
            self.put(corner, glyph, owner);
        }
        let (at, head) = match Side::of(before, end) {
            Side::Up => ((end.0, end.1 + 1), Glyph::HEAD_UP),
            Side::Down => ((end.0, end.1 - 1), Glyph::HEAD_DOWN),
            Side::Left => ((end.0 + 1, end.1), Glyph::HEAD_LEFT),
            Side::Right => ((end.0 - 1, end.1), Glyph::HEAD_RIGHT),
        };
        self.put(at, head, owner);
    }

    fn plate(&mut self, wire: &Wire, owner: Owner) {
        let (x, y) = wire.plate;
        match wire.labels.rows[..] {
            [labels] if wire.padded => self.padded_labels((x, y), labels),
            [labels] => drop(self.labels((x, y), labels)),
            ref rows => {
                let right = x + wire.labels.plate_width() - 1;
                for (index, labels) in rows.iter().enumerate() {
                    let (opening, closing) = match index {
                        0 => (Glyph::FORK_DOWN, Glyph::FORK_DOWN),
                        _ if index + 1 < rows.len() => (Glyph::FORK_RIGHT, Glyph::FORK_LEFT),
                        _ => (Glyph::TURN_UP_RIGHT, Glyph::TURN_UP_LEFT),
                    };
                    let row = y + index;
                    self.fill((x, row), (right, row), Glyph::ACROSS, owner);
                    self.put((x, row), opening, owner);
                    self.put((right, row), closing, owner);
                    self.padded_labels((x + 2, row), labels);
                }
            }
        }
    }

    fn padded_labels(&mut self, (x, y): Point, labels: &[Label]) {
        self.write((x, y), " ", Owner::Nobody);
        let end = self.labels((x + 1, y), labels);
        self.write((end, y), " ", Owner::Nobody);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Up,
    Down,
    Left,
    Right,
}

impl Side {
    /// The side of `from` on which `to` lies.
    fn of(from: Point, to: Point) -> Self {
        match (to.0.cmp(&from.0), to.1 < from.1) {
            (std::cmp::Ordering::Less, _) => Self::Left,
            (std::cmp::Ordering::Greater, _) => Self::Right,
            (_, true) => Self::Up,
            (_, false) => Self::Down,
        }
    }
}
