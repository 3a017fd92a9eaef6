//! Expressions, actions and transitions in the notation that they are read in.

use std::borrow::Cow;
use std::fmt::Write;

use itertools::Itertools;

use super::Scope;
use super::expression::is_identifier;
use crate::engine::model::efsm::{Action, Efsm, EfsmTransition, Expr, Reference, Value};
use crate::format::notation::{in_quotes, spell};

/// Binds tighter than any operator with two sides.
const TIGHTEST: u8 = u8::MAX;

fn spell_identifier(name: &str) -> Cow<'_, str> {
    if is_identifier(name) {
        return Cow::Borrowed(name);
    }
    Cow::Owned(in_quotes(name))
}

impl Scope<'_> {
    /// An expression as it is typed.
    pub fn expr(&self, expr: &Expr) -> String {
        let mut text = String::new();
        self.write(expr, 0, &mut text);
        text
    }

    /// The expression with a value in each name's place: `1 < 2` for `tries < 2`.
    pub fn filled_in(&self, expr: &Expr, value: impl Fn(Reference) -> Value) -> String {
        let constant = |name| Some(Expr::constant(self.type_of(name), value(name)));
        self.expr(&expr.substituted(&constant))
    }

    /// An action as it is typed.
    pub fn action(&self, action: &Action) -> String {
        match action {
            Action::Assign { variable, value } => {
                let name = spell_identifier(&self.vocabulary.variable_names[*variable]);
                format!("{name} = {}", self.expr(value))
            }
            Action::Output { signal, arguments } => {
                let arguments = arguments.iter().map(|argument| self.expr(argument));
                call(&self.vocabulary.signals[*signal], arguments)
            }
        }
    }

    /// `input(parameters)`, or nothing without an input.
    pub fn trigger(&self) -> String {
        let names = (self.parameters().iter()).map(|parameter| spell_identifier(&parameter.name));
        let event = self.event.map(|event| &self.vocabulary.events[event]);
        event.map_or_else(String::new, |name| call(name, names))
    }

    /// Writes `expr` in a place where what binds looser than `least` needs parentheses.
    fn write(&self, expr: &Expr, least: u8, out: &mut String) {
        let precedence = match expr {
            Expr::Conditional(_) => 0,
            Expr::Binary(operator, ..) => operator.precedence(),
            _ => TIGHTEST,
        };
        let mut then = |before: &str, part: &Expr, least: u8| {
            out.push_str(before);
            self.write(part, least, out);
        };
        match expr {
            _ if precedence < least => {
                then("(", expr, 0);
                out.push(')');
            }
            Expr::Group(inner) => {
                then("(", inner, 0);
                out.push(')');
            }
            Expr::Not(inner) => then("!", inner, TIGHTEST),
            Expr::Negate(inner) => then("-", inner, TIGHTEST),
            Expr::Binary(operator, left, right) => {
                let associates = operator.settled_by().is_some();
                then("", left, precedence);
                let between = format!(" {} ", operator.symbol());
                then(&between, right, precedence + u8::from(!associates));
            }
            Expr::Conditional(parts) => {
                then("", &parts[0], 1);
                then(" ? ", &parts[1], 0);
                then(" : ", &parts[2], 0);
            }
            // Its digits alone are too large to be read back.
            Expr::Integer(Value::MIN) => _ = write!(out, "({} - 1)", Value::MIN + 1),
            Expr::Integer(value) => _ = write!(out, "{value}"),
            Expr::Boolean(value) => _ = write!(out, "{value}"),
            &Expr::Name(name @ Reference::In(_)) => {
                _ = write!(out, "In({})", spell(self.name(name)))
            }
            &Expr::Name(name) => out.push_str(&spell_identifier(self.name(name))),
        }
    }
}

fn call(name: &str, arguments: impl ExactSizeIterator<Item: std::fmt::Display>) -> String {
    match arguments.len() {
        0 => spell(name).into_owned(),
        _ => format!("{}({})", spell(name), arguments.format(", ")),
    }
}

/// `input(parameters) [guard] / action; action`.
pub fn label(machine: &Efsm, transition: &EfsmTransition) -> String {
    let scope = Scope::of(&machine.vocabulary, transition.event);
    let mut text = scope.trigger();
    if let Some(guard) = &transition.guard {
        text += &format!(" [{}]", scope.expr(guard));
    }
    if !transition.actions.is_empty() {
        let actions = transition.actions.iter().map(|action| scope.action(action));
        text += &format!(" / {}", actions.format("; "));
    }
    text
}

/// `source -> target : label`.
pub fn write_transition(machine: &Efsm, transition: &EfsmTransition) -> String {
    let [source, target] =
        [transition.source, transition.target].map(|state| spell(&machine.states[state]));
    format!("{source} -> {target} : {}", label(machine, transition))
}
