//! Choosing where boxes and arrows go.

mod board;
mod column;
pub(super) mod fan;
mod grid;
mod rewiring;
mod route;
mod seating;
mod spacing;
mod tree;
mod wiring;

use super::scene::Scene;
use super::sketch::Sketch;
use super::{Charset, Diagram, Picture};
use tree::Tree;

/// The room that a picture should fit. It guides the layout, and never crops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fit {
    pub width: usize,
    pub height: usize,
    pub charset: Charset,
}

#[derive(Clone, Copy)]
pub(super) struct Room {
    pub width: usize,
    pub height: usize,
}

impl Room {
    pub fn of(fit: Fit) -> Self {
        // No layout wants more, and sums of such sizes cannot overflow.
        let (width, height) = (fit.width.min(1000), fit.height.min(UNLIMITED));
        Self { width, height }
    }

    fn holds(self, sketch: &Sketch) -> bool {
        let extent = sketch.extent();
        extent.width <= self.width && extent.height <= self.height
    }
}

/// What a layout is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Medium {
    /// Room and time are short: loops are listed inside their boxes.
    Terminal,
    /// Loops get wires, and the search for a good layout goes on longer.
    Slide,
    /// As the terminal, but one of thousands, so the search stops sooner.
    Handout,
}

/// More rows than any routed layout takes.
pub(super) const UNLIMITED: usize = 1000;
/// Labels are not wrapped to fewer columns than this, however narrow the room.
const NARROWEST_LABELS: usize = 20;
/// The most nodes and edges together that are drawn.
const MAX_PARTS: usize = 10_000;

/// Whether the whole graph is worth showing, or only one state with its neighbours.
pub fn graph_is_practical(states: usize, transitions: usize) -> bool {
    let may_be_tree = transitions < states && states <= 1000;
    may_be_tree || states <= 30 && transitions <= 1500
}

/// The whole diagram, or a line that says that it is too large to draw.
pub fn graph(diagram: &Diagram, fit: Fit) -> Picture {
    match refusal(diagram) {
        Some(reason) => Picture::note(&reason),
        None => with_sketch(
            diagram,
            fit.charset,
            Room::of(fit),
            Medium::Terminal,
            |sketch| Picture::of(sketch, fit.charset),
        ),
    }
}

/// Why a diagram is not drawn whole, if it is not.
pub fn refusal(diagram: &Diagram) -> Option<String> {
    let (states, transitions) = (diagram.nodes.len(), diagram.edges.len());
    let reason =
        || format!("Too large to draw whole: {states} states and {transitions} transitions.");
    (states + transitions > MAX_PARTS).then(reason)
}

/// Lays a diagram out for `draw`, in the places of its model if it has one and they serve.
pub(super) fn with_sketch<T>(
    diagram: &Diagram,
    charset: Charset,
    room: Room,
    medium: Medium,
    draw: impl FnOnce(&Sketch) -> T,
) -> T {
    let scene = Scene::of(diagram, charset);
    let like = diagram
        .placed_like
        .as_ref()
        .filter(|model| refusal(model).is_none());
    let placed = like.and_then(|model| {
        let model = Scene::of(model, charset);
        rewiring::lay_out(&scene, &lay_out(&model, room, medium), room, medium)
    });
    let sketch = placed.unwrap_or_else(|| lay_out(&scene, room, medium));
    let folded = (diagram.may_be_folded && !room.holds(&sketch))
        .then(|| grid::lay_out(&scene, room, medium));
    draw(&folded.flatten().unwrap_or(sketch))
}

/// The best layout that fits. Failing that, one that needs panning only up and down.
fn lay_out(scene: &Scene, room: Room, medium: Medium) -> Sketch<'_> {
    if scene.states.is_empty() {
        return Sketch::default();
    }
    if let Some(tree) = Tree::of(scene) {
        let sketch = tree.lay_out(room);
        if room.holds(&sketch) || scene.loops().next().is_none() {
            return sketch;
        }
    }
    if let Some(sketch) = grid::lay_out(scene, room, medium) {
        return sketch;
    }
    let column = column::lay_out(scene, room.width);
    if room.holds(&column) || room.height == UNLIMITED {
        return column;
    }
    let tall = Room {
        height: column.extent().height.min(UNLIMITED),
        ..room
    };
    grid::lay_out(scene, tall, medium).unwrap_or(column)
}
