//! Expressions over integers and booleans.

use super::{Arithmetic, ChoiceId, Operator, Type, Value, VariableId};
use crate::engine::model::StateId;

/// What a name in an expression stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reference {
    /// A variable of the machine.
    Variable(VariableId),
    /// A parameter of the transition's input, by position.
    Parameter(usize),
    /// Whether a statechart's state is active.
    In(StateId),
    /// What the user says of a statechart's condition.
    Choice(ChoiceId),
}

/// An expression in a guard or an action.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// A number.
    Integer(Value),
    /// `true` or `false`.
    Boolean(bool),
    /// A variable or a parameter.
    Name(Reference),
    /// The opposite truth value.
    Not(Box<Expr>),
    /// The number with the other sign.
    Negate(Box<Expr>),
    /// An operator between two expressions.
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `condition ? then : otherwise`.
    Conditional(Box<[Expr; 3]>),
    /// Parentheses as the user wrote them. The printer adds any others that are needed.
    Group(Box<Expr>),
}

impl Expr {
    /// A value as an expression of this type.
    pub fn constant(of_type: Type, value: Value) -> Expr {
        match of_type {
            Type::Integer => Expr::Integer(value),
            Type::Boolean => Expr::Boolean(value != 0),
        }
    }

    /// The expression that reads a variable.
    pub fn variable(variable: VariableId) -> Expr {
        Expr::Name(Reference::Variable(variable))
    }

    /// `left operator right`.
    pub fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
        Expr::Binary(operator, Box::new(left), Box::new(right))
    }

    /// The expression that is `then` if the condition holds, and else `otherwise`.
    pub fn conditional(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        Expr::Conditional(Box::new([condition, then, otherwise]))
    }

    /// `a && b && …`, or `true`.
    pub fn all(terms: impl IntoIterator<Item = Expr>) -> Expr {
        Self::chain(Operator::And, terms).unwrap_or(Expr::Boolean(true))
    }

    /// `a || b || …`, or `false`.
    pub fn any(terms: impl IntoIterator<Item = Expr>) -> Expr {
        Self::chain(Operator::Or, terms).unwrap_or(Expr::Boolean(false))
    }

    /// A balanced tree, so that a long chain is not a deep one.
    pub fn chain(operator: Operator, terms: impl IntoIterator<Item = Expr>) -> Option<Expr> {
        let join = |left, right| Expr::binary(operator, left, right);
        itertools::Itertools::tree_reduce(terms.into_iter(), join)
    }

    /// Its value, if it is written as a number or a truth value.
    pub fn as_constant(&self) -> Option<Value> {
        match *self {
            Expr::Integer(value) => Some(value),
            Expr::Boolean(value) => Some(value.into()),
            _ => None,
        }
    }

    /// The expressions right below this one, left to right.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &Expr> {
        let parts = match self {
            Expr::Integer(_) | Expr::Boolean(_) | Expr::Name(_) => [None; 3],
            Expr::Not(inner) | Expr::Negate(inner) | Expr::Group(inner) => {
                [Some(&**inner), None, None]
            }
            Expr::Binary(_, left, right) => [Some(&**left), Some(&**right), None],
            Expr::Conditional(parts) => parts.each_ref().map(Some),
        };
        parts.into_iter().flatten()
    }

    /// This expression and all below it, each before its parts.
    pub fn nodes(&self) -> impl Iterator<Item = &Expr> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.parts().rev());
            Some(next)
        })
    }

    /// Every use of a name, left to right.
    pub fn references(&self) -> impl Iterator<Item = Reference> {
        self.nodes().filter_map(|node| match node {
            Expr::Name(reference) => Some(*reference),
            _ => None,
        })
    }

    /// Every use of a variable, left to right.
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        self.references().filter_map(|reference| match reference {
            Reference::Variable(variable) => Some(variable),
            _ => None,
        })
    }

    /// How deep it nests. A constant has height 1.
    pub fn height(&self) -> usize {
        1 + self.parts().map(Expr::height).max().unwrap_or(0)
    }

    /// Its type, given the type of each name.
    pub fn of_type(&self, name: &impl Fn(Reference) -> Type) -> Type {
        match self {
            Expr::Integer(_) | Expr::Negate(_) => Type::Integer,
            Expr::Boolean(_) | Expr::Not(_) => Type::Boolean,
            Expr::Name(reference) => name(*reference),
            Expr::Binary(operator, ..) => operator.gives(),
            Expr::Conditional(parts) => parts[1].of_type(name),
            Expr::Group(inner) => inner.of_type(name),
        }
    }

    /// Its value, given the value of each name.
    pub fn evaluate(&self, name: &mut impl FnMut(Reference) -> Value) -> Result<Value, Arithmetic> {
        match self {
            Expr::Integer(value) => Ok(*value),
            Expr::Boolean(value) => Ok((*value).into()),
            Expr::Name(reference) => Ok(name(*reference)),
            Expr::Not(inner) => Ok(1 - inner.evaluate(name)?),
            Expr::Negate(inner) => Operator::Subtract.apply(0, inner.evaluate(name)?),
            Expr::Binary(operator, left, right) => match left.evaluate(name)? {
                left if operator.settled_by() == Some(left) => Ok(left),
                left => operator.apply(left, right.evaluate(name)?),
            },
            Expr::Conditional(parts) => match parts[0].evaluate(name)? {
                0 => parts[2].evaluate(name),
                _ => parts[1].evaluate(name),
            },
            Expr::Group(inner) => inner.evaluate(name),
        }
    }
}
