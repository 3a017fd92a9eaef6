//! Walks, cells of the matrix and path expressions, as text.

mod expression;

use itertools::Itertools;
use num_bigint::BigUint;

pub use expression::{ENTRY_NODE, EXIT_NODE, read_expression, write_expression};

use super::nondet::write_transition;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{Automaton, StateId};
use crate::engine::paths::{Column, Endless, Graph, Lengths, Route, TransitionId, Walk};
use crate::format::wording::{counted, listed, write_count};
use crate::format::words::write_word;

/// Spells the walks of one graph.
#[derive(Clone, Copy, Debug)]
pub struct Speller<'a> {
    graph: &'a Graph<'a>,
    /// Whether an input names a transition.
    has_own_events: bool,
    /// Whether a start and a word name a walk.
    words_suffice: bool,
}

impl<'a> Speller<'a> {
    /// Spells the walks of this graph.
    pub fn of(graph: &'a Graph<'a>) -> Self {
        let transitions = graph.machine().transitions();
        let mut neighbours = transitions
            .iter()
            .map(|t| (t.source, t.input))
            .tuple_windows();
        Self {
            graph,
            has_own_events: graph.has_own_events(),
            words_suffice: transitions.iter().all(|t| t.input.is_some())
                && neighbours.all(|(one, next)| one != next),
        }
    }

    fn machine(self) -> &'a Automaton {
        self.graph.machine()
    }

    /// A transition by its event, or in full where others have that event too.
    pub fn event(self, id: TransitionId) -> String {
        match self.has_own_events {
            true => self.word(&[id]),
            false => write_transition(self.machine(), self.graph.transition(id)),
        }
    }

    /// These transitions as a list of their names.
    pub fn events(self, ids: &[TransitionId]) -> String {
        listed(ids.iter().map(|&id| self.event(id)))
    }

    /// The inputs along a walk.
    pub fn word(self, walk: &[TransitionId]) -> String {
        write_word(&self.graph.word(walk), self.machine().inputs())
    }

    /// A walk by its events, and by its states too where the events leave a choice.
    pub fn walk(self, walk: &[TransitionId]) -> String {
        let Some(&first) = walk.first().filter(|_| !self.words_suffice) else {
            return self.word(walk);
        };
        let states = self.graph.states(self.graph.transition(first).source, walk);
        format!(
            "{}  ({})",
            self.word(walk),
            self.machine().states().spell(&states).join(" ")
        )
    }

    /// The sum of a cell's first walks, `0` if it has none, or only their number if `most` is too few.
    pub fn cell(self, column: &Column, start: StateId, count: &BigUint, most: usize) -> String {
        if *count > most.into() {
            return format!("({})", write_count(count, "walk"));
        }
        let sum = column.walks(start).map(|walk| self.word(&walk)).join(" + ");
        if sum.is_empty() { "0".into() } else { sum }
    }

    /// A power of the matrix: a row of the states, then a row for each state.
    pub fn matrix(
        self,
        power: usize,
        most: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<String>>, GaveUp> {
        let states = self.machine().states();
        budget.hold(
            states
                .len()
                .saturating_mul(states.len() * 2 * size_of::<String>()),
        )?;
        let headings = [""].into_iter().chain(states.iter());
        let mut rows = headings
            .clone()
            .map(|name| vec![name.to_owned()])
            .collect_vec();
        rows[0] = headings.map(String::from).collect();
        for goal in states.ids() {
            let column = Column::of(self.graph, goal, power, budget)?;
            for (start, count) in states.ids().zip(column.counts(budget)?) {
                let cell = self.cell(&column, start, &count, most);
                budget.spend(16 + cell.len())?;
                rows[start.index() + 1].push(cell);
            }
        }
        Ok(rows)
    }

    /// Why raising the power would never end.
    pub fn endless(self, route: &Route, why: &Endless) -> String {
        let [start, goal] = [route.start, route.goal].map(|state| &self.machine().states()[state]);
        match why {
            Endless::NoWalk => format!("no walk leads from {start} to {goal}"),
            Endless::Stranded(ids) => {
                format!("no walk from {start} to {goal} takes {}", self.events(ids))
            }
            Endless::Clash(clash) => {
                let lengths = |lengths: &Lengths| {
                    let more = if lengths.has_more { ", ..." } else { "" };
                    let (event, first) = (self.event(lengths.transition), lengths.first.iter());
                    format!(
                        "{event} lies on walks of length {}{more}",
                        first.format(", ")
                    )
                };
                format!(
                    "no one length suits all: {}",
                    clash.iter().map(lengths).join("; ")
                )
            }
        }
    }
}

/// `3 walks, 21 steps`.
pub fn write_size(walks: &[Walk]) -> String {
    let steps = walks.iter().map(Vec::len).sum();
    format!(
        "{}, {}",
        counted(walks.len(), "walk"),
        counted(steps, "step")
    )
}

/// `R^7`, and `R` for the first power.
pub fn write_power(power: usize) -> String {
    match power {
        1 => "R".into(),
        _ => format!("R^{power}"),
    }
}
