//! What can be told of any expression without working it out.

use super::{OPERATORS, group_length, is_statement, word_at};

/// Longer spellings come before their own beginnings.
const MARKS: [&str; 17] = [
    "===", "!==", ">>>", "==", "!=", "<=", ">=", "=>", "++", "--", "&&", "||", "**", "<<", ">>",
    "??", "?.",
];
const PREFIXES: [&str; 3] = ["typeof", "new", "void"];
const INFIXES: [&str; 2] = ["in", "instanceof"];
/// The names that the language itself provides.
#[rustfmt::skip]
const BUILT_IN: [&str; 21] = [
    "true", "false", "null", "undefined", "NaN", "Infinity", "In", "Math", "JSON", "String", "Number",
    "Boolean", "Array", "Object", "RegExp", "Date", "parseInt", "parseFloat", "isNaN", "isFinite",
    "eval",
];
pub(in super::super) const SYSTEM: [&str; 5] =
    ["_event", "_name", "_sessionid", "_ioprocessors", "_x"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum Token<'a> {
    Name(&'a str),
    /// A name after a dot, or a key in an object.
    Member(&'a str),
    /// A number or a string.
    Literal(&'a str),
    Mark(&'a str),
}

use Token::*;

pub(in super::super) struct Tokens<'a>(pub Vec<Token<'a>>);

impl<'a> Tokens<'a> {
    pub fn of(text: &'a str) -> Self {
        let (mut tokens, mut rest) = (Vec::with_capacity(16), text.trim().trim_end_matches(';'));
        while let Some(first) = rest.chars().next() {
            let (word, mark) = (word_at(rest), &rest[..first.len_utf8()]);
            let is_key = || rest[word.len()..].trim_start().starts_with(':');
            let token = match (first, tokens.last()) {
                ('\'' | '"', _) => {
                    group_length(rest).map_or(Mark(rest), |end| Literal(&rest[..end]))
                }
                ('0'..='9', _) => Literal(word),
                _ if word.is_empty() => {
                    let starts = |long: &&str| long.starts_with(first) && rest.starts_with(long);
                    let long = MARKS.into_iter().find(starts);
                    Mark(long.unwrap_or(mark))
                }
                (_, Some(Mark("." | "?."))) => Member(word),
                (_, Some(Mark("{" | ","))) if is_key() => Member(word),
                _ => Name(word),
            };
            let (Name(taken) | Member(taken) | Literal(taken) | Mark(taken)) = token;
            rest = rest[taken.len()..].trim_start();
            tokens.push(token);
        }
        Self(tokens)
    }

    /// Each name that is not the language's, with what follows it.
    pub fn names(&self) -> impl Iterator<Item = (&'a str, &[Token<'a>])> {
        let is_known = |name| {
            let mut words = PREFIXES.iter().chain(&INFIXES).chain(&BUILT_IN);
            words.any(|&word| word == name) || is_word_operator(name)
        };
        let tokens = self.0.iter().enumerate();
        tokens.filter_map(move |(at, token)| match *token {
            Name(name) if !is_known(name) => Some((name, &self.0[at + 1..])),
            _ => None,
        })
    }

    pub fn reads_event_data(&self) -> bool {
        self.names().any(|(name, rest)| is_event_data(name, rest))
    }

    /// What an event carries comes from outside. Any other system variable the chart would know.
    pub fn system_variable(&self) -> Option<&'a str> {
        let mut tokens = self.0.iter().enumerate();
        tokens.find_map(|(at, token)| match *token {
            Name(name) if SYSTEM.contains(&name) && !is_event_data(name, &self.0[at + 1..]) => {
                Some(name)
            }
            _ => None,
        })
    }

    /// Whether it asks the clock or a die.
    pub fn reads_chance(&self) -> bool {
        self.0.contains(&Name("Date")) || self.0.contains(&Member("random"))
    }

    /// The operator that assigns, if there is one.
    pub fn change(&self) -> Option<&'a str> {
        self.0.iter().find_map(|token| match *token {
            Mark(mark @ ("++" | "--" | "=")) => Some(mark),
            _ => None,
        })
    }

    /// Whether operands and operators take turns, and brackets match. `has_words` allows JEXL's
    /// `and`, `not` and the like.
    pub fn is_expression(&self, has_words: bool) -> bool {
        let (mut wants_operand, mut closers, mut may_close) = (true, Vec::new(), false);
        for &token in &self.0 {
            wants_operand = match (token, wants_operand) {
                (Name(word), _) if is_statement(word) => return false,
                (Name(word), true) if PREFIXES.contains(&word) || has_words && word == "not" => {
                    true
                }
                (Name(word), false)
                    if INFIXES.contains(&word) || has_words && is_word_operator(word) =>
                {
                    true
                }
                (Name(_) | Member(_) | Literal(_), true) => false,
                (Mark(opener @ ("(" | "[" | "{")), _) => {
                    closers.extend(
                        CLOSERS
                            .iter()
                            .find(|pair| pair.0 == opener)
                            .map(|pair| pair.1),
                    );
                    true
                }
                (Mark(closer @ (")" | "]" | "}")), _) => {
                    if closers.pop() != Some(closer) || wants_operand && !may_close {
                        return false;
                    }
                    false
                }
                (Mark("!" | "-" | "+" | "~"), _) | (Mark(_), false) => true,
                _ => return false,
            };
            may_close = matches!(token, Mark("(" | "[" | "{" | ","));
        }
        !wants_operand && closers.is_empty()
    }
}

const CLOSERS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];

fn is_word_operator(name: &str) -> bool {
    name == "not" || OPERATORS.iter().any(|&(spelling, _)| spelling == name)
}

fn is_event_data(name: &str, rest: &[Token]) -> bool {
    name == "_event" && rest.starts_with(&[Mark("."), Member("data")])
}
