//! The labels of one arrow, broken into rows.

use super::scene::Label;

/// How far the rest of a wrapped label is set in.
pub(super) const INDENT: usize = 2;
/// Wider labels are easier to find with a row each.
const WIDEST_PACKED: usize = 16;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Setting {
    /// Labels share a row up to this many columns.
    pub pack: usize,
    /// A wider label goes on in the next row, if it has a place to break.
    pub wrap: usize,
    /// Whether a space parts a single row of labels from its line.
    pub padded: bool,
}

impl Setting {
    /// Rows as full as `width` allows.
    pub fn filling(width: usize) -> Self {
        Self {
            pack: width,
            wrap: width,
            padded: true,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Plate<'a> {
    pub rows: Vec<Row<'a>>,
    pub text_width: usize,
    pub setting: Setting,
    padded: bool,
}

/// Labels with a space between them, or a part of one label.
#[derive(Clone)]
pub(super) struct Row<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub width: usize,
    /// Whether it goes on with the label of the row above.
    pub continues: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub edge: Option<usize>,
    pub text: &'a str,
}

impl Row<'_> {
    pub fn indent(&self) -> usize {
        usize::from(self.continues) * INDENT
    }

    /// The columns before it that put its middle on that of a text `width` wide.
    pub fn centring(&self, width: usize) -> usize {
        width / 2 - self.width / 2
    }
}

impl<'a> Plate<'a> {
    pub fn new(labels: &'a [Label], setting: Setting) -> Self {
        // A space parts the labels of a row, so it must mean nothing else there.
        let blurs = |label: &Label| {
            !(1..=WIDEST_PACKED).contains(&label.width) || label.text.contains(char::is_whitespace)
        };
        let pack = if labels.iter().any(blurs) {
            0
        } else {
            setting.pack.min(setting.wrap)
        };
        let mut rows: Vec<Row> = Vec::new();
        for Label { edge, text, width } in labels {
            let piece = |text| Piece { edge: *edge, text };
            match rows.last_mut() {
                Some(row) if !row.continues && row.width + width < pack => {
                    row.pieces.push(piece(text));
                    row.width += 1 + width;
                }
                _ => rows.extend(
                    wrapped(text, setting.wrap)
                        .enumerate()
                        .map(|(index, text)| Row {
                            pieces: vec![piece(text)],
                            width: super::width(text),
                            continues: index > 0,
                        }),
                ),
            }
        }
        let widths = rows.iter().map(|row| row.indent() + row.width.max(1));
        Self {
            text_width: widths.max().unwrap_or(0),
            setting,
            padded: setting.padded || rows.len() > 1,
            rows,
        }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Whether labels start in several rows, each on a branch of a level line.
    pub fn is_forked(&self) -> bool {
        self.rows.iter().skip(1).any(|row| !row.continues)
    }

    /// Whether a plain stack of the rows shows where each label starts.
    pub fn can_stand_upright(&self) -> bool {
        let is_word = |piece: &Piece| !piece.text.is_empty() && !piece.text.contains(' ');
        let is_plain = |row: &Row| !row.continues && row.pieces.iter().all(is_word);
        !self.is_forked() || self.rows.iter().all(is_plain)
    }

    /// The columns on each side of the text, on a level line.
    pub fn margin(&self) -> usize {
        if self.is_forked() {
            3
        } else {
            usize::from(self.padded)
        }
    }

    /// The columns that it takes on a level line.
    pub fn width(&self) -> usize {
        self.text_width + 2 * self.margin()
    }
}

/// The rows of a label. It breaks between clauses if it can, else at a space or after a
/// separator, and never inside a name.
fn wrapped(text: &str, limit: usize) -> impl Iterator<Item = &str> {
    let parts = text.split_inclusive(['/', ';']).flat_map(|clause| {
        let is_long = INDENT + super::width(clause.trim()) > limit;
        clause.split_inclusive(move |c| is_long && [' ', ',', '|', '+', '&'].contains(&c))
    });
    let mut rows = Vec::new();
    let (mut start, mut end, mut width) = (0, 0, 0);
    for part in parts {
        let overflows = width + super::width(part.trim_end()) > limit;
        if overflows && !part.trim().is_empty() && !text[start..end].trim().is_empty() {
            rows.push(text[start..end].trim_end());
            let rest = part.trim_start();
            (start, width) = (end + part.len() - rest.len(), INDENT + super::width(rest));
        } else {
            width += super::width(part);
        }
        end += part.len();
    }
    rows.into_iter().chain([&text[start..]])
}
