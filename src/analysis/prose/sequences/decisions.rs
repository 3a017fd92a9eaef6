//! An adaptive distinguishing sequence as an outline.

use std::borrow::Borrow;
use std::ops::Range;

use itertools::Itertools;

use super::{Detailed, Details, Ending, Outline, answer_rows, listed};
use crate::engine::identify::DecisionTree;
use crate::engine::model::{Mealy, StateId};
use crate::format::words::{quote, write_word};

/// An adaptive sequence as an outline: a node for each answer that can be seen.
pub struct DecisionOutline<M> {
    machine: M,
    tree: DecisionTree,
    /// The starting states in the order of the leaves, and by node the stretch that comes there.
    starts: Vec<StateId>,
    stretches: Vec<Range<usize>>,
    most_states: usize,
}

impl<M: Borrow<Mealy>> DecisionOutline<M> {
    /// Past `most_states` a row only counts the rest of its states.
    pub fn new(machine: M, tree: DecisionTree, most_states: usize) -> Self {
        let nodes = tree.nodes();
        let mut leaves = vec![1; nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            leaves[index] = leaves[node.children.clone()].iter().sum::<usize>().max(1);
        }
        let mut stretches = vec![0..leaves[0]; nodes.len()];
        let mut starts = vec![StateId::default(); leaves[0]];
        for (index, node) in nodes.iter().enumerate() {
            let mut next = stretches[index].start;
            starts[next] = node.start;
            for child in node.children.clone() {
                stretches[child] = next..next + leaves[child];
                next += leaves[child];
            }
        }
        Self {
            machine,
            tree,
            starts,
            stretches,
            most_states,
        }
    }

    fn starts(&self, node: usize) -> Vec<StateId> {
        let starts = self.starts[self.stretches[node].clone()].iter();
        starts.copied().sorted_unstable().collect()
    }
}

impl<M: Borrow<Mealy>> Outline for DecisionOutline<M> {
    fn node_count(&self) -> usize {
        self.tree.nodes().len()
    }

    fn parent(&self, node: usize) -> Option<usize> {
        Some(self.tree.nodes()[node].parent?.0)
    }

    fn children(&self, node: usize) -> Range<usize> {
        self.tree.nodes()[node].children.clone()
    }

    fn edge(&self, node: usize) -> String {
        let output = self.tree.nodes()[node].parent.and_then(|(_, seen)| seen);
        let outputs = self.machine.borrow().outputs();
        output.map_or_else(String::new, |output| quote(&outputs[output]).into())
    }

    fn text(&self, node: usize) -> String {
        let machine = self.machine.borrow();
        let starts = listed(&self.starts(node), machine.states(), self.most_states);
        match self.tree.nodes()[node].input {
            Some(input) => format!("({starts}) apply {}", quote(&machine.inputs()[input])),
            None if self.children(node).is_empty() => format!("({starts})"),
            None => format!("({starts}) look at the output"),
        }
    }

    fn ending(&self, node: usize) -> Option<Ending> {
        let node = &self.tree.nodes()[node];
        node.children.is_empty().then(|| Ending {
            success: true,
            reason: format!("started in {}", &self.machine.borrow().states()[node.start]),
        })
    }
}

impl<M: Borrow<Mealy>> Detailed for DecisionOutline<M> {
    fn details(&self, node: usize) -> Details {
        let (machine, word) = (self.machine.borrow(), self.tree.word(node));
        let starts = self.starts(node).into_iter().take(self.most_states);
        Details {
            word: write_word(&word, machine.inputs()),
            rows: answer_rows(machine, starts, &word),
        }
    }
}
