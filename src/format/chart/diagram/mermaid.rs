//! The statements of a Mermaid state diagram, after its grammar `stateDiagram.jison`.

use super::drawing::{Drawing, NodeKind};
use super::sketch::{Sketch, after, quoted};
use crate::format::ReadError;
use crate::format::lines::all_lines;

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

struct Reader<'a> {
    sketch: Sketch<'a>,
    /// The state that a `{` on the next line would open.
    last_declared: Option<usize>,
}

/// The lines without their `%%` comments and `%%{ ... }%%` directives, which may span lines.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut in_directive = false;
    all_lines(text).filter_map(move |line| {
        let mut line = line.trim_start_matches(['>', ' ']);
        if in_directive || line.starts_with("%%{") {
            let rest = line.split_once("}%%").map(|(_, rest)| rest);
            in_directive = rest.is_none();
            line = rest?;
        }
        Some(line.split("%%").next()?.trim()).filter(|line| !line.is_empty())
    })
}

/// The word that names the kind of diagram, and the lines after it.
pub(super) fn header(text: &str) -> Option<(&str, impl Iterator<Item = &str>)> {
    let mut lines = lines(text).peekable();
    if lines.next_if_eq(&"---").is_some() {
        lines.find(|&line| line == "---")?;
    }
    let first = lines.next()?;
    let word = first.split([' ', '\t', ';']).next()?;
    Some((word, std::iter::once(&first[word.len()..]).chain(lines)))
}

/// The lines after the header, or `None` if the text is no state diagram.
pub(super) fn body(text: &str) -> Option<impl Iterator<Item = &str>> {
    let (word, lines) = header(text)?;
    let is = |header: &&str| word.eq_ignore_ascii_case(header);
    (["stateDiagram", "stateDiagram-v2"].iter().any(is)).then_some(lines)
}

pub(super) fn read(text: &str) -> Result<Drawing<'_>, ReadError> {
    let mut lines = body(text).into_iter().flatten();
    let mut reader = Reader {
        sketch: Sketch::of(text),
        last_declared: None,
    };
    while let Some(mut line) = lines.next() {
        while !line.is_empty() {
            line = line.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
            line = reader.statement(line, &mut lines)?;
        }
    }
    reader.sketch.check_closed()?;
    Ok(reader.sketch.drawing)
}

/// A label or a description, and the statements that follow it on its line. Mermaid ends it at
/// any `;`, and draws the words after that as states; here they are further actions.
fn cut_text(text: &str) -> (&str, &str) {
    let mut start = 0;
    for part in text.split(';') {
        let next = part.trim_start();
        let is_statement =
            next.contains("-->") || next.starts_with('}') || after("state", next).is_some();
        if start > 0 && is_statement && !ends_in_entity(&text[..start - 1]) {
            return (text[..start - 1].trim(), &text[start..]);
        }
        start += part.len() + 1;
    }
    (text.trim(), "")
}

/// Whether a `;` after `text` would close `#59` or `&lt`.
fn ends_in_entity(text: &str) -> bool {
    let before = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
    before.len() < text.len() && before.ends_with(['#', '&'])
}

/// A state lies in the last composite that names it.
fn state<'a>(sketch: &mut Sketch<'a>, id: &'a str) -> usize {
    let place = sketch.place();
    let node = sketch.state(id, place);
    if place.holder.is_some() && !sketch.is_inside(node) {
        sketch.drawing.nodes[node].place = place;
    }
    node
}

impl<'a> Reader<'a> {
    /// Reads the first statement of `line`, and gives the rest of the line.
    fn statement(
        &mut self,
        line: &'a str,
        later: &mut impl Iterator<Item = &'a str>,
    ) -> Result<&'a str, ReadError> {
        let end = line.find(|c: char| c.is_whitespace() || c == ';');
        let (word, rest) = line.split_at(end.unwrap_or(line.len()));
        let rest = rest.trim_start();
        let is_name = rest.is_empty() || rest.starts_with("-->") || rest.starts_with([':', ';']);
        let keyword = word.to_lowercase();
        let mut skip_to = |end: &str| {
            let ends = |line: &str| line.to_lowercase().ends_with(end);
            let found = ends(line) || later.any(ends);
            let unclosed = || self.sketch.error(word, format!("no `{end}` follows this"));
            found.then_some("").ok_or_else(unclosed)
        };
        let opener = keyword.split([':', '{']).next().unwrap_or_default();
        match keyword.as_str() {
            _ if line.is_empty() || line.starts_with('#') => Ok(""),
            _ if opener == "acctitle" || opener == "accdescr" => {
                match line[opener.len()..].trim_start().starts_with('{') {
                    true => skip_to("}"),
                    false => Ok(""),
                }
            }
            "note" if !is_name && (line.contains(':') || rest.starts_with('"')) => Ok(""),
            "note" if !is_name => skip_to("end note"),
            "state" if !is_name => self.declaration(rest),
            _ if !is_name && STYLING.contains(&keyword.as_str()) => Ok(""),
            _ if line.starts_with('{') => {
                let Some(node) = self.last_declared.take() else {
                    return Err(self.sketch.error(word, "no state comes before this `{`"));
                };
                let place = self.sketch.inside(node);
                self.sketch.begin(place, &line[..1]).map(|()| &line[1..])
            }
            _ if line.starts_with('}') => self.sketch.end(&line[..1]).map(|()| &line[1..]),
            "--" | "||" => self.sketch.divide(word).map(|()| rest),
            _ => self.arrow_or_state(line),
        }
    }

    /// What follows `state`: `"text" as id`, `id <<choice>>`, `id {`.
    fn declaration(&mut self, rest: &'a str) -> Result<&'a str, ReadError> {
        let alias = quoted(rest).and_then(|(_, rest)| after("as", rest));
        let (id, mut rest) = self.name(alias.unwrap_or(rest))?;
        let node = state(&mut self.sketch, id);
        self.last_declared = Some(node);
        if let Some((_, behind)) = after("as", rest).and_then(quoted) {
            rest = behind;
        }
        let mut marked = [("<<", ">>"), ("[[", "]]")].into_iter();
        if let Some((kind, behind)) = marked.find_map(|(a, b)| rest.strip_prefix(a)?.split_once(b))
        {
            self.sketch.drawing.nodes[node].kind = match kind.trim().to_lowercase().as_str() {
                "choice" => NodeKind::Choice,
                "fork" => NodeKind::Fork,
                "join" => NodeKind::Join,
                _ => return Err(self.sketch.error(kind, format!("a <<{kind}>> has no meaning here; Mermaid knows <<choice>>, <<fork>> and <<join>>"))),
            };
            rest = behind.trim_start();
        }
        match rest.starts_with('{') {
            true => Ok(rest),
            false => self.description(node, rest),
        }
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
        let (id, mut rest) = quoted(text).unwrap_or_else(|| text.split_at(length(text)));
        if id.is_empty() {
            return Err(self.sketch.error(text, "expected the name of a state"));
        }
        if let Some(style) = rest.trim_start().strip_prefix(":::") {
            let style = style.trim_start();
            rest = &style[length(style)..];
        }
        Ok((id, rest.trim_start()))
    }

    fn arrow_or_state(&mut self, line: &'a str) -> Result<&'a str, ReadError> {
        let (from, rest) = self.name(line)?;
        let Some(rest) = rest.strip_prefix("-->") else {
            if from == "[*]" {
                return self.text(rest).map(|(_, rest)| rest);
            }
            let node = state(&mut self.sketch, from);
            return self.description(node, rest);
        };
        let (to, rest) = self.name(rest.trim_start())?;
        let source = self.sketch.arrow_end(from, NodeKind::Start, state);
        let target = self.sketch.arrow_end(to, NodeKind::End, state);
        let (label, rest) = self.text(rest)?;
        self.sketch.link([source, target], label.into(), line);
        Ok(rest)
    }

    fn description(&mut self, node: usize, rest: &'a str) -> Result<&'a str, ReadError> {
        let (text, rest) = self.text(rest)?;
        self.sketch.drawing.nodes[node].describe(text.into());
        Ok(rest)
    }

    /// The `: text` that may end a statement, and the rest of the line.
    fn text(&self, rest: &'a str) -> Result<(&'a str, &'a str), ReadError> {
        let cause = "expected `-->`, or `:` and a label; a state's id is one word, and \
                     `state \"a longer name\" as id` describes it";
        match rest.strip_prefix(':') {
            Some(text) => Ok(cut_text(text)),
            None if rest.is_empty() || rest.starts_with([';', '}', '#']) => Ok(("", rest)),
            None => Err(self.sketch.error(rest, cause)),
        }
    }
}
