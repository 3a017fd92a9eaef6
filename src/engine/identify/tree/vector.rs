//! The uncertainty vector.

use crate::engine::model::{OutputId, StateId};

/// Blocks of the states that the machine may now be in, one block for each answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vector {
    states: Vec<StateId>,
    /// Where each block ends in `states`, and the output that it is shown with, if any.
    blocks: Vec<(usize, Option<OutputId>)>,
}

/// Ends a block in a packed vector. No id has this value.
const BLOCK_END: u32 = u32::MAX;

impl Vector {
    /// A vector of these blocks, with no outputs on them.
    pub fn of_blocks<B: IntoIterator<Item = StateId>>(blocks: impl IntoIterator<Item = B>) -> Self {
        let mut vector = Self::default();
        blocks.into_iter().for_each(|b| vector.push(None, b));
        vector
    }

    /// Removes every block.
    pub fn clear(&mut self) {
        self.states.clear();
        self.blocks.clear();
    }

    /// Adds a block, with the output that its states gave.
    pub fn push(&mut self, output: Option<OutputId>, states: impl IntoIterator<Item = StateId>) {
        self.states.extend(states);
        self.blocks.push((self.states.len(), output));
    }

    /// The states of one block.
    pub fn block(&self, index: usize) -> &[StateId] {
        let start = index.checked_sub(1).map_or(0, |last| self.blocks[last].0);
        &self.states[start..self.blocks[index].0]
    }

    /// The states of each block.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = &[StateId]> + Clone {
        (0..self.blocks.len()).map(|index| self.block(index))
    }

    /// By block.
    pub fn outputs(&self) -> impl Iterator<Item = Option<OutputId>> {
        self.blocks.iter().map(|&(_, output)| output)
    }

    /// The states of all blocks, one block after another.
    pub fn states(&self) -> &[StateId] {
        &self.states
    }

    /// Writes the blocks as numbers, without their outputs.
    pub(in crate::engine::identify) fn pack(&self, packed: &mut Vec<u32>) {
        packed.clear();
        for block in self.blocks() {
            packed.extend(block.iter().map(|state| state.index() as u32));
            packed.push(BLOCK_END);
        }
    }

    pub(in crate::engine::identify) fn unpack(&mut self, packed: &[u32]) {
        self.clear();
        for block in packed.split_inclusive(|&item| item == BLOCK_END) {
            let states = block[..block.len() - 1].iter();
            self.push(None, states.map(|&state| StateId::new(state as usize)));
        }
    }
}
