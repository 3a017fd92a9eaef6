//! One state with its neighbours.

use itertools::Itertools;

use super::scene::{Link, Scene, State};
use super::{Diagram, Fit, Node, Picture, layout, transition_label};
use crate::engine::model::{Automaton, StateId};

/// One state, with the transitions that leave and enter it. Nodes and edges are numbered as in
/// [`Diagram::of`] the whole machine.
pub fn neighbourhood(machine: &Automaton, state: StateId, fit: Fit) -> Picture {
    let all = machine.transitions();
    let ends = all.iter().map(|t| (t.source.index(), t.target.index()));
    let node = |index| {
        let state = StateId::new(index);
        Node::of(machine, state, machine.initial_states().contains(&state))
    };
    around(
        state.index(),
        ends.enumerate(),
        node,
        |edge| transition_label(machine, &all[edge]),
        fit,
    )
}

impl Diagram {
    /// As [`neighbourhood`], and empty if there is no such node.
    pub fn neighbourhood(&self, node: usize, fit: Fit) -> Picture {
        if node >= self.nodes.len() {
            return Picture::default();
        }
        let ends = self
            .numbered_edges()
            .map(|(number, edge)| (number, (edge.source, edge.target)));
        around(
            node,
            ends,
            |node| self.nodes[node].clone(),
            |edge| self.edges[edge].label.clone(),
            fit,
        )
    }
}

fn around(
    centre: usize,
    edges: impl Iterator<Item = (usize, (usize, usize))> + Clone,
    node: impl Fn(usize) -> Node,
    label: impl Fn(usize) -> String,
    fit: Fit,
) -> Picture {
    let leaving = edges.clone().filter(|(_, ends)| ends.0 == centre);
    let entering = edges.filter(|(_, ends)| ends.0 != centre && ends.1 == centre);
    let edges = leaving
        .chain(entering.take(40))
        .map(|(e, ends)| (e, ends, label(e)))
        .collect_vec();
    let shown = edges.iter().flat_map(|(_, ends, _)| [ends.0, ends.1]);
    let shown = std::iter::once(centre).chain(shown).unique().collect_vec();
    let place = |node| shown.iter().position(|&shown| shown == node).unwrap_or(0);
    let states = shown
        .iter()
        .map(|&n| State::new(Some(n), &node(n), fit.charset));
    let links = edges.iter().map(|(edge, ends, label)| Link {
        source: place(ends.0),
        target: place(ends.1),
        edge: *edge,
        label,
    });
    layout::draw(&Scene::new(states.collect(), links, fit.charset), fit)
}
