//! The steps as one drawing, each under the one before.

use super::{Part, Section};
use crate::draw::{CELL, Figure, Font};

/// Panels stand side by side, and sentences run, up to this many columns.
const COLUMNS: usize = 130;

pub fn write(title: &str, sections: &[Section]) -> String {
    let mut page = Figure::of_text(title, Font::BOLD);
    for Section {
        heading,
        parts,
        rule,
        why,
        ..
    } in sections
    {
        for (text, font) in [
            (heading, Font::BOLD),
            (rule, Font::FAINT),
            (why, Font::PLAIN),
        ] {
            if !text.is_empty() {
                let lines = Figure::of_text(&textwrap::fill(text, COLUMNS - 20), font);
                // Lines of one paragraph need no margin between them.
                page.inset(
                    (0.0, page.height - if font.is_bold { 0.0 } else { CELL.1 }),
                    lines,
                );
            }
        }
        let (mut across, mut down) = (0.0, page.height - CELL.1 / 2.0);
        for (title, part) in parts {
            let mut panel = Figure::of_text(title, Font::BOLD);
            let content = match part {
                Part::Table(cells) | Part::Grid(cells) => Figure::of_table(cells),
                Part::Figure(figure) => figure.clone(),
                Part::Text(text) => Figure::of_text(text, Font::PLAIN),
                Part::Graph(..) | Part::Lines(_) | Part::Space(_) => continue,
            };
            panel.inset((0.0, CELL.1), content);
            if across > 0.0 && across + panel.width > COLUMNS as f64 * CELL.0 {
                (across, down) = (0.0, page.height - CELL.1 / 2.0);
            }
            let width = panel.width;
            page.inset((across, down), panel);
            across += width;
        }
    }
    page.svg()
}
