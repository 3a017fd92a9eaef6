//! Arranged blocks as SVG.

use itertools::Itertools;

use super::block::Block;
use super::paint::shifted;
use crate::draw::sketch::{ENTRY_WIDTH, Point, Side};
use crate::draw::svg::{
    BOLD, CELL, Drawing, PAPER, STATE_FILL, centre, document, moved, pair, pen, rectangle,
    text_element,
};
use crate::draw::{Marks, width};

pub(super) fn whole(root: &Block) -> String {
    let (marks, body) = (&Marks::default(), String::new());
    let mut drawing = Drawing { marks, body };
    block(&mut drawing, root, (0, 0));
    document(root.width, root.height as f64 * CELL.1, &drawing.body)
}

/// Text on a patch of paper, which interrupts the line behind it.
fn plate(drawing: &mut Drawing, (x, y): Point, text: &str, look: &str) {
    let near = moved(centre((x - 1, y)), Side::Up, 9.0);
    let far = moved(centre((x + width(text), y)), Side::Down, 9.0);
    drawing.body += &rectangle(near, far, &format!("rx=\"4\" fill=\"{PAPER}\""));
    drawing.body += &text_element((x, y), text, look);
}

fn arrow(drawing: &mut Drawing, path: &[Point]) {
    drawing.stroke(
        &format!("M{}", path.iter().map(|&at| pair(centre(at))).format(" L")),
        false,
    );
    if let [.., before, end] = *path {
        drawing.head(centre(end), Side::of(before, end), false);
    }
}

fn block(drawing: &mut Drawing, content: &Block, corner @ (x, y): Point) {
    if content.has_border {
        let fill = if content.children.is_empty() {
            STATE_FILL
        } else {
            PAPER
        };
        let far = centre((x + content.width - 1, y + content.height - 1));
        drawing.body += &rectangle(
            centre(corner),
            far,
            &format!("rx=\"10\" fill=\"{fill}\" {}", pen(false)),
        );
        plate(drawing, (x + 2, y), &content.title, BOLD);
    } else if !content.title.is_empty() {
        plate(drawing, corner, &content.title, BOLD);
    }
    if content.is_default {
        arrow(drawing, &[(x - ENTRY_WIDTH, y + 1), (x, y + 1)]);
    }
    for line in &content.lines {
        let (x, y) = shifted(line.at, corner);
        drawing.body += &match line.is_loop {
            true => text_element((x - 1, y), &format!("↺{}", line.text), ""),
            false => text_element((x, y), &line.text, ""),
        };
    }
    for &(from, to) in &content.dividers {
        let [from, to] = [from, to].map(|end| pair(centre(shifted(end, corner))));
        drawing.body += &format!(
            "<path d=\"M{from} L{to}\" stroke-dasharray=\"6 5\" {}/>\n",
            pen(false)
        );
    }
    for (at, child) in &content.children {
        block(drawing, child, shifted(*at, corner));
    }
    for wire in &content.wires {
        arrow(
            drawing,
            &wire
                .path
                .iter()
                .map(|&at| shifted(at, corner))
                .collect_vec(),
        );
        let (x, y) = shifted(wire.label_at, corner);
        for (y, line) in (y..).zip(&wire.label).filter(|(_, line)| !line.is_empty()) {
            plate(drawing, (x, y), line, "");
        }
    }
}
