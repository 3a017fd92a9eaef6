//! States on a grid, with arrows routed between them: the layout for graphs that look like graphs.

use itertools::{Itertools, iproduct};

use super::route::{COLUMN_COST, ROW_COST, Router};
use super::seating::{MOST_UNTANGLED, Seating, Usher};
use super::spacing::{STYLES, plan};
use super::wiring::Plan;
use super::{Medium, Room};
use crate::draw::scene::Scene;
use crate::draw::sketch::Sketch;

/// Past these, routing takes too long and gives a maze.
const MAX_STATES: usize = 40;
const MAX_ARROWS: usize = 48;
const MAX_HURRIED_ARROWS: usize = 30;

/// The router's work after which a good layout will do, and after which none will be found.
const ENOUGH_WORK: usize = 40_000;
const MAX_WORK: usize = 90_000;
/// The part of the work that tries many plans once. The best few then get more rounds.
const SURVEY_WORK: usize = 25_000;
const MOST_PLANS: usize = 40;
const FINALISTS: usize = 4;
const ROUNDS: usize = 4;
/// The factor on those limits while a small graph still has crossings.
const UNTANGLING_EFFORT: usize = 4;
/// A slide with more arrows than this gains too little from a longer search.
const MOST_POLISHED_ARROWS: usize = 20;

/// The best layout found that stays inside `room`.
pub fn lay_out(scene: &Scene, room: Room, medium: Medium) -> Option<Sketch<'_>> {
    let most_arrows = if medium == Medium::Handout {
        MAX_HURRIED_ARROWS
    } else {
        MAX_ARROWS
    };
    if scene.states.len() > MAX_STATES || scene.arrows.len() > most_arrows {
        return None;
    }
    let seatings = seatings(scene, room);
    let widest = scene.widest_label();
    let wraps = [widest, (room.width / 2).min(36), (room.width / 3).min(24)].into_iter();
    let wraps = wraps
        .filter(|&wrap| wrap == widest || (12..widest).contains(&wrap))
        .dedup()
        .collect_vec();
    // The more arrows a state has, the more room they need to get past each other.
    let crowding =
        (scene.arrows.len() * scene.arrows.len() / scene.states.len().max(1) / 20).min(6);
    let choices = iproduct!(&seatings, STYLES, wraps).map(|(seating, style, wrap)| {
        let look = (style.cost
            + if wrap < widest {
                400 / wrap
            } else {
                2 * widest.saturating_sub(36)
            })
            * scene.arrows.len();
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
                    plan(scene, seating, style, wrap, room, medium)?,
                ))
            });
        plans.unique_by(|(_, plan)| plan.signature()).enumerate()
    });

    let is_showpiece = medium == Medium::Slide && scene.arrows.len() <= MOST_POLISHED_ARROWS;
    let effort = if is_showpiece { 10 } else { 1 };
    let mut contest = Contest {
        effort,
        is_hurried: medium == Medium::Handout,
        untangles: medium == Medium::Terminal && scene.spans().count() <= MOST_UNTANGLED,
        ..Contest::default()
    };
    let mut plans = Vec::new();
    for (_, (look, mut plan)) in by_height
        .kmerge_by(|a, b| a.0 < b.0)
        .take(effort.max(2) * MOST_PLANS)
    {
        plans.push((contest.enter(&mut plan, look), look, plan));
        if contest.is_past(SURVEY_WORK, 2 * SURVEY_WORK) {
            break;
        }
    }
    plans.sort_by_key(|&(outcome, ..)| outcome);
    plans.truncate(effort * FINALISTS);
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
    /// A factor on every limit of work.
    effort: usize,
    /// Whether a fraction of the usual work is enough, once there is a layout.
    is_hurried: bool,
    /// Whether a layout with crossings is worth more work.
    untangles: bool,
    best: Option<(Sketch<'a>, usize)>,
}

impl<'a> Contest<'a> {
    /// Whether to stop: after `enough` work with a layout in hand, or `most` without.
    fn is_past(&self, enough: usize, most: usize) -> bool {
        let enough = if self.is_hurried { enough / 4 } else { enough };
        let is_tangled =
            self.untangles && self.best.as_ref().is_none_or(|best| best.0.crossings() > 0);
        let effort = if is_tangled {
            UNTANGLING_EFFORT
        } else {
            self.effort
        };
        self.router.work / effort > if self.best.is_some() { enough } else { most }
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
                    self.best = Some((sketch.trimmed(), cost));
                }
                (0, cost)
            }
            Err(unwired) => (unwired, 0),
        }
    }
}

/// What it costs that an initial state is not at the top left.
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
