//! The state tree: which state holds which.

use std::iter::successors;

use crate::engine::model::{MAX_NESTING, Names, StateId, ids};

/// What kind of state a node of a chart's tree is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// It holds no other states.
    Basic,
    /// A basic state that completes its parent.
    Final,
    /// One child is active at a time.
    Or,
    /// All children, its regions, are active together.
    And,
    /// Never active: a target that stands for where its parent last was.
    History {
        /// Whether it recalls all levels below its parent, or only the first.
        deep: bool,
    },
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Shape::Basic => "basic",
            Shape::Final => "final",
            Shape::Or => "OR",
            Shape::And => "AND",
            Shape::History { deep: false } => "history",
            Shape::History { deep: true } => "deep history",
        })
    }
}

impl Shape {
    /// Whether it is a basic or a final state.
    pub fn is_leaf(self) -> bool {
        matches!(self, Shape::Basic | Shape::Final)
    }

    /// Whether it is a history state.
    pub fn is_history(self) -> bool {
        matches!(self, Shape::History { .. })
    }
}

/// Why some states do not make the tree of a chart.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTree {
    /// Two states have this name.
    #[error("there are two states named `{0}`")]
    Twice(String),
    /// They nest deeper than [`MAX_NESTING`].
    #[error("states nest deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    /// This final or history state is given children.
    #[error("`{0}` is a final or history state, which holds no others")]
    NoRoom(String),
    /// A state has an empty name.
    #[error("a state needs a name")]
    Unnamed,
    /// There are no states.
    #[error("the chart has no states")]
    Empty,
    /// A history state has no siblings to recall.
    #[error("a history state belongs among the children of a state that has others")]
    LoneHistory,
    /// A final state stands as a region.
    #[error("a region cannot be a final state; put the final state inside it")]
    FinalRegion,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Node {
    shape: Shape,
    parent: Option<StateId>,
    /// The last state inside this one, or itself.
    last: StateId,
    children: Vec<StateId>,
    histories: Vec<StateId>,
}

/// Ids follow document order: a state, then all that is inside it. The root is an OR state that
/// no file names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    /// The root's name is empty, so that it clashes with none.
    names: Names<StateId>,
    nodes: Vec<Node>,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            names: [""].into_iter().collect(),
            nodes: vec![Node::new(Shape::Or, None, Self::ROOT)],
        }
    }
}

impl Node {
    fn new(shape: Shape, parent: Option<StateId>, last: StateId) -> Self {
        Self {
            shape,
            parent,
            last,
            children: Vec::new(),
            histories: Vec::new(),
        }
    }
}

impl Tree {
    /// The state that holds the whole chart.
    pub const ROOT: StateId = StateId::new(0);
    /// What the root is called where it has to be shown.
    pub const ROOT_NAME: &str = "(chart)";

    /// Adds the next state in document order: `parent` is the newest state or one that holds it.
    /// An OR or AND state counts as basic until it has a child.
    pub fn add(&mut self, name: &str, shape: Shape, parent: StateId) -> Result<StateId, BadTree> {
        if name.is_empty() {
            return Err(BadTree::Unnamed);
        }
        if self.names.find(name).is_some() {
            return Err(BadTree::Twice(name.to_owned()));
        }
        if !matches!(self.nodes[parent.index()].shape, Shape::Or | Shape::And) {
            return Err(BadTree::NoRoom(self.name(parent).to_owned()));
        }
        if self.lineage(parent).count() > MAX_NESTING {
            return Err(BadTree::TooDeep);
        }
        let state = self.names.intern(name);
        self.nodes.push(Node::new(shape, Some(parent), state));
        let holder = &mut self.nodes[parent.index()];
        if shape.is_history() {
            holder.histories.push(state);
        } else {
            holder.children.push(state);
        }
        let mut above = Some(parent);
        while let Some(node) = above.map(|state| &mut self.nodes[state.index()]) {
            node.last = state;
            above = node.parent;
        }
        Ok(state)
    }

    /// What only the finished tree can be asked, with the state that is at fault.
    pub fn check(&self) -> Result<(), (StateId, BadTree)> {
        for state in self.states() {
            let parent = self.parent(state).unwrap_or(Self::ROOT);
            match (self.shape(state), self.shape(parent)) {
                (Shape::History { .. }, around) if parent == Self::ROOT || around.is_leaf() => {
                    return Err((state, BadTree::LoneHistory));
                }
                (Shape::Final, Shape::And) => return Err((state, BadTree::FinalRegion)),
                _ => {}
            }
        }
        self.states()
            .next()
            .map(drop)
            .ok_or((Self::ROOT, BadTree::Empty))
    }

    /// The names of all states.
    pub fn names(&self) -> &Names<StateId> {
        &self.names
    }

    /// The name of one state.
    pub fn name(&self, state: StateId) -> &str {
        if state == Self::ROOT {
            return Self::ROOT_NAME;
        }
        &self.names[state]
    }

    /// The state of this name, which is never the root.
    pub fn find(&self, name: &str) -> Option<StateId> {
        self.names.find(name).filter(|&state| state != Self::ROOT)
    }

    /// Every state that a file names, history states too, in document order.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = StateId> + Clone + use<> {
        ids(self.nodes.len()).skip(1)
    }

    /// The states that can be active.
    pub fn proper_states(&self) -> impl Iterator<Item = StateId> + Clone {
        self.states().filter(|&s| !self.shape(s).is_history())
    }

    /// What kind of state it is.
    #[inline]
    pub fn shape(&self, state: StateId) -> Shape {
        match &self.nodes[state.index()] {
            Node {
                shape: Shape::Or | Shape::And,
                children,
                ..
            } if children.is_empty() => Shape::Basic,
            node => node.shape,
        }
    }

    /// The state that holds it; `None` for the root.
    #[inline]
    pub fn parent(&self, state: StateId) -> Option<StateId> {
        self.nodes[state.index()].parent
    }

    /// The children that can be active.
    #[inline]
    pub fn children(&self, state: StateId) -> &[StateId] {
        &self.nodes[state.index()].children
    }

    /// The history states among its children.
    #[inline]
    pub fn histories(&self, state: StateId) -> &[StateId] {
        &self.nodes[state.index()].histories
    }

    /// The state, its parent, and so on to the root.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> + Clone {
        successors(Some(state), |&state| self.parent(state))
    }

    /// The state and all inside it, in document order.
    pub fn subtree(&self, state: StateId) -> impl Iterator<Item = StateId> + use<> {
        (state.index()..=self.nodes[state.index()].last.index()).map(StateId::new)
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn holds(&self, outer: StateId, inner: StateId) -> bool {
        outer <= inner && inner <= self.nodes[outer.index()].last
    }

    /// The innermost state that holds both.
    pub fn around(&self, one: StateId, other: StateId) -> StateId {
        let mut above = self.lineage(one);
        above.find(|&s| self.holds(s, other)).unwrap_or(Self::ROOT)
    }

    /// The child of `outer` that is `inner` or holds it.
    pub fn child_towards(&self, outer: StateId, inner: StateId) -> Option<StateId> {
        self.lineage(inner)
            .find(|&state| self.parent(state) == Some(outer))
    }

    /// Whether the two lie in different regions of one AND state.
    pub fn are_concurrent(&self, one: StateId, other: StateId) -> bool {
        let around = self.around(one, other);
        self.shape(around) == Shape::And && around != one && around != other
    }

    /// The state itself, or the parent of a history state.
    pub fn stands_for(&self, state: StateId) -> StateId {
        let parent = self
            .parent(state)
            .filter(|_| self.shape(state).is_history());
        parent.unwrap_or(state)
    }
}
