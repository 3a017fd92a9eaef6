//! States one below another, with every label beside its source.

use crate::draw::scene::{Rows, Scene};
use crate::draw::sketch::{Bounds, ENTRY_WIDTH, Frame, Sketch, Wire};

pub fn lay_out(scene: &Scene, limit: usize) -> Sketch<'_> {
    let loops = scene.states.iter().enumerate();
    let loops = loops.map(|(at, state)| (at, at, &state.loops));
    let arrows = scene.arrows.iter().map(|a| (a.source, a.target, &a.labels));
    let arrows = loops.chain(arrows).filter(|arrow| !arrow.2.is_empty());
    let arrows: Vec<_> = arrows
        .map(|(s, t, l)| (s, t, Rows::new(l, limit)))
        .collect();
    let mut used = vec![0; scene.states.len()];
    let mut take = |state: usize, rows| {
        used[state] += rows;
        used[state] - rows + 1
    };
    let ports = arrows
        .iter()
        .map(|(s, t, rows)| (take(*s, rows.height()), take(*t, 1)));
    let ports: Vec<_> = ports.collect();
    let width = scene
        .states
        .iter()
        .map(|s| s.title_width())
        .max()
        .unwrap_or(0)
        + 4;
    let (mut sketch, x, mut y) = (Sketch::default(), ENTRY_WIDTH, 0);
    for (state, rows) in scene.states.iter().zip(used) {
        let height = rows.max(state.title.len()) + 2;
        let (bounds, loops) = (
            Bounds {
                x,
                y,
                width,
                height,
            },
            Rows::default(),
        );
        sketch.frames.push(Frame {
            state,
            bounds,
            loops,
        });
        y += height;
    }
    let side = x + width - 1;
    let first_lane = side + 3 + arrows.iter().map(|a| a.2.plate_width()).max().unwrap_or(0);
    let mut lanes: Vec<Vec<(usize, usize)>> = Vec::new();
    for ((source, target, labels), (from, to)) in arrows.into_iter().zip(ports) {
        let (from, to) = (
            sketch.frames[source].bounds.y + from,
            sketch.frames[target].bounds.y + to,
        );
        let span = (from.min(to), from.max(to));
        let free = lanes
            .iter()
            .position(|l| l.iter().all(|o| o.1 < span.0 || span.1 < o.0));
        let lane = free.unwrap_or(lanes.len());
        lanes.resize(lanes.len().max(lane + 1), Vec::new());
        lanes[lane].push(span);
        let x = first_lane + 2 * lane;
        let path = vec![(side, from), (x, from), (x, to), (side, to)];
        sketch.wires.push(Wire {
            source,
            path,
            labels,
            plate: (side + 2, from),
            padded: true,
        });
    }
    sketch
}
