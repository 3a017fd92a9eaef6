//! The weakest condition on the parameters alone that makes a guard true in every context.

use itertools::{Either, Itertools};

use super::solve::{Interval, Region, bounds, is_impossible};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::efsm::{EventId, Expr, Operator, Reference, Type, Vocabulary};

/// The most work for one part of a guard.
const MOST_WORK: u64 = 8_000_000;

pub(super) struct Weakest<'a> {
    pub vocabulary: &'a Vocabulary,
    pub event: EventId,
    pub budget: &'a mut Budget,
    /// False once a part was too hard. The condition then still implies the guard.
    pub exact: bool,
}

impl Weakest<'_> {
    /// It keeps the guard's own words where they need no context.
    pub fn condition(&mut self, guard: &Expr) -> Expr {
        if is_context_free(guard) {
            return guard.clone();
        }
        if bounds(guard, self.vocabulary, self.event).may_fail {
            return self.by_ranges(guard);
        }
        match &with_negation_inside(guard.simplified()) {
            both @ Expr::Binary(Operator::And, ..) => {
                let each = terms(both, Operator::And).into_iter();
                Expr::all(each.map(|term| self.condition(term))).simplified()
            }
            either @ Expr::Binary(Operator::Or, ..) => {
                let each = terms(either, Operator::Or).into_iter().cloned();
                let (free, bound): (Vec<_>, Vec<_>) = each.partition(is_context_free);
                let free = Expr::any(free);
                let more = match &bound[..] {
                    [only] => self.condition(only),
                    _ => self.by_ranges(&Expr::any(bound)),
                };
                let beyond = Expr::all([more.clone(), free.negated()]);
                match is_impossible(&beyond, self.vocabulary, self.event) {
                    true => free,
                    false => Expr::any([free, more]).simplified(),
                }
            }
            other => self.by_ranges(other),
        }
    }

    /// The condition as ranges of the parameters.
    fn by_ranges(&mut self, guard: &Expr) -> Expr {
        let whole = Region::declared(guard, self.vocabulary, self.event);
        let mut found = Vec::new();
        let search = |budget: &mut Budget| always_true(guard, &whole, &mut found, budget);
        self.exact &= self.budget.within(MOST_WORK, search).is_ok();
        let describe = |region: &Region| {
            let narrowed = region.0.iter().zip(&whole.0);
            Expr::all(narrowed.flat_map(|(&(name, part), &(_, all))| self.within(name, part, all)))
        };
        Expr::any(found.iter().map(describe))
    }

    /// The comparisons that confine a name from the interval `all` to `own`.
    fn within(&self, name: Reference, part: Interval, all: Interval) -> impl Iterator<Item = Expr> {
        let compare =
            |operator, value| Expr::binary(operator, Expr::Name(name), Expr::Integer(value));
        if part == all || part.0 < part.1 {
            let from = (part.0 > all.0).then(|| compare(Operator::AtLeast, part.0));
            let to = (part.1 < all.1).then(|| compare(Operator::AtMost, part.1));
            return Either::Left(from.into_iter().chain(to));
        }
        let only = match self.vocabulary.type_of(name, Some(self.event)) {
            Type::Integer => compare(Operator::Equal, part.0),
            Type::Boolean if part.0 == 1 => Expr::Name(name),
            Type::Boolean => Expr::Name(name).negated(),
        };
        Either::Right(std::iter::once(only))
    }
}

/// Collects the ranges of parameters in which `guard` holds whatever the variables are.
fn always_true(
    guard: &Expr,
    whole: &Region,
    found: &mut Vec<Region>,
    budget: &mut Budget,
) -> Result<(), GaveUp> {
    let is_parameter = |name| matches!(name, Reference::Parameter(_));
    let mut waiting = vec![whole.clone()];
    while let Some(mut region) = waiting.pop() {
        let Some(mut against) = region.find(guard, false, budget)? else {
            while let Some(both) = found.last().and_then(|last| joined(last, &region)) {
                found.pop();
                region = both;
            }
            found.push(region);
            continue;
        };
        // One context often rules out all of these parameters at once.
        for ((name, interval), part) in against.0.iter_mut().zip(&region.0) {
            *interval = match is_parameter(*name) {
                true => part.1,
                false => (interval.0, interval.0),
            };
        }
        if against.find(guard, true, budget)?.is_some() {
            waiting.extend(region.halves(is_parameter).into_iter().flatten().rev());
        }
    }
    Ok(())
}

/// The two as one, if they differ in one interval and touch there.
fn joined(lower: &Region, upper: &Region) -> Option<Region> {
    let pairs = lower.0.iter().zip(&upper.0);
    let at = pairs.positions(|(a, b)| a != b).exactly_one().ok()?;
    let (first, second) = (lower.0[at].1, upper.0[at].1);
    let mut both = lower.clone();
    both.0[at].1.1 = second.1;
    (first.1.checked_add(1) == Some(second.0)).then_some(both)
}

pub(super) fn is_context_free(expr: &Expr) -> bool {
    expr.variables().next().is_none()
}

/// `!a || !b` for `!(a && b)`, and the other way round.
fn with_negation_inside(expr: Expr) -> Expr {
    match &expr {
        Expr::Not(inner) => match &**inner {
            Expr::Binary(Operator::And, a, b) => Expr::any([a.negated(), b.negated()]),
            Expr::Binary(Operator::Or, a, b) => Expr::all([a.negated(), b.negated()]),
            _ => expr,
        },
        _ => expr,
    }
}

/// What a chain of one operator joins.
fn terms(expr: &Expr, operator: Operator) -> Vec<&Expr> {
    match expr {
        Expr::Binary(found, left, right) if *found == operator => {
            [terms(left, operator), terms(right, operator)].concat()
        }
        _ => vec![expr],
    }
}
