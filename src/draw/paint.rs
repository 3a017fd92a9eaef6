//! From a sketch to strokes of characters.

use itertools::Itertools;

use super::glyph::Glyph;
use super::plate::{INDENT, Plate, Row};
use super::sketch::{Bounds, ENTRY_WIDTH, Frame, Point, Side, Sketch, Wire};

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
    /// The tag of the node that owns it.
    Tag,
}

/// What must be marked for a stroke to be lit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Nobody,
    Node(Option<usize>),
    Edge(Option<usize>),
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
        let owners = owners.map(|wire| painting.bundle(&wire.plate.rows));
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
            let source = Owner::Node(sketch.frames[wire.source].state.node);
            painting.joints(&wire.path, source, owner);
            painting.plate(wire, owner);
        }
        painting
    }

    fn bundle<'a>(&mut self, rows: impl IntoIterator<Item = &'a Row<'a>>) -> Owner {
        let pieces = rows.into_iter().flat_map(|row| &row.pieces);
        let edges = pieces.filter_map(|piece| piece.edge);
        self.bundles.push(edges.collect());
        Owner::Bundle(self.bundles.len() - 1)
    }

    pub fn fill(&mut self, from: Point, to: Point, glyph: Glyph, owner: Owner) {
        let bounds = Bounds::between(from, to);
        let fill = Fill::Glyph(glyph);
        self.strokes.push(Stroke {
            bounds,
            fill,
            owner,
        });
    }

    pub fn put(&mut self, at: Point, glyph: Glyph, owner: Owner) {
        self.fill(at, at, glyph, owner);
    }

    pub fn write(&mut self, (x, y): Point, text: &str, owner: Owner) {
        let (width, height) = (super::width(text), 1);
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

    fn labels(&mut self, (mut x, y): Point, row: &Row) {
        for (index, piece) in row.pieces.iter().enumerate() {
            if index > 0 {
                self.write((x - 1, y), " ", Owner::Nobody);
            }
            self.write((x, y), piece.text, Owner::Edge(piece.edge));
            x += super::width(piece.text) + 1;
        }
    }

    pub fn outline(&mut self, bounds: Bounds, owner: Owner) {
        let (x, y, right, bottom) = (bounds.x, bounds.y, bounds.right(), bounds.bottom());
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
    }

    fn frame(&mut self, frame: &Frame) {
        let Bounds { x, y, width, .. } = frame.bounds;
        let owner = Owner::Node(frame.state.node);
        self.outline(frame.bounds, owner);
        if frame.state.initial {
            self.put((x - ENTRY_WIDTH, y + 1), Glyph::ACROSS, Owner::Nobody);
            self.put((x - 1, y + 1), Glyph::HEAD_RIGHT, Owner::Nobody);
        }
        for (row, line) in (y + 1..).zip(&frame.state.title) {
            let tag_room = if row == y + 1 {
                frame.state.tag_room
            } else {
                0
            };
            let start = x + (width - super::width(line) - tag_room) / 2;
            self.write((start, row), line, owner);
            if tag_room > 0 {
                let end = start + super::width(line);
                let bounds = Bounds::between((end + 1, row), (end + tag_room - 1, row));
                self.strokes.push(Stroke {
                    bounds,
                    fill: Fill::Tag,
                    owner,
                });
            }
        }
        let (left, top) = frame.loops_at();
        for (y, row) in (top..).zip(&frame.loops.rows) {
            if !row.continues {
                let owner = self.bundle([row]);
                self.put((left, y), Glyph::LOOP, owner);
            }
            self.labels((left + 1 + row.indent(), y), row);
        }
    }

    /// The port, the corners and the head.
    pub fn joints(&mut self, path: &[Point], source: Owner, owner: Owner) {
        let (&[start, second, ..], &[.., before, end]) = (path, path) else {
            return;
        };
        let ports = [
            Glyph::PORT_UP,
            Glyph::PORT_DOWN,
            Glyph::PORT_LEFT,
            Glyph::PORT_RIGHT,
        ];
        self.put(start, ports[Side::of(start, second) as usize], source);
        for (&from, &corner, &to) in path.iter().tuple_windows() {
            let sides = [Side::of(corner, from), Side::of(corner, to)];
            let glyph = match (sides.contains(&Side::Down), sides.contains(&Side::Right)) {
                (true, true) => Glyph::TURN_DOWN_RIGHT,
                (true, false) => Glyph::TURN_DOWN_LEFT,
                (false, true) => Glyph::TURN_UP_RIGHT,
                (false, false) => Glyph::TURN_UP_LEFT,
            };
            self.put(corner, glyph, owner);
        }
        let heads = [
            Glyph::HEAD_UP,
            Glyph::HEAD_DOWN,
            Glyph::HEAD_LEFT,
            Glyph::HEAD_RIGHT,
        ];
        let head = heads[Side::of(before, end) as usize];
        self.put(Side::of(end, before).beside(end), head, owner);
    }

    fn plate(&mut self, wire: &Wire, owner: Owner) {
        let (plate, (x, y)) = (&wire.plate, wire.plate_at);
        if wire.upright {
            for (y, row) in (y..).zip(&plate.rows) {
                self.write((x, y), &" ".repeat(plate.text_width), Owner::Nobody);
                self.labels((x + row.centring(plate.text_width), y), row);
            }
            return;
        }
        if plate.is_forked() {
            self.forks(wire.plate_at, plate, owner);
        }
        for (y, row) in (y..).zip(&plate.rows) {
            let x = x + plate.margin();
            if row.continues {
                self.labels((x + INDENT, y), row);
                continue;
            }
            if plate.margin() > 0 {
                self.write((x - 1, y), &" ".repeat(row.width + 2), Owner::Nobody);
            }
            self.labels((x, y), row);
        }
    }

    /// The line parts into a branch for each row of labels, and joins again.
    fn forks(&mut self, (x, y): Point, plate: &Plate, owner: Owner) {
        let right = x + plate.width() - 1;
        let branches = plate.rows.iter().positions(|row| !row.continues);
        let last = branches.clone().next_back().unwrap_or(0);
        self.fill((x, y), (x, y + last), Glyph::UPRIGHT, owner);
        self.fill((right, y), (right, y + last), Glyph::UPRIGHT, owner);
        for branch in branches {
            let (opening, closing) = match branch {
                0 => (Glyph::FORK_DOWN, Glyph::FORK_DOWN),
                _ if branch < last => (Glyph::FORK_RIGHT, Glyph::FORK_LEFT),
                _ => (Glyph::TURN_UP_RIGHT, Glyph::TURN_UP_LEFT),
            };
            self.fill((x, y + branch), (right, y + branch), Glyph::ACROSS, owner);
            self.put((x, y + branch), opening, owner);
            self.put((right, y + branch), closing, owner);
        }
    }
}
