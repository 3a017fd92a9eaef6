//! A graph in the places of another, so that a reader sees only what differs.

use itertools::Itertools;

use super::wiring::Plan;
use super::{Medium, Room};
use crate::draw::plate::{Plate, Setting};
use crate::draw::scene::{Label, Scene};
use crate::draw::sketch::{Frame, Point, Sketch, Wire};

/// What a board has left of a sketch and above it: its rim, and a cell beside a box.
const RIM: Point = (2, 1);
const ROUNDS: usize = 12;

/// Puts each state in the box that has its name in `model`, and leaves each arrow that is the same
/// there on its way. `None` if a state has no such box, or the other arrows find no room.
pub fn lay_out<'a>(
    scene: &'a Scene,
    model: &Sketch,
    room: Room,
    medium: Medium,
) -> Option<Sketch<'a>> {
    let seat = |name: &String| {
        model
            .frames
            .iter()
            .position(|frame| frame.state.title[0] == *name)
    };
    let seats: Vec<_> = scene
        .states
        .iter()
        .map(|state| seat(&state.title[0]))
        .collect::<Option<_>>()?;
    let setting = model
        .wires
        .first()
        .map_or(Setting::filling(24), |wire| wire.plate.setting);
    let (mut frames, mut spans) = (Vec::new(), scene.spans().collect_vec());
    for (index, (state, &seat)) in scene.states.iter().zip(&seats).enumerate() {
        let old = &model.frames[seat];
        let holding = |loops| {
            let needed = Frame::new(state, loops);
            let fits = needed.bounds.width <= old.bounds.width
                && needed.bounds.height <= old.bounds.height;
            (fits && state.initial == old.state.initial).then_some(Frame {
                bounds: old.bounds,
                ..needed
            })
        };
        let settings = [old.loops.setting, Setting::filling(old.bounds.width - 3)];
        let lists_loops = medium != Medium::Slide || old.loops.height() > 0;
        let mut listed = settings
            .into_iter()
            .filter(|_| lists_loops)
            .filter_map(|setting| holding(Plate::new(&state.loops, setting)));
        frames.push(listed.next().or_else(|| {
            spans.extend((!state.loops.is_empty()).then_some((index, index, &state.loops[..])));
            holding(Plate::default())
        })?);
    }

    let same_wire = |source: usize, target: usize, labels: &'a [Label]| {
        let leaving = model
            .wires
            .iter()
            .filter(|wire| wire.source == seats[source]);
        let enters = |wire: &&Wire| {
            wire.path
                .last()
                .is_some_and(|&(x, y)| frames[target].bounds.contains(x, y))
        };
        leaving.filter(enters).find_map(|wire| {
            let plate = Plate::new(labels, wire.plate.setting);
            let is_alike =
                (plate.width(), plate.height()) == (wire.plate.width(), wire.plate.height());
            is_alike.then(|| Wire {
                source,
                plate,
                path: wire.path.clone(),
                plate_at: wire.plate_at,
                upright: wire.upright,
            })
        })
    };
    let (width, height) = model.size();
    let grown = (
        room.width.clamp(width, width + 12),
        room.height.clamp(height, height + 4),
    );
    let tries = [
        (true, (width, height)),
        (true, grown),
        (false, (width, height)),
        (false, grown),
    ];
    tries.into_iter().find_map(|(keeps_wires, size)| {
        let (mut wires, mut arrows) = (Vec::new(), Vec::new());
        for &(source, target, labels) in &spans {
            match same_wire(source, target, labels).filter(|_| keeps_wires) {
                Some(wire) => wires.push(wire),
                None => arrows.push((source, target, Plate::new(labels, setting))),
            }
        }
        let kept = Sketch {
            frames: frames.clone(),
            wires,
            ..Sketch::default()
        };
        let kept = kept.moved(|(x, y)| (x + RIM.0, y + RIM.1));
        let mut plan = Plan::new(size.0 + RIM.0 + 1, size.1 + RIM.1 + 1, kept.frames, arrows)
            .around(kept.wires, RIM.0);
        let mut router = Default::default();
        let (sketch, _) = (0..ROUNDS).find_map(|_| plan.wire(&mut router, usize::MAX).ok())?;
        Some(Sketch {
            least_size: (width, height),
            ..sketch.moved(|(x, y)| (x - RIM.0, y - RIM.1))
        })
    })
}
