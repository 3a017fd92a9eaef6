//! The two graphs that are searched: the machine's as it is drawn, and that of its real runs.

use itertools::Itertools;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::{Stopped, Unfolder};
use crate::engine::model::efsm::{Efsm, EfsmTransitionId, Stimulus};
use crate::engine::model::{InputId, StateId, traced_word};

/// Past so many steps the search for runs stops, and what it has not met stays undecided.
const MOST_EDGES: usize = 1 << 23;
const FIRST_EDGES: usize = 1 << 14;

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub input: InputId,
    pub transition: EfsmTransitionId,
    pub target: StateId,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    pub start: StateId,
    /// Where the edges of each node end. Later nodes have not been looked at.
    ends: Vec<usize>,
    edges: Vec<Edge>,
}

impl Graph {
    /// The states and transitions, as if every guard could always hold.
    pub fn drawn(machine: &Efsm) -> Self {
        let transitions = machine
            .numbered_transitions()
            .sorted_by_key(|(_, transition)| transition.source)
            .collect_vec();
        let edges = transitions.iter().map(|&(id, transition)| Edge {
            input: InputId::default(),
            transition: id,
            target: transition.target,
        });
        let end = |state| transitions.partition_point(|(_, transition)| transition.source <= state);
        Self {
            start: machine.initial,
            ends: machine.states.ids().map(end).collect(),
            edges: edges.collect(),
        }
    }

    pub fn row(&self, node: StateId) -> &[Edge] {
        let end = |node: usize| self.ends.get(node).copied().unwrap_or(self.edges.len());
        &self.edges[node.index().checked_sub(1).map_or(0, end)..end(node.index())]
    }
}

/// The unfolding, grown only as far as a question needs: a free variable makes it endless.
pub(super) struct Runs {
    pub unfolder: Unfolder,
    pub graph: Graph,
}

impl Runs {
    pub fn of(machine: &Efsm) -> Result<Self, Stopped> {
        Ok(Self {
            unfolder: Unfolder::new(machine, None)?,
            graph: Graph::default(),
        })
    }

    pub fn is_whole(&self) -> bool {
        self.graph.ends.len() == self.unfolder.found()
    }

    /// Grows to four times the size, or to the whole.
    pub fn grow(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let size = self.graph.edges.len();
        if size >= MOST_EDGES {
            return Err(GaveUp::Memory.into());
        }
        while !self.is_whole() && self.graph.edges.len() < (4 * size).clamp(FIRST_EDGES, MOST_EDGES)
        {
            let Graph { ends, edges, .. } = &mut self.graph;
            let work = self.unfolder.expand(StateId::new(ends.len()), |step| {
                let (input, transition, target) = (step.input, step.transition, step.target);
                edges.push(Edge {
                    input,
                    transition,
                    target,
                });
            })?;
            ends.push(edges.len());
            budget.spend(work)?;
        }
        Ok(())
    }

    /// A shortest word to a node, since nodes are numbered breadth first.
    fn word_to(&self, node: StateId) -> Vec<InputId> {
        let mut entries = vec![None];
        for source in (0..node.index()).map(StateId::new) {
            for edge in self.graph.row(source) {
                if edge.target.index() == entries.len() {
                    entries.push(Some((source, edge.input)));
                }
            }
        }
        traced_word(entries[node.index()], |source| entries[source.index()])
    }
}

/// A shortest word whose last input the machine does not define.
pub fn first_undefined(
    machine: &Efsm,
    budget: &mut Budget,
) -> Result<Option<Vec<Stimulus>>, Stopped> {
    let mut runs = Runs::of(machine)?;
    while !runs.is_whole() {
        let known = runs.graph.ends.len();
        runs.grow(budget)?;
        let alphabet = runs.unfolder.alphabet();
        for node in (known..runs.graph.ends.len()).map(StateId::new) {
            let mut defined = runs.graph.row(node).iter().map(|edge| edge.input);
            if let Some(input) = alphabet
                .names()
                .ids()
                .find(|&input| defined.next() != Some(input))
            {
                let mut word = runs.word_to(node);
                word.push(input);
                return Ok(Some(alphabet.stimuli(&word)));
            }
        }
    }
    Ok(None)
}
