//! Where the exhibits, the editor and the feedback go.

use ratatui::layout::{Rect, Size};

use super::feedback::Feedback;
use crate::draw::{Charset, Fit};
use crate::tui::canvas::{split_bottom, split_left, split_top};
use crate::tui::widgets::exhibit::ExhibitPane;
use crate::tui::widgets::graph::fit;

/// The rows kept for feedback when the plan is made, so that its coming changes no picture.
const FEEDBACK_ROWS: u16 = 4;
const LEAST_FEEDBACK_WIDTH: u16 = 34;
const LEAST_PANE_ROWS: u16 = 4;

pub struct Plan {
    /// For the first few exhibits.
    pub exhibits: Vec<Rect>,
    pub fit: Fit,
    pub editor: Rect,
    pub feedback: Rect,
}

/// The exhibits that stand in a row in some room.
struct Row {
    fit: Fit,
    sizes: Vec<Size>,
    /// The share of the first one that is in sight, in hundredths.
    seen: u32,
}

impl Row {
    fn new(exhibits: &[&ExhibitPane], room: Size, charset: Charset) -> Self {
        let inside = Size::new(room.width.saturating_sub(2), room.height.saturating_sub(2));
        let fit = fit(inside, charset);
        let (mut sizes, mut used) = (Vec::new(), 0);
        for size in exhibits.iter().map(|exhibit| exhibit.size(fit)) {
            used += size.width;
            let tallest = sizes
                .first()
                .map_or(0, |first: &Size| first.height)
                .max(room.height);
            if !sizes.is_empty() && (used > room.width || size.height > tallest) {
                break;
            }
            sizes.push(size);
        }
        let seen = sizes.first().map_or(100, |first| {
            let share = |has: u16, needs: u16| 100 * u32::from(has.min(needs)) / u32::from(needs);
            share(room.width, first.width) * share(room.height, first.height) / 100
        });
        Self { fit, sizes, seen }
    }

    fn height(&self) -> u16 {
        self.sizes.iter().map(|size| size.height).max().unwrap_or(0)
    }

    fn width(&self) -> u16 {
        self.sizes.iter().map(|size| size.width).sum()
    }

    /// Each gets its width and an equal share of what is over.
    fn place(&self, mut area: Rect) -> Vec<Rect> {
        let mut spare = area.width.saturating_sub(self.width());
        let placed = (1..=self.sizes.len() as u16)
            .rev()
            .zip(&self.sizes)
            .map(|(left, size)| {
                let (share, own) = (spare / left, size.width);
                spare -= share;
                let pane;
                (pane, area) = split_left(area, own + share);
                pane
            });
        placed.collect()
    }
}

/// The exhibits go beside the editor, or above it where that shows more of them.
pub fn plan(
    area: Rect,
    exhibits: &[&ExhibitPane],
    editor: Size,
    feedback: Option<&Feedback>,
    charset: Charset,
) -> Plan {
    let feedback_rows = |width| feedback.map_or(0, |feedback| feedback.height(width, charset));
    let editor_width = editor.width.min(area.width * 3 / 5);
    let beside = Size::new(
        area.width - editor_width,
        area.height.saturating_sub(FEEDBACK_ROWS),
    );
    let editor_rows = editor.height.min(area.height / 2).max(FEEDBACK_ROWS + 1);
    let above = Size::new(area.width, area.height.saturating_sub(editor_rows));
    let [beside, above] = [beside, above].map(|room| Row::new(exhibits, room, charset));
    let is_cramped = editor.width > editor_width && editor.height <= editor_rows;
    let is_better_above = (above.seen, above.sizes.len()) > (beside.seen, beside.sizes.len());

    if exhibits.is_empty()
        || !(is_better_above && editor.height <= editor_rows + 2
            || is_cramped && above.seen == 100
            || beside.seen < 60 && is_better_above)
    {
        let needed = beside.height().max(editor.height);
        let wanted = feedback_rows(area.width);
        let foot = wanted.min(area.height.saturating_sub(needed).max(area.height * 2 / 5));
        let (main, rest) = split_top(area, needed.min(area.height - foot));
        let spare = area.width.saturating_sub(beside.width() + editor_width);
        let exhibits_width = if exhibits.is_empty() {
            0
        } else {
            area.width - editor_width - spare / 2
        };
        let (left, editor) = split_left(main, exhibits_width);
        return Plan {
            exhibits: beside.place(left),
            fit: beside.fit,
            editor,
            feedback: split_top(rest, wanted).0,
        };
    }

    let feedback_width = area.width.saturating_sub(editor.width);
    let shares_rows = feedback_width >= LEAST_FEEDBACK_WIDTH;
    let lower = match shares_rows {
        true => editor_rows.max(feedback_rows(feedback_width).min(area.height * 2 / 5)),
        false => editor_rows + feedback_rows(area.width).min(area.height / 3),
    };
    let top = above
        .height()
        .min(area.height.saturating_sub(lower).max(LEAST_PANE_ROWS));
    let (top, rest) = split_top(area, top);
    let (editor, feedback) = match shares_rows {
        true => {
            let (left, right) = split_left(rest, editor.width);
            let editor = split_top(left, editor.height).0;
            (
                editor,
                split_top(right, feedback_rows(right.width).max(editor.height)).0,
            )
        }
        false => split_bottom(
            rest,
            feedback_rows(area.width).min(rest.height.saturating_sub(editor_rows)),
        ),
    };
    Plan {
        exhibits: above.place(top),
        fit: above.fit,
        editor,
        feedback,
    }
}
