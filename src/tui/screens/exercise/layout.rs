//! Where the exhibits, the editor and the feedback go.

use ratatui::layout::{Rect, Size};

use super::feedback::Feedback;
use crate::draw::{Charset, Fit};
use crate::tui::canvas::{split_bottom, split_left, split_top};
use crate::tui::widgets::exhibit::ExhibitPane;
use crate::tui::widgets::graph::fit_in;

/// The rows kept for feedback when the plan is made, so that its coming changes no picture.
const FEEDBACK_ROWS: u16 = 4;
const LEAST_FEEDBACK_WIDTH: u16 = 34;
const LEAST_FEEDBACK_BESIDE_SHEET: u16 = 44;
const STANDING_WIDTH: u16 = 50;
const STANDING_ROWS: u16 = 7;
const LEAST_PANE_ROWS: u16 = 4;

pub struct Plan {
    /// For the first few exhibits: where each goes, and what a graph is laid out for.
    pub exhibits: Vec<(Rect, Fit)>,
    pub editor: Rect,
    pub feedback: Rect,
    /// The share of the first exhibit that is in sight, in hundredths.
    seen: u32,
}

impl Plan {
    /// The row under the exhibits and the editor.
    fn bottom(&self) -> u16 {
        self.exhibits
            .iter()
            .map(|(area, _)| area.bottom())
            .fold(self.editor.bottom(), u16::max)
    }

    /// The same, with the panes grown to fill `area`.
    pub fn filling(mut self, area: Rect, has_feedback: bool) -> Self {
        let (old, is_below) = (self.bottom(), self.feedback.y >= self.bottom());
        let new = area.bottom()
            - if has_feedback && is_below {
                self.feedback.height
            } else {
                0
            };
        let panes = self
            .exhibits
            .iter_mut()
            .map(|(area, _)| area)
            .chain([&mut self.editor]);
        panes
            .filter(|pane| pane.bottom() == old)
            .for_each(|pane| pane.height = new.saturating_sub(pane.y));
        match has_feedback {
            true if is_below => self.feedback.y = new,
            true => self.feedback.height = self.editor.height,
            false => self.editor.width = area.right().saturating_sub(self.editor.x),
        }
        self
    }
}

/// What wants room where a working sheet is in sight with the answer.
pub struct Wishes<'a> {
    pub area: Rect,
    pub exhibits: &'a [&'a ExhibitPane],
    pub answer: Size,
    pub sheet: Size,
    pub least_sheet_rows: u16,
    pub feedback: Option<&'a Feedback>,
    pub charset: Charset,
}

impl Wishes<'_> {
    /// The plan, and the sheet's place: under all else, or failing that under the answer.
    pub fn plan(&self) -> Option<(Plan, Rect)> {
        let Self {
            area,
            answer,
            sheet,
            feedback,
            charset,
            ..
        } = *self;
        let upper = plan(area, self.exhibits, answer, None, charset);
        let (top, lower) = split_bottom(area, area.bottom() - upper.bottom());
        let rows = |width| feedback.map_or(0, |feedback| feedback.height(width, charset));
        let beside = lower.width.saturating_sub(sheet.width).min(lower.width / 2);
        let shares_rows = feedback.is_some()
            && beside >= LEAST_FEEDBACK_BESIDE_SHEET
            && rows(beside) <= lower.height
            && rows(lower.width) + sheet.height > lower.height;
        let (for_sheet, for_feedback) = match shares_rows {
            true => split_left(lower, lower.width - beside),
            false => split_bottom(lower, rows(lower.width)),
        };
        let is_game = feedback.is_some_and(|feedback| feedback.standing.is_some());
        if for_sheet.height >= self.least_sheet_rows && !is_game {
            return Some((
                Plan {
                    feedback: for_feedback,
                    ..upper.filling(top, false)
                },
                for_sheet,
            ));
        }
        let both = Size::new(answer.width.max(sheet.width), answer.height + sheet.height);
        if both.height + FEEDBACK_ROWS > area.height {
            return None;
        }
        let column =
            plan(area, self.exhibits, both, feedback, charset).filling(area, feedback.is_some());
        let spare = column.editor.height.checked_sub(both.height)?;
        let (editor, for_sheet) = split_top(column.editor, answer.height + spare / 2);
        let hides_more = column.seen < upper.seen || column.exhibits.len() < upper.exhibits.len();
        (is_game || !hides_more).then_some((Plan { editor, ..column }, for_sheet))
    }
}

/// The exhibits that stand in a row in some room.
struct Row {
    fits: Vec<Fit>,
    sizes: Vec<Size>,
    /// The share of the first one that is in sight, in hundredths.
    seen: u32,
}

impl Row {
    fn new(exhibits: &[&ExhibitPane], room: Size, charset: Charset) -> Self {
        let (mut sizes, mut fits, mut used) = (Vec::new(), Vec::new(), 0);
        for exhibit in exhibits {
            let left = Size::new(room.width.saturating_sub(used), room.height);
            if !sizes.is_empty() && !exhibit.could_fit(left) {
                break;
            }
            // Widths in steps, so that a table which grows a little moves no graph.
            let fit = fit_in(
                if sizes.is_empty() {
                    left
                } else {
                    Size::new(left.width / 4 * 4, left.height)
                },
                charset,
            );
            let size = exhibit.size(fit);
            used += size.width;
            let tallest = sizes
                .first()
                .map_or(0, |first: &Size| first.height)
                .max(room.height);
            if !sizes.is_empty()
                && (used > room.width || size.height > tallest || exhibit.is_cramped(fit))
            {
                break;
            }
            sizes.push(size);
            fits.push(fit);
        }
        let seen = sizes.first().map_or(100, |&first| share(room, first));
        Self { fits, sizes, seen }
    }

    fn height(&self) -> u16 {
        self.sizes.iter().map(|size| size.height).max().unwrap_or(0)
    }

    fn width(&self) -> u16 {
        self.sizes.iter().map(|size| size.width).sum()
    }

    /// Each gets its width and an equal share of what is over.
    fn place(&self, mut area: Rect) -> Vec<(Rect, Fit)> {
        let mut spare = area.width.saturating_sub(self.width());
        let placed = (1..=self.sizes.len() as u16)
            .rev()
            .zip(&self.sizes)
            .map(|(left, size)| {
                let (share, needed) = (spare / left, size.width);
                spare -= share;
                let pane;
                (pane, area) = split_left(area, needed + share);
                pane
            });
        placed.zip(self.fits.iter().copied()).collect()
    }
}

/// What the two arrangements are made from.
struct Needs<'a> {
    area: Rect,
    editor: Size,
    feedback: Option<&'a Feedback>,
    charset: Charset,
}

/// The exhibits go beside the editor, or above it where that shows more.
pub fn plan(
    area: Rect,
    exhibits: &[&ExhibitPane],
    editor: Size,
    feedback: Option<&Feedback>,
    charset: Charset,
) -> Plan {
    let is_game = feedback.is_some_and(|feedback| feedback.standing.is_some());
    let needs = Needs {
        area,
        // How a game stands must stay in sight with the machine, so it shares the editor's rows.
        editor: if is_game {
            Size::new(
                (area.width / 2)
                    .min(area.width.saturating_sub(STANDING_WIDTH))
                    .max(area.width / 3),
                editor.height.min(STANDING_ROWS),
            )
        } else {
            editor
        },
        feedback,
        charset,
    };
    let (width, rows) = (needs.editor_width(), needs.editor_rows());
    let beside = Size::new(
        area.width - width,
        area.height.saturating_sub(FEEDBACK_ROWS),
    );
    let above = Size::new(area.width, area.height.saturating_sub(rows));
    let [beside, above] = [beside, above].map(|room| Row::new(exhibits, room, charset));
    // A pane that is half hidden counts for more than one that a key brings up.
    let worth = |row: &Row, editor_seen| (row.seen * editor_seen, row.sizes.len());
    let beside_worth = worth(&beside, share(Size::new(width, area.height), editor));
    if is_game
        || !exhibits.is_empty()
            && worth(&above, share(Size::new(area.width, rows), editor)) > beside_worth
    {
        return needs.stacked(&above);
    }
    needs.side_by_side(&beside)
}

/// How much of `needed` is seen in `room`, in hundredths. A row that is cut off is of little use, so
/// the width counts twice.
fn share(room: Size, needed: Size) -> u32 {
    let part = |has: u16, needs: u16| 100 * u32::from(has.min(needs)) / u32::from(needs.max(1));
    part(room.width, needed.width).pow(2) * part(room.height, needed.height) / 10_000
}

impl Needs<'_> {
    /// Beside the exhibits.
    fn editor_width(&self) -> u16 {
        self.editor.width.min(self.area.width * 3 / 5)
    }

    /// Under the exhibits, where the feedback may share them.
    fn editor_rows(&self) -> u16 {
        (self.editor.height.min(self.area.height / 2)).max(FEEDBACK_ROWS + 1)
    }

    fn feedback_rows(&self, width: u16) -> u16 {
        (self.feedback).map_or(0, |feedback| feedback.height(width, self.charset))
    }

    fn side_by_side(&self, exhibits: &Row) -> Plan {
        let area = self.area;
        let needed = exhibits.height().max(self.editor.height);
        let wanted = self.feedback_rows(area.width);
        let foot = wanted.min(area.height.saturating_sub(needed).max(area.height * 2 / 5));
        let (main, rest) = split_top(area, needed.min(area.height - foot));
        let spare = area
            .width
            .saturating_sub(exhibits.width() + self.editor_width());
        let (left, editor) = match exhibits.sizes.is_empty() {
            true => split_left(main, 0),
            false => split_left(main, area.width - self.editor_width() - spare / 2),
        };
        Plan {
            exhibits: exhibits.place(left),
            editor,
            feedback: split_top(rest, wanted).0,
            seen: exhibits.seen,
        }
    }

    fn stacked(&self, exhibits: &Row) -> Plan {
        let (area, editor_rows) = (self.area, self.editor_rows());
        let beside_editor = area.width.saturating_sub(self.editor.width);
        let shares_rows = beside_editor >= LEAST_FEEDBACK_WIDTH;
        let wanted = self.feedback_rows(if shares_rows {
            beside_editor
        } else {
            area.width
        });
        let lower = match shares_rows {
            true => editor_rows.max(wanted.min(area.height * 2 / 5)),
            false => editor_rows + wanted.min(area.height / 3),
        };
        let top = area.height.saturating_sub(lower).max(LEAST_PANE_ROWS);
        let (top, rest) = split_top(area, exhibits.height().min(top));
        let (editor, feedback) = if shares_rows {
            let (left, right) = split_left(rest, self.editor.width);
            let rows = self.editor.height.max(wanted);
            (split_top(left, rows).0, split_top(right, rows).0)
        } else {
            let left_over = rest.height.saturating_sub(wanted).max(editor_rows);
            let (editor, below) = split_top(rest, self.editor.height.min(left_over));
            (editor, split_top(below, wanted).0)
        };
        Plan {
            exhibits: exhibits.place(top),
            editor,
            feedback,
            seen: exhibits.seen,
        }
    }
}
