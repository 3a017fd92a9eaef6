//! Choosing where boxes and arrows go.

mod column;

use super::scene::{Link, Scene, State};
use super::{Charset, Diagram, Picture};

/// The room that a picture should fit. It guides the layout, and never crops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fit {
    pub width: usize,
    pub height: usize,
    pub charset: Charset,
}

/// [`graph`] refuses more nodes and edges together than this.
const MAX_PARTS: usize = 5000;

/// Whether the whole graph is worth showing, or only one state with its neighbours.
pub fn graph_is_practical(states: usize, transitions: usize) -> bool {
    states <= 30 && transitions <= 1500
}

/// The whole diagram, or a line that says that it is too large to draw.
pub fn graph(diagram: &Diagram, fit: Fit) -> Picture {
    let (states, transitions) = (diagram.nodes.len(), diagram.edges.len());
    if states + transitions > MAX_PARTS {
        let size = format!("{states} states and {transitions} transitions");
        return Picture::note(&format!("Too large to draw whole: {size}."));
    }
    let states = diagram.nodes.iter().enumerate();
    let states = states.map(|(number, node)| State::new(Some(number), node, fit.charset));
    let links = diagram.numbered_edges().map(|(number, edge)| Link {
        source: edge.source,
        target: edge.target,
        edge: number,
        label: &edge.label,
    });
    draw(&Scene::new(states.collect(), links, fit.charset), fit)
}

pub(super) fn draw(scene: &Scene, fit: Fit) -> Picture {
    Picture::of(&column::lay_out(scene, fit.width / 2), scene.charset)
}
