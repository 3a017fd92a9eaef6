//! The words that go with a tree's rule.

use std::borrow::Borrow;

use super::{answer_rows, read_vector, write_vector};
use crate::engine::identify::{End, Rule, Sequence, Successors, Vector};
use crate::engine::model::{InputId, Mealy, Names};
use crate::format::ReadError;

/// A rule that can be shown and typed. Any such rule gets the printed tree, the tree screen and
/// the tree editor.
pub trait Legend: Rule {
    /// The inputs that label the tree's edges.
    fn inputs(&self) -> &Names<InputId>;

    /// When a branch ends, in a sentence or two.
    fn rule(&self) -> String;

    /// Why a leaf is an [`End::Goal`] or [`End::Dead`], in a few words. `None` if it never is.
    fn reason(&self, end: End) -> Option<&'static str>;

    /// Whether an input may be undefined at some node.
    fn has_gaps(&self) -> bool {
        true
    }

    /// A vector, cut short past `most` states.
    fn write(&self, vector: &Vector, most: usize) -> String;

    /// Reads a node's vector as a student types it.
    fn read(&self, text: &str) -> Result<Vector, ReadError>;

    /// Whether a vector that somebody typed says the same as the true one.
    fn same(&self, typed: &Vector, truth: &Vector) -> bool;

    /// A table of what `word` does: its headings, then at most `most` rows.
    fn answers(&self, word: &[InputId], most: usize) -> Vec<Vec<String>>;
}

impl<M: Borrow<Mealy>> Legend for Successors<M> {
    fn inputs(&self) -> &Names<InputId> {
        self.machine().inputs()
    }

    fn rule(&self) -> String {
        let blocks = match self.keeps_settled_blocks() {
            true => "the same blocks, in any order",
            false => "the same open blocks, in any order",
        };
        let (goal, dead, repeated) = match self.sequence() {
            Sequence::Distinguishing => (
                "every block holds one state",
                "a block holds a state twice, or if ",
                blocks,
            ),
            Sequence::Homing => ("no block holds two different states", "", blocks),
            Sequence::Synchronizing => (
                "one state is left; outputs do not count",
                "",
                "the same states",
            ),
            Sequence::Uio(_) => (
                "no rival is left",
                "a rival reaches the same state, or if ",
                "the same state and rivals",
            ),
        };
        format!("The goal: {goal}. A branch ends if {dead}an earlier node has {repeated}.")
    }

    fn reason(&self, end: End) -> Option<&'static str> {
        match (end, self.sequence()) {
            (End::Goal, Sequence::Distinguishing) => Some("every state is alone"),
            (End::Goal, Sequence::Homing) => Some("the final state is known"),
            (End::Goal, Sequence::Synchronizing) => Some("one state is left"),
            (End::Goal, Sequence::Uio(_)) => Some("no rival is left"),
            (End::Dead, Sequence::Distinguishing) => Some("two states merge"),
            (End::Dead, Sequence::Uio(_)) => Some("a rival merges with it"),
            _ => None,
        }
    }

    fn has_gaps(&self) -> bool {
        !self.machine().is_complete()
    }

    fn write(&self, vector: &Vector, most: usize) -> String {
        let names = (self.machine().states(), self.machine().outputs());
        let is_uio = matches!(self.sequence(), Sequence::Uio(_));
        write_vector(vector, names, if is_uio { " vs " } else { "" }, most)
    }

    fn read(&self, text: &str) -> Result<Vector, ReadError> {
        read_vector(text, self.machine().states())
    }

    fn same(&self, typed: &Vector, truth: &Vector) -> bool {
        // Only in a distinguishing tree does it matter how often a block holds a state.
        let plain = |vector: &Vector| {
            let blocks = vector.blocks().filter(|block| !block.is_empty());
            let mut blocks: Vec<_> = blocks.map(<[_]>::to_vec).collect();
            blocks.iter_mut().for_each(|block| block.sort_unstable());
            match self.sequence() {
                Sequence::Distinguishing => blocks.sort_unstable(),
                Sequence::Homing => {
                    blocks.iter_mut().for_each(Vec::dedup);
                    blocks.sort_unstable();
                    blocks.dedup();
                }
                Sequence::Synchronizing | Sequence::Uio(_) => {
                    // Rivals typed without brackets were read as a block each.
                    let kept_apart = usize::from(self.sequence() != Sequence::Synchronizing);
                    let mut others = blocks.split_off(kept_apart.min(blocks.len())).concat();
                    others.sort_unstable();
                    others.dedup();
                    blocks.push(others);
                }
            }
            blocks
        };
        plain(typed) == plain(truth)
    }

    fn answers(&self, word: &[InputId], most: usize) -> Vec<Vec<String>> {
        let starts = self.root().states().to_vec();
        answer_rows(self.machine(), starts.into_iter().take(most), word)
    }
}
