//! The integer and boolean part of ECMAScript and JEXL expressions.
//!
//! All else is foreign. Where a truth value is wanted, a foreign part that asks the world outside
//! becomes a choice.

mod operands;
mod tokens;
mod value;

use rustc_hash::FxHashMap;

use crate::engine::model::MAX_NESTING;
use crate::engine::model::chart::Chart;
use crate::engine::model::efsm::{Expr, Operator, Reference, VariableId};
use crate::format::chart::outside_condition;

pub(super) use tokens::{SYSTEM, Token, Tokens};
pub(super) use value::Value;

use Operator::*;

/// Longer spellings come before their own beginnings.
const OPERATORS: [(&str, Operator); 25] = [
    ("===", Equal),
    ("!==", Unequal),
    ("==", Equal),
    ("!=", Unequal),
    ("<=", AtMost),
    (">=", AtLeast),
    ("&&", And),
    ("||", Or),
    ("<", Less),
    (">", Greater),
    ("+", Add),
    ("-", Subtract),
    ("*", Multiply),
    ("/", Divide),
    ("%", Remainder),
    ("and", And),
    ("or", Or),
    ("eq", Equal),
    ("ne", Unequal),
    ("lt", Less),
    ("le", AtMost),
    ("gt", Greater),
    ("ge", AtLeast),
    ("div", Divide),
    ("mod", Remainder),
];
const STATEMENTS: [&str; 6] = ["return", "var", "if", "for", "while", "break"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Unread {
    /// No SCXML processor could evaluate it.
    Invalid,
    /// It goes beyond integers and booleans.
    Foreign,
    Refused(String),
}

enum Term<'a> {
    Known(Value),
    /// `a && b` or `a || b`, whose value is one of the two. Mostly only its truth is wanted.
    Either {
        truth: Expr,
        value: Option<Value>,
    },
    Undefined,
    Null,
    TypeOf(Value),
    Foreign(&'a str),
}

impl Term<'_> {
    fn value(self) -> Option<Value> {
        match self {
            Term::Known(value) => Some(value),
            Term::Either { value, .. } => value,
            _ => None,
        }
    }
}

/// The variables that say whether a variable lacks a value, if it can.
#[derive(Clone, Copy, Default)]
pub(super) struct Flags {
    pub undefined: Option<VariableId>,
    pub nan: Option<VariableId>,
}

pub(super) struct Script<'a, 'text> {
    pub chart: &'a mut Chart,
    pub flags: &'a FxHashMap<VariableId, Flags>,
    pub language: Language,
    /// Whether `/` drops the fraction here.
    pub divides_whole: bool,
    pub rest: &'text str,
    pub depth: usize,
}

fn word_at(text: &str) -> &str {
    let in_word = |c: char| c.is_alphanumeric() || "_$".contains(c);
    &text[..text.find(|c| !in_word(c)).unwrap_or(text.len())]
}

/// The length of the string or the brackets that `text` starts with.
fn group_length(text: &str) -> Option<usize> {
    let (mut depth, mut quote, mut escaped) = (0usize, None, false);
    text.char_indices().find_map(|(at, c)| {
        match (quote, c) {
            _ if std::mem::take(&mut escaped) => {}
            (Some(_), '\\') => escaped = true,
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (None, '\'' | '"') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
        (depth == 0 && quote.is_none()).then_some(at + c.len_utf8())
    })
}

/// Whether the text is empty or a statement, which no processor takes for an expression.
pub(super) fn is_statement(text: &str) -> bool {
    let text = text.trim().trim_end_matches(';');
    text.is_empty() || STATEMENTS.contains(&word_at(text))
}

pub(super) fn changes_data(mark: &str) -> String {
    format!("`{mark}` changes data inside an expression; use <assign>")
}

/// The state in an expression that is one call of `In`.
pub(super) fn state_asked(text: &str) -> Option<&str> {
    let call = text.trim().strip_prefix("In")?.trim_start();
    let inside = call.strip_prefix('(')?.strip_suffix(')')?;
    (group_length(call) == Some(call.len()))
        .then(|| string_literal(inside).unwrap_or(inside.trim()))
}

/// The value of an expression that is one string.
pub(super) fn string_literal(text: &str) -> Option<&str> {
    let text = text.trim();
    let is_whole = text.starts_with(['\'', '"']) && group_length(text) == Some(text.len());
    is_whole.then(|| &text[1..text.len() - 1])
}

impl<'text> Script<'_, 'text> {
    pub fn value(mut self) -> Result<Value, Unread> {
        let value = self.whole()?.value().ok_or(Unread::Foreign)?;
        let parts = [&value.expr, &value.is_undefined, &value.is_nan].into_iter();
        let is_choice = |name| matches!(name, Reference::Choice(_));
        let is_known = !parts.flat_map(Expr::references).any(is_choice);
        is_known.then_some(value).ok_or(Unread::Foreign)
    }

    pub fn condition(mut self) -> Result<Expr, Unread> {
        let (text, choices) = (self.rest, self.chart.choices.clone());
        match self.whole() {
            Ok(term) => self.truth(&term),
            Err(Unread::Foreign) => {
                self.chart.choices = choices;
                self.choice(text)
            }
            Err(why) => Err(why),
        }
    }

    fn whole(&mut self) -> Result<Term<'text>, Unread> {
        if is_statement(self.rest) {
            return Err(Unread::Invalid);
        }
        self.rest = self.rest.trim().trim_end_matches(';');
        let tokens = Tokens::of(self.rest);
        if let Some(mark) = tokens.change() {
            return Err(Unread::Refused(changes_data(mark)));
        }
        if let Some(name) = tokens.system_variable() {
            return Err(Unread::Refused(format!(
                "`{name}` is not read where something depends on it: only integers and booleans are worked out"
            )));
        }
        if self.language == Language::EcmaScript && !tokens.is_expression(false) {
            let cause = "this is not read: it is malformed, or has more of ECMAScript than operators and calls";
            return Err(Unread::Refused(cause.into()));
        }
        let term = self.conditional()?;
        self.rest.is_empty().then_some(term).ok_or(Unread::Foreign)
    }

    /// A foreign condition is the user's to decide only if the chart alone could not decide it.
    fn choice(&mut self, text: &str) -> Result<Expr, Unread> {
        let (tokens, variables) = (Tokens::of(text), &self.chart.vocabulary.variable_names);
        let is_outside = |name| variables.find(name).is_none();
        if tokens.reads_chance() || tokens.names().any(|(name, _)| is_outside(name)) {
            return Ok(outside_condition(self.chart, text));
        }
        Err(Unread::Refused(format!(
            "`{}` is not read: only the arithmetic and logic of integers and booleans are worked out",
            text.trim()
        )))
    }

    fn take(&mut self, length: usize) -> &'text str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest.starts_with(token)
            && match word_at(token) {
                "" => true,
                word => word_at(self.rest) == word,
            };
        if found {
            self.take(token.len());
        }
        found
    }

    fn expect(&mut self, token: &str) -> Result<(), Unread> {
        self.eat(token).then_some(()).ok_or(Unread::Foreign)
    }

    fn foreign_since(&self, start: &'text str) -> Term<'text> {
        Term::Foreign(start[..start.len() - self.rest.len()].trim_end())
    }

    fn truth(&mut self, term: &Term) -> Result<Expr, Unread> {
        Ok(match term {
            Term::Known(value) => value.truth(),
            Term::Either { truth, .. } => truth.clone(),
            Term::Undefined | Term::Null => Expr::Boolean(false),
            Term::TypeOf(_) => Expr::Boolean(true),
            Term::Foreign(text) => match string_literal(text) {
                Some(string) => Expr::Boolean(!string.is_empty()),
                None => self.choice(text)?,
            },
        })
    }

    fn deeper(&mut self) -> Result<(), Unread> {
        self.depth += 1;
        let cause = || {
            Unread::Refused(format!(
                "the expression nests deeper than the limit of {MAX_NESTING}"
            ))
        };
        (self.depth <= 2 * MAX_NESTING)
            .then_some(())
            .ok_or_else(cause)
    }

    fn conditional(&mut self) -> Result<Term<'text>, Unread> {
        let (start, depth) = (self.rest, self.depth);
        self.deeper()?;
        let mut term = self.binary(0)?;
        if self.eat("?") {
            let (condition, then) = (self.truth(&term)?, self.conditional()?);
            self.expect(":")?;
            let values = then.value().zip(self.conditional()?.value());
            let picked = values.and_then(|(one, other)| Value::picked(condition, one, other));
            term = picked.map_or(self.foreign_since(start), Term::Known);
        }
        self.depth = depth;
        Ok(term)
    }

    fn binary(&mut self, looser: u8) -> Result<Term<'text>, Unread> {
        let (start, depth) = (self.rest, self.depth);
        let mut left = self.unary()?;
        loop {
            let mut tighter = OPERATORS.iter().filter(|row| row.1.precedence() > looser);
            let Some(&(spelling, operator)) = tighter.find(|row| self.eat(row.0)) else {
                self.depth = depth;
                return Ok(left);
            };
            self.deeper()?;
            let right = self.binary(operator.precedence())?;
            left = match operator {
                And | Or => self.either(operator, left, right)?,
                _ => (self.join(operator, spelling, left, right)?)
                    .map_or(self.foreign_since(start), Term::Known),
            };
        }
    }

    fn either(
        &mut self,
        operator: Operator,
        left: Term,
        right: Term,
    ) -> Result<Term<'text>, Unread> {
        let first = self.truth(&left)?;
        let truth = Expr::binary(operator, first.clone(), self.truth(&right)?);
        let values = left.value().zip(right.value());
        let are_booleans = values
            .as_ref()
            .is_some_and(|(one, other)| one.is_plain_boolean() && other.is_plain_boolean());
        if are_booleans || self.language == Language::Jexl {
            return Ok(Term::Known(Value::boolean(truth)));
        }
        let values = values.filter(|(one, _)| one.is_small());
        let value = values.and_then(|(one, other)| match operator {
            Or => Value::picked(first, one, other),
            _ => Value::picked(first, other, one),
        });
        Ok(Term::Either { truth, value })
    }

    fn join(
        &mut self,
        operator: Operator,
        spelling: &str,
        left: Term,
        right: Term,
    ) -> Result<Option<Value>, Unread> {
        let is_strict = ["===", "!=="].contains(&spelling);
        if matches!(operator, Equal | Unequal)
            && let Some(same) = lack(&left, &right, is_strict).or(lack(&right, &left, is_strict))
        {
            let holds = if operator == Equal {
                same
            } else {
                same.negated()
            };
            return Ok(Some(Value::boolean(holds)));
        }
        let Some((left, right)) = left.value().zip(right.value()) else {
            return Ok(None);
        };
        if operator == Divide && !self.divides_whole {
            let cause = "`/` gives fractions in ECMAScript, and data here is integers; write Math.trunc(a / b)";
            return Err(Unread::Refused(cause.into()));
        }
        Ok(Some(left.join(operator, is_strict, right)))
    }

    fn unary(&mut self) -> Result<Term<'text>, Unread> {
        let start = self.rest;
        let Some(sign) = ["!", "not", "-", "+", "typeof"]
            .into_iter()
            .find(|sign| self.eat(sign))
        else {
            return self.primary();
        };
        self.deeper()?;
        let operand = self.unary()?;
        if let "!" | "not" = sign {
            return Ok(Term::Known(Value::boolean(self.truth(&operand)?.negated())));
        }
        let Some(value) = operand.value() else {
            return Ok(self.foreign_since(start));
        };
        let number = match sign {
            "typeof" => return Ok(Term::TypeOf(value)),
            "-" => Expr::Negate(Box::new(value.number())).simplified(),
            _ => value.number(),
        };
        Ok(Term::Known(Value::computed(number, [&value])))
    }
}

/// When `asked` equals `answer`, if that is one of the ways to ask for a missing value.
fn lack(asked: &Term, answer: &Term, is_strict: bool) -> Option<Expr> {
    match (asked, answer) {
        (Term::Known(_), Term::Null) if is_strict => Some(Expr::Boolean(false)),
        (Term::Known(value), Term::Undefined | Term::Null) => Some(value.is_undefined.clone()),
        (Term::TypeOf(value), Term::Foreign(text)) if string_literal(text) == Some("undefined") => {
            Some(value.is_undefined.clone())
        }
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    EcmaScript,
    Jexl,
    /// Each processor has its own default, so ECMAScript is read with JEXL's words.
    Unstated,
    /// The data lives in the application, as with Qt's C++, or there is none.
    WithoutData,
}
