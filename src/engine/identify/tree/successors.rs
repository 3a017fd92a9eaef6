//! The rules of the four trees of a deterministic machine.

use std::borrow::Borrow;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{End, Rule, Vector};
use crate::engine::identify::Sequence;
use crate::engine::model::{InputId, Mealy, OutputId, StateId};

/// The rule for one kind of sequence. It may own or borrow its machine.
///
/// The vectors of a UIO tree have two blocks: where the state itself is, and its rivals.
#[derive(Clone, Debug)]
pub struct Successors<M> {
    machine: M,
    sequence: Sequence,
    complete: bool,
    root: Option<Vector>,
}

impl<M: Borrow<Mealy>> Successors<M> {
    /// The rule of the tree that looks for this kind of sequence.
    pub fn new(machine: M, sequence: Sequence) -> Self {
        Self {
            complete: machine.borrow().is_complete(),
            machine,
            sequence,
            root: None,
        }
    }

    /// For a machine that is known to be in one of fewer states than all.
    pub fn starting_from(mut self, root: Vector) -> Self {
        self.root = Some(root);
        self
    }

    /// The machine whose states the vectors hold.
    pub fn machine(&self) -> &Mealy {
        self.machine.borrow()
    }

    /// The kind of sequence that is sought.
    pub fn sequence(&self) -> Sequence {
        self.sequence
    }

    /// In a partial machine a block of one state still limits the inputs, so it stays open.
    pub fn keeps_settled_blocks(&self) -> bool {
        !self.complete && matches!(self.sequence, Sequence::Distinguishing | Sequence::Homing)
    }
}

/// A step as one number, which sorts by output and then by target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moved(u64);

impl Moved {
    fn output(self) -> OutputId {
        OutputId::new((self.0 >> 32) as usize)
    }

    fn target(&self) -> StateId {
        StateId::new(self.0 as u32 as usize)
    }
}

impl<M: Borrow<Mealy>> Rule for Successors<M> {
    fn input_count(&self) -> usize {
        self.machine().inputs().len()
    }

    fn root(&self) -> Vector {
        if let Some(root) = &self.root {
            return root.clone();
        }
        let states = self.machine().states().ids();
        match self.sequence {
            Sequence::Uio(owner) => {
                Vector::of_blocks([vec![owner], states.filter(|&s| s != owner).collect()])
            }
            _ => Vector::of_blocks([states]),
        }
    }

    fn follow(&self, vector: &Vector, input: InputId, next: &mut Vector) -> bool {
        let heard = self.sequence != Sequence::Synchronizing;
        let mut moved: SmallVec<[Moved; 64]> = SmallVec::new();
        let mut own_output = None;
        for block in vector.blocks() {
            moved.clear();
            for &state in block {
                let Some(step) = self.machine().step(state, input) else {
                    return false;
                };
                let output = if heard { step.output.index() } else { 0 };
                moved.push(Moved((output as u64) << 32 | step.target.index() as u64));
            }
            moved.sort_unstable();
            match self.sequence {
                Sequence::Synchronizing => next.push(None, moved.iter().map(Moved::target).dedup()),
                Sequence::Uio(_) => {
                    let shown = moved.first().filter(|_| own_output.is_none());
                    let shown = shown.map(|step| step.output());
                    own_output = own_output.or(shown);
                    let alike = moved.iter().filter(|m| Some(m.output()) == own_output);
                    next.push(shown, alike.map(Moved::target).dedup());
                }
                Sequence::Distinguishing | Sequence::Homing => {
                    for alike in moved.chunk_by(|a, b| a.output() == b.output()) {
                        // Below one block the last output is enough to tell the new blocks apart.
                        let output = (vector.blocks().len() == 1).then(|| alike[0].output());
                        next.push(output, alike.iter().map(Moved::target));
                    }
                }
            }
        }
        true
    }

    fn end(&self, vector: &Vector) -> Option<End> {
        let mut blocks = vector.blocks();
        let (goal, dead) = match self.sequence {
            Sequence::Distinguishing => (
                blocks.len() == vector.states().len(),
                blocks.any(|block| block.windows(2).any(|pair| pair[0] == pair[1])),
            ),
            Sequence::Homing | Sequence::Synchronizing => {
                (blocks.all(|block| block.first() == block.last()), false)
            }
            Sequence::Uio(_) => {
                let (owner, rivals) = (vector.block(0)[0], vector.block(1));
                (rivals.is_empty(), rivals.contains(&owner))
            }
        };
        (goal.then_some(End::Goal)).or(dead.then_some(End::Dead))
    }

    fn open_part(&self, vector: &Vector, open: &mut Vector) {
        if let Sequence::Uio(_) = self.sequence {
            return (vector.blocks()).for_each(|block| open.push(None, block.iter().copied()));
        }
        let all = self.keeps_settled_blocks();
        let kept = vector.blocks().filter(|b| all || b.first() != b.last());
        let mut blocks: SmallVec<[&[StateId]; 32]> = kept.collect();
        blocks.sort_unstable_by(|a, b| a.iter().dedup().cmp(b.iter().dedup()));
        blocks.dedup_by(|a, b| a.iter().dedup().eq(b.iter().dedup()));
        for block in blocks {
            open.push(None, block.iter().copied().dedup());
        }
    }
}
