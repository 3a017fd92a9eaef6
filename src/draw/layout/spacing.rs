//! Sizing and spacing the boxes of a seating.

use itertools::Itertools;

use super::seating::Seating;
use super::wiring::Plan;
use super::{Medium, Room};
use crate::draw::plate::{Plate, Setting};
use crate::draw::scene::Scene;
use crate::draw::sketch::{ENTRY_WIDTH, Frame};

/// The largest board that is worth searching.
const MAX_CELLS: usize = 40_000;

/// How closely a layout is packed.
#[derive(Clone, Copy)]
pub struct Style {
    /// The columns and rows between boxes, beyond what a straight arrow needs.
    pub slack: (usize, usize),
    padded: bool,
    /// The columns of a box for every two arrows that may need its upper and lower sides.
    port_pitch: usize,
    /// Labels of one arrow, and loops in one box, share a row up to so many columns.
    pack: usize,
    loop_pack: usize,
    /// What each arrow pays for the look of it.
    pub cost: usize,
}

const ROOMY: Style = Style {
    slack: (0, 0),
    padded: true,
    port_pitch: 3,
    pack: 17,
    loop_pack: 0,
    cost: 0,
};

pub const STYLES: [Style; 8] = [
    ROOMY,
    Style {
        slack: (2, 1),
        ..ROOMY
    },
    Style {
        pack: 24,
        loop_pack: 24,
        cost: 2,
        ..ROOMY
    },
    Style {
        padded: false,
        port_pitch: 4,
        loop_pack: 24,
        cost: 12,
        ..ROOMY
    },
    Style {
        padded: false,
        port_pitch: 1,
        cost: 12,
        ..ROOMY
    },
    Style {
        padded: false,
        port_pitch: 1,
        pack: 0,
        loop_pack: 12,
        cost: 14,
        ..ROOMY
    },
    Style {
        slack: (3, 3),
        loop_pack: 12,
        ..ROOMY
    },
    Style {
        slack: (4, 6),
        loop_pack: 12,
        ..ROOMY
    },
];

/// The sizes of a grid's columns or rows, and of the gaps before them.
struct Tracks {
    sizes: Vec<usize>,
    gaps: Vec<usize>,
}

impl Tracks {
    fn new(count: usize, gap: usize) -> Self {
        let gaps = (0..count).map(|track| if track == 0 { 0 } else { gap });
        Self {
            sizes: vec![0; count],
            gaps: gaps.collect(),
        }
    }

    fn start(&self, track: usize) -> usize {
        self.sizes[..track].iter().chain(&self.gaps[..=track]).sum()
    }

    fn total(&self) -> usize {
        self.sizes.iter().chain(&self.gaps).sum()
    }
}

fn widen(size: &mut usize, least: usize) {
    *size = least.max(*size);
}

/// Boxes sized and spaced so that the arrows between neighbours can run straight.
pub fn plan<'a>(
    scene: &'a Scene,
    seating: &Seating,
    style: Style,
    wrap: usize,
    room: Room,
    medium: Medium,
) -> Option<Plan<'a>> {
    let seats = &seating.seats;
    let setting = Setting {
        pack: style.pack,
        wrap,
        padded: style.padded,
    };
    let wired = scene
        .spans()
        .chain(scene.loops().filter(|_| medium == Medium::Slide));
    let arrows = wired
        .map(|(from, to, labels)| (from, to, Plate::new(labels, setting)))
        .collect_vec();
    let frames = scene.states.iter().map(|state| {
        let listed = if medium != Medium::Slide {
            &state.loops[..]
        } else {
            &[]
        };
        Frame::new(
            state,
            Plate::new(
                listed,
                Setting {
                    pack: style.loop_pack,
                    ..setting
                },
            ),
        )
    });
    let mut frames = frames.collect_vec();

    let (slack_x, slack_y) = style.slack;
    let least_gap = if style.padded { 4 } else { 2 };
    let mut columns = Tracks::new(
        seats.iter().map(|seat| seat.0 + 1).max()?,
        least_gap + 2 * slack_x,
    );
    let mut rows = Tracks::new(seats.iter().map(|seat| seat.1 + 1).max()?, 3 + slack_y);
    let mut upright_ends = vec![0; seats.len()];
    for &(source, target, ref plate) in &arrows {
        let (from, to) = (seats[source], seats[target]);
        let back = arrows
            .iter()
            .find(|other| (other.1, other.0) == (source, target))
            .map(|other| &other.2);
        match (from.0.abs_diff(to.0), from.1.abs_diff(to.1)) {
            (1, 0) => {
                widen(
                    &mut columns.gaps[from.0.max(to.0)],
                    plate.width() + 3 + slack_x,
                );
                let right = if from.0 < to.0 { target } else { source };
                let entry = usize::from(scene.states[right].initial);
                widen(
                    &mut rows.sizes[from.1],
                    3 + entry + back.map_or(0, Plate::height),
                );
            }
            (0, 1) => {
                widen(
                    &mut rows.gaps[from.1.max(to.1)],
                    plate.height() + 2 + slack_y,
                );
                let apart = back.map_or(0, |back| plate.text_width / 2 + back.text_width / 2 + 5);
                widen(&mut columns.sizes[from.0], apart);
                upright_ends[source] += 1;
                upright_ends[target] += 1;
            }
            _ => {
                upright_ends[source] += 1;
                upright_ends[target] += 1;
            }
        }
    }
    for ((frame, &(column, row)), ends) in frames.iter().zip(seats).zip(upright_ends) {
        widen(
            &mut columns.sizes[column],
            frame
                .bounds
                .width
                .max((ends * style.port_pitch / 2 + 3).min(11) | 1),
        );
        widen(
            &mut rows.sizes[row],
            frame.bounds.height.max(3 + slack_y / 3),
        );
        if frame.state.initial {
            widen(
                &mut columns.gaps[column],
                ENTRY_WIDTH + usize::from(column > 0),
            );
        }
    }

    // Lines may run round the outside, as far as the room allows.
    let overhang = arrows
        .iter()
        .map(|arrow| arrow.2.width())
        .max()
        .unwrap_or(0);
    let spare_x = room
        .width
        .checked_sub(columns.total())?
        .min(2 * overhang + 12);
    let spare_y = room
        .height
        .checked_sub(rows.total())?
        .min(if rows.sizes.len() == 1 { 12 } else { 8 });
    let (left, top) = (
        1 + spare_x.saturating_sub(columns.gaps[0]) / 2,
        1 + spare_y / 2,
    );
    let top = if spare_y < 4 { 1 } else { top };
    for (frame, &(column, row)) in frames.iter_mut().zip(seats) {
        let bounds = &mut frame.bounds;
        (bounds.x, bounds.width) = (left + columns.start(column), columns.sizes[column]);
        (bounds.y, bounds.height) = (top + rows.start(row), rows.sizes[row]);
    }
    let (width, height) = (columns.total() + spare_x + 2, rows.total() + spare_y + 2);
    (width * height <= MAX_CELLS).then(|| Plan::new(width, height, frames, arrows))
}
