//! Narrows down which of many rivals could answer as a node of a suite does.
//!
//! Trying every rival at every transition is quadratic. But suites apply the same few words over
//! and over, so the rivals are sorted by their answers to a word once, and the result is kept.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::NodeId;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{Id, InputId, OutputId, StateId};

/// So few rivals are quicker to try one by one: all that there are, or those that a word has left.
const FEW: usize = 16;
const FEW_LEFT: usize = 1;
/// What is kept is thrown away when it has this many entries.
const MOST_ENTRIES: usize = 1 << 24;
/// The nodes that are looked at in vain, even when few rivals are left.
const PATIENCE: usize = 64;

/// What the sieve reads.
pub(super) trait Answers {
    /// Where a rival is, after some inputs.
    type Place: Id;

    /// The inputs that the suite applies at `node`, with their outputs.
    fn below(&self, node: NodeId) -> impl Iterator<Item = (InputId, OutputId, NodeId)>;

    /// A rival's answer, if that is known.
    fn answer(&self, place: Self::Place, input: InputId) -> Option<(OutputId, Self::Place)>;

    /// A place where the answer to `input` is in doubt, whatever [`Answers::answer`] says.
    fn doubted(&self, _input: InputId) -> Option<Self::Place> {
        None
    }
}

/// A stretch of [`Sieve::entries`]: rivals that have answered alike, sorted by place.
type Group = Range<usize>;

pub(super) struct Sieve<P> {
    /// Rivals with their places. All of them come first, each at its start.
    entries: Vec<(P, StateId)>,
    rivals: usize,
    /// By a group's start, an input and an answer to it. `None` holds the unknown answers.
    parts: FxHashMap<(usize, InputId, Option<OutputId>), Group>,
}

/// A node, and the rivals that the word to it leaves.
struct Visit {
    node: NodeId,
    alike: Group,
    before: Option<usize>,
    /// The rivals whose answer to the last input is unknown, or in doubt.
    unsure: [Group; 2],
}

impl<P: Id> Sieve<P> {
    pub fn new(rivals: impl IntoIterator<Item = (P, StateId)>) -> Self {
        let mut entries: Vec<_> = rivals.into_iter().collect();
        entries.sort_unstable();
        Self {
            rivals: entries.len(),
            entries,
            parts: FxHashMap::default(),
        }
    }

    /// Rivals that include all those which answer every word below `nodes` as expected. One may
    /// be listed twice. `unavoidable` is how many are known to do so.
    pub fn suspects(
        &mut self,
        answers: &impl Answers<Place = P>,
        nodes: &[NodeId],
        unavoidable: usize,
        budget: &mut Budget,
    ) -> Result<Vec<StateId>, GaveUp> {
        if self.entries.len() > self.rivals + MOST_ENTRIES {
            self.entries.truncate(self.rivals);
            self.parts.clear();
        }
        let (mut visits, mut queue) = (Vec::new(), BinaryHeap::new());
        let mut best = (self.rivals, None);
        if self.rivals > unavoidable + FEW {
            for &node in nodes {
                queue.push(Reverse((0, self.rivals, visits.len())));
                visits.push(Visit {
                    node,
                    alike: 0..self.rivals,
                    before: None,
                    unsure: [0..0, 0..0],
                });
            }
        }
        while let Some(Reverse((unsure, _, at))) = queue.pop() {
            let in_vain = visits.len() - best.1.unwrap_or(0);
            if best.0 <= unsure + unavoidable + FEW_LEFT || in_vain > PATIENCE + 4 * best.0 {
                break;
            }
            let group = visits[at].alike.clone();
            for (input, output, node) in answers.below(visits[at].node) {
                budget.spend(8)?;
                let unknown = self.divide(answers, &group, input, budget)?;
                let doubted = answers.doubted(input).map(|place| self.at(&group, place));
                let alike = self.parts.get(&(group.start, input, Some(output)));
                let visit = Visit {
                    node,
                    alike: alike.cloned().unwrap_or_default(),
                    before: Some(at),
                    unsure: [unknown, doubted.unwrap_or_default()],
                };
                let unsure = unsure + visit.unsure[0].len() + visit.unsure[1].len();
                best = best.min((unsure + visit.alike.len(), Some(visits.len())));
                if !visit.alike.is_empty() {
                    queue.push(Reverse((unsure, visit.alike.len(), visits.len())));
                }
                visits.push(visit);
            }
        }
        budget.spend(best.0)?;
        let alike = best.1.map_or(0..self.rivals, |at| visits[at].alike.clone());
        let path = std::iter::successors(best.1, |&at| visits[at].before);
        let groups = path.flat_map(|at| visits[at].unsure.clone()).chain([alike]);
        let entries = groups.flat_map(|group| &self.entries[group]);
        Ok(entries.map(|&(_, rival)| rival).collect())
    }

    /// The members of `group` that are at `place`.
    fn at(&self, group: &Group, place: P) -> Group {
        let entries = &self.entries[group.clone()];
        let start = entries.partition_point(|entry| entry.0 < place);
        let end = entries.partition_point(|entry| entry.0 <= place);
        group.start + start..group.start + end
    }

    /// Sorts `group` by its answers to `input`, unless that is done. Returns the unknown ones.
    fn divide(
        &mut self,
        answers: &impl Answers<Place = P>,
        group: &Group,
        input: InputId,
        budget: &mut Budget,
    ) -> Result<Group, GaveUp> {
        let unknown = (group.start, input, None);
        if let Some(part) = self.parts.get(&unknown) {
            return Ok(part.clone());
        }
        budget.spend(4 * group.len())?;
        let answer = |&(place, rival): &(P, StateId)| match answers.answer(place, input) {
            Some((output, next)) => (Some(output), next, rival),
            None => (None, place, rival),
        };
        let mut moved: Vec<_> = self.entries[group.clone()].iter().map(answer).collect();
        moved.sort_unstable();
        for part in moved.chunk_by(|a, b| a.0 == b.0) {
            let start = self.entries.len();
            (self.entries).extend(part.iter().map(|&(_, place, rival)| (place, rival)));
            (self.parts).insert((group.start, input, part[0].0), start..self.entries.len());
        }
        Ok(self.parts.entry(unknown).or_default().clone())
    }
}
