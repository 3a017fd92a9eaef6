//! Arranged blocks as a figure.

use itertools::Itertools;

use super::block::Block;
use super::paint::shifted;
use crate::draw::figure::{Colour, Figure, Font, Pen, centre, moved};
use crate::draw::sketch::{ENTRY_WIDTH, Point, Side};
use crate::draw::width;

pub(super) fn whole(root: &Block) -> Figure {
    let mut figure = Figure::of_cells(root.width, root.height);
    block(&mut figure, root, (0, 0));
    figure
}

/// Text on a patch of paper, which interrupts the line behind it.
fn plate(figure: &mut Figure, (x, y): Point, text: &str, font: Font) {
    let near = moved(centre((x - 1, y)), Side::Up, 9.0);
    let far = moved(centre((x + width(text), y)), Side::Down, 9.0);
    figure.rectangle([near, far], 4.0, Some(Colour::PAPER), None);
    figure.write((x, y), text, font);
}

fn arrow(figure: &mut Figure, path: &[Point]) {
    figure.line(&path.iter().map(|&at| centre(at)).collect_vec(), Pen::PLAIN);
    if let [.., before, end] = *path {
        figure.head(centre(end), Side::of(before, end), Colour::INK);
    }
}

fn block(figure: &mut Figure, content: &Block, corner @ (x, y): Point) {
    if content.has_border {
        let fill = if content.children.is_empty() {
            Colour::STATE
        } else {
            Colour::PAPER
        };
        let far = centre((x + content.width - 1, y + content.height - 1));
        figure.rectangle([centre(corner), far], 10.0, Some(fill), Some(Pen::PLAIN));
        plate(figure, (x + 2, y), &content.title, Font::BOLD);
    } else if !content.title.is_empty() {
        plate(figure, corner, &content.title, Font::BOLD);
    }
    if content.is_default {
        arrow(figure, &[(x - ENTRY_WIDTH, y + 1), (x, y + 1)]);
    }
    for line in &content.lines {
        let (x, y) = shifted(line.at, corner);
        match line.is_loop {
            true => figure.write((x - 1, y), &format!("↺{}", line.text), Font::PLAIN),
            false => figure.write((x, y), &line.text, Font::PLAIN),
        }
    }
    for &(from, to) in &content.dividers {
        figure.line(
            &[from, to].map(|end| centre(shifted(end, corner))),
            Pen::PLAIN.dashed(),
        );
    }
    for (at, child) in &content.children {
        block(figure, child, shifted(*at, corner));
    }
    for wire in &content.wires {
        arrow(
            figure,
            &wire
                .path
                .iter()
                .map(|&at| shifted(at, corner))
                .collect_vec(),
        );
        let (x, y) = shifted(wire.label_at, corner);
        for (y, line) in (y..).zip(&wire.label).filter(|(_, line)| !line.is_empty()) {
            plate(figure, (x, y), line, Font::PLAIN);
        }
    }
}
