//! Where a suite takes each word of a given length from each state.

use super::graph::Graph;
use super::{NodeId, TestTree};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, StateId};

/// Each node under a number made from its last inputs and the state before them.
pub(super) struct Windows {
    width: u64,
    /// Sorted.
    ends: Vec<(u64, NodeId)>,
}

impl Windows {
    /// Words that start with a transition of the state cover are left out. There is no index if
    /// the words are too many to number.
    pub fn of(
        graph: &Graph,
        suite: &TestTree,
        length: usize,
        budget: &mut Budget,
    ) -> Result<Option<Self>, GaveUp> {
        let (machine, cover) = (&graph.reference.machine, &graph.reference.cover);
        let mut windows = Self {
            width: machine.inputs().len() as u64,
            ends: Vec::new(),
        };
        let words = u32::try_from(length).map(|length| windows.width.checked_pow(length));
        let all = words.ok().flatten();
        if all.is_none_or(|all| all.checked_mul(machine.states().len() as u64).is_none()) {
            return Ok(None);
        }
        budget.spend(suite.node_count().saturating_mul(length + 8))?;
        let (states, mut word) = (suite.states(machine), Vec::new());
        for node in suite.nodes().filter(|node| states[node.index()].is_some()) {
            let back = std::iter::successors(suite.parent(node), |&(n, _)| suite.parent(n));
            word.clear();
            let start = back.take(length).inspect(|&(_, i)| word.push(i)).last();
            if let Some((start, input)) = start.filter(|_| word.len() == length)
                && let source = graph.colour(start)
                && let Some(step) = machine.step(source, input)
                && !cover.takes(source, input, step.target)
            {
                word.reverse();
                windows.ends.push((windows.number(source, &word), node));
            }
        }
        windows.ends.sort_unstable();
        Ok(Some(windows))
    }

    fn number(&self, source: StateId, word: &[InputId]) -> u64 {
        let digit = |number, input: &InputId| number * self.width + input.index() as u64;
        word.iter().fold(source.index() as u64, digit)
    }

    /// The nodes at which a test has just applied `word` in `source`.
    pub fn ends(
        &self,
        source: StateId,
        word: &[InputId],
    ) -> impl Iterator<Item = NodeId> + use<'_> {
        let number = self.number(source, word);
        let start = self.ends.partition_point(|&(other, _)| other < number);
        let from_start = self.ends[start..].iter();
        from_start.map_while(move |&(other, node)| (other == number).then_some(node))
    }
}
