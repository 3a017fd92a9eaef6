//! Expressions in Python, where comparisons chain, `not` binds loosely and division rounds down.

use super::literal;
use crate::engine::efsm::bounds;
use crate::engine::model::efsm::{EventId, Expr, Operator, Reference, Type, Vocabulary};

/// How tightly each form binds in Python.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Atom,
}

pub(super) struct Translator<'a> {
    pub vocabulary: &'a Vocabulary,
    pub event: EventId,
    pub variables: &'a [String],
    pub parameters: &'a [String],
}

impl Translator<'_> {
    pub fn expr(&self, expr: &Expr) -> String {
        self.at(Level::Conditional, expr)
    }

    pub fn after_and(&self, expr: &Expr) -> String {
        self.at(Level::And, expr)
    }

    /// For a place where what binds looser than `least` needs parentheses.
    fn at(&self, least: Level, expr: &Expr) -> String {
        let (level, text) = match expr {
            Expr::Group(inner) => return self.at(least, inner),
            Expr::Integer(value) => (Level::Atom, value.to_string()),
            Expr::Boolean(value) => (Level::Atom, literal(Type::Boolean, (*value).into())),
            Expr::Name(Reference::Variable(variable)) => (
                Level::Atom,
                format!("self.{}", self.variables[variable.index()]),
            ),
            Expr::Name(Reference::Parameter(at)) => (Level::Atom, self.parameters[*at].clone()),
            Expr::Name(_) => (Level::Atom, literal(Type::Boolean, 0)),
            Expr::Not(inner) => (Level::Not, format!("not {}", self.at(Level::Atom, inner))),
            Expr::Negate(inner) => (Level::Atom, format!("-{}", self.at(Level::Atom, inner))),
            Expr::Binary(operator, left, right) => self.binary(*operator, left, right),
            Expr::Conditional(parts) => {
                let [condition, then] = [0, 1].map(|at| self.at(Level::Or, &parts[at]));
                let text = format!("{then} if {condition} else {}", self.expr(&parts[2]));
                (Level::Conditional, text)
            }
        };
        if level < least {
            format!("({text})")
        } else {
            text
        }
    }

    fn binary(&self, operator: Operator, left: &Expr, right: &Expr) -> (Level, String) {
        use Operator::*;
        let may_be_negative = |side| bounds(side, self.vocabulary, self.event).low < 0;
        if matches!(operator, Divide | Remainder) && [left, right].into_iter().any(may_be_negative)
        {
            let name = if operator == Divide {
                "quotient"
            } else {
                "remainder"
            };
            return (
                Level::Atom,
                format!("{name}({}, {})", self.expr(left), self.expr(right)),
            );
        }
        let (symbol, level, on_left, on_right) = match operator {
            Or => ("or", Level::Or, Level::Or, Level::Or),
            And => ("and", Level::And, Level::And, Level::And),
            Divide => ("//", Level::Product, Level::Product, Level::Atom),
            Multiply | Remainder => (
                operator.symbol(),
                Level::Product,
                Level::Product,
                Level::Atom,
            ),
            Add | Subtract => (operator.symbol(), Level::Sum, Level::Sum, Level::Product),
            _ => (operator.symbol(), Level::Comparison, Level::Sum, Level::Sum),
        };
        (
            level,
            format!(
                "{} {symbol} {}",
                self.at(on_left, left),
                self.at(on_right, right)
            ),
        )
    }
}
