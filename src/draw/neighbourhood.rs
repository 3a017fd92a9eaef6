//! One state with its neighbours.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::layout::Room;
use super::layout::fan::{self, CENTRE};
use super::scene::{Link, Scene, State};
use super::{Diagram, Fit, Node, Picture, transition_label};
use crate::engine::model::{Automaton, StateId};

/// One state, with the transitions that leave and enter it. Nodes and edges are numbered as in
/// [`Diagram::of`] the whole machine.
pub fn neighbourhood(machine: &Automaton, state: StateId, fit: Fit) -> Picture {
    annotated_neighbourhood(machine, state, &|_| None, fit)
}

/// As [`neighbourhood`], with a remark on some states.
pub fn annotated_neighbourhood(
    machine: &Automaton,
    state: StateId,
    remark: &dyn Fn(StateId) -> Option<String>,
    fit: Fit,
) -> Picture {
    let all = machine.transitions();
    let ends = all.iter().map(|t| (t.source.index(), t.target.index()));
    let node = |index| {
        let state = StateId::new(index);
        let mut node = Node::of(machine, state, machine.initial_states().contains(&state));
        node.annotate(remark(state));
        node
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

/// A box and an arrow count what is left out past these numbers.
const MAX_LEAVING: usize = 400;
const MAX_ENTERING: usize = 100;
/// So many of the states that only lead here are shown, however low the room.
const FEWEST_SOURCES: usize = 3;
const MOST_SOURCES: usize = 12;

/// An edge's number, and its source and target.
type Ends = (usize, (usize, usize));

fn around(
    centre: usize,
    edges: impl Iterator<Item = Ends>,
    node: impl Fn(usize) -> Node,
    label: impl Fn(usize) -> String,
    fit: Fit,
) -> Picture {
    let touching = edges.filter(|&(_, (source, target))| source == centre || target == centre);
    let (mut shown, mut entering): (Vec<_>, Vec<_>) = touching.partition(|edge| edge.1.0 == centre);
    let hidden_leaving = shown.split_off(shown.len().min(MAX_LEAVING));
    let targets = shown.iter().map(|edge| edge.1.1);
    let mut nodes = std::iter::once(centre)
        .chain(targets)
        .unique()
        .collect_vec();

    let is_target: FxHashSet<usize> = nodes.iter().copied().collect();
    let most_nodes = nodes.len()
        + (fit.height / 3)
            .saturating_sub(1)
            .clamp(FEWEST_SOURCES, MOST_SOURCES);
    let (most_edges, first_source) = (shown.len() + MAX_ENTERING, nodes.len());
    entering.retain(|&edge| {
        let source = edge.1.0;
        let is_known = || is_target.contains(&source) || nodes[first_source..].contains(&source);
        if shown.len() == most_edges || nodes.len() == most_nodes && !is_known() {
            return true;
        }
        if !is_known() {
            nodes.push(source);
        }
        shown.push(edge);
        false
    });

    let place = |node| {
        nodes
            .iter()
            .position(|&known| known == node)
            .unwrap_or(CENTRE)
    };
    let links = shown
        .iter()
        .map(|&(edge, (source, target))| (place(source), place(target), Some(edge), label(edge)));
    let mut links = links.collect_vec();
    let states = nodes
        .iter()
        .map(|&number| State::new(Some(number), &node(number), fit.charset));
    let mut states = states.collect_vec();
    for (hidden, leaves) in [(hidden_leaving.len(), true), (entering.len(), false)] {
        if hidden > 0 {
            let rest = Node {
                name: "...".to_owned(),
                ..Node::default()
            };
            let (source, target) = if leaves {
                (CENTRE, states.len())
            } else {
                (states.len(), CENTRE)
            };
            links.push((source, target, None, format!("{hidden} more")));
            states.push(State::new(None, &rest, fit.charset));
        }
    }
    let links = links.iter().map(|&(source, target, edge, ref label)| Link {
        source,
        target,
        edge,
        label,
    });
    let scene = Scene::new(states, links, fit.charset);
    Picture::of(&fan::lay_out(&scene, Room::of(fit)), fit.charset)
}
