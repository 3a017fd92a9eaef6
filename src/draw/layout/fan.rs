//! One tall box, with a straight arrow to or from each of its neighbours.

use itertools::Itertools;

use super::{NARROWEST_LABELS, Room};
use crate::draw::plate::{Plate, Setting};
use crate::draw::scene::{Scene, Span};
use crate::draw::sketch::{Bounds, ENTRY_WIDTH, Frame, Sketch, Wire};

/// The state that every arrow of the scene leaves or enters.
pub const CENTRE: usize = 0;

/// States that only lead to the centre stand on its left, if the room is wide enough.
pub fn lay_out(scene: &Scene, room: Room) -> Sketch<'_> {
    let mut arrows = vec![Vec::new(); scene.states.len()];
    for span in scene.spans() {
        arrows[span.0.max(span.1)].push(span);
    }
    let boxes = scene.states.iter().map(|state| state.title_width() + 4);
    let widest_box = boxes.max().unwrap_or(0);
    // Besides its text an arrow takes six columns for forks and three for its ends.
    let label_room = |sides: usize| {
        room.width
            .saturating_sub((sides + 1) * widest_box + 2 * ENTRY_WIDTH)
            / sides
    };
    let label_room = |sides| label_room(sides).saturating_sub(9);
    if scene.widest_label() <= label_room(2) {
        let both_sides = Fan::new(scene, label_room(2)).sketch(&arrows, true);
        if both_sides.extent().width <= room.width {
            return both_sides;
        }
    }
    Fan::new(scene, label_room(1).max(NARROWEST_LABELS)).sketch(&arrows, false)
}

struct Fan<'a> {
    scene: &'a Scene,
    setting: Setting,
    frames: Vec<Frame<'a>>,
    /// Each arrow's ends, its labels and its row.
    arrows: Vec<(usize, usize, Plate<'a>, usize)>,
}

impl<'a> Fan<'a> {
    fn new(scene: &'a Scene, label_room: usize) -> Self {
        let frames = scene
            .states
            .iter()
            .map(|state| Frame::new(state, Plate::default()));
        let setting = Setting::filling(label_room);
        Self {
            scene,
            setting,
            frames: frames.collect(),
            arrows: Vec::new(),
        }
    }

    /// Stacks neighbours from row `y` down. Gives the widths of their boxes and arrows, and the next row.
    fn stack(
        &mut self,
        states: &[usize],
        arrows: &[Vec<Span<'a>>],
        mut y: usize,
        on_left: bool,
    ) -> (usize, usize, usize) {
        let (mut boxes, mut gap) = (0, 0);
        for &state in states {
            let has_entry = self.scene.states[if on_left { CENTRE } else { state }].initial;
            let mut row = y + 1 + usize::from(has_entry && (y == 0 || !on_left));
            let bounds = &mut self.frames[state].bounds;
            bounds.y = y;
            for &(source, target, labels) in &arrows[state] {
                let plate = Plate::new(labels, self.setting);
                bounds.height = bounds.height.max(row + 2 - y);
                gap = gap.max(plate.width() + 3);
                let next = row + plate.height();
                self.arrows
                    .push((source, target, plate, std::mem::replace(&mut row, next)));
            }
            boxes = boxes.max(bounds.width);
            y = row.max(y + bounds.height);
        }
        (boxes, gap, y)
    }

    fn sketch(mut self, arrows: &[Vec<Span<'a>>], both_sides: bool) -> Sketch<'a> {
        let only_enters =
            |state: &usize| both_sides && arrows[*state].iter().all(|span| span.1 == CENTRE);
        let (left, mut right): (Vec<_>, Vec<_>) = (CENTRE + 1..arrows.len()).partition(only_enters);
        let leaves = |state: &usize| arrows[*state].iter().any(|span| span.0 == CENTRE);
        right.sort_by_key(|state| !leaves(state));
        let (targets, sources) = right.split_at(right.partition_point(leaves));
        // The ways on come first, because a low pane shows only the top.
        let (left_boxes, left_gap, _) = self.stack(&left, arrows, 0, true);
        let (target_boxes, target_gap, top) = self.stack(targets, arrows, 0, false);
        let loops = Plate::new(&self.scene.states[CENTRE].loops, self.setting);
        let loop_rows = (loops.height() > 0).then(|| (top.max(1), top.max(1) + loops.height()));
        let below = loop_rows.map_or(top, |(_, back)| back + 1);
        let (source_boxes, source_gap, _) = self.stack(sources, arrows, below, false);
        let (right_boxes, right_gap) = (target_boxes.max(source_boxes), target_gap.max(source_gap));

        let rows = self.arrows.iter().map(|arrow| arrow.3);
        let last_row = rows.chain(loop_rows.map(|rows| rows.1)).fold(0, usize::max);
        let centre = &mut self.frames[CENTRE].bounds;
        centre.x = ENTRY_WIDTH + left_boxes + left_gap;
        centre.height = centre.height.max(last_row + 2);
        let centre = *centre;
        for (states, x, width) in [
            (left, ENTRY_WIDTH, left_boxes),
            (right, centre.right() + 1 + right_gap, right_boxes),
        ] {
            for state in states {
                let bounds = &mut self.frames[state].bounds;
                *bounds = Bounds {
                    x,
                    width,
                    ..*bounds
                };
            }
        }
        let wires = self.arrows.into_iter().map(|(source, target, plate, y)| {
            let (from, to) = (self.frames[source].bounds, self.frames[target].bounds);
            let (start, end) = if from.x < to.x {
                (from.right(), to.x)
            } else {
                (from.x, to.right())
            };
            let x = if start < end { start + 2 } else { end + 3 };
            Wire::level(source, vec![(start, y), (end, y)], plate, (x, y))
        });
        let mut wires = wires.collect_vec();
        if let Some((out, back)) = loop_rows {
            let (side, turn) = (centre.right(), centre.right() + 3 + loops.width());
            let path = vec![(side, out), (turn, out), (turn, back), (side, back)];
            wires.push(Wire::level(CENTRE, path, loops, (side + 2, out)));
        }
        Sketch {
            frames: self.frames,
            wires,
            ..Sketch::default()
        }
        .trimmed()
    }
}
