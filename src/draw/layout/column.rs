//! States one below another, with every label beside its source and a lane for each arrow. It
//! draws any graph, in time near linear, and suits long labels.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::NARROWEST_LABELS;
use super::seating::Usher;
use crate::draw::plate::{Plate, Setting};
use crate::draw::scene::{Scene, Span};
use crate::draw::sketch::{ENTRY_WIDTH, Frame, Sketch, Wire};

const LANE_PITCH: usize = 2;
const MAX_SEATED_STATES: usize = 60;
const MAX_SEATED_ARROWS: usize = 400;

pub fn lay_out(scene: &Scene, width: usize) -> Sketch<'_> {
    let spans = scene.loops().chain(scene.spans()).collect_vec();
    let places = places(scene);
    let ports = ports(&spans, &places);
    let (lanes, lane_count) = lanes(&spans, &ports);

    let frames = scene
        .states
        .iter()
        .map(|state| Frame::new(state, Plate::default()));
    let mut frames = frames.collect_vec();
    let box_width = frames
        .iter()
        .map(|frame| frame.bounds.width)
        .max()
        .unwrap_or(0);
    let side = ENTRY_WIDTH + box_width - 1;
    // Besides its text a plate takes six columns for forks, and a column of line on each side.
    let spare = width.saturating_sub(side + 8 + lane_count * LANE_PITCH);
    let setting = Setting::filling(spare.max(NARROWEST_LABELS).max(width / 2));
    let plates = spans
        .iter()
        .map(|span| Plate::new(span.2, setting))
        .collect_vec();

    let mut rows = vec![[0; 2]; spans.len()];
    let (mut ports, mut y) = (ports.iter().peekable(), 0);
    for state in (0..frames.len()).sorted_by_key(|&state| places[state]) {
        let bounds = &mut frames[state].bounds;
        let mut row = y + 1;
        while let Some(port) = ports.next_if(|port| port.state == state) {
            rows[port.span][usize::from(port.enters)] = row;
            row += if port.enters {
                1
            } else {
                plates[port.span].height()
            };
        }
        (bounds.x, bounds.width) = (ENTRY_WIDTH, box_width);
        (bounds.y, bounds.height) = (y, bounds.height.max(row + 1 - y));
        y += bounds.height;
    }

    let first_lane = side + 3 + plates.iter().map(Plate::width).max().unwrap_or(0);
    let wires =
        itertools::izip!(&spans, plates, rows, lanes).map(|(span, plate, [from, to], lane)| {
            let x = lane.map_or(side + 3 + plate.width(), |lane| {
                first_lane + lane * LANE_PITCH
            });
            let path = vec![(side, from), (x, from), (x, to), (side, to)];
            Wire::level(span.0, path, plate, (side + 2, from))
        });
    Sketch {
        frames,
        wires: wires.collect(),
        ..Sketch::default()
    }
    .trimmed()
}

/// Each state's place from the top, chosen to keep arrows short where that is quick.
fn places(scene: &Scene) -> Vec<usize> {
    let count = scene.states.len();
    let is_small = count <= MAX_SEATED_STATES && scene.arrows.len() <= MAX_SEATED_ARROWS;
    match is_small
        .then(|| Usher::new(scene).seatings(count, 1, 1).pop())
        .flatten()
    {
        Some(seating) => seating.seats.iter().map(|seat| seat.0).collect(),
        None => (0..count).collect(),
    }
}

/// One end of an arrow.
struct Port {
    state: usize,
    span: usize,
    enters: bool,
}

/// All ends from top to bottom, ordered so that the arrows of one state nest.
fn ports(spans: &[Span], places: &[usize]) -> Vec<Port> {
    let ends = spans
        .iter()
        .enumerate()
        .flat_map(|(span, &(source, target, _))| {
            [(source, target, false), (target, source, true)].map(|(state, other, enters)| {
                let (here, there) = (places[state], places[other]);
                let place = (
                    here,
                    there.cmp(&here),
                    Reverse(there),
                    enters == (here <= there),
                );
                (
                    place,
                    Port {
                        state,
                        span,
                        enters,
                    },
                )
            })
        });
    ends.sorted_by_key(|end| end.0).map(|end| end.1).collect()
}

/// A lane for each arrow but the loops, with short arrows inside long ones, and the number of lanes.
fn lanes(spans: &[Span], ports: &[Port]) -> (Vec<Option<usize>>, usize) {
    let mut ends = vec![[0; 2]; spans.len()];
    for (place, port) in ports.iter().enumerate() {
        ends[port.span][usize::from(port.enters)] = place;
    }
    let reaches = ends.iter().map(|&[a, b]| (a.min(b), a.max(b))).enumerate();
    let reaches = reaches.filter(|&(span, _)| spans[span].0 != spans[span].1);
    // Each lane holds the reaches of its arrows, from first place to last.
    let mut taken: Vec<BTreeMap<usize, usize>> = Vec::new();
    let mut lanes = vec![None; spans.len()];
    for (span, (first, last)) in reaches.sorted_by_key(|(_, (first, last))| last - first) {
        let is_free = |lane: &BTreeMap<_, _>| {
            lane.range(..last)
                .next_back()
                .is_none_or(|(_, &end)| end < first)
        };
        // Looking only at the outer lanes keeps huge graphs quick.
        let mut near = taken.len().saturating_sub(64)..taken.len();
        let lane = near
            .find(|&lane| is_free(&taken[lane]))
            .unwrap_or(taken.len());
        taken.resize_with(taken.len().max(lane + 1), BTreeMap::new);
        taken[lane].insert(first, last);
        lanes[span] = Some(lane);
    }
    (lanes, taken.len())
}
