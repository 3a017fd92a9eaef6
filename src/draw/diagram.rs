//! What a graph shows, whatever kind of machine it comes from.

use crate::engine::model::{Automaton, Kind, StateId, Transition};

/// Named nodes and labelled edges. Text may hold anything; it is made safe when it is drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagram {
    pub nodes: Vec<Node>,
    /// An edge whose end is not a node is not drawn.
    pub edges: Vec<Edge>,
    /// The columns kept after each name for its [tag](super::Look::tag).
    pub tag_width: usize,
    /// Whether fitting the room matters more than keeping the shape of a tree.
    pub may_be_folded: bool,
    /// A diagram whose places this one takes, node by node of the same name, if it can.
    pub placed_like: Option<std::sync::Arc<Diagram>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub name: String,
    /// A second line: a Moore output, or an overlay such as a group's numeral.
    pub note: Option<String>,
    pub initial: bool,
    pub accepting: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edge {
    pub source: usize,
    pub target: usize,
    pub label: String,
}

/// What to write under a state's name.
pub type Remarks = std::rc::Rc<dyn Fn(StateId) -> Option<String>>;

/// The input of a transition that takes none.
pub const EMPTY_MOVE: &str = "ε";

impl Diagram {
    /// Node `i` is state `i`, and edge `j` is `transitions()[j]`.
    pub fn of(machine: &Automaton) -> Self {
        let unmarked = |state| Node::of(machine, state, false);
        let mut nodes: Vec<_> = machine.states().ids().map(unmarked).collect();
        for state in machine.initial_states() {
            nodes[state.index()].initial = true;
        }
        let edges = machine.transitions().iter().map(|transition| Edge {
            source: transition.source.index(),
            target: transition.target.index(),
            label: transition_label(machine, transition),
        });
        let edges = edges.collect();
        Self::new(nodes, edges)
    }

    pub fn new(nodes: Vec<Node>, edges: Vec<Edge>) -> Self {
        Self {
            nodes,
            edges,
            ..Self::default()
        }
    }

    /// As [`Diagram::of`], with a remark on some states.
    pub fn annotated(machine: &Automaton, remark: &dyn Fn(StateId) -> Option<String>) -> Self {
        let mut diagram = Self::of(machine);
        for (node, state) in diagram.nodes.iter_mut().zip(machine.states().ids()) {
            node.annotate(remark(state));
        }
        diagram
    }

    /// The edges that can be drawn, each with its number.
    pub(super) fn numbered_edges(&self) -> impl Iterator<Item = (usize, &Edge)> + Clone {
        let edges = self.edges.iter().enumerate();
        edges.filter(|(_, edge)| edge.source.max(edge.target) < self.nodes.len())
    }
}

impl Node {
    /// Adds a remark to the note, after the output that may stand there.
    pub(super) fn annotate(&mut self, remark: Option<String>) {
        self.note = self
            .note
            .take()
            .into_iter()
            .chain(remark)
            .reduce(|a, b| a + " " + &b);
    }

    pub(super) fn of(machine: &Automaton, state: StateId, initial: bool) -> Self {
        let output = machine.state_output(state);
        let output = output.filter(|_| machine.kind() == Kind::Moore);
        Self {
            name: machine.states()[state].to_owned(),
            note: output.map(|output| format!("/{}", &machine.outputs()[output])),
            initial,
            accepting: machine.is_accepting(state),
        }
    }
}

/// `a/0` in a Mealy machine, and the input alone where states give the outputs.
pub fn transition_label(machine: &Automaton, transition: &Transition) -> String {
    let input = transition.input;
    let input = input.map_or(EMPTY_MOVE, |input| &machine.inputs()[input]);
    (machine.written_output(transition))
        .map_or(input.to_owned(), |output| format!("{input}/{output}"))
}
