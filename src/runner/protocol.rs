//! A line protocol over TCP: which message each input is, and which output each answer.

use std::collections::BTreeMap;

use itertools::Itertools;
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

/// An answer whose texts name only groups that its pattern has. Any other would stand for nothing.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Answer")]
struct Checked(Answer);

impl TryFrom<Answer> for Checked {
    type Error = String;

    fn try_from(answer: Answer) -> Result<Self, String> {
        let reference = Regex::new(r"\$(?:\$|\{([^}]*)\}|(\w+))").map_err(|why| why.to_string())?;
        let (pattern, more) = (
            &answer.pattern.0,
            answer.more.as_ref().and_then(|more| match more {
                More::Group(group) => Some(group),
                More::Lines(_) => None,
            }),
        );
        let references = answer
            .output
            .iter()
            .chain(more)
            .flat_map(|text| reference.captures_iter(text));
        let mut groups =
            references.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
        let is_known = |group: &str| match group.parse::<usize>() {
            Ok(number) => number < pattern.captures_len(),
            Err(_) => pattern.capture_names().contains(&Some(group)),
        };
        match groups.find(|group| !is_known(group)) {
            Some(group) => Err(format!(
                "the pattern has no group `{group}`; before a letter, write a group as `${{1}}`"
            )),
            None => Ok(Self(answer)),
        }
    }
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
    answers: Vec<Checked>,
    /// The output of an input that finds the connection closed. Without it, that is a failure.
    pub(super) closed: Option<String>,
    /// Likewise, of one that gets no answer in time.
    pub(super) silent: Option<String>,
}

impl Default for Protocol {
    fn default() -> Self {
        Self {
            line_end: "\n".to_owned(),
            banner: 0,
            setup: Vec::new(),
            inputs: BTreeMap::new(),
            answers: Vec::new(),
            closed: None,
            silent: None,
        }
    }
}

impl Protocol {
    pub fn read(text: &str) -> Result<Self, ReadError> {
        Ok(toml::from_str(text)?)
    }

    /// Whether the server may end a connection, after which no line can reset it.
    pub fn may_close(&self) -> bool {
        self.closed.is_some()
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
            .find_map(|Checked(answer)| Some((answer, answer.pattern.0.captures(&line)?)))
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
