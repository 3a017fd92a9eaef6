//! The splitting tree of Lee and Yannakakis (1994), which never lets two states merge. An
//! adaptive distinguishing sequence exists just if it splits the states down to single ones.
//!
//! An input is *safe* for a block of states if no two of them give one output and go to one state.
//! A block is split by a safe input on which its outputs differ, or by one that moves it onto
//! states that the tree has parted already, followed by their word. So each node's word splits its
//! block and merges none of its states. There are fewer than n splits, which makes the time
//! polynomial.

use std::ops::Range;

use itertools::Itertools;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::identify::{Failure, Obstacle};
use crate::engine::minimize::equivalent_states;
use crate::engine::model::{InputId, Mealy, Partition, StateId, Step, Word};

#[derive(Debug)]
struct Node {
    /// Its states, as a stretch of [`SafeSplits::members`].
    places: Range<usize>,
    parent: usize,
    /// The word that splits it: an input, and then the word of another node.
    word: Option<(InputId, Option<usize>)>,
    length: usize,
}

#[derive(Debug)]
pub(in crate::engine::identify) struct SafeSplits {
    nodes: Vec<Node>,
    members: Vec<StateId>,
    /// By state.
    leaf_of: Vec<usize>,
}

impl SafeSplits {
    /// The classes of `at_sight` are apart before any input.
    pub fn of(
        machine: &Mealy,
        at_sight: &Partition,
        budget: &mut Budget,
    ) -> Result<Result<Self, Obstacle>, GaveUp> {
        let states = machine.states().len();
        let mut tree = Self {
            nodes: Vec::new(),
            members: at_sight.classes().concat(),
            leaf_of: vec![0; states],
        };
        let mut open = Vec::new();
        tree.add_leaf(0..states, 0, &mut open);
        if at_sight.class_count() > 1 {
            open.clear();
            let mut start = 0;
            for class in at_sight.classes() {
                tree.add_leaf(start..start + class.len(), 0, &mut open);
                start += class.len();
            }
        }
        while !open.is_empty() {
            let nodes_before = tree.nodes.len();
            let mut stuck = None;
            for leaf in std::mem::take(&mut open) {
                budget.spend(8 * tree.nodes[leaf].places.len() * machine.inputs().len())?;
                match tree.best_word(machine, leaf) {
                    Ok((input, rest)) => tree.split(machine, leaf, input, rest, &mut open),
                    Err(failures) => {
                        open.push(leaf);
                        // Nothing can ever help a block that no input even moves safely.
                        if !failures.contains(&Failure::OnlyMoves) {
                            return Ok(Err(tree.obstacle(machine, leaf, failures)));
                        }
                        stuck.get_or_insert((leaf, failures));
                    }
                }
            }
            if let Some((leaf, failures)) = stuck.filter(|_| tree.nodes.len() == nodes_before) {
                return Ok(Err(tree.obstacle(machine, leaf, failures)));
            }
        }
        Ok(Ok(tree))
    }

    fn states(&self, node: usize) -> &[StateId] {
        &self.members[self.nodes[node].places.clone()]
    }

    fn obstacle(&self, machine: &Mealy, leaf: usize, failures: Vec<Failure>) -> Obstacle {
        let classes = equivalent_states(machine);
        match (machine.states().ids()).find(|&state| classes.first_with(state) != state) {
            Some(state) => Obstacle::Inseparable(classes.first_with(state), state),
            None => Obstacle::Stuck(self.states(leaf).to_vec(), failures),
        }
    }

    fn add_leaf(&mut self, places: Range<usize>, parent: usize, open: &mut Vec<usize>) {
        let leaf = self.nodes.len();
        (self.members[places.clone()].iter()).for_each(|state| self.leaf_of[state.index()] = leaf);
        open.extend((places.len() > 1).then_some(leaf));
        self.nodes.push(Node {
            places,
            parent,
            word: None,
            length: 0,
        });
    }

    /// The lowest node that holds all of `states`.
    fn lowest_over(&self, states: impl Iterator<Item = StateId>) -> usize {
        let leaves = states.map(|state| self.leaf_of[state.index()]);
        let ends = leaves.minmax_by_key(|&leaf| self.nodes[leaf].places.start);
        let (first, last) = ends.into_option().unwrap_or_default();
        // A child is made after its parent, so the later of two nodes is never the answer.
        let mut pair = [first, last];
        while pair[0] != pair[1] {
            let later = usize::from(pair[1] > pair[0]);
            pair[later] = self.nodes[pair[later]].parent;
        }
        pair[0]
    }

    /// The shortest safe word known to split a leaf, or what is wrong with each input.
    fn best_word(
        &self,
        machine: &Mealy,
        leaf: usize,
    ) -> Result<(InputId, Option<usize>), Vec<Failure>> {
        let attempt = |input| {
            let mut steps = Vec::with_capacity(self.states(leaf).len());
            for &state in self.states(leaf) {
                let step = machine.step(state, input);
                steps.push((step.ok_or(Failure::Undefined(state))?, state));
            }
            steps.sort_unstable();
            if let Some(pair) = steps.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                return Err(Failure::Merges(pair[0].1, pair[1].1));
            }
            let outputs = steps.iter().map(|(step, _)| step.output).counts();
            if outputs.len() > 1 {
                return Ok((0, outputs.into_values().max(), input, None));
            }
            let over = self.lowest_over(steps.iter().map(|(step, _)| step.target));
            self.nodes[over].word.ok_or(Failure::OnlyMoves)?;
            Ok((self.nodes[over].length, None, input, Some(over)))
        };
        let attempts = machine.inputs().ids().map(attempt);
        let (words, failures): (Vec<_>, _) = attempts.partition_result();
        let best = words.into_iter().min();
        best.map(|(_, _, input, rest)| (input, rest))
            .ok_or(failures)
    }

    fn split(
        &mut self,
        machine: &Mealy,
        leaf: usize,
        input: InputId,
        rest: Option<usize>,
        open: &mut Vec<usize>,
    ) {
        let part = |step: Step| match rest {
            None => step.output.index(),
            Some(over) => {
                let up = |&node: &usize| Some(self.nodes[node].parent).filter(|&up| up != over);
                let path = std::iter::successors(Some(self.leaf_of[step.target.index()]), up);
                path.last().unwrap_or_default()
            }
        };
        let keyed = self.states(leaf).iter();
        let keyed = keyed.map(|&state| (machine.step(state, input).map(part), state));
        let keyed = keyed.sorted_unstable().collect_vec();
        self.nodes[leaf].word = Some((input, rest));
        self.nodes[leaf].length = 1 + rest.map_or(0, |over| self.nodes[over].length);
        let mut start = self.nodes[leaf].places.start;
        for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
            (start..)
                .zip(alike)
                .for_each(|(place, &(_, state))| self.members[place] = state);
            self.add_leaf(start..start + alike.len(), leaf, open);
            start += alike.len();
        }
    }

    /// A word that splits these states and merges none of them.
    pub fn word_among(&self, states: &[StateId]) -> Word {
        let first = self.nodes[self.lowest_over(states.iter().copied())].word;
        let links = std::iter::successors(first, |&(_, rest)| self.nodes[rest?].word);
        links.map(|(input, _)| input).collect()
    }
}
