//! Which powers of the matrix take which transitions, between one start and one goal.
//!
//! A transition lies on a walk of `n` steps if its source is `k` steps from the start and its
//! target `n - k - 1` steps from the goal. So no walk need be listed.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::layers::{Direction, Layers};
use super::{Column, Graph, TransitionId, Walk};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::model::{Automaton, StateId};

/// Why no power takes every transition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Endless {
    /// The goal cannot be reached from the start.
    NoWalk,
    /// These lie on no walk from the start to the goal.
    Stranded(Vec<TransitionId>),
    /// No length suits all of these, though some length suits any fewer.
    Clash(Vec<Lengths>),
}

/// The lengths of the walks that take a transition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lengths {
    /// The transition.
    pub transition: TransitionId,
    /// The least few.
    pub first: Vec<usize>,
    /// Whether there are lengths beyond those that are listed.
    pub has_more: bool,
}

/// Where walks end unless the user says: in the only accepting state, else where they start.
pub fn usual_goal(machine: &Automaton, start: StateId) -> StateId {
    let accepting = machine.states().ids().filter(|&s| machine.is_accepting(s));
    accepting.exactly_one().unwrap_or(start)
}

/// The walks from a start to a goal, of any length.
#[derive(Clone, Debug)]
pub struct Route<'a> {
    /// The graph that they run in.
    pub graph: &'a Graph<'a>,
    /// Where they begin.
    pub start: StateId,
    /// Where they end.
    pub goal: StateId,
    reached: FixedBitSet,
    reaching: FixedBitSet,
    from_start: Layers,
    to_goal: Layers,
}

impl<'a> Route<'a> {
    /// The walks from `start` to `goal`.
    pub fn new(graph: &'a Graph<'a>, start: StateId, goal: StateId) -> Self {
        Self {
            graph,
            start,
            goal,
            reached: graph.machine().reachable_from(&[start]),
            reaching: graph.machine().reaching(&[goal]),
            from_start: Layers::new(graph, start, Direction::Forward),
            to_goal: Layers::new(graph, goal, Direction::Backward),
        }
    }

    /// Whether some walk from the start to the goal passes this state.
    pub fn passes(&self, state: StateId) -> bool {
        self.reached[state.index()] && self.reaching[state.index()]
    }

    /// Whether some walk from the start to the goal takes this transition.
    pub fn takes(&self, id: TransitionId) -> bool {
        let transition = self.graph.transition(id);
        self.passes(transition.source) && self.passes(transition.target)
    }

    /// The transitions that no walk from the start to the goal takes.
    pub fn stranded(&self) -> Vec<TransitionId> {
        self.graph.ids().filter(|&id| !self.takes(id)).collect()
    }

    /// The walks of one length that end at the goal.
    pub fn column(&self, power: usize, budget: &mut Budget) -> Result<Column<'a>, GaveUp> {
        Column::of(self.graph, self.goal, power, budget)
    }

    /// The transitions that no walk of this length takes.
    pub fn lacking(
        &mut self,
        power: usize,
        budget: &mut Budget,
    ) -> Result<Vec<TransitionId>, GaveUp> {
        let mut lacking = Vec::new();
        for id in self.graph.ids() {
            if self.place_of(id, power, budget)?.is_none() {
                lacking.push(id);
            }
        }
        Ok(lacking)
    }

    /// The first power whose cell takes every transition.
    pub fn first_covering_power(&mut self, budget: &mut Budget) -> Outcome<usize, Endless> {
        if !self.passes(self.start) {
            return Outcome::Absent(Endless::NoWalk);
        }
        let stranded = self.stranded();
        if !stranded.is_empty() {
            return Outcome::Absent(Endless::Stranded(stranded));
        }
        self.search(budget).unwrap_or_else(Outcome::GaveUp)
    }

    fn search(&mut self, budget: &mut Budget) -> Result<Outcome<usize, Endless>, GaveUp> {
        let mut suspects = self.graph.ids().collect_vec();
        match self.first_power_for(&mut suspects, budget)? {
            Some(power) => Ok(Outcome::Found(power)),
            None => Ok(Outcome::Absent(self.clash(suspects, budget)?)),
        }
    }

    /// The first power that takes all of `wanted`. If there is none, `wanted` is left holding
    /// only those that ruled out some power.
    fn first_power_for(
        &mut self,
        wanted: &mut Vec<TransitionId>,
        budget: &mut Budget,
    ) -> Result<Option<usize>, GaveUp> {
        // What ruled out one power is likely to rule out the next, so it is tried first.
        let mut culprits = Vec::new();
        let mut cursor = 0;
        'powers: for power in 1.. {
            self.extend(power, budget)?;
            if self.horizon().is_some_and(|horizon| power > horizon) {
                break;
            }
            for place in (0..culprits.len()).rev() {
                if self.place_of(culprits[place], power, budget)?.is_none() {
                    culprits[place..].rotate_left(1);
                    continue 'powers;
                }
            }
            for _ in 0..wanted.len() {
                cursor = (cursor + 1) % wanted.len();
                if self.place_of(wanted[cursor], power, budget)?.is_none() {
                    culprits.push(wanted[cursor]);
                    continue 'powers;
                }
            }
            return Ok(Some(if wanted.is_empty() { 0 } else { power }));
        }
        *wanted = culprits;
        Ok(None)
    }

    /// A power past which nothing new happens, once the layers are known to repeat.
    fn horizon(&self) -> Option<usize> {
        let ((out, out_period), (back, back_period)) =
            (self.from_start.period()?, self.to_goal.period()?);
        let (mut divisor, mut rest) = (out_period, back_period);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let period = (out_period / divisor).saturating_mul(back_period);
        Some(period.saturating_mul(2).saturating_add(out + back + 1))
    }

    fn clash(
        &mut self,
        mut culprits: Vec<TransitionId>,
        budget: &mut Budget,
    ) -> Result<Endless, GaveUp> {
        const SHOWN: usize = 4;
        culprits.sort_unstable();
        let mut needed = 0;
        while needed < culprits.len() {
            let mut others = culprits.clone();
            others.remove(needed);
            if self.first_power_for(&mut others, budget)?.is_some() {
                needed += 1;
            } else {
                // Those already found needed are in every clash among these, so they stay in front.
                others.sort_unstable();
                culprits = others;
            }
        }
        let horizon = self.horizon().unwrap_or_default();
        let mut clash = Vec::new();
        for transition in culprits {
            let mut first = Vec::new();
            for power in 1..=horizon.saturating_mul(SHOWN + 1) {
                if first.len() > SHOWN || (power > horizon && first.is_empty()) {
                    break;
                }
                first.extend(self.place_of(transition, power, budget)?.map(|_| power));
            }
            let has_more = first.len() > SHOWN;
            first.truncate(SHOWN);
            clash.push(Lengths {
                transition,
                first,
                has_more,
            });
        }
        Ok(Endless::Clash(clash))
    }

    fn extend(&mut self, power: usize, budget: &mut Budget) -> Result<(), GaveUp> {
        self.from_start.extend(self.graph, power, budget)?;
        self.to_goal.extend(self.graph, power, budget)
    }

    /// The first step at which a walk of this length can take the transition.
    fn place_of(
        &mut self,
        id: TransitionId,
        power: usize,
        budget: &mut Budget,
    ) -> Result<Option<usize>, GaveUp> {
        self.extend(power, budget)?;
        let transition = self.graph.transition(id);
        let place = (0..power).find(|&before| {
            self.from_start.has(before, transition.source)
                && self.to_goal.has(power - before - 1, transition.target)
        });
        budget.spend(1 + place.unwrap_or(power))?;
        Ok(place)
    }

    /// A walk of this length that takes `id`, and elsewhere what is not yet `taken` if it can.
    /// Its transitions are added to `taken`.
    pub(super) fn walk_through(
        &mut self,
        id: TransitionId,
        power: usize,
        taken: &mut FixedBitSet,
        budget: &mut Budget,
    ) -> Result<Option<Walk>, GaveUp> {
        let Some(place) = self.place_of(id, power, budget)? else {
            return Ok(None);
        };
        let graph = self.graph;
        let mut walk = vec![id; power];
        taken.insert(id.index());
        let mut choose = |options: &mut dyn Iterator<Item = TransitionId>| {
            let mut chosen = id;
            for option in options {
                budget.spend(1)?;
                chosen = option;
                if !taken.put(option.index()) {
                    break;
                }
            }
            Ok(chosen)
        };
        for at in (0..place).rev() {
            let options = graph.entering(graph.transition(walk[at + 1]).source).iter();
            let fits = |&id: &_| self.from_start.has(at, graph.transition(id).source);
            walk[at] = choose(&mut options.copied().filter(fits))?;
        }
        for at in place + 1..power {
            let options = graph.leaving(graph.transition(walk[at - 1]).target);
            let fits = |&id: &_| (self.to_goal).has(power - at - 1, graph.transition(id).target);
            walk[at] = choose(&mut options.filter(fits))?;
        }
        Ok(Some(walk))
    }
}
