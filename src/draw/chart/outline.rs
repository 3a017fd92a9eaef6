//! A tree of states as an outline, a node a line.

use crate::draw::Charset;
use crate::engine::chart::Row;

/// For each row, the lines of the tree that stand before its name.
pub fn outline(rows: &[Row], charset: Charset) -> Vec<String> {
    // From the bottom up: at which depths a later sibling still hangs.
    let mut hanging: Vec<bool> = Vec::new();
    let mut lines = Vec::with_capacity(rows.len());
    for row in rows.iter().rev() {
        hanging.resize(row.depth, false);
        let piece = |(level, &goes_on): (usize, &bool)| match (level + 1 == row.depth, goes_on) {
            (true, true) => charset.pick("├─", "+-"),
            (true, false) => charset.pick("└─", "`-"),
            (false, true) => charset.pick("│ ", "| "),
            (false, false) => "  ",
        };
        lines.push(hanging.iter().enumerate().map(piece).collect());
        if let Some(is_hanging) = hanging.last_mut() {
            *is_hanging = true;
        }
    }
    lines.reverse();
    lines
}
