//! Which goals can be met, and tests that meet them.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::graph::{Graph, Runs};
use super::search::Search;
use super::{Criterion, Definition, Goal, Order, Site, Trails};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::{Alphabet, Stopped};
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};
use crate::engine::model::{InputId, Word};

/// Whether some run of the machine meets a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// A run meets it.
    Feasible,
    /// No run meets it.
    Infeasible,
    /// No run met it before the search gave up.
    Undecided,
}

/// The goals of one criterion, which of them are feasible, and the words that meet those.
pub struct Coverage {
    /// In order, the goals that some path through the diagram meets if the guards are ignored.
    pub candidates: Vec<Goal>,
    /// Why some goals are undecided, if some are.
    pub gave_up: Option<GaveUp>,
    /// The inputs, with their arguments, that the words are made of.
    pub alphabet: Alphabet,
    criterion: Criterion,
    graph: Graph,
    search: Search,
}

/// Searches the real runs until every candidate is met, or they are all seen, or it gives up.
pub fn cover(
    machine: &Efsm,
    trails: &Trails,
    criterion: Criterion,
    order: Order,
    budget: &mut Budget,
) -> Result<Coverage, Stopped> {
    let drawn = Search::of(
        (machine, trails),
        &Graph::drawn(machine),
        (criterion, Order::Breadth),
        budget,
    )?;
    let candidates = drawn.met.into_keys().sorted_unstable().collect_vec();
    let (mut runs, mut search) = (Runs::of(machine)?, Search::default());
    let gave_up = loop {
        let grown = runs.grow(budget).and_then(|()| {
            Ok(Search::of(
                (machine, trails),
                &runs.graph,
                (criterion, order),
                budget,
            )?)
        });
        match grown {
            Ok(wider) => search = wider,
            Err(Stopped::GaveUp(why)) => break Some(why),
            Err(other) => return Err(other),
        }
        if runs.is_whole() || search.met.len() == candidates.len() {
            break None;
        }
    };
    Ok(Coverage {
        candidates,
        gave_up,
        alphabet: runs.unfolder.alphabet().clone(),
        criterion,
        graph: runs.graph,
        search,
    })
}

/// The goals that a run from the start meets by taking these transitions, as often as it does.
pub fn goals_met(
    machine: &Efsm,
    trails: &Trails,
    criterion: Criterion,
    transitions: impl IntoIterator<Item = EfsmTransitionId>,
) -> Vec<Goal> {
    let mut goals = Vec::new();
    let mut live = LiveDefinitions::at_start(machine, trails, criterion, |goal| goals.push(goal));
    for transition in transitions {
        live.take(machine, trails, transition, |goal| goals.push(goal));
    }
    goals
}

/// All that a run must remember to tell which goals its next step meets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LiveDefinitions(Criterion, Vec<Definition>);

impl LiveDefinitions {
    /// Before the first input. `met` hears of each goal that starting meets.
    pub fn at_start(
        machine: &Efsm,
        trails: &Trails,
        criterion: Criterion,
        mut met: impl FnMut(Goal),
    ) -> Self {
        let variables = machine
            .vocabulary
            .variable_names
            .ids()
            .filter(|_| criterion.follows_data());
        let mut live = variables
            .map(|variable| Definition {
                variable,
                site: Site::Start,
            })
            .collect_vec();
        criterion.follow((&trails.start[..], machine.initial), &mut live, &mut met);
        Self(criterion, live)
    }

    /// Goes on by one transition. `met` hears of each goal that it meets.
    pub fn take(
        &mut self,
        machine: &Efsm,
        trails: &Trails,
        transition: EfsmTransitionId,
        mut met: impl FnMut(Goal),
    ) {
        self.0.follow(
            (
                trails.trail(transition),
                machine.transition(transition).target,
            ),
            &mut self.1,
            &mut met,
        );
    }
}

impl Coverage {
    /// Whether a run meets this goal.
    pub fn verdict(&self, goal: Goal) -> Verdict {
        if self.search.met.contains_key(&goal) {
            Verdict::Feasible
        } else if self.gave_up.is_some() && self.candidates.binary_search(&goal).is_ok() {
            Verdict::Undecided
        } else {
            Verdict::Infeasible
        }
    }

    /// A word that meets the goal; a shortest one, breadth first.
    pub fn witness(&self, goal: Goal) -> Option<Word> {
        self.search
            .met
            .get(&goal)
            .map(|&path| self.search.word(path))
    }

    /// Words that together meet every feasible goal, each one that no longer word does.
    pub fn tests(&self, machine: &Efsm, trails: &Trails) -> Vec<Word> {
        let mut covered = FxHashSet::default();
        let words = self
            .search
            .longest_words()
            .sorted_by_key(|word| Reverse(word.len()));
        let adds = |word: &Word| {
            let known = covered.len();
            covered.extend(goals_met(
                machine,
                trails,
                self.criterion,
                self.transitions_along(word),
            ));
            covered.len() > known
        };
        words.filter(adds).sorted_unstable().collect()
    }

    fn transitions_along(&self, word: &[InputId]) -> impl Iterator<Item = EfsmTransitionId> {
        word.iter().scan(self.graph.start, |node, input| {
            let row = self.graph.row(*node);
            let edge = row[row.binary_search_by_key(input, |edge| edge.input).ok()?];
            *node = edge.target;
            Some(edge.transition)
        })
    }
}
