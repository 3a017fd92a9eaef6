//! One step of a chart, by the algorithm of the W3C's SCXML recommendation.
//!
//! The data lives in a [`World`]. The interpreter's holds numbers and the flattener's holds
//! expressions, so both follow the very same rules.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::plan::Mask;
use super::{Active, Plan};
use crate::engine::model::StateId;
use crate::engine::model::chart::{ChartTransitionId, Shape, Statement, Tree};
use crate::engine::model::efsm::{Action, EventId, Expr, VariableId};

/// A step that takes more events and rounds of transitions than this is taken never to settle.
const MAX_ROUNDS: usize = 100_000;
/// So is one in which more events than this wait for their turn.
const MAX_WAITING: usize = 10_000;
/// From this round on, a step is watched for coming back to where it was.
const FIRST_WATCHED: usize = 32;

/// What the states do in a step, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// A queued event's turn has come.
    Take(EventId),
    /// The transition is enabled and will fire in this round.
    Select(ChartTransitionId),
    /// This state is left.
    Exit(StateId),
    /// This transition fires.
    Fire(ChartTransitionId),
    /// This state is entered.
    Enter(StateId),
    /// The default of an OR state or a history state is taken.
    Default(StateId),
    /// This event is queued, to be taken within this step.
    Raise(EventId),
    /// This event is queued, to be taken after all raised ones.
    Send(EventId),
    /// This state has finished, and its completion event is queued.
    Complete(StateId),
    /// The chart ends in this final state, whose exit actions run.
    End(StateId),
}

/// The transitions that keep firing in a step that never settles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsettled(pub Vec<ChartTransitionId>);

pub(super) trait World {
    type Stop: From<Unsettled>;
    type Data: PartialEq;

    /// All that the world's answers depend on.
    fn data(&self) -> Self::Data;

    fn holds(&mut self, guard: &Expr, active: &Active) -> Result<bool, Self::Stop>;
    /// Decides an `if`.
    fn branches(&mut self, condition: &Expr, active: &Active) -> Result<bool, Self::Stop> {
        self.holds(condition, active)
    }
    fn perform(&mut self, action: &Action, active: &Active) -> Result<(), Self::Stop>;
    /// The value of a history's slot, which is one of `values`.
    fn recall(&mut self, slot: VariableId, values: RangeInclusive<usize>) -> usize;
    fn remember(&mut self, slot: VariableId, value: usize);
    fn note(&mut self, made: Move);
}

/// Buffers that outlive a step, so that a step allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub raised: VecDeque<EventId>,
    sent: VecDeque<EventId>,
    /// Each with the first basic state on whose behalf it was chosen.
    enabled: Vec<(StateId, ChartTransitionId)>,
    firing: Vec<ChartTransitionId>,
    domains: Vec<(StateId, ChartTransitionId)>,
    pub leaving: Vec<StateId>,
}

pub(super) struct Stepper<'a, W> {
    pub plan: &'a Plan,
    pub active: &'a mut Active,
    pub scratch: &'a mut Scratch,
    pub world: &'a mut W,
}

pub(super) type Done<W> = Result<(), <W as World>::Stop>;

impl<'a, W: World> Stepper<'a, W> {
    pub fn tree(&self) -> &'a Tree {
        &self.plan.chart.tree
    }

    /// Enters the initial configuration, from nothing.
    pub fn start(mut self) -> Done<W> {
        self.descend(Tree::ROOT, &[])?;
        self.settle()
    }

    /// Takes an event from outside. `None` is one that no transition names.
    pub fn take(mut self, event: Option<EventId>) -> Done<W> {
        self.scratch.raised.clear();
        self.scratch.sent.clear();
        if self.active.has_ended(self.tree()) {
            return Ok(());
        }
        if event.is_some() && self.select(event)? {
            self.fire()?;
        }
        self.settle()
    }

    fn settle(&mut self) -> Done<W> {
        // Brent's method: each round is compared with the last whose number was a power of two.
        let (mut landmark, mut repeating, mut has_taken) = (None, Vec::new(), false);
        for round in 0..MAX_ROUNDS {
            if round >= FIRST_WATCHED {
                let here = (self.active.leaves(self.tree()), self.world.data());
                let Scratch { raised, sent, .. } = &*self.scratch;
                // While no queued event gets its turn, the queues make no difference.
                let is_back = |(there, queues): &(_, (VecDeque<_>, VecDeque<_>))| {
                    here == *there && (!has_taken || (raised, sent) == (&queues.0, &queues.1))
                };
                if landmark.as_ref().is_some_and(is_back) || raised.len() + sent.len() > MAX_WAITING
                {
                    break;
                }
                if round.is_power_of_two() {
                    (landmark, has_taken) = (Some((here, (raised.clone(), sent.clone()))), false);
                    repeating.clear();
                }
            }
            if self.active.has_ended(self.tree()) {
                let last = self.active.child(Tree::ROOT);
                self.world.note(Move::End(last));
                return self.run(&self.plan.chart.behaviour(last).exit);
            }
            if !self.select(None)? {
                let queues = &mut *self.scratch;
                let Some(event) = queues
                    .raised
                    .pop_front()
                    .or_else(|| queues.sent.pop_front())
                else {
                    return Ok(());
                };
                has_taken = true;
                self.world.note(Move::Take(event));
                if !self.select(Some(event))? {
                    continue;
                }
            }
            if round >= FIRST_WATCHED {
                repeating.extend_from_slice(&self.scratch.firing);
            }
            self.fire()?;
        }
        repeating.sort_unstable();
        repeating.dedup();
        Err(Unsettled(repeating).into())
    }

    /// Chooses the transitions of the next round, and tells whether there are any.
    #[inline]
    fn select(&mut self, event: Option<EventId>) -> Result<bool, W::Stop> {
        let mask = self.plan.mask(event);
        if !self.plan.may_take(Tree::ROOT, mask) {
            return Ok(false);
        }
        self.scratch.enabled.clear();
        self.offer(self.active.child(Tree::ROOT), event, mask)?;
        self.drop_conflicts();
        Ok(!self.scratch.firing.is_empty())
    }

    /// Offers the event to the states inside `state`, then to itself if one of them left it.
    /// Gives the first state that still has not taken it.
    fn offer(
        &mut self,
        state: StateId,
        event: Option<EventId>,
        mask: Mask,
    ) -> Result<Option<StateId>, W::Stop> {
        let (plan, tree) = (self.plan, self.tree());
        if !plan.may_take(state, mask) {
            return Ok(Some(state));
        }
        let mut unserved = None;
        match tree.shape(state) {
            Shape::Or => unserved = self.offer(self.active.child(state), event, mask)?,
            Shape::And => {
                for &region in tree.children(state) {
                    unserved = unserved.or(match plan.may_take(region, mask) {
                        true => self.offer(region, event, mask)?,
                        false => Some(region),
                    });
                }
            }
            _ => unserved = Some(state),
        }
        let Some(behalf) = unserved else {
            return Ok(None);
        };
        for transition in plan.set_off(state, event) {
            let enabled = match &plan.chart.transition(transition).guard {
                Some(guard) => self.world.holds(guard, self.active)?,
                None => true,
            };
            if enabled {
                self.scratch.enabled.push((behalf, transition));
                return Ok(None);
            }
        }
        Ok(unserved)
    }

    /// Two transitions that would leave the same state conflict: the inner wins, else the earlier.
    fn drop_conflicts(&mut self) {
        let (plan, tree) = (self.plan, self.tree());
        let Scratch {
            enabled, firing, ..
        } = &mut *self.scratch;
        firing.clear();
        enabled.sort_unstable();
        // Domains that come in order and apart, as those of regions do, need no search.
        let mut furthest: Option<StateId> = None;
        for &(_, transition) in enabled.iter() {
            let Some(domain) = plan.domain(transition) else {
                firing.push(transition);
                continue;
            };
            if furthest.is_some_and(|far| domain <= far || tree.holds(far, domain)) {
                let overlaps = |other| tree.holds(domain, other) || tree.holds(other, domain);
                let conflicts =
                    |&other: &ChartTransitionId| plan.domain(other).is_some_and(overlaps);
                let source = plan.chart.transition(transition).source;
                let yields = |&other: &ChartTransitionId| {
                    tree.holds(plan.chart.transition(other).source, source)
                };
                if !firing.iter().filter(|other| conflicts(other)).all(yields) {
                    continue;
                }
                firing.retain(|other| !conflicts(other));
                furthest = firing.iter().filter_map(|&kept| plan.domain(kept)).max();
            }
            furthest = furthest.max(Some(domain));
            firing.push(transition);
        }
    }

    fn fire(&mut self) -> Done<W> {
        let (plan, tree) = (self.plan, self.tree());
        let scratch = &mut *self.scratch;
        scratch.domains.clear();
        scratch.leaving.clear();
        for &transition in &scratch.firing {
            self.world.note(Move::Select(transition));
            scratch
                .domains
                .extend(plan.domain(transition).zip(Some(transition)));
        }
        scratch.domains.sort_unstable();
        for &(domain, _) in &scratch.domains {
            self.active.inside(tree, domain, &mut scratch.leaving);
        }
        if !plan.slots().is_empty() {
            self.record_histories();
        }
        while let Some(state) = self.scratch.leaving.pop() {
            self.world.note(Move::Exit(state));
            self.run(&plan.chart.behaviour(state).exit)?;
            self.active.leave(state);
        }
        for at in 0..self.scratch.firing.len() {
            let transition = self.scratch.firing[at];
            self.world.note(Move::Fire(transition));
            self.run(&plan.chart.transition(transition).actions)?;
        }
        for at in 0..self.scratch.domains.len() {
            let (domain, transition) = self.scratch.domains[at];
            self.descend(domain, &plan.chart.transition(transition).targets)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn run(&mut self, statements: &[Statement]) -> Done<W> {
        statements.iter().try_for_each(|one| self.run_one(one))
    }

    fn run_one(&mut self, statement: &Statement) -> Done<W> {
        match statement {
            Statement::Do(action) => self.world.perform(action, self.active)?,
            &Statement::Raise(event) => {
                self.world.note(Move::Raise(event));
                self.scratch.raised.push_back(event);
            }
            &Statement::Send(event) => {
                self.world.note(Move::Send(event));
                self.scratch.sent.push_back(event);
            }
            Statement::If {
                condition,
                then,
                otherwise,
            } => {
                let holds = self.world.branches(condition, self.active)?;
                self.run(if holds { then } else { otherwise })?;
            }
        }
        Ok(())
    }
}
