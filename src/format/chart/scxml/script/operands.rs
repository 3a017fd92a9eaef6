//! What operators work on: numbers, names, strings and calls.

use super::{Script, Term, Unread, group_length, string_literal, word_at};
use crate::engine::model::efsm::Operator::{Greater, Less, Multiply};
use crate::engine::model::efsm::{Expr, Reference, Type};

const MOST_POWER: i64 = 63;
const LARGEST_COPY: usize = 1000;

impl<'text> Script<'_, 'text> {
    pub(super) fn primary(&mut self) -> Result<Term<'text>, Unread> {
        let start = self.rest;
        if self.eat("(") {
            let inner = self.conditional()?;
            return self.expect(")").map(|()| inner);
        }
        let functions = [
            "empty(",
            "Math.pow(",
            "Math.abs(",
            "Math.min(",
            "Math.max(",
            "Math.trunc(",
        ];
        if let Some(function) = functions.into_iter().find(|function| self.eat(function)) {
            return Ok(self.call(function)?.unwrap_or(self.foreign_since(start)));
        }
        // A name or a string, with all that is called on it or picked from it.
        let mut first = true;
        while self.rest.starts_with(['.', '(', '[']) || first {
            self.eat(".");
            let is_group = self.rest.starts_with(['(', '[', '{', '\'', '"']);
            let length = if is_group {
                group_length(self.rest)
            } else {
                Some(word_at(self.rest).len())
            };
            self.take(length.filter(|&length| length > 0).ok_or(Unread::Foreign)?);
            first = false;
        }
        self.atom(start[..start.len() - self.rest.len()].trim_end())
    }

    fn atom(&self, text: &'text str) -> Result<Term<'text>, Unread> {
        let inside = text
            .strip_prefix("In")
            .and_then(|call| call.trim().strip_prefix('(')?.strip_suffix(')'));
        if let Some(name) = inside.map(|inside| string_literal(inside).unwrap_or(inside.trim())) {
            let unknown = || Unread::Refused(format!("there is no state `{name}`"));
            let state = self.chart.tree.find(name).ok_or_else(unknown)?;
            return Ok(Term::Known(Expr::Name(Reference::In(state)), Type::Boolean));
        }
        let vocabulary = &self.chart.vocabulary;
        Ok(
            match (text, text.parse(), vocabulary.variable_names.find(text)) {
                ("true" | "false", ..) => Term::Known(Expr::Boolean(text == "true"), Type::Boolean),
                ("undefined" | "null" | "'undefined'" | "\"undefined\"", ..) => Term::Nothing,
                (_, Ok(number), _) => Term::Known(Expr::Integer(number), Type::Integer),
                (_, _, Some(variable)) => Term::Known(
                    Expr::variable(variable),
                    vocabulary.domain(variable).of_type(),
                ),
                _ if text.starts_with(|c: char| c.is_ascii_digit()) => {
                    return Err(Unread::Refused(format!(
                        "{text} is no whole number of 64 bits"
                    )));
                }
                _ => Term::Foreign(text),
            },
        )
    }

    fn call(&mut self, function: &str) -> Result<Option<Term<'text>>, Unread> {
        let outside = self.divides_whole;
        // Only one division, of whole numbers, truncates as ours does.
        let inside = self.rest.split(')').next().unwrap_or_default();
        self.divides_whole |=
            function == "Math.trunc(" && inside.matches(['/', '*', '+', '-', '%', '(']).eq(["/"]);
        let mut arguments = vec![self.conditional()?];
        while self.eat(",") {
            arguments.push(self.conditional()?);
        }
        self.expect(")")?;
        self.divides_whole = outside;
        if let ("empty(", [Term::Known(value, _)]) = (function, &arguments[..]) {
            return Ok(Some(Term::Known(self.is_unset(value), Type::Boolean)));
        }
        // These functions copy their arguments, which nested calls would multiply.
        let number = |term| match term {
            Term::Known(expr, Type::Integer) if expr.nodes().count() <= LARGEST_COPY => Some(expr),
            _ => None,
        };
        let numbers: Option<Vec<_>> = arguments.into_iter().map(number).collect();
        let pick = |operator, a: &Expr, b: &Expr| {
            Expr::conditional(
                Expr::binary(operator, a.clone(), b.clone()),
                a.clone(),
                b.clone(),
            )
        };
        let expr = match (function, &numbers.unwrap_or_default()[..]) {
            ("Math.trunc(", [whole]) => whole.clone(),
            ("Math.abs(", [a]) => pick(Greater, a, &Expr::Negate(Box::new(a.clone()))),
            ("Math.min(", [a, b]) => pick(Less, a, b),
            ("Math.max(", [a, b]) => pick(Greater, a, b),
            ("Math.pow(", [base, Expr::Integer(power @ 0..=MOST_POWER)]) => {
                Expr::chain(Multiply, vec![base.clone(); *power as usize])
                    .unwrap_or(Expr::Integer(1))
            }
            _ => return Ok(None),
        };
        Ok(Some(Term::Known(expr, Type::Integer)))
    }
}
