//! A tree as text, a node a line: the way to it, what it holds, and why it ends.
//!
//! `a b = (A C)(B) ! repeat`

pub mod decisions;
mod successors;

use std::collections::BTreeMap;
use std::fmt;

pub use successors::{Slip, SuccessorGrowth};

use super::pieces;
use crate::engine::model::{Names, id_type};
use crate::format::words::{read_word, write_word};
use crate::format::{ReadError, Span, did_you_mean};

id_type!(
    /// A label on a branch: an input in a successor tree, an output in a decision tree.
    Edge
);

/// A way for a branch to end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// What is written after the `!`.
    pub keyword: &'static str,
    pub meaning: String,
    pub success: bool,
}

/// What the editor must know of a kind of tree. None of it gives the answer away.
pub trait Growth: Send + Sync {
    fn edges(&self) -> &Names<Edge>;

    /// What the root holds, unless the student fills it in.
    fn root(&self) -> Option<String>;

    /// The branches that leave a node which is filled in and not ended.
    fn branches(&self, sketch: &Sketch, path: &[Edge]) -> Vec<Edge>;

    fn reasons(&self) -> Vec<Reason>;

    /// What a student typed into a node, in its usual form.
    fn tidy(&self, text: &str) -> Result<String, ReadError>;

    /// How to fill in a node, in a line of 44 columns.
    fn how_to_fill(&self) -> String;

    /// One line for an answer file's template.
    fn how_to_write(&self) -> String;
}

impl fmt::Debug for dyn Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.how_to_write())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub text: String,
    /// Where `text` starts in the whole.
    pub offset: usize,
    pub ending: Option<Reason>,
}

/// A tree as far as it is written, right or wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sketch {
    /// By the way from the root.
    pub nodes: BTreeMap<Vec<Edge>, Node>,
}

fn trimmed(offset: usize, text: &str) -> (Span, &str) {
    let start = offset + text.len() - text.trim_start().len();
    (start..start + text.trim().len(), text.trim())
}

fn read_line(line: &str, growth: &dyn Growth) -> Result<(Vec<Edge>, Node), ReadError> {
    let [(_, way), (start, _), ..] = pieces(line, &['='])[..] else {
        let cause = format!("expected `=`. {}", growth.how_to_write());
        return Err(ReadError::at(trimmed(0, line).0, cause));
    };
    let path = match way.trim() {
        "" => Vec::new(),
        _ => read_word(way, growth.edges())?,
    };
    let (mut text, mut ending) = (&line[start..], None);
    if let [_, .., (at, keyword)] = pieces(text, &['!'])[..] {
        let (span, keyword) = trimmed(start + at, keyword);
        let reasons = growth.reasons();
        let named = |reason: &&Reason| reason.keyword.eq_ignore_ascii_case(keyword);
        ending = Some(reasons.iter().find(named).cloned().ok_or_else(|| {
            let suggestion = did_you_mean(keyword, reasons.iter().map(|r| r.keyword));
            let cause = format!("`{keyword}` is no reason to end{suggestion}");
            ReadError::at(span, format!("{cause}. {}", growth.how_to_write()))
        })?);
        text = &text[..at - 1];
    }
    let (span, text) = trimmed(start, text);
    let (text, offset) = (text.to_owned(), span.start);
    Ok((
        path,
        Node {
            text,
            offset,
            ending,
        },
    ))
}

/// Each line that is not blank, read, with its place.
fn read_lines<'a>(
    text: &'a str,
    growth: &'a dyn Growth,
) -> impl Iterator<Item = Result<(Span, Vec<Edge>, Node), ReadError>> {
    let lines = text.split_inclusive('\n').scan(0, |offset, line| {
        Some((std::mem::replace(offset, *offset + line.len()), line))
    });
    lines
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(start, line)| {
            let (path, mut node) = read_line(line, growth).map_err(|e| e.shifted(start))?;
            node.offset += start;
            Ok((trimmed(start, line).0, path, node))
        })
}

impl Sketch {
    pub fn read(text: &str, growth: &dyn Growth) -> Result<Self, ReadError> {
        let mut nodes = BTreeMap::new();
        for line in read_lines(text, growth) {
            let (span, path, node) = line?;
            if nodes.insert(path, node).is_some() {
                return Err(ReadError::at(span, "this node is given twice"));
            }
        }
        Ok(Self { nodes })
    }

    /// As much of a half-done tree as can be read.
    pub fn salvage(text: &str, growth: &dyn Growth) -> Self {
        let nodes = read_lines(text, growth).flatten();
        let nodes = nodes.map(|(_, path, node)| (path, node)).collect();
        Self { nodes }
    }

    pub fn write(&self, growth: &dyn Growth) -> String {
        let line = |(path, node): (&Vec<Edge>, &Node)| {
            let ending = node
                .ending
                .as_ref()
                .map(|end| format!(" ! {}", end.keyword));
            let way = write_word(path, growth.edges());
            format!("{way} = {}{}\n", node.text, ending.unwrap_or_default())
        };
        self.nodes.iter().map(line).collect()
    }
}

impl Node {
    pub fn new(text: impl Into<String>, ending: Option<Reason>) -> Self {
        let (text, offset) = (text.into(), 0);
        Self {
            text,
            offset,
            ending,
        }
    }

    /// Runs a reader on the text, and places its error in the whole tree.
    pub fn parse<T>(
        &self,
        reader: impl FnOnce(&str) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        reader(&self.text).map_err(|error| error.shifted(self.offset))
    }
}
