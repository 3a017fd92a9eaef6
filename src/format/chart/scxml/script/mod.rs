//! The integer and boolean part of ECMAScript and JEXL expressions.
//!
//! All else is foreign. Where a truth value is wanted, a foreign part becomes a choice.

mod operands;

use rustc_hash::FxHashMap;

use crate::engine::model::MAX_NESTING;
use crate::engine::model::chart::Chart;
use crate::engine::model::efsm::{Expr, Operator, Reference, Type, VariableId};
use crate::format::chart::outside_condition;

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
const SYSTEM: [&str; 4] = ["_event", "_name", "_sessionid", "_ioprocessors"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Unread {
    /// No SCXML processor could evaluate it.
    Invalid,
    /// It goes beyond integers and booleans.
    Foreign,
    Refused(String),
}

enum Term<'a> {
    Known(Expr, Type),
    /// `undefined`, `'undefined'` or `null`.
    Nothing,
    TypeOf(Expr),
    Foreign(&'a str),
}

pub(super) struct Script<'a, 'text> {
    pub chart: &'a mut Chart,
    /// For a variable that starts with no value, the one that says whether it still has none.
    pub unset: &'a FxHashMap<VariableId, VariableId>,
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

/// The value of an expression that is one string.
pub(super) fn string_literal(text: &str) -> Option<&str> {
    let text = text.trim();
    let is_whole = text.starts_with(['\'', '"']) && group_length(text) == Some(text.len());
    is_whole.then(|| &text[1..text.len() - 1])
}

impl<'text> Script<'_, 'text> {
    pub fn value(mut self) -> Result<(Expr, Type), Unread> {
        match self.whole()? {
            Term::Known(expr, _)
                if expr
                    .references()
                    .any(|name| matches!(name, Reference::Choice(_))) =>
            {
                Err(Unread::Foreign)
            }
            Term::Known(expr, of_type) => Ok((expr, of_type)),
            _ => Err(Unread::Foreign),
        }
    }

    pub fn condition(mut self) -> Result<Expr, Unread> {
        let (text, choices) = (self.rest, self.chart.choices.clone());
        match self.whole() {
            Ok(term) => Ok(self.truth(term)),
            Err(Unread::Foreign) => {
                self.chart.choices = choices;
                Ok(outside_condition(self.chart, text))
            }
            Err(why) => Err(why),
        }
    }

    fn whole(&mut self) -> Result<Term<'text>, Unread> {
        self.rest = self.rest.trim().trim_end_matches(';');
        if self.rest.is_empty() || STATEMENTS.contains(&word_at(self.rest)) {
            return Err(Unread::Invalid);
        }
        // What an event carries comes from outside. The rest the chart itself would have to know.
        let known = self.rest.replace("_event.data", "");
        if let Some(name) = known
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .find(|word| SYSTEM.contains(word))
        {
            return Err(Unread::Refused(format!(
                "`{name}` is not read: data is integers and booleans"
            )));
        }
        let term = self.conditional()?;
        self.refuse_changes()?;
        self.rest.is_empty().then_some(term).ok_or(Unread::Foreign)
    }

    fn refuse_changes(&self) -> Result<(), Unread> {
        let starts = |mark: &&str| self.rest.starts_with(mark) && !self.rest.starts_with("==");
        match ["++", "--", "+=", "-=", "*=", "="].into_iter().find(starts) {
            Some(mark) => Err(Unread::Refused(format!(
                "`{mark}` changes data inside an expression; use <assign>"
            ))),
            None => Ok(()),
        }
    }

    fn take(&mut self, length: usize) -> &'text str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = match word_at(token) {
            "" => self.rest.starts_with(token),
            word => word_at(self.rest) == word && self.rest.starts_with(token),
        };
        if found {
            self.take(token.len());
        }
        found
    }

    fn expect(&mut self, token: &str) -> Result<(), Unread> {
        self.refuse_changes()?;
        self.eat(token).then_some(()).ok_or(Unread::Foreign)
    }

    fn foreign_since(&self, start: &'text str) -> Term<'text> {
        Term::Foreign(start[..start.len() - self.rest.len()].trim_end())
    }

    fn truth(&mut self, term: Term) -> Expr {
        match term {
            Term::Known(expr, Type::Boolean) => expr,
            Term::Known(expr, Type::Integer) => Expr::binary(Unequal, expr, Expr::Integer(0)),
            Term::Nothing => Expr::Boolean(false),
            Term::TypeOf(_) => Expr::Boolean(true),
            Term::Foreign(text) => match string_literal(text) {
                Some(string) => Expr::Boolean(!string.is_empty()),
                None => outside_condition(self.chart, text),
            },
        }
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
            let (condition, then) = (self.truth(term), self.conditional()?);
            self.expect(":")?;
            term = match (then, self.conditional()?) {
                (Term::Known(a, of_type), Term::Known(b, other)) if of_type == other => {
                    Term::Known(Expr::conditional(condition, a, b), of_type)
                }
                _ => self.foreign_since(start),
            };
        }
        self.depth = depth;
        Ok(term)
    }

    fn binary(&mut self, looser: u8) -> Result<Term<'text>, Unread> {
        let (start, depth) = (self.rest, self.depth);
        let mut left = self.unary()?;
        loop {
            self.refuse_changes()?;
            let mut tighter = OPERATORS.iter().filter(|own| own.1.precedence() > looser);
            let Some(&(spelling, operator)) = tighter.find(|own| self.eat(own.0)) else {
                self.depth = depth;
                return Ok(left);
            };
            self.deeper()?;
            let right = self.binary(operator.precedence())?;
            let joined = self.join(operator, spelling, left, right)?;
            left = joined.map_or(self.foreign_since(start), |expr| {
                Term::Known(expr, operator.gives())
            });
        }
    }

    fn join(
        &mut self,
        operator: Operator,
        spelling: &str,
        left: Term,
        right: Term,
    ) -> Result<Option<Expr>, Unread> {
        let number = |expr, of_type| match of_type {
            Type::Integer => expr,
            Type::Boolean => Expr::conditional(expr, Expr::Integer(1), Expr::Integer(0)),
        };
        Ok(match (operator, left, right) {
            (And | Or, left, right) => {
                Some(Expr::binary(operator, self.truth(left), self.truth(right)))
            }
            (Equal | Unequal, Term::TypeOf(value) | Term::Known(value, _), Term::Nothing) => {
                let is_unset = self.is_unset(&value);
                Some(if operator == Equal {
                    is_unset
                } else {
                    is_unset.negated()
                })
            }
            (Divide, Term::Known(..), Term::Known(..)) if !self.divides_whole => {
                let cause = "`/` gives fractions in ECMAScript, and data here is integers; write Math.trunc(a / b)";
                return Err(Unread::Refused(cause.into()));
            }
            (Equal | Unequal, Term::Known(a, of_a), Term::Known(b, of_b)) if of_a == of_b => {
                Some(Expr::binary(operator, a, b))
            }
            (_, Term::Known(..), Term::Known(..)) if ["===", "!=="].contains(&spelling) => {
                Some(Expr::Boolean(operator == Unequal))
            }
            (_, Term::Known(a, of_a), Term::Known(b, of_b)) => {
                Some(Expr::binary(operator, number(a, of_a), number(b, of_b)))
            }
            _ => None,
        })
    }

    fn is_unset(&self, value: &Expr) -> Expr {
        let flag = value
            .variables()
            .next()
            .and_then(|variable| self.unset.get(&variable));
        flag.map_or(Expr::Boolean(false), |&flag| Expr::variable(flag))
    }

    fn unary(&mut self) -> Result<Term<'text>, Unread> {
        let start = self.rest;
        self.refuse_changes()?;
        let Some(sign) = ["!", "not", "-", "+", "typeof"]
            .into_iter()
            .find(|sign| self.eat(sign))
        else {
            return self.primary();
        };
        self.deeper()?;
        Ok(match (sign, self.unary()?) {
            ("!" | "not", term) => Term::Known(self.truth(term).negated(), Type::Boolean),
            ("-", Term::Known(expr, Type::Integer)) => {
                Term::Known(Expr::Negate(Box::new(expr)).simplified(), Type::Integer)
            }
            ("+", term @ Term::Known(_, Type::Integer)) => term,
            ("typeof", Term::Known(expr, _)) => Term::TypeOf(expr),
            _ => self.foreign_since(start),
        })
    }
}
