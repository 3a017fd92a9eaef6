//! A step on unknown values: each way that it can go becomes a flat transition.
//!
//! The step is run once for each way. A script says how its open conditions are decided, and is
//! counted on like an odometer between the runs.

use std::ops::RangeInclusive;

use super::Active;
use super::conditions::{Conditions, Literal, domain_of};
use super::step::{Move, Unsettled, World};
use crate::engine::dataflow::{Mark, Site, Usage};
use crate::engine::model::StateId;
use crate::engine::model::chart::Chart;
use crate::engine::model::efsm::{Action, EventId, Expr, Operator, Reference, Value, VariableId};

/// A guard that is open more often than this in one step is in a loop that depends on data.
const MOST_TURNS: usize = 4;
/// A value that has grown past so many operators and names is no longer followed.
const LARGEST_VALUE: usize = 64;
/// A loop is enumerated only over a domain of at most this size.
pub(super) const LARGEST_DOMAIN: usize = 1 << 16;

pub(super) enum Stop {
    Unsettled,
    /// Expressions cannot follow this step; its values have to be enumerated.
    Loops,
    /// The loop depends on this name, which has too many values for that.
    TooMany(Reference),
}

impl From<Unsettled> for Stop {
    fn from(_: Unsettled) -> Self {
        Stop::Unsettled
    }
}

/// What one run of a step found.
#[derive(Default)]
pub(super) struct Way {
    pub path: Vec<Literal>,
    pub actions: Vec<Action>,
    /// Each state entered (true) or left, in order.
    pub changes: Vec<(StateId, bool)>,
    pub trail: Vec<Mark>,
    pub work: usize,
    /// The new values, in terms of those before the step; `None` if grown too large.
    assigned: Vec<(VariableId, Option<Expr>)>,
    /// What the values before the step are known to be.
    pub pinned: Vec<(Reference, Value)>,
    /// The guards that were open, by address.
    open: Vec<*const Expr>,
    decided: usize,
}

pub(super) struct Symbolic<'a> {
    chart: &'a Chart,
    pub conditions: Conditions,
    pub event: Option<EventId>,
    /// Whether guards are decided by trying each value of their names.
    pub enumerates: bool,
    pub keeps_trail: bool,
    /// For each decision, the option to take and how many there are.
    pub script: Vec<(usize, usize)>,
    pub way: Way,
    site: Site,
}

impl<'a> Symbolic<'a> {
    pub fn new(chart: &'a Chart, keeps_trail: bool) -> Self {
        Self {
            chart,
            conditions: Conditions::default(),
            event: None,
            enumerates: false,
            keeps_trail,
            script: Vec::new(),
            way: Way::default(),
            site: Site::Start,
        }
    }

    pub fn forget_way(&mut self) {
        let way = &mut self.way;
        way.path.clear();
        way.actions.clear();
        way.changes.clear();
        way.trail.clear();
        way.assigned.clear();
        way.pinned.clear();
        way.open.clear();
        (way.decided, way.work) = (0, 0);
    }

    /// Moves the script on to the next way, if there is one.
    pub fn next_way(&mut self) -> bool {
        while let Some((taken, count)) = self.script.pop() {
            if taken + 1 < count {
                self.script.push((taken + 1, count));
                return true;
            }
        }
        false
    }

    fn decide(&mut self, count: usize) -> usize {
        if self.way.decided == self.script.len() {
            self.script.push((0, count));
        }
        self.way.decided += 1;
        self.script[self.way.decided - 1].0
    }

    fn number(&mut self, condition: Expr) -> usize {
        (self.conditions).number(condition, &self.chart.vocabulary, self.event)
    }

    fn pinned(&self, name: Reference) -> Option<Expr> {
        let &(_, value) = self
            .way
            .pinned
            .iter()
            .find(|&&(pinned, _)| pinned == name)?;
        let domain = domain_of(name, &self.chart.vocabulary, self.event);
        Some(Expr::constant(domain.of_type(), value))
    }

    /// Goes one way for each of `count` values from `low` on.
    fn pin(&mut self, name: Reference, low: Value, count: usize) -> Value {
        let value = low + self.decide(count) as Value;
        self.way.pinned.push((name, value));
        let (condition, holds) = match self.pinned(name) {
            Some(Expr::Boolean(holds)) => (Expr::Name(name), holds),
            _ => (
                Expr::binary(Operator::Equal, Expr::Name(name), Expr::Integer(value)),
                true,
            ),
        };
        if count > 1 {
            let number = self.number(condition);
            self.way.path.push((number, holds));
        }
        value
    }

    /// Pins names until `expr` has none left.
    fn enumerate(&mut self, mut expr: Expr) -> Result<Expr, Stop> {
        while let Some(name) = { expr.references().next() } {
            let domain = domain_of(name, &self.chart.vocabulary, self.event);
            if domain.size() > LARGEST_DOMAIN {
                return Err(Stop::TooMany(name));
            }
            self.pin(name, *domain.values().start(), domain.size());
            expr = expr.substituted(&|name| self.pinned(name)).simplified();
        }
        Ok(expr)
    }

    fn assigned(&self, variable: VariableId) -> Option<&Option<Expr>> {
        let found = self
            .way
            .assigned
            .iter()
            .find(|&&(assigned, _)| assigned == variable);
        found.map(|(_, value)| value)
    }

    /// `expr` in terms of the values before the step, or the variable that has grown too large.
    fn before_step(&self, expr: &Expr, active: &Active) -> Result<Expr, VariableId> {
        let is_lost = |&variable: &VariableId| self.assigned(variable) == Some(&None);
        let may_be_lost = self.way.assigned.iter().any(|(_, value)| value.is_none());
        if let Some(lost) = may_be_lost
            .then(|| expr.variables().find(is_lost))
            .flatten()
        {
            return Err(lost);
        }
        let image = |name| match name {
            Reference::In(state) => Some(Expr::Boolean(active.contains(state))),
            Reference::Variable(variable) if let Some(Some(value)) = self.assigned(variable) => {
                Some(value.substituted(&|name| self.pinned(name)))
            }
            _ => self.pinned(name),
        };
        Ok(expr.substituted(&image).simplified())
    }

    fn assign(&mut self, variable: VariableId, value: Option<Expr>) {
        self.way
            .assigned
            .retain(|&(assigned, _)| assigned != variable);
        self.way.assigned.push((variable, value));
    }

    fn mark_uses(&mut self, expr: &Expr, usage: Usage) {
        if self.keeps_trail {
            let uses = expr
                .variables()
                .map(|variable| Mark::Use(variable, self.site, usage));
            self.way.trail.extend(uses);
        }
    }

    fn mark(&mut self, mark: Mark) {
        if self.keeps_trail {
            self.way.trail.push(mark);
        }
    }
}

impl World for Symbolic<'_> {
    type Stop = Stop;
    type Data = (Vec<(VariableId, Option<Expr>)>, usize);

    fn data(&self) -> Self::Data {
        (self.way.assigned.clone(), self.way.decided)
    }

    fn holds(&mut self, guard: &Expr, active: &Active) -> Result<bool, Stop> {
        self.way.work += 20;
        let condition = match self.before_step(guard, active) {
            Ok(condition) if self.enumerates => self.enumerate(condition)?,
            Ok(condition) => condition,
            Err(lost) if self.enumerates => return Err(Stop::TooMany(Reference::Variable(lost))),
            Err(_) => return Err(Stop::Loops),
        };
        if let Some(value) = condition.as_constant() {
            return Ok(value != 0);
        }
        let number = self.number(condition);
        if let Some(&(_, holds)) = self
            .way
            .path
            .iter()
            .find(|&&(condition, _)| condition == number)
        {
            return Ok(holds);
        }
        for holds in [true, false] {
            self.way.path.push((number, holds));
            let is_possible = self.conditions.is_possible(&self.way.path);
            self.way.path.pop();
            if !is_possible {
                return Ok(!holds);
            }
        }
        self.way.open.push(guard);
        let turns = self
            .way
            .open
            .iter()
            .filter(|&&open| std::ptr::eq(open, guard));
        if !self.enumerates && turns.count() > MOST_TURNS {
            return Err(Stop::Loops);
        }
        let holds = self.decide(2) == 0;
        self.way.path.push((number, holds));
        Ok(holds)
    }

    fn branches(&mut self, condition: &Expr, active: &Active) -> Result<bool, Stop> {
        self.mark_uses(condition, Usage::Condition);
        self.holds(condition, active)
    }

    fn perform(&mut self, action: &Action, active: &Active) -> Result<(), Stop> {
        self.way.work += 20;
        let mut flat = action.clone();
        for expr in flat.expressions_mut() {
            self.mark_uses(expr, Usage::Computation);
            let is_active = |name| match name {
                Reference::In(state) => Some(Expr::Boolean(active.contains(state))),
                _ => None,
            };
            if expr.references().any(|name| is_active(name).is_some()) {
                *expr = expr.substituted(&is_active).simplified();
            }
        }
        self.way.actions.push(flat);
        if let &Action::Assign {
            variable,
            ref value,
        } = action
        {
            self.mark(Mark::Define(variable, self.site));
            let is_small =
                |value: &Expr| value.height() < 4 || value.nodes().count() <= LARGEST_VALUE;
            let value = match self.before_step(value, active).ok() {
                Some(large) if self.enumerates && !is_small(&large) => self.enumerate(large).ok(),
                value => value.filter(is_small),
            };
            self.assign(variable, value);
        }
        Ok(())
    }

    fn recall(&mut self, slot: VariableId, values: RangeInclusive<usize>) -> usize {
        let name = Reference::Variable(slot);
        let known = self
            .assigned(slot)
            .cloned()
            .flatten()
            .or_else(|| self.pinned(name));
        let known = known.and_then(|value| value.as_constant());
        known.unwrap_or_else(|| self.pin(name, *values.start() as Value, values.count())) as usize
    }

    fn remember(&mut self, variable: VariableId, value: usize) {
        let value = Expr::Integer(value as Value);
        self.assign(variable, Some(value.clone()));
        self.way.actions.push(Action::Assign { variable, value });
    }

    #[inline]
    fn note(&mut self, made: Move) {
        self.way.work += 4;
        match made {
            Move::Select(transition)
                if let Some(guard) = &self.chart.transition(transition).guard =>
            {
                self.site = Site::Chart(transition);
                self.mark_uses(guard, Usage::Condition);
            }
            Move::Exit(state) => {
                self.site = Site::Exit(state);
                self.way.changes.push((state, false));
            }
            Move::Fire(transition) => {
                self.site = Site::Chart(transition);
                self.mark(Mark::Fire(transition));
            }
            Move::Enter(state) => {
                self.site = Site::Entry(state);
                self.way.changes.push((state, true));
                self.mark(Mark::Enter(state));
            }
            Move::Default(state) => self.site = Site::Default(state),
            Move::End(state) => self.site = Site::Exit(state),
            Move::Select(_)
            | Move::Take(_)
            | Move::Raise(_)
            | Move::Send(_)
            | Move::Complete(_) => {}
        }
    }
}
