//! What a suite shows about any implementation that passes it.
//!
//! The graph starts as the test tree. Some nodes are *named*: they stand for different states of
//! the implementation. Merging two nodes says that they are one state, so their successors are
//! merged too. Every node that is not named has one way in, so those nodes hang as trees.

use super::reference::Reference;
use super::sieve::Answers;
use super::{NodeId, TestTree};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, OutputId, StateId, Step, id_type};

id_type!(
    /// A place in [`Graph::edges`].
    EdgeId
);

#[derive(Clone, Copy)]
struct Node {
    merged_into: Option<NodeId>,
    first_edge: Option<EdgeId>,
    name: Option<StateId>,
    colour: StateId,
}

#[derive(Clone, Copy)]
struct Edge {
    input: InputId,
    output: OutputId,
    target: NodeId,
    next: Option<EdgeId>,
}

enum Undo {
    Merge(NodeId),
    Edge(NodeId),
    Name,
}

/// A moment that the graph can go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

pub(super) struct Graph<'a> {
    pub reference: &'a Reference,
    width: usize,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The node of each name.
    named: Vec<NodeId>,
    /// The edges of the named nodes again, as a table.
    rows: Vec<Option<EdgeId>>,
    log: Vec<Undo>,
    pairs: Vec<(NodeId, NodeId)>,
    /// The transitions of named nodes that the last merge added something to.
    pub touched: Vec<(StateId, InputId)>,
}

impl<'a> Graph<'a> {
    /// The nodes keep their ids. Inputs that the reference does not define are left out.
    pub fn of(
        reference: &'a Reference,
        suite: &TestTree,
        budget: &mut Budget,
    ) -> Result<Self, GaveUp> {
        budget.hold(suite.node_count() * (size_of::<Node>() + size_of::<Edge>()))?;
        budget.spend(2 * suite.node_count())?;
        let mut graph = Self {
            reference,
            width: reference.machine.inputs().len(),
            nodes: Vec::with_capacity(suite.node_count()),
            edges: Vec::with_capacity(suite.node_count()),
            named: Vec::new(),
            rows: Vec::new(),
            log: Vec::new(),
            pairs: Vec::new(),
            touched: Vec::new(),
        };
        let colours = suite.states(&reference.machine);
        for (node, colour) in suite.nodes().zip(&colours) {
            graph.add_node(colour.unwrap_or_default());
            if let Some((parent, input)) = suite.parent(node)
                && let Some(source) = colours[parent.index()]
                && let Some(step) = reference.machine.step(source, input)
            {
                graph.connect(parent, input, step.output, node);
                graph.settle();
            }
        }
        Ok(graph)
    }

    pub fn add_node(&mut self, colour: StateId) -> NodeId {
        self.nodes.push(Node {
            merged_into: None,
            first_edge: None,
            name: None,
            colour,
        });
        NodeId::new(self.nodes.len() - 1)
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Adds an edge on an input that `node` has none for.
    pub fn connect(&mut self, node: NodeId, input: InputId, output: OutputId, target: NodeId) {
        let edge = Some(EdgeId::new(self.edges.len()));
        let source = &mut self.nodes[node.index()];
        self.edges.push(Edge {
            input,
            output,
            target,
            next: std::mem::replace(&mut source.first_edge, edge),
        });
        if let Some(name) = source.name {
            self.rows[name.index() * self.width + input.index()] = edge;
        }
        self.log.push(Undo::Edge(node));
    }

    /// Gives `node` the next name.
    pub fn add_name(&mut self, node: NodeId) {
        self.nodes[node.index()].name = Some(StateId::new(self.named.len()));
        self.named.push(node);
        let start = self.rows.len();
        self.rows.resize(start + self.width, None);
        let mut next = self.nodes[node.index()].first_edge;
        while let Some(edge) = next.map(|edge| self.edges[edge.index()]) {
            self.rows[start + edge.input.index()] = next;
            next = edge.next;
        }
        self.log.push(Undo::Name);
    }

    pub fn named(&self) -> &[NodeId] {
        &self.named
    }

    #[inline]
    pub fn name(&self, node: NodeId) -> Option<StateId> {
        self.nodes[node.index()].name
    }

    #[inline]
    pub fn colour(&self, node: NodeId) -> StateId {
        self.nodes[node.index()].colour
    }

    /// The node that stands for `node` after the merges so far.
    #[inline]
    pub fn current(&self, mut node: NodeId) -> NodeId {
        while let Some(next) = self.nodes[node.index()].merged_into {
            node = next;
        }
        node
    }

    fn edges_of(&self, node: NodeId) -> impl Iterator<Item = &Edge> {
        let edge = |id: Option<EdgeId>| id.map(|id| &self.edges[id.index()]);
        std::iter::successors(edge(self.nodes[node.index()].first_edge), move |last| {
            edge(last.next)
        })
    }

    /// The edge of a current node on `input`.
    #[inline]
    pub fn step(&self, node: NodeId, input: InputId) -> Option<(OutputId, NodeId)> {
        let edge = match self.name(node) {
            Some(name) => {
                let edge = self.rows[name.index() * self.width + input.index()]?;
                &self.edges[edge.index()]
            }
            None => self.edges_of(node).find(|edge| edge.input == input)?,
        };
        Some((edge.output, self.current(edge.target)))
    }

    /// Where a transition of a named node leads, if that is to a node with no name.
    pub fn open_target(&self, name: StateId, input: InputId) -> Option<NodeId> {
        let (_, target) = self.step(self.named[name.index()], input)?;
        self.name(target).is_none().then_some(target)
    }

    /// A transition between named nodes.
    pub fn named_step(&self, name: StateId, input: InputId) -> Option<Step> {
        let (output, target) = self.step(self.named[name.index()], input)?;
        self.name(target).map(|target| Step { target, output })
    }

    fn differ_at_once(&self, one: NodeId, other: NodeId) -> bool {
        let shown = |node| self.reference.own_output(self.colour(node));
        shown(one) != shown(other)
    }

    /// Whether some word below both nodes shows that they are different states.
    pub fn apart(
        &mut self,
        one: NodeId,
        other: NodeId,
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        let mut pairs = std::mem::take(&mut self.pairs);
        pairs.clear();
        pairs.push((self.current(one), self.current(other)));
        let (mut head, mut apart) = (0, self.differ_at_once(one, other));
        while let Some(&(one, other)) = pairs.get(head).filter(|_| !apart) {
            head += 1;
            let (listed, looked_up) = match (self.name(one), self.name(other)) {
                _ if self.colour(one) == self.colour(other) => continue,
                (Some(_), Some(_)) => (None, other),
                (Some(_), None) => (Some(other), one),
                (None, _) => (Some(one), other),
            };
            apart = listed.is_none_or(|listed| {
                self.below(listed).any(|(input, output, next)| {
                    let found = self.step(looked_up, input);
                    pairs.extend(found.map(|(_, other)| (next, other)));
                    found.is_some_and(|(other, _)| other != output)
                })
            });
        }
        let work = 4 * pairs.len();
        self.pairs = pairs;
        budget.spend(work).map(|()| apart)
    }

    /// Merges two nodes, or finds that no implementation has them in one state. After that the
    /// graph must be taken back to a mark.
    pub fn merge(
        &mut self,
        one: NodeId,
        other: NodeId,
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        self.touched.clear();
        self.pairs.clear();
        self.pairs.push((one, other));
        let possible = !self.differ_at_once(one, other) && self.merge_pairs();
        budget.spend(8 * self.pairs.len()).map(|()| possible)
    }

    fn merge_pairs(&mut self) -> bool {
        let mut head = 0;
        while let Some(&(one, other)) = self.pairs.get(head) {
            head += 1;
            let (one, other) = (self.current(one), self.current(other));
            let (from, into) = match (self.name(one), self.name(other)) {
                _ if one == other => continue,
                (Some(_), Some(_)) => return false,
                (Some(_), None) => (other, one),
                (None, _) => (one, other),
            };
            self.nodes[from.index()].merged_into = Some(into);
            self.log.push(Undo::Merge(from));
            let mut next = self.nodes[from.index()].first_edge;
            while let Some(edge) = next.map(|edge| self.edges[edge.index()]) {
                match self.step(into, edge.input) {
                    Some((output, _)) if output != edge.output => return false,
                    Some((_, target)) => self.pairs.push((edge.target, target)),
                    None => self.connect(into, edge.input, edge.output, edge.target),
                }
                (self.touched).extend(self.name(into).map(|name| (name, edge.input)));
                next = edge.next;
            }
        }
        true
    }

    pub fn mark(&self) -> Mark {
        Mark(self.log.len())
    }

    pub fn go_back(&mut self, mark: Mark) {
        for undo in self.log.drain(mark.0..).rev() {
            match undo {
                Undo::Merge(node) => self.nodes[node.index()].merged_into = None,
                Undo::Edge(node) => {
                    let (node, edge) = (&mut self.nodes[node.index()], self.edges.pop());
                    node.first_edge = edge.and_then(|edge| edge.next);
                    if let Some((name, edge)) = node.name.zip(edge) {
                        self.rows[name.index() * self.width + edge.input.index()] = None;
                    }
                }
                Undo::Name => {
                    (self.named.pop()).inspect(|node| self.nodes[node.index()].name = None);
                    self.rows.truncate(self.named.len() * self.width);
                }
            }
        }
    }

    /// Keeps all changes so far for good, which ends every mark.
    pub fn settle(&mut self) {
        self.log.clear();
    }
}

impl Answers for Graph<'_> {
    type Place = NodeId;

    fn below(&self, node: NodeId) -> impl Iterator<Item = (InputId, OutputId, NodeId)> {
        (self.edges_of(node)).map(|edge| (edge.input, edge.output, self.current(edge.target)))
    }

    fn answer(&self, node: NodeId, input: InputId) -> Option<(OutputId, NodeId)> {
        self.step(self.current(node), input)
    }
}
