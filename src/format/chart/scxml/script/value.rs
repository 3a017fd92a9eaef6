//! Integers and booleans that may be `undefined`, or the `NaN` that arithmetic makes of it.

use crate::engine::model::efsm::Operator::{self, *};
use crate::engine::model::efsm::{Expr, Type};

const NEVER: Expr = Expr::Boolean(false);
/// Some constructs copy their operands, which nesting would multiply.
const LARGEST_COPY: usize = 1000;

#[derive(Clone)]
pub(in super::super) struct Value {
    /// Counts only while neither of the conditions below holds.
    pub expr: Expr,
    pub of_type: Type,
    pub is_undefined: Expr,
    pub is_nan: Expr,
}

fn either(one: Expr, other: Expr) -> Expr {
    match (one, other) {
        (Expr::Boolean(false), only) | (only, Expr::Boolean(false)) => only,
        (one, other) if one == other => one,
        (one, other) => Expr::binary(Or, one, other),
    }
}

fn unless(exception: Expr, expr: Expr) -> Expr {
    match exception {
        Expr::Boolean(false) => expr,
        _ => Expr::binary(And, exception.negated(), expr),
    }
}

impl Value {
    pub fn new(expr: Expr, of_type: Type) -> Self {
        Self {
            expr,
            of_type,
            is_undefined: NEVER,
            is_nan: NEVER,
        }
    }

    pub fn undefined(of_type: Type) -> Self {
        Self {
            is_undefined: Expr::Boolean(true),
            ..Self::new(Expr::constant(of_type, 0), of_type)
        }
    }

    pub fn boolean(expr: Expr) -> Self {
        Self::new(expr, Type::Boolean)
    }

    /// A number that is worked out from these operands.
    pub fn computed<'a>(expr: Expr, operands: impl IntoIterator<Item = &'a Value>) -> Self {
        let missing = operands.into_iter().map(Value::is_missing);
        Self {
            is_nan: missing.fold(NEVER, either),
            ..Self::new(expr, Type::Integer)
        }
    }

    pub fn is_small(&self) -> bool {
        let parts = [&self.expr, &self.is_undefined, &self.is_nan].into_iter();
        parts.flat_map(Expr::nodes).nth(LARGEST_COPY).is_none()
    }

    pub fn is_plain_boolean(&self) -> bool {
        self.of_type == Type::Boolean && self.is_missing() == NEVER
    }

    fn is_missing(&self) -> Expr {
        either(self.is_undefined.clone(), self.is_nan.clone())
    }

    pub fn truth(&self) -> Expr {
        let truth = match self.of_type {
            Type::Boolean => self.expr.clone(),
            Type::Integer => Expr::binary(Unequal, self.expr.clone(), Expr::Integer(0)),
        };
        unless(self.is_missing(), truth)
    }

    pub fn number(&self) -> Expr {
        let expr = self.expr.clone();
        match self.of_type {
            Type::Integer => expr,
            Type::Boolean => Expr::conditional(expr, Expr::Integer(1), Expr::Integer(0)),
        }
    }

    /// `condition ? then : otherwise`, if the two are of one type.
    pub fn picked(condition: Expr, then: Self, otherwise: Self) -> Option<Self> {
        let gaps = [
            (then.is_undefined, otherwise.is_undefined),
            (then.is_nan, otherwise.is_nan),
        ];
        let is_copied = gaps.iter().any(|(one, other)| one != other);
        if then.of_type != otherwise.of_type
            || is_copied && condition.nodes().nth(LARGEST_COPY).is_some()
        {
            return None;
        }
        let [is_undefined, is_nan] = gaps.map(|(one, other)| match one == other {
            true => one,
            false => Expr::conditional(condition.clone(), one, other),
        });
        Some(Self {
            expr: Expr::conditional(condition, then.expr, otherwise.expr),
            of_type: then.of_type,
            is_undefined,
            is_nan,
        })
    }

    /// Any operator but `&&` and `||`. `is_strict` is for `===` and `!==`.
    pub fn join(self, operator: Operator, is_strict: bool, other: Self) -> Self {
        let numbers = |operator| Expr::binary(operator, self.number(), other.number());
        if operator.gives() == Type::Integer {
            return Self::computed(numbers(operator), [&self, &other]);
        }
        let compared = |operator| match operator {
            Equal | Unequal if self.of_type == other.of_type => {
                Expr::binary(operator, self.expr.clone(), other.expr.clone())
            }
            _ if is_strict => Expr::Boolean(operator == Unequal),
            _ => numbers(operator),
        };
        let missing = either(self.is_missing(), other.is_missing());
        if missing == NEVER || !matches!(operator, Equal | Unequal) {
            return Self::boolean(unless(missing, compared(operator)));
        }
        let both = Expr::binary(And, self.is_undefined.clone(), other.is_undefined.clone());
        let equal = either(unless(missing, compared(Equal)), both.simplified());
        Self::boolean(match operator {
            Equal => equal,
            _ => equal.negated(),
        })
    }
}
