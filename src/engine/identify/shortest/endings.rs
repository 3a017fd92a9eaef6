//! The successor tree with its last levels looked up instead of grown.
//!
//! A word finishes a node if it settles each pair within the node's blocks. With one bit for each
//! pair and each ending of k inputs, a few ANDs try all those endings on a node at once.

use itertools::Itertools;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::identify::pairs::{all_pairs, common_moves, pair_count, place};
use crate::engine::identify::{Sequence, Successors, Tree, Vector};
use crate::engine::model::{InputId, Mealy, Word};

const MOST_BYTES: usize = 256 << 20;
/// Growing the tree by one state of a node costs about as much as writing this many words of bits.
const WORDS_PER_STATE: usize = 4;

struct Endings {
    length: u32,
    /// How many words have that length. Bit i stands for the i-th of them.
    count: usize,
    /// By pair, the endings that settle it.
    bits: Vec<u64>,
}

fn ones(count: usize) -> Vec<u64> {
    let mut bits = vec![u64::MAX; count / 64];
    bits.extend((!count.is_multiple_of(64)).then(|| (1 << (count % 64)) - 1));
    bits
}

fn insert_at(row: &mut [u64], offset: usize, bits: &[u64]) {
    for (index, &word) in (offset / 64..).zip(bits) {
        let shifted = u128::from(word) << (offset % 64);
        row[index] |= shifted as u64;
        if let Some(next) = row.get_mut(index + 1) {
            *next |= (shifted >> 64) as u64;
        }
    }
}

impl Endings {
    fn row(&self, pair: usize) -> &[u64] {
        let width = self.count.div_ceil(64);
        // The empty ending settles nothing, so it has no table.
        self.bits
            .get(pair * width..(pair + 1) * width)
            .unwrap_or(&[])
    }

    /// The size, in words, of the table for endings one input longer.
    fn next_size(&self, machine: &Mealy) -> usize {
        let width = (self.count * machine.inputs().len()).div_ceil(64);
        pair_count(machine).saturating_mul(width)
    }

    fn lengthened(&self, machine: &Mealy, sequence: Sequence) -> Self {
        let count = self.count * machine.inputs().len();
        let all = ones(self.count);
        let mut bits = vec![0; self.next_size(machine)];
        let rows = bits.chunks_exact_mut(count.div_ceil(64));
        for ((one, other), row) in all_pairs(machine).zip(rows) {
            for (input, a, b) in common_moves(machine, one, other) {
                let offset = input.index() * self.count;
                if sequence.settles(a, b) {
                    insert_at(row, offset, &all);
                } else if a.target != b.target {
                    insert_at(row, offset, self.row(place(a.target, b.target)));
                }
            }
        }
        let length = self.length + 1;
        Self {
            length,
            count,
            bits,
        }
    }

    /// The number of the first ending that finishes `vector`. `left` is room to work in.
    fn finishing(
        &self,
        vector: &Vector,
        left: &mut [u64],
        budget: &mut Budget,
    ) -> Result<Option<usize>, GaveUp> {
        left.fill(u64::MAX);
        let pairs = vector.blocks().flat_map(|b| b.iter().array_combinations());
        for [&one, &other] in pairs {
            budget.spend(4 + left.len() / 4)?;
            let mut any = 0;
            for (left, bits) in left.iter_mut().zip(self.row(place(one, other))) {
                *left &= bits;
                any |= *left;
            }
            if any == 0 {
                return Ok(None);
            }
        }
        let first = left.iter().position(|&bits| bits != 0);
        Ok(first.map(|index| index * 64 + left[index].trailing_zeros() as usize))
    }

    fn spell(&self, ending: usize, inputs: usize) -> impl Iterator<Item = InputId> {
        (0..self.length)
            .rev()
            .map(move |at| InputId::new(ending / inputs.pow(at) % inputs))
    }
}

/// The word that the tree would find. The machine must be complete.
pub(super) fn search(
    rule: &Successors<&Mealy>,
    budget: &mut Budget,
) -> Result<Option<Word>, GaveUp> {
    let (machine, mut tree) = (rule.machine(), Tree::new(rule));
    let inputs = machine.inputs().len();
    let mut endings = Endings {
        length: 0,
        count: 1,
        bits: Vec::new(),
    };
    let mut level = 0..tree.inner().len();
    let mut vector = Vector::default();
    // Each turn tries the words one input longer, by whichever half is cheaper to lengthen.
    while tree.goal().is_none() && !level.is_empty() {
        let parts = tree.open_parts();
        let states = parts.item_count() - parts.places(level.start).start;
        let size = endings.next_size(machine);
        let work = size.saturating_add(pair_count(machine).saturating_mul(inputs));
        if inputs > 1 && size <= MOST_BYTES / 8 && work < states * inputs * WORDS_PER_STATE {
            budget.spend(2 * work)?;
            endings = endings.lengthened(machine, rule.sequence());
        } else {
            tree.grow(rule, tree.promised_count(), budget)?;
            level = level.end..tree.inner().len();
        }
        let mut left = vec![0; endings.count.div_ceil(64)];
        for place in level.clone().filter(|_| endings.length > 0) {
            vector.unpack(tree.open_parts().get(place));
            if let Some(ending) = endings.finishing(&vector, &mut left, budget)? {
                let mut word = tree.word(tree.inner()[place]);
                word.extend(endings.spell(ending, inputs));
                return Ok(Some(word));
            }
        }
    }
    Ok(tree.goal_word())
}
