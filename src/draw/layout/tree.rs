//! Trees: from the top down where that fits, else from left to right.

use itertools::{Itertools, izip};

use super::{NARROWEST_LABELS, Room};
use crate::draw::plate::{Plate, Setting};
use crate::draw::scene::{Arrow, Scene};
use crate::draw::sketch::{Bounds, ENTRY_WIDTH, Frame, Sketch, Wire};

pub struct Tree<'a> {
    scene: &'a Scene,
    /// Each state with its depth; a parent comes before its children, and a subtree stays together.
    preorder: Vec<(usize, usize)>,
    /// By state.
    branches: Vec<&'a [Arrow]>,
}

impl<'a> Tree<'a> {
    /// The scene as a tree, if it is one apart from its loops, and is more than a chain.
    pub fn of(scene: &'a Scene) -> Option<Self> {
        let count = scene.states.len();
        let (mut branches, mut has_parent) = (vec![&[][..]; count], vec![false; count]);
        for leaving in scene.arrows.chunk_by(|a, b| a.source == b.source) {
            branches[leaving[0].source] = leaving;
        }
        if scene
            .arrows
            .iter()
            .any(|arrow| std::mem::replace(&mut has_parent[arrow.target], true))
        {
            return None;
        }
        let root = has_parent.iter().position(|&has| !has)?;
        let (mut preorder, mut pending) = (Vec::new(), vec![(root, 0)]);
        while let Some((state, depth)) = pending.pop() {
            preorder.push((state, depth));
            pending.extend(
                branches[state]
                    .iter()
                    .rev()
                    .map(|arrow| (arrow.target, depth + 1)),
            );
        }
        let forks = branches.iter().any(|leaving| leaving.len() > 1);
        let enters_at_root = scene
            .states
            .iter()
            .positions(|state| state.initial)
            .all(|state| state == root);
        (forks && enters_at_root && preorder.len() == count).then_some(Self {
            scene,
            preorder,
            branches,
        })
    }

    pub fn lay_out(&self, room: Room) -> Sketch<'a> {
        let outline = self.outline(room.width);
        let is_no_worse = |hanging: &Sketch| room.holds(hanging) || !room.holds(&outline);
        self.hanging(room.width)
            .filter(is_no_worse)
            .unwrap_or(outline)
    }

    fn frames(&self, setting: Setting) -> Vec<Frame<'a>> {
        let frames = self
            .scene
            .states
            .iter()
            .zip(&self.branches)
            .map(|(state, branches)| {
                let mut frame = Frame::new(
                    state,
                    Plate::new(&state.loops, Setting { pack: 0, ..setting }),
                );
                // Each branch may need a port of its own in the lower side.
                frame.bounds.width = frame.bounds.width.max(2 * branches.len() + 1);
                frame
            });
        frames.collect()
    }

    /// The largest `size` of a state at each depth.
    fn by_depth(&self, size: impl Fn(usize) -> usize) -> Vec<usize> {
        let mut largest = Vec::new();
        for &(state, depth) in &self.preorder {
            largest.resize(largest.len().max(depth + 1), 0);
            largest[depth] = size(state).max(largest[depth]);
        }
        largest
    }

    fn plates(&self, state: usize, setting: Setting) -> impl Iterator<Item = Plate<'a>> {
        self.branches[state]
            .iter()
            .map(move |arrow| Plate::new(&arrow.labels, setting))
    }

    /// The root at the top and each parent over the middle of its children, if `width` allows.
    fn hanging(&self, width: usize) -> Option<Sketch<'a>> {
        let setting = Setting {
            pack: 0,
            ..Setting::filling(usize::MAX)
        };
        let mut frames = self.frames(setting);
        let widest = frames.iter().map(|frame| frame.bounds.width).max()?;
        let leaves = self
            .preorder
            .iter()
            .filter(|(state, _)| self.branches[*state].is_empty());
        let least_pitch = (widest + 1).max(self.scene.widest_label() + 4);
        let pitch = ((width + 1) / leaves.clone().count()).min(least_pitch + 3);
        let mut plates = (0..frames.len()).flat_map(|state| self.plates(state, setting));
        if pitch < least_pitch || !plates.all(|plate| plate.can_stand_upright()) {
            return None;
        }
        let mut middles = vec![0; frames.len()];
        for (place, &(leaf, _)) in leaves.enumerate() {
            middles[leaf] = ENTRY_WIDTH + place * pitch + pitch / 2;
        }
        for &(state, _) in self.preorder.iter().rev() {
            let children = self.branches[state]
                .iter()
                .map(|arrow| middles[arrow.target]);
            if let Some((first, last)) = children.minmax().into_option() {
                middles[state] = first.midpoint(last);
            }
        }
        // The column where each branch leaves its parent, and the track on which it runs aside.
        let forks = |state: usize| {
            let (count, middles) = (self.branches[state].len(), &middles);
            self.branches[state]
                .iter()
                .enumerate()
                .map(move |(index, arrow)| {
                    let (port, child) = (
                        middles[state] + 2 * index + 1 - count,
                        middles[arrow.target],
                    );
                    let track = if child < port {
                        index + 1
                    } else {
                        count - index
                    };
                    (port, (port.abs_diff(child) > 1).then_some(track))
                })
        };
        let heights = self.by_depth(|state| frames[state].bounds.height);
        let tracks =
            self.by_depth(|state| forks(state).filter_map(|fork| fork.1).fold(1, usize::max));
        let label_rows = self.by_depth(|state| {
            self.plates(state, setting)
                .map(|plate| plate.height())
                .max()
                .unwrap_or(0)
        });
        let tops = starts(
            0,
            izip!(&heights, &tracks, &label_rows).map(|(a, b, c)| a + b + c + 1),
        );
        let mut wires = Vec::new();
        for &(state, depth) in &self.preorder {
            let (x, y) = (middles[state] - widest / 2, tops[depth]);
            frames[state].bounds = Bounds {
                x,
                y,
                width: widest,
                height: heights[depth],
            };
            let bottom = frames[state].bounds.bottom();
            for (arrow, (port, track), plate) in izip!(
                self.branches[state],
                forks(state),
                self.plates(state, setting)
            ) {
                let x = if track.is_some() {
                    middles[arrow.target]
                } else {
                    port
                };
                let mut path = vec![(port, bottom)];
                path.extend(
                    track
                        .into_iter()
                        .flat_map(|track| [(port, bottom + track), (x, bottom + track)]),
                );
                path.push((x, tops[depth + 1]));
                let plate_at = (x - plate.text_width / 2, bottom + tracks[depth] + 1);
                wires.push(Wire {
                    source: state,
                    path,
                    plate,
                    plate_at,
                    upright: true,
                });
            }
        }
        let sketch = Sketch {
            frames,
            wires,
            ..Sketch::default()
        }
        .trimmed();
        (sketch.extent().width <= width).then_some(sketch)
    }

    /// The root at the left, each first child level with its parent, and the others below.
    fn outline(&self, width: usize) -> Sketch<'a> {
        let depth = self
            .preorder
            .iter()
            .map(|&(_, depth)| depth)
            .max()
            .unwrap_or(0);
        let setting = Setting::filling((width / (depth + 1)).max(NARROWEST_LABELS));
        let mut frames = self.frames(setting);
        let widths = self.by_depth(|state| frames[state].bounds.width);
        let gaps = self.by_depth(|state| {
            self.plates(state, setting)
                .map(|plate| plate.width() + 3)
                .max()
                .unwrap_or(0)
        });
        let lefts = starts(
            ENTRY_WIDTH,
            widths.iter().zip(gaps).map(|(width, gap)| width + gap),
        );
        let mut label_rows = vec![0; frames.len()];
        for (_, target, labels) in self.scene.spans() {
            label_rows[target] = Plate::new(labels, setting).height();
        }
        let (mut y, mut floor, mut depth_before) = (0, 0, 0);
        for &(state, depth) in &self.preorder {
            if depth <= std::mem::replace(&mut depth_before, depth) {
                y = floor;
            }
            let bounds = &mut frames[state].bounds;
            *bounds = Bounds {
                x: lefts[depth],
                y,
                width: widths[depth],
                ..*bounds
            };
            floor = floor.max(y + bounds.height.max(label_rows[state] + 1));
        }
        let mut wires = Vec::new();
        for (state, branches) in self.branches.iter().enumerate() {
            let from = frames[state].bounds;
            for (index, (arrow, plate)) in
                branches.iter().zip(self.plates(state, setting)).enumerate()
            {
                let to = frames[arrow.target].bounds;
                let y = to.y + 1;
                let path = match index {
                    0 => vec![(from.right(), y), (to.x, y)],
                    _ => {
                        let x = from.x + from.width / 2 + branches.len() - 2 * index;
                        vec![(x, from.bottom()), (x, y), (to.x, y)]
                    }
                };
                wires.push(Wire::level(state, path, plate, (from.right() + 2, y)));
            }
        }
        Sketch {
            frames,
            wires,
            ..Sketch::default()
        }
        .trimmed()
    }
}

/// Where each of a row of things starts.
fn starts(first: usize, sizes: impl Iterator<Item = usize>) -> Vec<usize> {
    sizes
        .scan(first, |next, size| {
            Some(std::mem::replace(next, *next + size))
        })
        .collect()
}
