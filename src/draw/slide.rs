//! Graphs as figures: the same layouts as in the terminal, with curves and real arrowheads.

use itertools::Itertools;

use super::figure::{CELL, Colour, Element, Figure, Font, HEAD_LENGTH, Pen, centre, moved};
use super::layout::{Medium, Room, UNLIMITED, refusal, with_sketch};
use super::plate::Row;
use super::scene::ACCEPTING;
use super::sketch::{ENTRY_WIDTH, Frame, Side, Sketch, Wire};
use super::{Charset, Diagram, Marks, Picture, width};

const BEND_RADIUS: f64 = 14.0;
/// As many columns as stay readable on a slide.
pub(super) const SLIDE_COLUMNS: usize = 140;

/// The diagram as a figure for each of `marks`, all from one layout.
pub fn slides<'a>(diagram: &Diagram, marks: impl IntoIterator<Item = &'a Marks>) -> Vec<Figure> {
    let marks = marks.into_iter();
    if let Some(reason) = refusal(diagram) {
        return marks
            .map(|_| Figure::of_text(&reason, Font::PLAIN))
            .collect();
    }
    let room = Room {
        width: SLIDE_COLUMNS,
        height: UNLIMITED,
    };
    with_sketch(diagram, Charset::Unicode, room, Medium::Slide, |sketch| {
        marks.map(|marks| figure(sketch, marks)).collect()
    })
}

/// The diagram with the marked nodes and edges in bold lines of another colour.
pub fn slide(diagram: &Diagram, marks: &Marks) -> Figure {
    slides(diagram, [marks]).pop().unwrap_or_default()
}

/// The diagram as text and as SVG, from one quick layout of this width.
pub fn handout(diagram: &Diagram, width: usize) -> (String, String) {
    if let Some(reason) = refusal(diagram) {
        return (
            format!("{reason}\n"),
            Figure::of_text(&reason, Font::PLAIN).svg(),
        );
    }
    let room = Room {
        width,
        height: UNLIMITED,
    };
    with_sketch(diagram, Charset::Unicode, room, Medium::Handout, |sketch| {
        let text = Picture::of(sketch, Charset::Unicode).to_string();
        (text, figure(sketch, &Marks::default()).svg())
    })
}

fn figure(sketch: &Sketch, marks: &Marks) -> Figure {
    let (columns, rows) = sketch.size();
    let mut drawing = Drawing {
        marks,
        figure: Figure::of_cells(columns, rows),
    };
    sketch.wires.iter().for_each(|wire| drawing.line(wire));
    sketch.frames.iter().for_each(|frame| drawing.frame(frame));
    for wire in &sketch.wires {
        drawing.plate(wire);
        if let [.., before, end] = wire.path[..] {
            let colour = drawing.pen(&wire.plate.rows).colour;
            drawing
                .figure
                .head(centre(end), Side::of(before, end), colour);
        }
    }
    drawing.figure
}

struct Drawing<'a> {
    marks: &'a Marks,
    figure: Figure,
}

impl Drawing<'_> {
    fn pen(&self, rows: &[Row]) -> Pen {
        let mut edges = rows
            .iter()
            .flat_map(|row| &row.pieces)
            .filter_map(|piece| piece.edge);
        if edges.clone().any(|edge| self.marks.edges.contains(&edge)) {
            return Pen::LIT;
        }
        let is_faded = edges.clone().next().is_some() && edges.all(|edge| self.marks.fades(edge));
        if is_faded { Pen::FADED } else { Pen::PLAIN }
    }

    fn font(&self, edge: Option<usize>) -> Font {
        match edge {
            Some(edge) if self.marks.edges.contains(&edge) => Font::LIT,
            Some(edge) if self.marks.fades(edge) => Font::FAINT,
            _ => Font::PLAIN,
        }
    }

    fn line(&mut self, wire: &Wire) {
        let (&[start, ..], &[.., before, end]) = (&wire.path[..], &wire.path[..]) else {
            return;
        };
        let mut rest = Vec::new();
        for (&from, &corner, &to) in wire.path.iter().tuple_windows() {
            let [entry, exit] = [from, to].map(|other| {
                let (a, b) = (centre(corner), centre(other));
                let half = ((a.0 - b.0).abs() + (a.1 - b.1).abs()) / 2.0;
                moved(a, Side::of(corner, other), half.min(BEND_RADIUS))
            });
            rest.extend([(None, entry), (Some(centre(corner)), exit)]);
        }
        rest.push((
            None,
            moved(centre(end), Side::of(end, before), HEAD_LENGTH - 1.0),
        ));
        // A rim of paper round each line makes it pass over those that it crosses.
        let pens = [Pen::new(Colour::PAPER, 8.0), self.pen(&wire.plate.rows)];
        let paths = pens.map(|pen| Element::Path(centre(start), rest.clone(), pen));
        self.figure.elements.extend(paths);
    }

    fn frame(&mut self, frame: &Frame) {
        let (state, bounds) = (frame.state, frame.bounds);
        let is_lit = state
            .node
            .is_some_and(|node| self.marks.nodes.contains(&node));
        let look = state
            .node
            .and_then(|node| self.marks.looks.get(node))
            .cloned()
            .unwrap_or_default();
        let (fill, pen, font) = match look.group.map(Colour::of_group) {
            _ if look.is_faded => (Colour::PAPER, Pen::FADED, Font::FAINT),
            tint if is_lit => (tint.unwrap_or(Colour::LIT_STATE), Pen::LIT, Font::BOLD),
            tint => (tint.unwrap_or(Colour::STATE), Pen::PLAIN, Font::BOLD),
        };
        let (near, far) = (
            centre((bounds.x, bounds.y)),
            centre((bounds.right(), bounds.bottom())),
        );
        self.figure
            .rectangle([near, far], 10.0, Some(fill), Some(pen));
        if state.accepting {
            let inner = [(near.0 + 4.0, near.1 + 4.0), (far.0 - 4.0, far.1 - 4.0)];
            self.figure.rectangle(inner, 7.0, Some(fill), Some(pen));
        }
        if state.initial {
            let tip = centre((bounds.x, bounds.y + 1));
            let tail = moved(tip, Side::Left, (ENTRY_WIDTH as f64 + 0.5) * CELL.0);
            self.figure.line(&[tail, tip], Pen::PLAIN);
            self.figure.head(tip, Side::Right, Colour::INK);
        }
        let lines = (state.title.len() + frame.loops.height()) as f64;
        let top = (near.1 + far.1 - (lines - 1.0) * CELL.1) / 2.0;
        let mut places = (0..).map(|line| ((near.0 + far.0) / 2.0, top + f64::from(line) * CELL.1));
        for ((index, line), place) in state.title.iter().enumerate().zip(&mut places) {
            let name = match state.accepting {
                true if index == 0 => &line[ACCEPTING.0.len()..line.len() - ACCEPTING.1.len()],
                _ => line,
            };
            match index {
                0 => self
                    .figure
                    .text(place, format!("{name} {}", look.tag).trim_end(), font),
                _ => self.figure.text(
                    place,
                    name,
                    Font {
                        is_bold: false,
                        ..font
                    },
                ),
            }
        }
        for (row, place) in frame.loops.rows.iter().zip(places) {
            let labels = row.pieces.iter().map(|piece| piece.text).join(" ");
            let sign = if row.continues { "" } else { "↺" };
            let colour = self.pen(std::slice::from_ref(row)).colour;
            let font = Font {
                colour,
                is_bold: colour == Colour::LIT,
            };
            self.figure.text(place, &format!("{sign}{labels}"), font);
        }
    }

    /// Labels on a patch of paper that interrupts the line. Several rows get a thin frame.
    fn plate(&mut self, wire: &Wire) {
        let (plate, bounds) = (&wire.plate, wire.plate_bounds());
        let left = bounds.x + (bounds.width - plate.text_width) / 2;
        let (near, far) = (
            centre((left, bounds.y)),
            centre((left + plate.text_width - 1, bounds.bottom())),
        );
        let corners = [
            (near.0 - CELL.0, near.1 - 10.0),
            (far.0 + CELL.0, far.1 + 10.0),
        ];
        let rim = (plate.height() > 1).then_some(Pen::THIN);
        self.figure
            .rectangle(corners, 4.0, Some(Colour::PAPER), rim);
        for (y, row) in (bounds.y..).zip(&plate.rows) {
            let mut x = left
                + if wire.upright {
                    row.centring(plate.text_width)
                } else {
                    row.indent()
                };
            for piece in &row.pieces {
                self.figure.write((x, y), piece.text, self.font(piece.edge));
                x += width(piece.text) + 1;
            }
        }
    }
}
