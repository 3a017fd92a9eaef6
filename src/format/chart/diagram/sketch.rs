//! A [`Drawing`] while its statements are read: the names so far, and the braces that are open.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::drawing::{Drawing, Link, Node, NodeKind, Place};
use crate::engine::model::MAX_NESTING;
use crate::engine::model::chart::BadTree;
use crate::format::error::span_of;
use crate::format::{ReadError, Span};

pub(super) struct Sketch<'a> {
    text: &'a str,
    pub drawing: Drawing<'a>,
    /// Names hold for the whole diagram.
    pub known: FxHashMap<&'a str, usize>,
    /// The `[*]`, `[H]` and `[H*]` of each place.
    marks: FxHashMap<(Place, NodeKind), usize>,
    open: Vec<(Place, Span)>,
}

/// A line's first word, and what follows it.
pub(super) fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    (word, rest.trim_start())
}

/// What stands in double quotes at the start of `text`, and what follows.
pub(super) fn quoted(text: &str) -> Option<(&str, &str)> {
    let (inside, rest) = text.strip_prefix('"')?.split_once('"')?;
    Some((inside, rest.trim_start()))
}

/// What follows `keyword`, in any letter case, if that is the first word.
pub(super) fn after<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    let (word, rest) = first_word(text);
    word.eq_ignore_ascii_case(keyword).then_some(rest)
}

impl<'a> Sketch<'a> {
    pub fn of(text: &'a str) -> Self {
        Self {
            text,
            drawing: Drawing::default(),
            known: FxHashMap::default(),
            marks: FxHashMap::default(),
            open: Vec::new(),
        }
    }

    pub fn error(&self, part: &str, cause: impl Into<String>) -> ReadError {
        ReadError::at(span_of(part, self.text), cause)
    }

    pub fn place(&self) -> Place {
        self.open.last().map(|open| open.0).unwrap_or_default()
    }

    /// Whether the statements are now inside this state.
    pub fn is_inside(&self, node: usize) -> bool {
        (self.open.iter()).any(|(place, _)| place.holder == Some(node))
    }

    /// The first region of a state, which makes it composite.
    pub fn inside(&mut self, node: usize) -> Place {
        let regions = &mut self.drawing.nodes[node].regions;
        *regions = (*regions).max(1);
        Place {
            holder: Some(node),
            region: 0,
        }
    }

    pub fn begin(&mut self, place: Place, brace: &str) -> Result<(), ReadError> {
        if self.open.len() == MAX_NESTING {
            return Err(self.error(brace, BadTree::TooDeep.to_string()));
        }
        self.open.push((place, span_of(brace, self.text)));
        Ok(())
    }

    pub fn end(&mut self, brace: &str) -> Result<(), ReadError> {
        let closed = self.open.pop().map(drop);
        closed.ok_or_else(|| self.error(brace, format!("this `{brace}` closes nothing")))
    }

    pub fn divide(&mut self, divider: &str) -> Result<(), ReadError> {
        let Some((
            Place {
                holder: Some(node),
                region,
            },
            _,
        )) = self.open.last_mut()
        else {
            return Err(self.error(divider, "regions need a `state NAME { ... }` round them"));
        };
        *region += 1;
        let regions = &mut self.drawing.nodes[*node].regions;
        *regions = (*regions).max(*region + 1);
        Ok(())
    }

    pub fn check_closed(&self) -> Result<(), ReadError> {
        match self.open.last() {
            Some((_, span)) => Err(ReadError::at(span.clone(), "this `{` is never closed")),
            None => Ok(()),
        }
    }

    fn add(&mut self, id: &'a str, kind: NodeKind, place: Place) -> usize {
        let node = Node::new(id.to_owned(), kind, place, span_of(id, self.text));
        self.drawing.add(node)
    }

    /// The state of this name. If it is new, it lies in `place`.
    pub fn state(&mut self, id: &'a str, place: Place) -> usize {
        let known = self.known.get(id).copied();
        let node = known.unwrap_or_else(|| self.add(id, NodeKind::State, place));
        *self.known.entry(id).or_insert(node)
    }

    /// The one start, end or history of its kind in `place`.
    pub fn mark(&mut self, kind: NodeKind, id: &'a str, place: Place) -> usize {
        let known = self.marks.get(&(place, kind)).copied();
        let node = known.unwrap_or_else(|| self.add(id, kind, place));
        *self.marks.entry((place, kind)).or_insert(node)
    }

    /// The node at one end of an arrow. `[*]` is the `dot`, and `state` finds one by its name.
    pub fn arrow_end(
        &mut self,
        id: &'a str,
        dot: NodeKind,
        state: impl FnOnce(&mut Self, &'a str) -> usize,
    ) -> usize {
        let (holder, mark) = id.split_at(id.rfind('[').unwrap_or(0));
        let kind = match mark {
            "[*]" if holder.is_empty() => dot,
            "[H]" | "[h]" => NodeKind::History { deep: false },
            "[H*]" | "[h*]" => NodeKind::History { deep: true },
            _ => return state(self, id),
        };
        let place = match holder {
            "" => self.place(),
            _ => {
                let holder = state(self, holder);
                self.inside(holder)
            }
        };
        self.mark(kind, mark, place)
    }

    pub fn link(&mut self, [source, target]: [usize; 2], label: Cow<'a, str>, line: &str) {
        self.drawing.links.push(Link {
            source,
            target,
            label,
            span: span_of(line, self.text),
        });
    }
}
