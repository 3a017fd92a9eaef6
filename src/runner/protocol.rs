//! A line protocol over TCP: which message each input is, and which output each answer.

use std::collections::BTreeMap;

use regex_lite::Regex;
use serde::Deserialize;

use crate::format::ReadError;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Regex::new(&text).map(Self)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    pattern: Pattern,
    /// It may name the pattern's groups, as `$1`. Without it, the line is passed over.
    output: Option<String>,
    /// How many further lines belong to the answer: a number, or a group.
    more: Option<More>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
enum More {
    Lines(usize),
    Group(String),
}

/// Without a file, an input is its own message and an answer its own output.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Protocol {
    line_end: String,
    /// How many lines the server sends unasked on a new connection.
    pub(super) banner: usize,
    /// Messages that are sent before each connection's first input. Their answers are dropped.
    pub(super) setup: Vec<String>,
    inputs: BTreeMap<String, String>,
    answers: Vec<Answer>,
}

impl Default for Protocol {
    fn default() -> Self {
        Self {
            line_end: "\n".to_owned(),
            banner: 0,
            setup: Vec::new(),
            inputs: BTreeMap::new(),
            answers: Vec::new(),
        }
    }
}

impl Protocol {
    pub fn read(text: &str) -> Result<Self, ReadError> {
        Ok(toml::from_str(text)?)
    }

    /// The bytes that are sent for an input.
    pub(super) fn message<'a>(&'a self, input: &'a str) -> impl Iterator<Item = u8> {
        self.inputs
            .get(input)
            .map_or(input, String::as_str)
            .bytes()
            .chain(self.line_end.bytes())
    }

    /// The output that a line stands for, if any, and how many lines after it are to be dropped.
    pub(super) fn meaning(&self, line: String) -> (Option<String>, usize) {
        let Some((answer, groups)) = self
            .answers
            .iter()
            .find_map(|answer| Some((answer, answer.pattern.0.captures(&line)?)))
        else {
            return (Some(line), 0);
        };
        let filled = |text: &String| {
            let mut filled = String::new();
            groups.expand(text, &mut filled);
            filled
        };
        let more = match &answer.more {
            Some(More::Lines(count)) => *count,
            Some(More::Group(group)) => filled(group).parse().unwrap_or(0),
            None => 0,
        };
        (answer.output.as_ref().map(filled), more)
    }
}
