//! States on a grid, with arrows routed between them: the layout for graphs that look like graphs.

use itertools::{Itertools, iproduct};

use super::route::{COLUMN_COST, ROW_COST, Router};
use super::seating::{Seating, Usher};
use super::wiring::Plan;
use super::{Loops, Room};
use crate::draw::plate::{Plate, Setting};
use crate::draw::scene::Scene;
use crate::draw::sketch::{ENTRY_WIDTH, Frame, Sketch};

/// Past these, routing takes too long and gives a maze.
const MAX_STATES: usize = 40;
const MAX_ARROWS: usize = 48;
const MAX_CELLS: usize = 40_000;

/// The router's work after which a good layout will do, and after which none will be found.
const ENOUGH_WORK: usize = 40_000;
const MAX_WORK: usize = 90_000;
/// The part of the work that tries many plans once. The best few then get more rounds.
const SURVEY_WORK: usize = 25_000;
const MOST_PLANS: usize = 40;
const FINALISTS: usize = 4;
const ROUNDS: usize = 4;

/// How closely a layout is packed.
#[derive(Clone, Copy)]
struct Style {
    /// The columns and rows between boxes, beyond what a straight arrow needs.
    slack: (usize, usize),
    padded: bool,
    /// The columns of a box for every two arrows that may need its upper and lower sides.
    port_pitch: usize,
    /// Labels of one arrow, and loops in one box, share a row up to so many columns.
    pack: usize,
    loop_pack: usize,
    /// What each arrow pays for the look of it.
    cost: usize,
}

const ROOMY: Style = Style {
    slack: (0, 0),
    padded: true,
    port_pitch: 3,
    pack: 17,
    loop_pack: 0,
    cost: 0,
};

const STYLES: [Style; 8] = [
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

/// The best layout found that stays inside `room`.
pub fn lay_out(scene: &Scene, room: Room, loops: Loops) -> Option<Sketch<'_>> {
    if scene.states.len() > MAX_STATES || scene.arrows.len() > MAX_ARROWS {
        return None;
    }
    let seatings = seatings(scene, room);
    let widest = scene.widest_label();
    let wraps = [widest, room.width / 3, room.width / 5].into_iter();
    let wraps = wraps
        .filter(|&wrap| wrap == widest || (16..widest).contains(&wrap))
        .dedup()
        .collect_vec();
    // The more arrows a state has, the more room they need to get past each other.
    let crowding =
        (scene.arrows.len() * scene.arrows.len() / scene.states.len().max(1) / 20).min(6);
    let choices = iproduct!(&seatings, STYLES, wraps).map(|(seating, style, wrap)| {
        let look = (style.cost + if wrap < widest { 400 / wrap } else { 0 }) * scene.arrows.len();
        let misfit = style.slack.1.abs_diff(crowding) * 4 * scene.arrows.len();
        (seating.cost + look + misfit, look, seating, style, wrap)
    });

    let choices = choices.sorted_by_key(|choice| choice.0);
    // Grids of each height take turns, because all those of one height may be too cramped.
    let by_height =
        choices.into_group_map_by(|choice| choice.2.seats.iter().map(|seat| seat.1).max());
    let by_height = by_height
        .into_iter()
        .sorted_by_key(|(height, choices)| (choices[0].0, *height));
    let by_height = by_height.map(|(_, choices)| {
        let plans = choices
            .into_iter()
            .filter_map(|(_, look, seating, style, wrap)| {
                let wrap = if wrap < widest { wrap } else { usize::MAX };
                Some((
                    look + seating_look(scene, seating),
                    plan(scene, seating, style, wrap, room, loops)?,
                ))
            });
        plans.unique_by(|(_, plan)| plan.signature()).enumerate()
    });

    let mut contest = Contest::default();
    let mut plans = Vec::new();
    for (_, (look, mut plan)) in by_height.kmerge_by(|a, b| a.0 < b.0).take(MOST_PLANS) {
        plans.push((contest.enter(&mut plan, look), look, plan));
        if contest.is_past(SURVEY_WORK, 2 * SURVEY_WORK) {
            break;
        }
    }
    plans.sort_by_key(|&(outcome, ..)| outcome);
    plans.truncate(FINALISTS);
    for _ in 0..ROUNDS {
        for (_, look, plan) in &mut plans {
            if !contest.is_past(ENOUGH_WORK, MAX_WORK) {
                contest.enter(plan, *look);
            }
        }
    }
    contest.best.map(|(sketch, _)| sketch)
}

#[derive(Default)]
struct Contest<'a> {
    router: Router,
    best: Option<(Sketch<'a>, usize)>,
}

impl<'a> Contest<'a> {
    /// Whether to stop: after `enough` work with a layout in hand, or `most` without.
    fn is_past(&self, enough: usize, most: usize) -> bool {
        self.router.work > if self.best.is_some() { enough } else { most }
    }

    /// Wires a plan, and keeps the result if it is the best yet. Gives the number of arrows left
    /// unwired, or else the cost.
    fn enter(&mut self, plan: &mut Plan<'a>, look: usize) -> (usize, usize) {
        let best = self.best.as_ref().map(|best| best.1);
        match plan.wire(
            &mut self.router,
            best.map_or(usize::MAX, |best| best.saturating_sub(look)),
        ) {
            Ok((sketch, cost)) => {
                let extent = sketch.extent();
                let cost =
                    cost + look + extent.width * COLUMN_COST / 2 + extent.height * ROW_COST * 2;
                if best.is_none_or(|best| cost < best) {
                    self.best = Some((sketch, cost));
                }
                (0, cost)
            }
            Err(unwired) => (unwired, 0),
        }
    }
}

fn seating_look(scene: &Scene, seating: &Seating) -> usize {
    let seated = scene.states.iter().zip(&seating.seats);
    seated
        .filter(|(state, _)| state.initial)
        .map(|(_, seat)| 40 * seat.0 + 4 * seat.1)
        .sum()
}

/// Good seatings on the few flattest grids that might fit.
fn seatings(scene: &Scene, room: Room) -> Vec<Seating> {
    let states = scene.states.len();
    let is_small = states <= 9;
    let titles = scene.states.iter().map(|state| state.title_width() + 4);
    let gap = if is_small {
        2
    } else {
        scene.widest_label().min(16) + 5
    };
    let pitch = titles.sum::<usize>() / states.max(1) + gap;
    let widest = (room.width.saturating_add(gap) / pitch).clamp(1, states.max(1));
    let widest = if is_small {
        widest
    } else {
        widest.min(2 * states.isqrt())
    };
    let row_counts = (states.div_ceil(widest).max(1)..=states).take(if is_small { 4 } else { 3 });
    let usher = Usher::new(scene);
    let shapes = row_counts
        .filter(|rows| 6 * rows - 3 <= room.height)
        .flat_map(|rows| {
            let columns = states.div_ceil(rows);
            let spare = (rows > 1 && columns < widest && columns * rows < states + 2)
                .then_some(columns + 1);
            [columns]
                .into_iter()
                .chain(spare)
                .map(move |columns| (columns, rows))
        });
    let tries = (400 / (states * states).max(1)).clamp(2, 10);
    let seatings =
        shapes.flat_map(|(columns, rows)| usher.seatings(columns, rows, tries).into_iter().take(4));
    seatings.sorted().dedup().collect()
}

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
fn plan<'a>(
    scene: &'a Scene,
    seating: &Seating,
    style: Style,
    wrap: usize,
    room: Room,
    loops: Loops,
) -> Option<Plan<'a>> {
    let seats = &seating.seats;
    let setting = Setting {
        pack: style.pack,
        wrap,
        padded: style.padded,
    };
    let wired = scene
        .spans()
        .chain(scene.loops().filter(|_| loops == Loops::Wired));
    let arrows = wired
        .map(|(from, to, labels)| (from, to, Plate::new(labels, setting)))
        .collect_vec();
    let frames = scene.states.iter().map(|state| {
        let listed = if loops == Loops::Listed {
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
