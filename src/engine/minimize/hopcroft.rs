//! Refinement in O(m log n) (Hopcroft, 1971): only the smaller half of a split is used again.
//!
//! For a block and an input, the states that enter the block are parted from the others of their
//! own blocks. States that are parted are never equivalent. Once every block has had its turn,
//! states that are still together agree on the block of each target, and so are equivalent. A state
//! is in the smaller half at most log n times, and its entering transitions are read only then.

use super::blocks::{Blocks, Entering, Heaps};
use crate::engine::model::{ClassId, Mealy, Partition};

/// The states of each class of `start` must already agree on their outputs and on which inputs
/// they define.
pub(super) fn refine(machine: &Mealy, start: &Partition) -> Partition {
    let entering = Entering::of(machine);
    let mut blocks = Blocks::of(start);
    let mut by_input = Heaps::new(machine.inputs().len());

    // A new block always gets the next id, so the ids are the work list. Block 0 needs no turn:
    // what enters no other block enters it.
    let mut splitter = 1;
    while splitter < blocks.count() {
        for &target in blocks.states_of(ClassId::new(splitter)) {
            for &(source, input) in entering.at(target) {
                by_input.add(input.index(), source);
            }
        }
        by_input.drain(|_, sources| {
            for &source in sources {
                blocks.mark(source);
            }
            blocks.split_marked(|_, _| {});
        });
        splitter += 1;
    }
    let labels = machine.states().ids().map(|s| blocks.block_of(s).index());
    Partition::by_label(labels, blocks.count())
}
