//! What the short names of configurations stand for, beside a view that uses them.

use itertools::Itertools;
use ratatui::layout::Rect;

use crate::analysis::Model;
use crate::draw::Role;
use crate::tui::canvas::{Canvas, cells, padded, span, split_left};
use crate::tui::view::View;

/// The rows at the foot of a view, which say what its step is about.
const REASON_ROWS: usize = 4;
/// For the frame, a name, and a state whose name is longer than the first one's.
const SPARE_COLUMNS: usize = 13;

/// Draws the view, and beside it the values of the configurations that it has just named.
pub fn draw_beside(view: &dyn View, model: &Model, area: Rect, canvas: &mut Canvas) {
    let Some((variables, meaning)) = model.legend() else {
        return view.draw(area, canvas);
    };
    let width = (canvas.width(&meaning("c1").unwrap_or_default()) + SPARE_COLUMNS)
        .max(canvas.width(&variables) + 4);
    let (left, right) = split_left(area, area.width - cells(width).min(area.width / 3));
    view.draw(left, canvas);

    let mut lines = canvas.lines_in(left);
    let reason = REASON_ROWS.min(lines.len());
    lines.rotate_right(reason);
    let inside = padded(canvas.pane(right, "In sight"));
    let words = lines
        .iter()
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric()))
        .unique();
    let known = words.filter_map(|name| Some((name.len(), name, meaning(name)?)));
    canvas.line(inside, 0, &[span(variables, Role::Dim)]);
    for (row, (_, name, meaning)) in (1..).zip(
        known
            .take(usize::from(inside.height).saturating_sub(1))
            .sorted(),
    ) {
        canvas.line(
            inside,
            row,
            &[
                span(format!("{name:3} "), Role::Code),
                span(meaning, Role::Text),
            ],
        );
    }
}
