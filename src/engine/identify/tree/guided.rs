//! A best-first search of a successor tree, for when any word will do.
//!
//! It meets the same nodes as the breadth-first search, so "none" is as certain and costs as much.
//! But it goes on from the node that looks nearest to a goal, and so often finds a long word
//! after hundreds of nodes, where proving one shortest takes millions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::search::{NODE_WORK, STATE_WORK};
use super::{End, Rule, Vector};
use crate::engine::arena::Arena;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Word, ids, traced_word};

/// A word from `start` to a goal. `distance` guesses how far a vector is from one, in inputs.
pub fn guided_word<R: Rule + ?Sized>(
    rule: &R,
    start: Vector,
    distance: impl Fn(&Vector) -> usize,
    budget: &mut Budget,
) -> Result<Option<Word>, GaveUp> {
    const NODE_BYTES: usize = 48;
    let (mut open_parts, mut entries) = (Arena::default(), Vec::new());
    let mut pending = BinaryHeap::new();
    let (mut parent, mut child, mut open) = (Vector::default(), start, Vector::default());
    let mut packed = Vec::new();
    // The node that is getting children, its depth, and the inputs that it has yet to try.
    let (mut node, mut depth, mut inputs) = (0, 0, ids::<InputId>(0));
    let (mut entry, mut is_defined) = (None, true);
    loop {
        match is_defined.then(|| rule.end(&child)) {
            Some(Some(End::Goal)) => return Ok(Some(traced_word(entry, |at| entries[at]))),
            Some(None) => {
                open.clear();
                rule.open_part(&child, &mut open);
                open.pack(&mut packed);
                if let (new, true) = open_parts.intern(&packed) {
                    entries.push(entry);
                    pending.push(Reverse((depth + 1 + distance(&child), depth + 1, new)));
                }
            }
            Some(Some(_)) | None => {}
        }
        let input = loop {
            if let Some(input) = inputs.next() {
                break input;
            }
            let Some(Reverse(nearest)) = pending.pop() else {
                return Ok(None);
            };
            (_, depth, node) = nearest;
            budget.hold(open_parts.bytes() + NODE_BYTES * entries.len())?;
            parent.unpack(open_parts.get(node));
            inputs = ids(rule.input_count());
        };
        budget.spend(2 * NODE_WORK + STATE_WORK * open_parts.places(node).len())?;
        child.clear();
        (entry, is_defined) = (Some((node, input)), rule.follow(&parent, input, &mut child));
    }
}
