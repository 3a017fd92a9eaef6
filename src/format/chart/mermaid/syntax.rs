//! The statements of a Mermaid state diagram, read into a [`Drawing`].

use rustc_hash::FxHashMap;

use super::drawing::{Drawing, Link, Node, NodeKind, Place};
use crate::format::error::span_of;
use crate::format::lines::all_lines;
use crate::format::{ReadError, Span};

/// Statements that only say how the picture looks.
const STYLING: [&str; 8] = [
    "direction",
    "classdef",
    "class",
    "style",
    "click",
    "scale",
    "hide",
    "title",
];

/// How firmly a line says which state a name belongs in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    Mentioned,
    Declared,
    StartsThere,
}

struct Reader<'a> {
    text: &'a str,
    drawing: Drawing<'a>,
    known: FxHashMap<&'a str, usize>,
    /// The `[*]`, `[H]` and `[H*]` of each place.
    marks: FxHashMap<(Place, NodeKind), usize>,
    claims: Vec<Claim>,
    /// The composite states whose braces are open.
    open: Vec<(Place, Span)>,
    /// The state that a `{` on the next line would open.
    last_declared: Option<usize>,
}

/// The lines after the header, or `None` if the text is no state diagram.
pub(super) fn body(text: &str) -> Option<impl Iterator<Item = &str>> {
    let lines = all_lines(text).map(|line| line.trim_start_matches(['>', ' ']));
    let mut lines = lines.filter(|line| !line.starts_with("%%")).peekable();
    if lines.next_if_eq(&"---").is_some() {
        lines.find(|&line| line == "---")?;
    }
    let (word, rest) = first_word(lines.next()?.trim_end_matches(';'));
    let is_header = ["statediagram", "statediagram-v2"].contains(&word.to_lowercase().as_str());
    is_header.then(|| std::iter::once(rest).chain(lines))
}

fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    (word, rest.trim_start())
}

pub(super) fn read(text: &str) -> Result<Drawing<'_>, ReadError> {
    let mut lines = body(text).into_iter().flatten();
    let mut reader = Reader {
        text,
        drawing: Drawing::default(),
        known: FxHashMap::default(),
        marks: FxHashMap::default(),
        claims: Vec::new(),
        open: Vec::new(),
        last_declared: None,
    };
    while let Some(line) = lines.next() {
        let line = line.split("%%").next().unwrap_or(line).trim_end();
        reader.line(line, &mut lines)?;
    }
    match reader.open.pop() {
        Some((_, span)) => Err(ReadError::at(span, "this `{` is never closed")),
        None => Ok(reader.drawing),
    }
}

impl<'a> Reader<'a> {
    fn error(&self, part: &str, cause: impl Into<String>) -> ReadError {
        ReadError::at(span_of(part, self.text), cause)
    }

    fn place(&self) -> Place {
        self.open.last().map(|open| open.0).unwrap_or_default()
    }

    fn line(
        &mut self,
        line: &'a str,
        later: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(), ReadError> {
        let (word, rest) = first_word(line);
        let is_name = rest.is_empty() || rest.starts_with("-->") || rest.starts_with(':');
        let keyword = word.to_lowercase();
        let mut skip_to = |end: &str| {
            let ends = |line: &str| line.to_lowercase().ends_with(end);
            let found = ends(line) || later.any(ends);
            let unclosed = || self.error(word, format!("no `{end}` follows this"));
            found.then_some(()).ok_or_else(unclosed)
        };
        match keyword.as_str() {
            "" => Ok(()),
            _ if keyword.starts_with("acctitle") || keyword.starts_with("accdescr") => {
                let is_block = line.contains('{') && !line.contains(':');
                if is_block { skip_to("}") } else { Ok(()) }
            }
            "note" if !is_name && (line.contains(':') || rest.starts_with('"')) => Ok(()),
            "note" if !is_name => skip_to("end note"),
            "state" if !is_name => self.declaration(rest, later),
            _ if !is_name && STYLING.contains(&keyword.as_str()) => Ok(()),
            "{" => {
                let node = self.last_declared.take();
                self.begin(
                    node.ok_or_else(|| self.error(word, "no state comes before this `{`"))?,
                    word,
                );
                self.line(rest, later)
            }
            "}" | "};" if rest.is_empty() => self.end(word),
            "--" | "||" if rest.is_empty() => self.divide(word),
            _ => match line.strip_suffix('}').filter(|_| !line.contains('{')) {
                Some(inner) => {
                    self.statement(inner.trim_end())?;
                    self.end(&line[inner.len()..])
                }
                None => self.statement(line),
            },
        }
    }

    fn begin(&mut self, node: usize, brace: &str) {
        let regions = &mut self.drawing.nodes[node].regions;
        *regions = (*regions).max(1);
        let place = Place {
            holder: Some(node),
            region: 0,
        };
        self.open.push((place, span_of(brace, self.text)));
    }

    fn end(&mut self, brace: &str) -> Result<(), ReadError> {
        let closed = self.open.pop().map(drop);
        closed.ok_or_else(|| self.error(brace, "this `}` closes nothing"))
    }

    fn divide(&mut self, divider: &str) -> Result<(), ReadError> {
        let Some((place, _)) = self.open.last_mut() else {
            return Err(self.error(divider, "regions need a `state NAME { ... }` round them"));
        };
        place.region += 1;
        if let Some(node) = place.holder {
            let regions = &mut self.drawing.nodes[node].regions;
            *regions = (*regions).max(place.region + 1);
        }
        Ok(())
    }

    /// What follows `state`: `"text" as id`, `id <<choice>>`, `id {`.
    fn declaration(
        &mut self,
        rest: &'a str,
        later: &mut impl Iterator<Item = &'a str>,
    ) -> Result<(), ReadError> {
        let quoted = rest.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let alias = quoted.map(|(_, after)| first_word(after.trim_start()));
        let alias = alias.filter(|(word, _)| word.eq_ignore_ascii_case("as"));
        let (id, mut rest) = self.name(alias.map_or(rest, |(_, rest)| rest))?;
        let node = self.node(id, Claim::Declared);
        self.last_declared = Some(node);
        if let Some(text) = rest.strip_prefix("as \"") {
            rest = text
                .split_once('"')
                .map_or("", |(_, rest)| rest.trim_start());
        }
        let mut marked = [("<<", ">>"), ("[[", "]]")].into_iter();
        if let Some((kind, after)) = marked.find_map(|(a, b)| rest.strip_prefix(a)?.split_once(b)) {
            self.drawing.nodes[node].kind = match kind.trim().to_lowercase().as_str() {
                "choice" => NodeKind::Choice,
                "fork" => NodeKind::Fork,
                "join" => NodeKind::Join,
                _ => return Err(self.error(kind, format!("a <<{kind}>> has no meaning here; Mermaid knows <<choice>>, <<fork>> and <<join>>"))),
            };
            rest = after.trim_start();
        }
        let Some(inside) = rest.strip_prefix('{') else {
            return self.description(node, rest);
        };
        self.begin(node, &rest[..1]);
        if self.open.len() > crate::engine::model::MAX_NESTING {
            return Err(self.error(
                id,
                crate::engine::model::chart::BadTree::TooDeep.to_string(),
            ));
        }
        self.line(inside.trim_start(), later)
    }

    /// Cuts a state's id, with any `:::style`, from the start of `text`.
    fn name(&self, text: &'a str) -> Result<(&'a str, &'a str), ReadError> {
        let length = |text: &str| {
            let ends = |&(at, c): &(usize, char)| {
                let rest = &text[at..];
                let opens = ["-->", "<<", "[["]
                    .iter()
                    .any(|mark| rest.starts_with(mark));
                opens || c.is_whitespace() || ":{};".contains(c)
            };
            text.char_indices()
                .find(ends)
                .map_or(text.len(), |end| end.0)
        };
        let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (id, mut rest) = quoted.unwrap_or_else(|| text.split_at(length(text)));
        if id.is_empty() {
            return Err(self.error(text, "expected the name of a state"));
        }
        if let Some(style) = rest.trim_start().strip_prefix(":::") {
            rest = &style[length(style)..];
        }
        Ok((id, rest.trim_start()))
    }

    fn statement(&mut self, mut line: &'a str) -> Result<(), ReadError> {
        while !line.is_empty() {
            let (id, rest) = self.name(line)?;
            let Some(rest) = rest.strip_prefix("-->") else {
                let node = self.node(id, Claim::Declared);
                return self.description(node, rest);
            };
            let (to, rest) = self.name(rest.trim_start())?;
            let (source, target) = match (id, to) {
                ("[*]", _) => (
                    self.mark(NodeKind::Start, id),
                    self.end_of(to, Claim::StartsThere),
                ),
                _ => (
                    self.end_of(id, Claim::Mentioned),
                    self.end_of(to, Claim::Mentioned),
                ),
            };
            let label = rest.strip_prefix(':').map(|label| label.trim());
            self.drawing.links.push(Link {
                source,
                target,
                label: label.unwrap_or_default(),
                span: span_of(line, self.text),
            });
            line = match (label, rest.strip_prefix(';')) {
                (None, Some(next)) => next.trim_start(),
                (None, None) if !rest.is_empty() => return Err(self.unexpected(rest)),
                _ => "",
            };
        }
        Ok(())
    }

    fn description(&mut self, node: usize, rest: &'a str) -> Result<(), ReadError> {
        match rest.strip_prefix(':') {
            Some(text) => self.drawing.nodes[node].descriptions.push(text.trim()),
            None if rest.trim_end_matches(';').is_empty() => {}
            None => return Err(self.unexpected(rest)),
        }
        Ok(())
    }

    fn unexpected(&self, rest: &str) -> ReadError {
        let cause = "expected `-->`, or `:` and a label; a state's id is one word, and \
                     `state \"a longer name\" as id` describes it";
        self.error(rest, cause)
    }

    /// The node at one end of an arrow.
    fn end_of(&mut self, id: &'a str, claim: Claim) -> usize {
        match id {
            "[*]" => self.mark(NodeKind::End, id),
            "[H]" => self.mark(NodeKind::History { deep: false }, id),
            "[H*]" => self.mark(NodeKind::History { deep: true }, id),
            _ => self.node(id, claim),
        }
    }

    fn add(&mut self, id: &'a str, kind: NodeKind, place: Place) -> usize {
        self.claims.push(Claim::None);
        let node = Node::new(id.to_owned(), kind, place, span_of(id, self.text));
        self.drawing.add(node)
    }

    fn mark(&mut self, kind: NodeKind, id: &'a str) -> usize {
        let key = (self.place(), kind);
        let known = self.marks.get(&key).copied();
        let node = known.unwrap_or_else(|| self.add(id, kind, key.0));
        *self.marks.entry(key).or_insert(node)
    }

    /// Ids hold for the whole diagram, and a state lies in the composite that claims it best.
    fn node(&mut self, id: &'a str, claim: Claim) -> usize {
        let known = self.known.get(id).copied();
        let node = known.unwrap_or_else(|| self.add(id, NodeKind::State, Place::default()));
        self.known.insert(id, node);
        let is_open = self
            .open
            .iter()
            .any(|(place, _)| place.holder == Some(node));
        if !self.open.is_empty() && !is_open && claim > self.claims[node] {
            self.claims[node] = claim;
            self.drawing.nodes[node].place = self.place();
        }
        node
    }
}
