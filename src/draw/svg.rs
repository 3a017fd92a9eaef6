//! Graphs as SVG: the same layouts as in the terminal, drawn with curves and real arrowheads.

use itertools::Itertools;

use super::layout::{Medium, Room, UNLIMITED, lay_out, refusal};
use super::plate::Row;
use super::scene::{ACCEPTING, Scene};
use super::sketch::{Bounds, ENTRY_WIDTH, Frame, Point, Side, Sketch, Wire};
use super::{Charset, Diagram, Marks, Picture, printable};

/// A cell in pixels. Its width is that of a character of a monospace font at `FONT_SIZE`.
pub(super) const CELL: (f64, f64) = (9.6, 22.0);
const FONT_SIZE: usize = 16;
/// Rows of plain text lie so close that the characters of an upright line touch.
const TEXT_ROW: f64 = 18.0;
const MARGIN: f64 = 16.0;
const BEND_RADIUS: f64 = 14.0;
const HEAD_LENGTH: f64 = 10.0;
/// As many columns as stay readable on a slide.
pub(super) const SLIDE_COLUMNS: usize = 140;

const INK: &str = "#1f2933";
const LIT_INK: &str = "#c2410c";
pub(super) const PAPER: &str = "#ffffff";
pub(super) const STATE_FILL: &str = "#e8f0fa";
const LIT_STATE_FILL: &str = "#ffe8d1";

/// The diagram as a whole SVG document.
pub fn svg(diagram: &Diagram) -> String {
    marked_svg(diagram, &Marks::default())
}

/// As [`svg`], with the marked nodes and edges in bold lines of another colour.
pub fn marked_svg(diagram: &Diagram, marks: &Marks) -> String {
    if let Some(reason) = refusal(diagram) {
        return text_svg(&reason);
    }
    let scene = Scene::of(diagram, Charset::Unicode);
    let room = Room {
        width: SLIDE_COLUMNS,
        height: UNLIMITED,
    };
    sketch_svg(&lay_out(&scene, room, Medium::Slide), marks)
}

/// The diagram as text and as SVG, from one quick layout of this width.
pub fn handout(diagram: &Diagram, width: usize) -> (String, String) {
    if let Some(reason) = refusal(diagram) {
        return (format!("{reason}\n"), text_svg(&reason));
    }
    let (scene, height) = (Scene::of(diagram, Charset::Unicode), UNLIMITED);
    let sketch = lay_out(&scene, Room { width, height }, Medium::Handout);
    let text = Picture::of(&sketch, Charset::Unicode).to_string();
    (text, sketch_svg(&sketch, &Marks::default()))
}

fn sketch_svg(sketch: &Sketch, marks: &Marks) -> String {
    let mut drawing = Drawing {
        marks,
        body: String::new(),
    };
    for wire in &sketch.wires {
        drawing.line(wire);
    }
    for frame in &sketch.frames {
        drawing.frame(frame);
    }
    for wire in &sketch.wires {
        drawing.plate(wire);
        if let [.., before, end] = wire.path[..] {
            drawing.head(
                centre(end),
                Side::of(before, end),
                drawing.is_lit(&wire.plate.rows),
            );
        }
    }
    let Bounds { width, height, .. } = sketch.extent();
    document(width, height as f64 * CELL.1, &drawing.body)
}

/// Lines of text, such as a table, as an SVG document that keeps their columns.
pub fn text_svg(text: &str) -> String {
    let lines = text.lines().map(printable).collect_vec();
    let mut body = String::new();
    for (y, line) in lines.iter().enumerate() {
        // Each word has its own place, so a font with other widths cannot shift the columns.
        let mut x = 0;
        for word in line.split(' ') {
            if !word.is_empty() {
                let length = super::width(word) as f64 * CELL.0;
                let middle = (
                    MARGIN + x as f64 * CELL.0 + length / 2.0,
                    MARGIN + (y as f64 + 0.5) * TEXT_ROW,
                );
                body += &centred_text(middle, word, &format!(" textLength=\"{length:.1}\""));
            }
            x += super::width(word) + 1;
        }
    }
    let width = lines
        .iter()
        .map(|line| super::width(line))
        .max()
        .unwrap_or(0);
    document(width, lines.len() as f64 * TEXT_ROW, &body)
}

pub(super) fn document(columns: usize, height: f64, body: &str) -> String {
    let width = (columns as f64 * CELL.0 + 2.0 * MARGIN).ceil();
    let height = (height + 2.0 * MARGIN).ceil();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" \
         font-size=\"{FONT_SIZE}\" text-anchor=\"middle\" fill=\"{INK}\" xml:space=\"preserve\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{PAPER}\"/>\n{body}</svg>\n"
    )
}

type Pixel = (f64, f64);

pub(super) fn centre((x, y): Point) -> Pixel {
    (
        MARGIN + (x as f64 + 0.5) * CELL.0,
        MARGIN + (y as f64 + 0.5) * CELL.1,
    )
}

pub(super) fn moved((x, y): Pixel, side: Side, distance: f64) -> Pixel {
    match side {
        Side::Up => (x, y - distance),
        Side::Down => (x, y + distance),
        Side::Left => (x - distance, y),
        Side::Right => (x + distance, y),
    }
}

pub(super) fn pair((x, y): Pixel) -> String {
    format!("{x:.1},{y:.1}")
}

/// Printable text whose first cell is `start`.
pub(super) fn text_element(start: Point, text: &str, attributes: &str) -> String {
    let middle = moved(
        centre(start),
        Side::Right,
        (super::width(text) as f64 - 1.0) * CELL.0 / 2.0,
    );
    centred_text(middle, text, attributes)
}

fn centred_text((x, y): Pixel, text: &str, attributes: &str) -> String {
    // XML has no way to write these two.
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let (text, baseline) = (html_escape::encode_text(&text), y + FONT_SIZE as f64 / 3.0);
    format!("<text x=\"{x:.1}\" y=\"{baseline:.1}\"{attributes}>{text}</text>\n")
}

pub(super) fn pen(lit: bool) -> String {
    let (colour, width) = if lit { (LIT_INK, 3.0) } else { (INK, 1.4) };
    format!("stroke=\"{colour}\" stroke-width=\"{width}\"")
}

pub(super) fn rectangle((left, top): Pixel, (right, bottom): Pixel, attributes: &str) -> String {
    let size = format!(
        "width=\"{:.1}\" height=\"{:.1}\"",
        right - left,
        bottom - top
    );
    format!("<rect x=\"{left:.1}\" y=\"{top:.1}\" {size} {attributes}/>\n")
}

pub(super) struct Drawing<'a> {
    pub marks: &'a Marks,
    pub body: String,
}

impl Drawing<'_> {
    fn is_lit(&self, rows: &[Row]) -> bool {
        let mut edges = rows
            .iter()
            .flat_map(|row| &row.pieces)
            .filter_map(|piece| piece.edge);
        edges.any(|edge| self.marks.edges.contains(&edge))
    }

    pub fn stroke(&mut self, path: &str, lit: bool) {
        self.body += &format!("<path d=\"{path}\" fill=\"none\" {}/>\n", pen(lit));
    }

    fn line(&mut self, wire: &Wire) {
        let (&[start, ..], &[.., before, end]) = (&wire.path[..], &wire.path[..]) else {
            return;
        };
        let mut path = format!("M{}", pair(centre(start)));
        for (&from, &corner, &to) in wire.path.iter().tuple_windows() {
            let [entry, exit] = [from, to].map(|other| {
                let (a, b) = (centre(corner), centre(other));
                let half = ((a.0 - b.0).abs() + (a.1 - b.1).abs()) / 2.0;
                pair(moved(a, Side::of(corner, other), half.min(BEND_RADIUS)))
            });
            path += &format!(" L{entry} Q{} {exit}", pair(centre(corner)));
        }
        path += &format!(
            " L{}",
            pair(moved(centre(end), Side::of(end, before), HEAD_LENGTH - 1.0))
        );
        // A rim of paper round each line makes it pass over those that it crosses.
        self.body +=
            &format!("<path d=\"{path}\" fill=\"none\" stroke=\"{PAPER}\" stroke-width=\"8\"/>\n");
        self.stroke(&path, self.is_lit(&wire.plate.rows));
    }

    pub fn head(&mut self, tip: Pixel, heading: Side, lit: bool) {
        let base = moved(tip, heading, -HEAD_LENGTH);
        let across = if heading.is_upright() {
            Side::Right
        } else {
            Side::Down
        };
        let corners = [tip, moved(base, across, 4.5), moved(base, across, -4.5)];
        let (points, colour) = (corners.map(pair).join(" "), if lit { LIT_INK } else { INK });
        self.body += &format!("<polygon points=\"{points}\" fill=\"{colour}\"/>\n");
    }

    fn frame(&mut self, frame: &Frame) {
        let (state, bounds) = (frame.state, frame.bounds);
        let lit = state
            .node
            .is_some_and(|node| self.marks.nodes.contains(&node));
        let (near, far) = (
            centre((bounds.x, bounds.y)),
            centre((bounds.right(), bounds.bottom())),
        );
        let look = format!(
            "fill=\"{}\" {}",
            if lit { LIT_STATE_FILL } else { STATE_FILL },
            pen(lit)
        );
        self.body += &rectangle(near, far, &format!("rx=\"10\" {look}"));
        if state.accepting {
            let (near, far) = ((near.0 + 4.0, near.1 + 4.0), (far.0 - 4.0, far.1 - 4.0));
            self.body += &rectangle(near, far, &format!("rx=\"7\" {look}"));
        }
        if state.initial {
            let tip = centre((bounds.x, bounds.y + 1));
            let tail = moved(tip, Side::Left, (ENTRY_WIDTH as f64 + 0.5) * CELL.0);
            self.stroke(&format!("M{} L{}", pair(tail), pair(tip)), false);
            self.head(tip, Side::Right, false);
        }
        let lines = (state.title.len() + frame.loops.height()) as f64;
        let top = (near.1 + far.1 - (lines - 1.0) * CELL.1) / 2.0;
        let mut places = (0..).map(|line| ((near.0 + far.0) / 2.0, top + f64::from(line) * CELL.1));
        for ((index, line), place) in state.title.iter().enumerate().zip(&mut places) {
            self.body += &match index {
                0 if state.accepting => centred_text(
                    place,
                    &line[ACCEPTING.0.len()..line.len() - ACCEPTING.1.len()],
                    BOLD,
                ),
                0 => centred_text(place, line, BOLD),
                _ => centred_text(place, line, ""),
            };
        }
        for (row, place) in frame.loops.rows.iter().zip(places) {
            let labels = row.pieces.iter().map(|piece| piece.text).join(" ");
            let sign = if row.continues { "" } else { "↺" };
            let look = label_look(self.is_lit(std::slice::from_ref(row)));
            self.body += &centred_text(place, &format!("{sign}{labels}"), &look);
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
        let rim = if plate.height() > 1 {
            "#9aa5b1"
        } else {
            "none"
        };
        let look = format!("rx=\"4\" fill=\"{PAPER}\" stroke=\"{rim}\"");
        self.body += &rectangle(
            (near.0 - CELL.0, near.1 - 10.0),
            (far.0 + CELL.0, far.1 + 10.0),
            &look,
        );
        for (y, row) in (bounds.y..).zip(&plate.rows) {
            let mut x = left
                + if wire.upright {
                    row.centring(plate.text_width)
                } else {
                    row.indent()
                };
            for piece in &row.pieces {
                let lit = piece
                    .edge
                    .is_some_and(|edge| self.marks.edges.contains(&edge));
                self.body += &text_element((x, y), piece.text, &label_look(lit));
                x += super::width(piece.text) + 1;
            }
        }
    }
}

pub(super) const BOLD: &str = " font-weight=\"bold\"";

fn label_look(lit: bool) -> String {
    if lit {
        format!("{BOLD} fill=\"{LIT_INK}\"")
    } else {
        String::new()
    }
}
