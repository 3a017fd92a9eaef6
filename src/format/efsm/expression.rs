//! Reading an expression, with its names and types checked on the way.

use super::Scope;
use crate::engine::model::MAX_NESTING;
use crate::engine::model::efsm::{Expr, Operator, Reference, Type};
use crate::format::notation::{Cursor, Name};
use crate::format::{ReadError, Span, known_state};

/// Spellings besides each operator's own.
const OTHER_SPELLINGS: [(&str, Operator); 8] = [
    ("===", Operator::Equal),
    ("!==", Operator::Unequal),
    ("<>", Operator::Unequal),
    ("≠", Operator::Unequal),
    ("≤", Operator::AtMost),
    ("≥", Operator::AtLeast),
    ("∧", Operator::And),
    ("∨", Operator::Or),
];
const WORDS: [(&str, Operator); 3] = [
    ("and", Operator::And),
    ("or", Operator::Or),
    ("mod", Operator::Remainder),
];
const KEYWORDS: [&str; 6] = ["true", "false", "not", "and", "or", "mod"];

/// Reads the longest expression that comes next. It must have the type `wanted`, if one is.
pub fn expression(
    cursor: &mut Cursor<'_>,
    scope: &Scope<'_>,
    wanted: Option<Type>,
) -> Result<Expr, ReadError> {
    let mut parser = Parser {
        cursor,
        scope,
        depth: 0,
    };
    let read = parser.conditional()?;
    read.require(wanted)?;
    Ok(read.expr)
}

fn word_at(text: &str) -> &str {
    let in_word = |c: char| {
        c.is_alphanumeric() || c == '_' || unicode_normalization::char::is_combining_mark(c)
    };
    &text[..text.find(|c| !in_word(c)).unwrap_or(text.len())]
}

/// Whether a name can stand in an expression without quotes.
pub(super) fn is_identifier(name: &str) -> bool {
    let is_keyword = KEYWORDS
        .iter()
        .any(|keyword| keyword.eq_ignore_ascii_case(name));
    word_at(name) == name && name.starts_with(|c: char| !c.is_ascii_digit()) && !is_keyword
}

/// Reads a variable's or parameter's name, which unlike a state's ends at any operator.
pub(super) fn identifier<'a>(cursor: &mut Cursor<'a>, what: &str) -> Result<Name<'a>, ReadError> {
    let (start, word) = (cursor.offset(), word_at(cursor.rest()));
    if cursor.rest().starts_with('"') {
        return cursor.name(what);
    }
    if word.is_empty() {
        return Err(cursor.error(format!("expected {what}")));
    }
    Ok(Name {
        text: cursor.take(word.len()).into(),
        span: start..start + word.len(),
        quoted: false,
    })
}

struct Read {
    expr: Expr,
    of_type: Type,
    span: Span,
    height: usize,
}

impl Read {
    fn require(&self, wanted: Option<Type>) -> Result<(), ReadError> {
        let cause = match (self.of_type, wanted) {
            (Type::Integer, Some(Type::Boolean)) => {
                "this is a number, but a condition (true or false) is needed here"
            }
            (Type::Boolean, Some(Type::Integer)) => {
                "this is a condition (true or false), but a number is needed here"
            }
            _ => return Ok(()),
        };
        Err(ReadError::at(self.span.clone(), cause))
    }

    fn over(expr: Expr, of_type: Type, span: Span, below: usize) -> Result<Self, ReadError> {
        // Each level of parentheses may hold several levels of operators.
        if below >= 5 * MAX_NESTING {
            return Err(too_deep(span));
        }
        Ok(Self {
            expr,
            of_type,
            span,
            height: below + 1,
        })
    }
}

fn too_deep(span: Span) -> ReadError {
    let cause = format!("the expression is past the limit of nesting {MAX_NESTING} deep");
    ReadError::at(span, cause)
}

struct Parser<'a, 'text> {
    cursor: &'a mut Cursor<'text>,
    scope: &'a Scope<'a>,
    depth: usize,
}

impl Parser<'_, '_> {
    fn nested(
        &mut self,
        read: fn(&mut Self) -> Result<Read, ReadError>,
    ) -> Result<Read, ReadError> {
        if self.depth == MAX_NESTING {
            return Err(too_deep(self.cursor.offset()..self.cursor.offset()));
        }
        self.depth += 1;
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    fn conditional(&mut self) -> Result<Read, ReadError> {
        let condition = self.binary(0)?;
        if !self.cursor.eat("?") {
            return Ok(condition);
        }
        condition.require(Some(Type::Boolean))?;
        let then = self.nested(Self::conditional)?;
        self.cursor.expect(":")?;
        let otherwise = self.nested(Self::conditional)?;
        otherwise.require(Some(then.of_type))?;
        let span = condition.span.start..otherwise.span.end;
        let below = condition.height.max(then.height).max(otherwise.height);
        let expr = Expr::conditional(condition.expr, then.expr, otherwise.expr);
        Read::over(expr, then.of_type, span, below)
    }

    /// The operator that comes next, and its length.
    fn operator(&self) -> Option<(Operator, usize)> {
        let rest = self.cursor.rest();
        let operators = Operator::CONNECTIVES.into_iter();
        let operators = operators
            .chain(Operator::COMPARISONS)
            .chain(Operator::ARITHMETIC);
        let symbols = operators
            .map(|operator| (operator.symbol(), operator))
            .chain(OTHER_SPELLINGS);
        let words =
            (WORDS.into_iter()).filter(|(word, _)| word.eq_ignore_ascii_case(word_at(rest)));
        let fitting = symbols.filter(|(symbol, _)| rest.starts_with(symbol));
        let longest = fitting.chain(words).max_by_key(|(text, _)| text.len());
        longest.map(|(text, operator)| (operator, text.len()))
    }

    /// Reads operands joined by operators that bind tighter than `above`.
    fn binary(&mut self, above: u8) -> Result<Read, ReadError> {
        let mut left = self.operand()?;
        while let Some((operator, _)) = self
            .operator()
            .filter(|(operator, _)| operator.precedence() > above)
        {
            left.require(operator.takes())?;
            let (mut span, mut below, of_type) = (left.span, left.height, left.of_type);
            let mut terms = vec![left.expr];
            while let Some((_, length)) = self.operator().filter(|next| next.0 == operator) {
                self.cursor.take(length);
                let right = self.binary(operator.precedence())?;
                right.require(Some(of_type))?;
                (span.end, below) = (right.span.end, below.max(right.height));
                terms.push(right.expr);
                if operator.settled_by().is_none() {
                    break;
                }
            }
            below += (terms.len() - 1).ilog2() as usize;
            let expr = Expr::chain(operator, terms).unwrap_or(Expr::Boolean(false));
            left = Read::over(expr, operator.gives(), span, below)?;
        }
        if self.cursor.rest().starts_with('=') && self.operator().is_none() {
            return Err(self.cursor.error("write `==` to compare"));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Read, ReadError> {
        let (start, word) = (self.cursor.offset(), word_at(self.cursor.rest()));
        let (inner, of_type, wrap): (_, _, fn(_) -> _) = if self.cursor.eat("(") {
            let mut inner = self.nested(Self::conditional)?;
            inner.span.end = self.cursor.offset() + 1;
            self.cursor.expect(")")?;
            (inner, None, Expr::Group)
        } else if self.cursor.eat("!") || self.cursor.eat("¬") {
            (self.nested(Self::operand)?, Some(Type::Boolean), Expr::Not)
        } else if word.eq_ignore_ascii_case("not") {
            // As in Python, `not a == b` denies the whole comparison.
            self.cursor.take(word.len());
            let inner = self.nested(|parser| parser.binary(Operator::And.precedence()))?;
            (inner, Some(Type::Boolean), Expr::Not)
        } else if self.cursor.eat("-") {
            let inner = self.nested(Self::operand)?;
            (inner, Some(Type::Integer), Expr::Negate)
        } else {
            return self.leaf();
        };
        inner.require(of_type)?;
        let expr = match wrap(Box::new(inner.expr)) {
            Expr::Negate(inner) if let Expr::Integer(value @ 1..) = *inner => Expr::Integer(-value),
            expr => expr,
        };
        Read::over(expr, inner.of_type, start..inner.span.end, inner.height)
    }

    fn leaf(&mut self) -> Result<Read, ReadError> {
        let name = identifier(self.cursor, "a number, a name or `(`")?;
        let (text, mut span) = (&*name.text, name.span.clone());
        let is = |keyword: &str| !name.quoted && text.eq_ignore_ascii_case(keyword);
        let expr = if is("true") || is("false") {
            Expr::Boolean(is("true"))
        } else if !name.quoted && text.starts_with(|c: char| c.is_ascii_digit()) {
            let bad = |_| ReadError::at(span.clone(), "this is not a whole number of 64 bits");
            Expr::Integer(text.parse().map_err(bad)?)
        } else if let Some(states) = self.scope.states.filter(|_| is("in"))
            && self.cursor.eat("(")
        {
            let state = self.cursor.name("a state")?;
            span.end = self.cursor.offset() + 1;
            self.cursor.expect(")")?;
            let bare = (state.text.strip_prefix('\'')).and_then(|rest| rest.strip_suffix('\''));
            let bare = bare.filter(|_| !state.quoted).unwrap_or(&state.text);
            Expr::Name(Reference::In(known_state(states, bare, state.span)?))
        } else {
            Expr::Name(self.scope.resolve(text, span.clone())?)
        };
        let of_type = expr.of_type(&|reference| self.scope.type_of(reference));
        Read::over(expr, of_type, span, 0)
    }
}
