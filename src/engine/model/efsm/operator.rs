//! The operators that take two values.

use super::{Type, Value};

/// An operator between two expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// Rounds towards zero, as in C.
    Divide,
    /// Has the sign of its left side, as in C.
    Remainder,
    /// `==`
    Equal,
    /// `!=`
    Unequal,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
    /// Looks at its right side only if the left is true.
    And,
    /// Looks at its right side only if the left is false.
    Or,
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Arithmetic {
    /// A division or a remainder by zero.
    #[error("division by zero")]
    DivisionByZero,
    /// The result does not fit a [`Value`].
    #[error("a number too large for 64 bits")]
    Overflow,
}

use Operator::*;

impl Operator {
    /// The operators that make a number of two numbers.
    pub const ARITHMETIC: [Operator; 5] = [Add, Subtract, Multiply, Divide, Remainder];
    /// The operators that join two truth values.
    pub const CONNECTIVES: [Operator; 2] = [And, Or];
    /// The operators that compare.
    pub const COMPARISONS: [Operator; 6] = [Equal, Unequal, Less, AtMost, Greater, AtLeast];

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Add => "+",
            Subtract => "-",
            Multiply => "*",
            Divide => "/",
            Remainder => "%",
            Equal => "==",
            Unequal => "!=",
            Less => "<",
            AtMost => "<=",
            Greater => ">",
            AtLeast => ">=",
            And => "&&",
            Or => "||",
        }
    }

    /// The higher, the tighter it binds.
    pub fn precedence(self) -> u8 {
        match self {
            Or => 1,
            And => 2,
            Equal | Unequal => 3,
            Less | AtMost | Greater | AtLeast => 4,
            Add | Subtract => 5,
            Multiply | Divide | Remainder => 6,
        }
    }

    /// The type of both sides; `None` if any will do as long as they agree.
    pub fn takes(self) -> Option<Type> {
        match self {
            And | Or => Some(Type::Boolean),
            Equal | Unequal => None,
            _ => Some(Type::Integer),
        }
    }

    /// The type of its result.
    pub fn gives(self) -> Type {
        match self {
            Add | Subtract | Multiply | Divide | Remainder => Type::Integer,
            _ => Type::Boolean,
        }
    }

    /// The comparison that holds exactly when this one does not.
    pub fn opposite(self) -> Option<Operator> {
        Some(match self {
            Equal => Unequal,
            Unequal => Equal,
            Less => AtLeast,
            AtLeast => Less,
            Greater => AtMost,
            AtMost => Greater,
            _ => return None,
        })
    }

    /// The value of the left side that settles the result without the right.
    pub fn settled_by(self) -> Option<Value> {
        match self {
            And => Some(0),
            Or => Some(1),
            _ => None,
        }
    }

    /// Its result on two values.
    #[inline]
    pub fn apply(self, left: Value, right: Value) -> Result<Value, Arithmetic> {
        let value = match self {
            Divide | Remainder if right == 0 => return Err(Arithmetic::DivisionByZero),
            Add => left.checked_add(right),
            Subtract => left.checked_sub(right),
            Multiply => left.checked_mul(right),
            Divide => left.checked_div(right),
            Remainder => Some(left.wrapping_rem(right)),
            Equal => Some((left == right).into()),
            Unequal => Some((left != right).into()),
            Less => Some((left < right).into()),
            AtMost => Some((left <= right).into()),
            Greater => Some((left > right).into()),
            AtLeast => Some((left >= right).into()),
            And => Some(left & right),
            Or => Some(left | right),
        };
        value.ok_or(Arithmetic::Overflow)
    }
}
