//! Walking a graph for goals, with the last definition of one variable in hand.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::{Criterion, Definition, Goal, Site, Trails};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::efsm::{Efsm, VariableId};
use crate::engine::model::{InputId, StateId, Word, traced_word};

/// The order in which runs are tried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Each goal gets a shortest word.
    #[default]
    Breadth,
    /// Fewer, longer tests.
    Depth,
}

/// A word in the tree of a [`Search`].
pub(super) type Path = usize;

#[derive(Default)]
pub(super) struct Search {
    /// Each word as a shorter one and its last input. The empty word comes first.
    paths: Vec<Option<(Path, InputId)>>,
    pub met: FxHashMap<Goal, Path>,
}

/// A node that is being walked from.
struct Visit {
    node: StateId,
    live: Option<Definition>,
    path: Path,
    next_edge: usize,
}

impl Search {
    pub fn of(
        (machine, trails): (&Efsm, &Trails),
        graph: &Graph,
        (criterion, order): (Criterion, Order),
        budget: &mut Budget,
    ) -> Result<Self, GaveUp> {
        let mut search = Self {
            paths: vec![None],
            ..Self::default()
        };
        let followed: Vec<Option<VariableId>> = match criterion.follows_data() {
            true => trails.variables().into_iter().map(Some).collect(),
            false => vec![None],
        };
        for variable in followed {
            let mut live = variable.map(|variable| Definition {
                variable,
                site: Site::Start,
            });
            let mut met = |goal| _ = search.met.insert(goal, 0);
            criterion.follow(
                (&trails.start, machine.initial),
                live.as_mut_slice(),
                &mut met,
            );
            let first = Visit {
                node: graph.start,
                live,
                path: 0,
                next_edge: 0,
            };
            search.walk((machine, trails), graph, (criterion, order), first, budget)?;
        }
        Ok(search)
    }

    fn walk(
        &mut self,
        (machine, trails): (&Efsm, &Trails),
        graph: &Graph,
        (criterion, order): (Criterion, Order),
        first: Visit,
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        let mut seen = FxHashMap::<Option<Definition>, FixedBitSet>::default();
        let mut is_new = |node: StateId, live| {
            let seen = seen.entry(live).or_default();
            seen.grow(node.index() + 1);
            !seen.put(node.index())
        };
        is_new(first.node, first.live);
        let mut visits = VecDeque::from([first]);
        while let Some(visit) = visits.front_mut() {
            let Some(edge) = graph.row(visit.node).get(visit.next_edge) else {
                visits.pop_front();
                continue;
            };
            visit.next_edge += 1;
            let (mut live, trail) = (visit.live, trails.trail(edge.transition));
            budget.spend(8 + trail.len())?;
            let (path, known) = (self.paths.len(), self.met.len());
            let mut met = |goal| _ = self.met.entry(goal).or_insert(path);
            criterion.follow(
                (trail, machine.transition(edge.transition).target),
                live.as_mut_slice(),
                &mut met,
            );
            let goes_on = is_new(edge.target, live);
            if goes_on || self.met.len() > known {
                self.paths.push(Some((visit.path, edge.input)));
                budget.hold(self.paths.len() * size_of::<Visit>())?;
            }
            let next = Visit {
                node: edge.target,
                live,
                path,
                next_edge: 0,
            };
            match order {
                Order::Breadth if goes_on => visits.push_back(next),
                Order::Depth if goes_on => visits.push_front(next),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn word(&self, path: Path) -> Word {
        traced_word(self.paths[path], |shorter| self.paths[shorter])
    }

    /// The words that meet goals, but for those that a longer one starts with.
    pub fn longest_words(&self) -> impl Iterator<Item = Word> {
        let mut meets = vec![false; self.paths.len()];
        self.met.values().for_each(|&path| meets[path] = true);
        let mut is_extended = vec![false; self.paths.len()];
        for (path, step) in self.paths.iter().enumerate().rev() {
            if let &Some((shorter, _)) = step {
                is_extended[shorter] |= meets[path] || is_extended[path];
            }
        }
        let ends = (1..self.paths.len()).filter(move |&path| meets[path] && !is_extended[path]);
        ends.map(|path| self.word(path))
    }
}
