//! A drawing as lines, boxes and text, which is then written as SVG or as TikZ.

use std::fmt::{self, Write};

use itertools::Itertools;

use super::sketch::{Point, Side};
use super::{Cells, Role, printable, width};

/// A cell in pixels. Its width is that of a character of a monospace font at `FONT_SIZE`.
pub const CELL: (f64, f64) = (9.6, 22.0);
const FONT_SIZE: usize = 16;
pub(super) const MARGIN: f64 = 16.0;

/// Across and down from the top left corner.
pub type Pixel = (f64, f64);

/// Red, green and blue, a byte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub u32);

impl Colour {
    pub const INK: Self = Self(0x1f2933);
    pub const FAINT: Self = Self(0x9aa5b1);
    pub const LIT: Self = Self(0xc2410c);
    pub const PAPER: Self = Self(0xffffff);
    pub const STATE: Self = Self(0xe8f0fa);
    pub const LIT_STATE: Self = Self(0xffe8d1);

    /// The pale colour behind a group of states.
    pub fn of_group(group: usize) -> Self {
        const FILLS: [u32; Role::GROUPS] = [
            0xcfe2ff, 0xcdeccf, 0xf3d1f0, 0xffe9a8, 0xc4eef0, 0xffd3c9, 0xddd6fb, 0xe4e4d2,
        ];
        Self(FILLS[group % FILLS.len()])
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub is_dashed: bool,
}

impl Pen {
    pub const PLAIN: Self = Self::new(Colour::INK, 1.4);
    pub const LIT: Self = Self::new(Colour::LIT, 3.0);
    pub const THIN: Self = Self::new(Colour::FAINT, 1.0);
    pub const FADED: Self = Self::THIN.dashed();

    pub const fn new(colour: Colour, width: f64) -> Self {
        Self {
            colour,
            width,
            is_dashed: false,
        }
    }

    pub const fn dashed(self) -> Self {
        Self {
            is_dashed: true,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Font {
    pub colour: Colour,
    pub is_bold: bool,
}

impl Font {
    pub const PLAIN: Self = Self {
        colour: Colour::INK,
        is_bold: false,
    };
    pub const BOLD: Self = Self {
        is_bold: true,
        ..Self::PLAIN
    };
    pub const LIT: Self = Self {
        colour: Colour::LIT,
        is_bold: true,
    };
    pub const FAINT: Self = Self {
        colour: Colour::FAINT,
        is_bold: false,
    };
}

#[derive(Clone, Debug)]
pub(super) enum Element {
    /// From a start through further points. One with a corner is reached by a curve round it.
    Path(Pixel, Vec<(Option<Pixel>, Pixel)>, Pen),
    Triangle([Pixel; 3], Colour),
    Rectangle {
        corners: [Pixel; 2],
        radius: f64,
        fill: Option<Colour>,
        pen: Option<Pen>,
    },
    /// [`printable`] text by its middle.
    Text(Pixel, String, Font),
    /// A figure with its top left corner here.
    Inset(Pixel, Figure),
}

/// Later elements cover earlier ones.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub width: f64,
    pub height: f64,
    pub(super) elements: Vec<Element>,
}

/// The middle of a cell.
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

impl Figure {
    /// A blank figure with room for so many cells, and a margin.
    pub fn of_cells(columns: usize, rows: usize) -> Self {
        Self {
            width: (columns as f64 * CELL.0 + 2.0 * MARGIN).ceil(),
            height: (rows as f64 * CELL.1 + 2.0 * MARGIN).ceil(),
            elements: Vec::new(),
        }
    }

    /// Lines of text that keep their columns, whatever the font.
    pub fn of_text(text: &str, font: Font) -> Self {
        /// Rows lie so close that the characters of an upright line touch.
        const ROW: f64 = 18.0;
        let lines = text.lines().map(printable).collect_vec();
        let mut figure = Self::of_cells(lines.iter().map(|line| width(line)).max().unwrap_or(0), 0);
        figure.height += lines.len() as f64 * ROW;
        for (y, line) in lines.iter().enumerate() {
            let mut x = 0;
            for word in line.split(' ') {
                let across = MARGIN + (x as f64 + width(word) as f64 / 2.0) * CELL.0;
                figure.text((across, MARGIN + (y as f64 + 0.5) * ROW), word, font);
                x += width(word) + 1;
            }
        }
        figure
    }

    /// A table with rules under its headings and beside its labels, and its groups in colour.
    pub fn of_table(table: &dyn Cells) -> Self {
        let (rows, columns) = table.shape();
        let text = |place| printable(&table.text(place)).into_owned();
        let (mut figure, mut x) = (Self::of_cells(0, rows), 0);
        for column in 0..columns {
            let cells = 2
                + (0..rows)
                    .map(|row| width(&text((row, column))))
                    .max()
                    .unwrap_or(0);
            for row in 0..rows {
                let near = (MARGIN + x as f64 * CELL.0, MARGIN + row as f64 * CELL.1);
                let far = (near.0 + cells as f64 * CELL.0, near.1 + CELL.1);
                let role = table.role((row, column));
                let is_marked = matches!(role, Role::Marked | Role::Bad);
                let fill = table.group((row, column)).map(Colour::of_group);
                let corners = [(near.0 + 1.5, near.1 + 1.5), (far.0 - 1.5, far.1 - 1.5)];
                if fill.is_some() || is_marked {
                    figure.rectangle(
                        corners,
                        3.0,
                        fill,
                        is_marked.then_some(Pen::new(Colour::LIT, 1.6)),
                    );
                }
                let font = match role {
                    Role::Dim => Font::FAINT,
                    _ if row == 0 || is_marked => Font::BOLD,
                    _ => Font::PLAIN,
                };
                figure.write((x + 1, row), &text((row, column)), font);
            }
            x += cells;
            if column == 0 && columns > 1 {
                let across = MARGIN + x as f64 * CELL.0;
                figure.line(
                    &[(across, MARGIN), (across, figure.height - MARGIN)],
                    Pen::THIN,
                );
            }
        }
        figure.width = Self::of_cells(x, 0).width;
        let down = MARGIN + CELL.1;
        figure.line(&[(MARGIN, down), (figure.width - MARGIN, down)], Pen::PLAIN);
        figure
    }

    /// Writes [`printable`] text from a cell on.
    pub fn write(&mut self, start: Point, text: &str, font: Font) {
        let half = (width(text) as f64 - 1.0) * CELL.0 / 2.0;
        self.text(moved(centre(start), Side::Right, half), text, font);
    }

    /// Draws a thin line through the middles of these cells.
    pub fn join(&mut self, cells: &[Point]) {
        self.line(
            &cells.iter().map(|&cell| centre(cell)).collect_vec(),
            Pen::THIN,
        );
    }

    /// Puts another figure with its top left corner at a place, and grows to hold it.
    pub fn inset(&mut self, at: Pixel, other: Figure) {
        self.width = self.width.max(at.0 + other.width);
        self.height = self.height.max(at.1 + other.height);
        self.elements.push(Element::Inset(at, other));
    }

    pub(super) fn text(&mut self, middle: Pixel, text: &str, font: Font) {
        if !text.is_empty() {
            self.elements
                .push(Element::Text(middle, text.to_owned(), font));
        }
    }

    pub(super) fn line(&mut self, points: &[Pixel], pen: Pen) {
        if let [start, rest @ ..] = points {
            let rest = rest.iter().map(|&point| (None, point)).collect();
            self.elements.push(Element::Path(*start, rest, pen));
        }
    }

    pub(super) fn rectangle(
        &mut self,
        corners: [Pixel; 2],
        radius: f64,
        fill: Option<Colour>,
        pen: Option<Pen>,
    ) {
        self.elements.push(Element::Rectangle {
            corners,
            radius,
            fill,
            pen,
        });
    }

    pub(super) fn head(&mut self, tip: Pixel, heading: Side, colour: Colour) {
        let base = moved(tip, heading, -HEAD_LENGTH);
        let across = if heading.is_upright() {
            Side::Right
        } else {
            Side::Down
        };
        let corners = [tip, moved(base, across, 4.5), moved(base, across, -4.5)];
        self.elements.push(Element::Triangle(corners, colour));
    }

    /// The figure as a whole SVG document.
    pub fn svg(&self) -> String {
        let (width, height, ink, paper) = (
            self.width.ceil(),
            self.height.ceil(),
            Colour::INK,
            Colour::PAPER,
        );
        let body = fmt::from_fn(|f| self.write_svg(f));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" \
             font-size=\"{FONT_SIZE}\" text-anchor=\"middle\" fill=\"{ink}\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"{paper}\"/>\n{body}</svg>\n"
        )
    }

    fn write_svg(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair = |(x, y): Pixel| format!("{x:.1},{y:.1}");
        let stroke = |pen: &Pen| {
            let dashes = if pen.is_dashed {
                " stroke-dasharray=\"6 5\""
            } else {
                ""
            };
            format!(
                " stroke=\"{}\" stroke-width=\"{}\"{dashes}",
                pen.colour, pen.width
            )
        };
        for element in &self.elements {
            match element {
                Element::Path(start, rest, pen) => {
                    write!(f, "<path d=\"M{}", pair(*start))?;
                    for &(corner, end) in rest {
                        match corner {
                            Some(corner) => write!(f, " Q{} {}", pair(corner), pair(end))?,
                            None => write!(f, " L{}", pair(end))?,
                        }
                    }
                    write!(f, "\" fill=\"none\"{}/>", stroke(pen))?;
                }
                Element::Triangle(corners, colour) => {
                    write!(
                        f,
                        "<polygon points=\"{}\" fill=\"{colour}\"/>",
                        corners.map(pair).join(" ")
                    )?;
                }
                Element::Rectangle {
                    corners: [(x, y), far],
                    radius,
                    fill,
                    pen,
                } => {
                    let (width, height) = (far.0 - x, far.1 - y);
                    let fill = fill.map_or("none".into(), |fill| fill.to_string());
                    let pen: String = pen.iter().map(stroke).collect();
                    write!(
                        f,
                        "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{radius}\" fill=\"{fill}\"{pen}/>"
                    )?;
                }
                Element::Text((x, y), text, font) => {
                    let (baseline, length) =
                        (y + FONT_SIZE as f64 / 3.0, width(text) as f64 * CELL.0);
                    write!(
                        f,
                        "<text x=\"{x:.1}\" y=\"{baseline:.1}\" textLength=\"{length:.1}\""
                    )?;
                    f.write_str(if font.is_bold {
                        " font-weight=\"bold\""
                    } else {
                        ""
                    })?;
                    if font.colour != Colour::INK {
                        write!(f, " fill=\"{}\"", font.colour)?;
                    }
                    // Browsers do not hand this down from the root, and would stretch what is left.
                    if text.split(' ').any(str::is_empty) {
                        f.write_str(" xml:space=\"preserve\"")?;
                    }
                    // XML has no way to write these two.
                    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
                    write!(f, ">{}</text>", html_escape::encode_text(&text))?;
                }
                Element::Inset(at, figure) => {
                    writeln!(f, "<g transform=\"translate({})\">", pair(*at))?;
                    figure.write_svg(f)?;
                    f.write_str("</g>")?;
                }
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}

pub(super) const HEAD_LENGTH: f64 = 10.0;
