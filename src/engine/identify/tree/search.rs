//! The breadth-first search, whose record is the tree that people see.
//!
//! A node holds what is known after its word. Its *open part* is all that its future depends on, so
//! a node whose open part has been met before ends its branch. Nodes are made level by level in the
//! order of the inputs; the first goal is therefore the first of the shortest words, and a tree
//! that closes without one proves that there is none. The open parts may be exponentially many, and
//! each is kept once.

use std::ops::Range;

use super::Vector;
use crate::engine::arena::Arena;
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::model::{InputId, Word, id_type, traced_word};

id_type!(
    /// A node of a [`Tree`]. Nodes are numbered in breadth-first order.
    NodeId
);

/// Why a node is a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The node's word is what was wanted.
    Goal,
    /// No word that starts so can be.
    Dead,
    /// The last input may not be applied.
    Undefined,
    /// Its open part is that of this earlier node.
    Repeat(NodeId),
}

/// What makes one kind of successor tree.
pub trait Rule {
    /// How many children a node may have.
    fn input_count(&self) -> usize;

    /// The vector before any input.
    fn root(&self) -> Vector;

    /// Fills the empty `next` with what `input` makes of `vector`. False if it is undefined there.
    fn follow(&self, vector: &Vector, input: InputId, next: &mut Vector) -> bool;

    /// [`End::Goal`] or [`End::Dead`], if the vector alone shows it.
    fn end(&self, vector: &Vector) -> Option<End>;

    /// Fills the empty `open` with all of `vector` that its future depends on, in a fixed order.
    /// Nodes repeat if this is equal, and the search goes on from it in place of the whole.
    fn open_part(&self, vector: &Vector, open: &mut Vector);

    /// The whole vector after `word`, unless some input is undefined.
    fn vector_after(&self, word: &[InputId]) -> Option<Vector> {
        word.iter().try_fold(self.root(), |vector, &input| {
            let mut next = Vector::default();
            self.follow(&vector, input, &mut next).then_some(next)
        })
    }
}

#[derive(Clone, Copy, Debug)]
enum Record {
    Leaf(End),
    /// The node's place among the inner nodes.
    Inner(u32),
}

/// A search and its record. Every inner node gets one child for each input, so a node's number
/// tells its parent and its input; whole vectors are worked out again when they are wanted.
#[derive(Clone, Debug)]
pub struct Tree {
    inputs: usize,
    records: Vec<Record>,
    inner: Vec<NodeId>,
    /// By inner node.
    open_parts: Arena,
    goal: Option<NodeId>,
    /// The open part of the node that is getting children, and room to work in.
    parent: Vector,
    child: Vector,
    open: Vector,
    packed: Vec<u32>,
}

/// The work of a node, and of each of its states: they are moved, sorted and hashed.
pub(super) const NODE_WORK: usize = 48;
pub(super) const STATE_WORK: usize = 8;

impl Tree {
    /// The root alone.
    pub fn new<R: Rule + ?Sized>(rule: &R) -> Self {
        let mut tree = Self {
            inputs: rule.input_count(),
            records: Vec::new(),
            inner: Vec::new(),
            open_parts: Arena::default(),
            goal: None,
            parent: Vector::default(),
            child: rule.root(),
            open: Vector::default(),
            packed: Vec::new(),
        };
        tree.record_child(rule);
        tree
    }

    /// Adds the next node, if there is one. It goes on past a goal.
    pub fn step<R>(&mut self, rule: &R, budget: &mut Budget) -> Result<bool, GaveUp>
    where
        R: Rule + ?Sized,
    {
        if self.is_closed() {
            return Ok(false);
        }
        let made = self.records.len() - 1;
        let (parent, input) = (made / self.inputs, made % self.inputs);
        budget.spend(NODE_WORK + STATE_WORK * self.open_parts.places(parent).len())?;
        if input == 0 {
            budget.hold(self.bytes())?;
            self.parent.unpack(self.open_parts.get(parent));
        }
        self.child.clear();
        if rule.follow(&self.parent, InputId::new(input), &mut self.child) {
            self.record_child(rule);
        } else {
            self.records.push(Record::Leaf(End::Undefined));
        }
        Ok(true)
    }

    fn record_child<R: Rule + ?Sized>(&mut self, rule: &R) {
        let node = NodeId::new(self.records.len());
        let record = rule.end(&self.child).map(Record::Leaf).unwrap_or_else(|| {
            self.open.clear();
            rule.open_part(&self.child, &mut self.open);
            self.open.pack(&mut self.packed);
            match self.open_parts.intern(&self.packed) {
                (earlier, false) => Record::Leaf(End::Repeat(self.inner[earlier])),
                (place, true) => {
                    self.inner.push(node);
                    Record::Inner(place as u32)
                }
            }
        });
        if let Record::Leaf(End::Goal) = record {
            self.goal.get_or_insert(node);
        }
        self.records.push(record);
    }

    /// Grows until it has a goal, is closed, or has `most` nodes.
    pub fn grow<R>(&mut self, rule: &R, most: usize, budget: &mut Budget) -> Result<(), GaveUp>
    where
        R: Rule + ?Sized,
    {
        while self.goal.is_none() && self.node_count() < most && self.step(rule, budget)? {}
        Ok(())
    }

    /// The first of the shortest words that reach a goal.
    pub fn first_word<R: Rule + ?Sized>(
        rule: &R,
        budget: &mut Budget,
    ) -> Result<Option<Word>, GaveUp> {
        Self::new(rule).search(rule, budget).into_result()
    }

    /// The tree up to its goal, as far as people can take in and a quarter of the budget allows.
    pub fn to_show<R: Rule + ?Sized>(rule: &R, budget: &mut Budget) -> Self {
        const MOST_NODES: usize = 200_000;
        const MOST_LEVELS: usize = 1_000;
        let mut tree = Self::new(rule);
        // A tree that is cut short, for whatever reason, is still worth showing.
        let _ = budget.within(budget.remaining() / 4, |budget| {
            (0..MOST_LEVELS)
                .try_for_each(|_| tree.grow(rule, tree.promised_count().min(MOST_NODES), budget))
        });
        tree
    }

    /// Grows to the first goal, whose word is the first of the shortest.
    pub fn search<R: Rule + ?Sized>(&mut self, rule: &R, budget: &mut Budget) -> Outcome<Word> {
        let grown = self.grow(rule, usize::MAX, budget);
        (grown.map(|()| self.goal_word())).into()
    }

    /// How many nodes were built.
    pub fn node_count(&self) -> usize {
        self.records.len()
    }

    /// How many nodes there will be once every inner node met so far has its children.
    pub fn promised_count(&self) -> usize {
        1 + self.inner.len() * self.inputs
    }

    /// Whether every branch has ended.
    pub fn is_closed(&self) -> bool {
        self.node_count() == self.promised_count()
    }

    /// The first node that is a goal.
    pub fn goal(&self) -> Option<NodeId> {
        self.goal
    }

    /// The word of the first node that is a goal.
    pub fn goal_word(&self) -> Option<Word> {
        self.goal.map(|goal| self.word(goal))
    }

    /// Why a node ends its branch, if it does.
    pub fn end(&self, node: NodeId) -> Option<End> {
        match self.records[node.index()] {
            Record::Leaf(end) => Some(end),
            Record::Inner(_) => None,
        }
    }

    /// The node above and the input from there.
    pub fn parent(&self, node: NodeId) -> Option<(NodeId, InputId)> {
        let made = node.index().checked_sub(1)?;
        let input = InputId::new(made % self.inputs);
        Some((self.inner[made / self.inputs], input))
    }

    /// The numbers of the children made so far, in the order of the inputs.
    pub fn children(&self, node: NodeId) -> Range<usize> {
        let Record::Inner(place) = self.records[node.index()] else {
            return 0..0;
        };
        let first = 1 + place as usize * self.inputs;
        first.min(self.node_count())..(first + self.inputs).min(self.node_count())
    }

    /// The inputs from the root to a node.
    pub fn word(&self, node: NodeId) -> Word {
        traced_word(self.parent(node), |above| self.parent(above))
    }

    /// The node that has this word, if it has been made.
    pub fn find(&self, word: &[InputId]) -> Option<NodeId> {
        word.iter().try_fold(NodeId::new(0), |node, input| {
            self.children(node).nth(input.index()).map(NodeId::new)
        })
    }

    /// The inner nodes, in order.
    pub(in crate::engine::identify) fn inner(&self) -> &[NodeId] {
        &self.inner
    }

    pub(in crate::engine::identify) fn open_parts(&self) -> &Arena {
        &self.open_parts
    }

    fn bytes(&self) -> usize {
        self.open_parts.bytes() + size_of_val(&self.records[..]) + size_of_val(&self.inner[..])
    }
}
