//! New expressions from old ones.

use super::{Expr, Operator, Reference};

impl Expr {
    /// The same node over changed parts, which `change` meets left to right.
    pub fn with_parts(&self, mut change: impl FnMut(&Expr) -> Expr) -> Expr {
        match self {
            Expr::Integer(_) | Expr::Boolean(_) | Expr::Name(_) => self.clone(),
            Expr::Not(inner) => Expr::Not(Box::new(change(inner))),
            Expr::Negate(inner) => Expr::Negate(Box::new(change(inner))),
            Expr::Group(inner) => Expr::Group(Box::new(change(inner))),
            Expr::Binary(operator, left, right) => {
                Expr::binary(*operator, change(left), change(right))
            }
            Expr::Conditional(parts) => Expr::Conditional(Box::new(parts.each_ref().map(change))),
        }
    }

    /// With each name replaced by what `image` gives for it, if anything.
    pub fn substituted(&self, image: &impl Fn(Reference) -> Option<Expr>) -> Expr {
        match self {
            Expr::Name(reference) => image(*reference).unwrap_or_else(|| self.clone()),
            _ => self.with_parts(|part| part.substituted(image)),
        }
    }

    /// The condition that holds exactly when this one does not.
    pub fn negated(&self) -> Expr {
        match self {
            Expr::Boolean(value) => Expr::Boolean(!value),
            Expr::Not(inner) => inner.ungrouped().clone(),
            Expr::Group(inner) => inner.negated(),
            Expr::Binary(operator, left, right) if let Some(opposite) = operator.opposite() => {
                Expr::Binary(opposite, left.clone(), right.clone())
            }
            _ => Expr::Not(Box::new(self.clone())),
        }
    }

    fn ungrouped(&self) -> &Expr {
        match self {
            Expr::Group(inner) => inner.ungrouped(),
            _ => self,
        }
    }

    /// With constants worked out and parentheses dropped. Wherever this expression has a
    /// value, the result has the same; a division by zero stays.
    pub fn simplified(&self) -> Expr {
        match self.with_parts(Expr::simplified) {
            Expr::Group(inner) => *inner,
            Expr::Not(inner) => inner.negated(),
            Expr::Negate(inner) => match inner.as_constant().and_then(i64::checked_neg) {
                Some(value) => Expr::Integer(value),
                None => Expr::Negate(inner),
            },
            Expr::Binary(operator, left, right) => fold(operator, *left, *right),
            Expr::Conditional(parts) => match *parts {
                [Expr::Boolean(true), then, _] => then,
                [Expr::Boolean(false), _, otherwise] => otherwise,
                parts => Expr::Conditional(Box::new(parts)),
            },
            leaf => leaf,
        }
    }

    fn divides(&self) -> bool {
        let is_division = |node: &Expr| {
            matches!(
                node,
                Expr::Binary(Operator::Divide | Operator::Remainder, ..)
            )
        };
        self.nodes().any(is_division)
    }
}

fn fold(operator: Operator, left: Expr, right: Expr) -> Expr {
    match (
        operator.settled_by(),
        left.as_constant(),
        right.as_constant(),
    ) {
        (Some(settling), Some(value), _) if value == settling => left,
        (Some(_), Some(_), _) => right,
        (Some(settling), _, Some(value)) if value != settling => left,
        (Some(_), _, Some(_)) if !left.divides() => right,
        (None, Some(one), Some(other)) if let Ok(value) = operator.apply(one, other) => {
            Expr::constant(operator.gives(), value)
        }
        _ => Expr::binary(operator, left, right),
    }
}
