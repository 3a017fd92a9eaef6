//! From arranged blocks to strokes.

use itertools::Itertools;

use super::block::{Block, Wire};
use crate::draw::glyph::Glyph;
use crate::draw::paint::{Owner, Painting};
use crate::draw::sketch::{ENTRY_WIDTH, Point, Side};
use crate::draw::{Bounds, Charset, Picture};

struct Painter {
    painting: Painting,
    nodes: Vec<(usize, Bounds)>,
    charset: Charset,
}

pub(super) fn picture(root: &Block, charset: Charset) -> Picture {
    let mut painter = Painter {
        painting: Painting::default(),
        nodes: Vec::new(),
        charset,
    };
    painter.block(root, (0, 0));
    Picture::new(painter.painting, painter.nodes, charset)
}

pub(super) fn shifted((x, y): Point, (right, down): Point) -> Point {
    (x + right, y + down)
}

impl Painter {
    fn block(&mut self, block: &Block, (x, y): Point) {
        let (node, width, height) = (block.state.index(), block.width, block.height);
        let (bounds, owner) = (
            Bounds {
                x,
                y,
                width,
                height,
            },
            Owner::Node(Some(node)),
        );
        if block.has_border {
            self.painting.outline(bounds, owner);
            self.painting
                .write((x + 1, y), &format!(" {} ", block.title), owner);
        } else if !block.title.is_empty() {
            self.painting
                .write((x, y), &format!("{} ", block.title), owner);
        }
        if block.is_default {
            self.painting
                .put((x - ENTRY_WIDTH, y + 1), Glyph::ACROSS, Owner::Nobody);
            self.painting
                .put((x - 1, y + 1), Glyph::HEAD_RIGHT, Owner::Nobody);
        }
        for line in &block.lines {
            let (at, owner) = (shifted(line.at, (x, y)), Owner::Edge(line.edge));
            if line.is_loop {
                self.painting.put((at.0 - 1, at.1), Glyph::LOOP, owner);
            }
            self.painting.write(at, &line.text, owner);
        }
        for &(from, to) in &block.dividers {
            let dashes = match from.0 == to.0 {
                true => self.charset.pick("┆", ":").to_owned(),
                false => self.charset.pick("┄", "~").repeat(to.0 + 1 - from.0),
            };
            for row in from.1..=to.1 {
                self.painting
                    .write((x + from.0, y + row), &dashes, Owner::Nobody);
            }
        }
        for (at, child) in &block.children {
            self.block(child, shifted(*at, (x, y)));
        }
        self.wires(&block.wires, (x, y));
        // After the boxes inside it, so that a click finds the innermost.
        self.nodes.push((node, bounds));
    }

    fn wires(&mut self, wires: &[Wire], corner: Point) {
        let painting = &mut self.painting;
        let first = painting.bundles.len();
        painting
            .bundles
            .extend(wires.iter().map(|wire| vec![wire.edge]));
        let placed = |wire: &Wire| {
            wire.path
                .iter()
                .map(|&at| shifted(at, corner))
                .collect_vec()
        };
        let paths = wires
            .iter()
            .map(placed)
            .zip((first..).map(Owner::Bundle))
            .collect_vec();
        // Upright lines come second, so that at a crossing the level one passes behind.
        for glyph in [Glyph::ACROSS, Glyph::UPRIGHT] {
            for (path, owner) in &paths {
                let stretches = path.iter().tuple_windows();
                for (&from, &to) in
                    stretches.filter(|(a, b)| (a.1 == b.1) == (glyph == Glyph::ACROSS))
                {
                    // Short of its ends, which may lie on borders.
                    painting.fill(
                        Side::of(from, to).beside(from),
                        Side::of(to, from).beside(to),
                        glyph,
                        *owner,
                    );
                }
            }
        }
        for (wire, (path, owner)) in wires.iter().zip(&paths) {
            painting.joints(path, Owner::Node(Some(wire.source.index())), *owner);
            let (x, y) = shifted(wire.label_at, corner);
            for (y, line) in (y..).zip(&wire.label).filter(|(_, line)| !line.is_empty()) {
                painting.write(
                    (x - 1, y),
                    &format!(" {line} "),
                    Owner::Edge(Some(wire.edge)),
                );
            }
        }
    }
}
