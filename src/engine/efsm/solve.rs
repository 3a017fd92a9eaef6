//! Finding values that make a condition true, by halving ranges and bounding each half.
//!
//! A region gives each name an interval, and interval arithmetic bounds the condition there. If the
//! bounds settle it, the whole region is settled; else its widest interval is halved. Bounds never
//! miss a value, so "true for none" is a proof. The worst case tries every value, so each question
//! gets a fixed amount of work and may stay open.

use itertools::Itertools;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::efsm::{
    Domain, EventId, Expr, Operator, Reference, Stimulus, Value, Vocabulary,
};

/// The most work that one question gets; ranges of some thousand values are decided within it.
const MOST_WORK: u64 = 4_000_000;

/// The lowest and the highest value, both included.
pub(super) type Interval = (Value, Value);

/// An interval for each name of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Region(pub Vec<(Reference, Interval)>);

/// What an expression may come to in a region. It never misses a value.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// No value is less.
    pub low: Value,
    /// No value is greater.
    pub high: Value,
    /// Whether evaluating may overflow or divide by zero.
    pub may_fail: bool,
}

fn domain(name: Reference, vocabulary: &Vocabulary, event: EventId) -> Domain {
    match name {
        Reference::Variable(variable) => vocabulary.domain(variable),
        Reference::Parameter(position) => vocabulary.parameters(event)[position].domain,
        Reference::In(_) | Reference::Choice(_) => Domain::Boolean,
    }
}

/// The bounds of an expression in a transition on `event`, over the declared ranges.
pub fn bounds(expr: &Expr, vocabulary: &Vocabulary, event: EventId) -> Bounds {
    Region::declared(expr, vocabulary, event).bounds(expr)
}

/// An input for which `condition` is true in some context, if there is one.
pub fn witness(
    condition: &Expr,
    vocabulary: &Vocabulary,
    event: EventId,
    budget: &mut Budget,
) -> Result<Option<Stimulus>, GaveUp> {
    let found = Region::declared(condition, vocabulary, event).find(condition, true, budget)?;
    Ok(found.map(|point| {
        let value = |position| {
            let name = Reference::Parameter(position);
            let lowest = *domain(name, vocabulary, event).values().start();
            point.interval(name).map_or(lowest, |(low, _)| low)
        };
        let arguments = (0..vocabulary.parameters(event).len()).map(value).collect();
        Stimulus { event, arguments }
    }))
}

/// Whether `condition` is proved to be true for no values at all.
pub(super) fn is_impossible(condition: &Expr, vocabulary: &Vocabulary, event: EventId) -> bool {
    witness(
        condition,
        vocabulary,
        event,
        &mut Budget::new(MOST_WORK / 8),
    ) == Ok(None)
}

impl Region {
    pub fn declared(expr: &Expr, vocabulary: &Vocabulary, event: EventId) -> Self {
        let interval = |name| (name, domain(name, vocabulary, event).values().into_inner());
        Self(expr.references().sorted().dedup().map(interval).collect())
    }

    fn interval(&self, name: Reference) -> Option<Interval> {
        let found = self.0.binary_search_by_key(&name, |&(bounded, _)| bounded);
        found.ok().map(|at| self.0[at].1)
    }

    /// The two halves, lower first, of the widest interval among the names that `may_split` allows.
    pub fn halves(&self, may_split: impl Fn(Reference) -> bool) -> Option<[Self; 2]> {
        let open = self.0.iter().enumerate();
        let open = open.filter(|(_, (name, (low, high)))| low < high && may_split(*name));
        let (at, &(_, (low, high))) = open
            .rev()
            .max_by_key(|(_, (_, (low, high)))| high.abs_diff(*low))?;
        let middle = low.wrapping_add_unsigned(high.abs_diff(low) / 2);
        Some([(low, middle), (middle + 1, high)].map(|half| {
            let mut region = self.clone();
            region.0[at].1 = half;
            region
        }))
    }

    /// A part of the region in all of which `condition` is true or, if `wanted` is false, in all of
    /// which it is false or fails.
    pub fn find(
        &self,
        condition: &Expr,
        wanted: bool,
        budget: &mut Budget,
    ) -> Result<Option<Self>, GaveUp> {
        let work = 4 * condition.nodes().count();
        budget.within(MOST_WORK, |budget| {
            let mut waiting = vec![self.clone()];
            while let Some(region) = waiting.pop() {
                budget.spend(work)?;
                let bounds = region.bounds(condition);
                let verdict = if bounds.high == 0 {
                    false
                } else if bounds.low == 1 && !bounds.may_fail {
                    true
                } else if let Some([lower, upper]) = region.halves(|_| true) {
                    waiting.extend([upper, lower]);
                    continue;
                } else {
                    let mut value = |name| region.interval(name).map_or(0, |(low, _)| low);
                    condition.evaluate(&mut value) == Ok(1)
                };
                if verdict == wanted {
                    return Ok(Some(region));
                }
            }
            Ok(None)
        })
    }

    fn bounds(&self, expr: &Expr) -> Bounds {
        let exactly = |value| Bounds::of(value, value);
        match expr {
            Expr::Integer(value) => exactly(*value),
            Expr::Boolean(value) => exactly((*value).into()),
            Expr::Name(name) => {
                let (low, high) = self.interval(*name).unwrap_or_default();
                Bounds::of(low, high)
            }
            Expr::Group(inner) => self.bounds(inner),
            Expr::Not(inner) => exactly(1).with(Operator::Subtract, self.bounds(inner)),
            Expr::Negate(inner) => exactly(0).with(Operator::Subtract, self.bounds(inner)),
            Expr::Binary(operator, left, right) => match self.bounds(left) {
                left if left.low == left.high && operator.settled_by() == Some(left.low) => left,
                left => left.with(*operator, self.bounds(right)),
            },
            Expr::Conditional(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.bounds(part));
                let one = if condition.high == 0 { otherwise } else { then };
                let other = if condition.low == 1 { then } else { otherwise };
                Bounds {
                    low: one.low.min(other.low),
                    high: one.high.max(other.high),
                    may_fail: condition.may_fail || one.may_fail || other.may_fail,
                }
            }
        }
    }
}

impl Bounds {
    fn of(low: Value, high: Value) -> Self {
        Self {
            low,
            high,
            may_fail: false,
        }
    }

    fn with(self, operator: Operator, right: Self) -> Self {
        use Operator::*;
        let [a, b, c, d] = [self.low, self.high, right.low, right.high].map(i128::from);
        let truth = |always: bool, sometimes: bool| (always.into(), sometimes.into());
        let hull = |all: [i128; 4]| all.into_iter().fold((all[0], all[0]), extend);
        let may_be_zero = matches!(operator, Divide | Remainder) && c <= 0 && 0 <= d;
        let (low, high) = match operator {
            Add => (a + c, b + d),
            Subtract => (a - d, b - c),
            Multiply => hull([a * c, a * d, b * c, b * d]),
            Divide if may_be_zero => hull([a, -a, b, -b]),
            Divide => hull([a / c, a / d, b / c, b / d]),
            Remainder if c == d && c != 0 && a / c == b / c => (a % c, b % c),
            Remainder => {
                let most = (c.abs().max(d.abs()) - 1).max(0);
                (a.clamp(-most, 0), b.clamp(0, most))
            }
            Equal => truth(a == d && b == c, a <= d && c <= b),
            Unequal => truth(b < c || d < a, a != d || b != c),
            Less => truth(b < c, a < d),
            AtMost => truth(b <= c, a <= d),
            Greater => truth(a > d, b > c),
            AtLeast => truth(a >= d, b >= c),
            And => (a & c, b & d),
            Or => (a | c, b | d),
        };
        let fitted = |value: i128| value.clamp(Value::MIN.into(), Value::MAX.into());
        let overflows = fitted(low) != low || fitted(high) != high;
        Self {
            low: fitted(low) as Value,
            high: fitted(high) as Value,
            may_fail: self.may_fail || right.may_fail || may_be_zero || overflows,
        }
    }
}

fn extend((low, high): (i128, i128), value: i128) -> (i128, i128) {
    (low.min(value), high.max(value))
}
