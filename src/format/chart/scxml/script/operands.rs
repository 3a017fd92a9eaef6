//! What operators work on: numbers, names, strings and calls.

use super::{Script, Term, Unread, Value, group_length, state_asked, word_at};
use crate::engine::model::efsm::Operator::{Greater, Less, Multiply};
use crate::engine::model::efsm::{Expr, Reference, Type};

const MOST_POWER: i64 = 63;
/// ECMAScript rounds whole numbers beyond this.
const LARGEST: i64 = 1 << 53;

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
        if let Some(name) = state_asked(text) {
            let unknown = || Unread::Refused(format!("there is no state `{name}`"));
            let state = self.chart.tree.find(name).ok_or_else(unknown)?;
            return Ok(Term::Known(Value::boolean(Expr::Name(Reference::In(
                state,
            )))));
        }
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            let is_octal = text.len() > 1 && text.starts_with('0');
            let number = text
                .parse()
                .ok()
                .filter(|&number| number <= LARGEST && !is_octal);
            let cause =
                || format!("{text} is not read: numbers are whole, decimal and at most 2^53");
            let number = number.ok_or_else(|| Unread::Refused(cause()))?;
            return Ok(Term::Known(Value::new(
                Expr::Integer(number),
                Type::Integer,
            )));
        }
        let vocabulary = &self.chart.vocabulary;
        Ok(match (text, vocabulary.variable_names.find(text)) {
            ("true" | "false", _) => Term::Known(Value::boolean(Expr::Boolean(text == "true"))),
            ("undefined", _) => Term::Undefined,
            ("null", _) => Term::Null,
            (_, Some(variable)) if let Some(flags) = self.flags.get(&variable) => {
                let raised = |flag: Option<_>| flag.map_or(Expr::Boolean(false), Expr::variable);
                Term::Known(Value {
                    expr: Expr::variable(variable),
                    of_type: vocabulary.domain(variable).of_type(),
                    is_undefined: raised(flags.undefined),
                    is_nan: raised(flags.nan),
                })
            }
            _ => Term::Foreign(text),
        })
    }

    fn call(&mut self, function: &str) -> Result<Option<Term<'text>>, Unread> {
        let outside = self.divides_whole;
        // Only one division, of whole numbers, truncates as ours does.
        let inside = self.rest.split(')').next().unwrap_or_default();
        let inside = inside.trim_start_matches('-');
        self.divides_whole |= function == "Math.trunc("
            && inside
                .matches(['/', '*', '+', '-', '%', '(', '?', '|', '&'])
                .eq(["/"]);
        let mut arguments = vec![self.conditional()?];
        while self.eat(",") {
            arguments.push(self.conditional()?);
        }
        self.expect(")")?;
        self.divides_whole = outside;
        let values = arguments
            .into_iter()
            .map(|term| term.value().filter(Value::is_small));
        let Some(values) = values.collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        if let ("empty(", [value]) = (function, &values[..]) {
            return Ok(Some(Term::Known(Value::boolean(match value.of_type {
                Type::Integer => value.truth().negated(),
                Type::Boolean => value.is_undefined.clone(),
            }))));
        }
        let numbers: Vec<_> = values.iter().map(Value::number).collect();
        let pick = |operator, a: &Expr, b: &Expr| {
            Expr::conditional(
                Expr::binary(operator, a.clone(), b.clone()),
                a.clone(),
                b.clone(),
            )
        };
        let expr = match (function, &numbers[..]) {
            ("Math.trunc(", [whole]) => whole.clone(),
            ("Math.abs(", [a]) => pick(Greater, a, &Expr::Negate(Box::new(a.clone()))),
            ("Math.min(", [a, b]) => pick(Less, a, b),
            ("Math.max(", [a, b]) => pick(Greater, a, b),
            ("Math.pow(", [_, Expr::Integer(0)]) => {
                return Ok(Some(Term::Known(Value::new(
                    Expr::Integer(1),
                    Type::Integer,
                ))));
            }
            ("Math.pow(", [base, Expr::Integer(power @ 1..=MOST_POWER)]) => {
                Expr::chain(Multiply, vec![base.clone(); *power as usize])
                    .unwrap_or(Expr::Integer(1))
            }
            _ => return Ok(None),
        };
        Ok(Some(Term::Known(Value::computed(expr, &values))))
    }
}
