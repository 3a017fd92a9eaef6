//! The statements of a PlantUML state diagram.
//!
//! As in PlantUML, the declarations are read first and then the arrows, and a state lies where it
//! is first met.

mod source;

use std::borrow::Cow;

use itertools::Itertools;

use super::drawing::{Drawing, NodeKind};
use super::sketch::{Sketch, after, first_word, quoted};
use crate::engine::model::MAX_NESTING;
use crate::format::ReadError;
use source::Source;
pub(super) use source::blocks;

/// The stereotypes that make a state something else. Any other only picks a style.
const STEREOTYPES: [(&str, NodeKind); 13] = [
    ("choice", NodeKind::Choice),
    ("fork", NodeKind::Fork),
    ("join", NodeKind::Join),
    ("start", NodeKind::Start),
    ("end", NodeKind::End),
    ("history", NodeKind::History { deep: false }),
    ("history*", NodeKind::History { deep: true }),
    ("entrypoint", NodeKind::Point),
    ("exitpoint", NodeKind::Point),
    ("inputpin", NodeKind::Point),
    ("outputpin", NodeKind::Point),
    ("expansioninput", NodeKind::Point),
    ("expansionoutput", NodeKind::Point),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    Declarations,
    Arrows,
}

struct Arrow<'a> {
    is_reversed: bool,
    /// It only moves the boxes.
    is_hidden: bool,
    rest: &'a str,
}

struct Reader<'a, 's> {
    sketch: Sketch<'a>,
    source: &'s Source<'a>,
    pass: Pass,
}

/// Without a `[*]` or a `state`, PlantUML draws the same arrows as messages or between classes.
pub(super) fn draws_states(text: &str) -> bool {
    let all_lines = |_| source::lines(text).collect();
    let statements = Source::of(text).map_or_else(all_lines, |source| source.statements);
    statements.into_iter().any(|line| {
        let declares = after("state", line).is_some_and(|rest| !name(rest).0.is_empty());
        let (from, rest) = name(line);
        let has_dot = |arrow: Arrow| from == "[*]" || name(arrow.rest).0 == "[*]";
        declares || arrow(rest).is_some_and(has_dot)
    })
}

pub(super) fn read(text: &str) -> Result<Drawing<'_>, ReadError> {
    let source = Source::of(text)?;
    let mut reader = Reader {
        sketch: Sketch::of(text),
        source: &source,
        pass: Pass::Declarations,
    };
    for pass in [Pass::Declarations, Pass::Arrows] {
        reader.pass = pass;
        (source.statements.iter()).try_for_each(|line| reader.statement(line))?;
        reader.sketch.check_closed()?;
    }
    let mut drawing = reader.sketch.drawing;
    // The completion of `A.B` would count as that of `A`.
    for node in drawing.nodes.iter_mut().filter(|node| node.regions > 0) {
        node.id = node.id.replace('.', "_");
    }
    Ok(drawing)
}

/// Cuts `name`, `"a name"`, `[*]`, `name[H]` or `==bar==` from the start of `text`.
fn name(text: &str) -> (&str, &str) {
    if let Some(cut) = quoted(text) {
        return cut;
    }
    let is_letter =
        |c: char| c.is_alphanumeric() || "_.$".contains(c) || !c.is_ascii() && !c.is_whitespace();
    let bar = |c: char| c == '=' && text.starts_with("==");
    let mut rest = text.trim_start_matches(|c| is_letter(c) || bar(c));
    while let Some(inner) = rest
        .strip_prefix("::")
        .filter(|rest| rest.starts_with(is_letter))
    {
        rest = inner.trim_start_matches(is_letter);
    }
    let mut marks = ["[*]", "[H]", "[H*]", "[h]", "[h*]"].into_iter();
    let rest = marks
        .find_map(|mark| rest.strip_prefix(mark))
        .unwrap_or(rest);
    (&text[..text.len() - rest.len()], rest.trim_start())
}

/// Cuts an arrow such as `->`, `-up[#red]->` or `<--` from the start of `text`.
fn arrow(text: &str) -> Option<Arrow<'_>> {
    let head = text.strip_prefix("o<").or(text.strip_prefix('<'));
    let start = head.or(text.strip_prefix('x')).unwrap_or(text);
    let mut rest = start.trim_start_matches('-');
    let (mut is_hidden, mut is_turned) = (false, false);
    loop {
        let word = rest.split(['-', '[', '>']).next()?;
        let turns = |way: &&str| {
            way.get(..word.len())
                .is_some_and(|part| part.eq_ignore_ascii_case(word))
        };
        if let Some((style, behind)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'))
            && behind.starts_with(|c: char| "->[".contains(c) || c.is_ascii_alphabetic())
        {
            is_hidden |= style.to_lowercase().contains("hidden");
            rest = behind;
        } else if !is_turned
            && !word.is_empty()
            && word != rest
            && ["left", "right", "up", "down"].iter().any(turns)
        {
            (rest, is_turned) = (&rest[word.len()..], true);
        } else {
            break;
        }
    }
    rest = rest.trim_start_matches('-');
    let has_shaft = start[..start.len() - rest.len()].contains('-');
    let (rest, tip) = match head {
        Some(_) => (rest, "x "),
        None => (rest.strip_prefix('>')?, "o "),
    };
    let beyond_tip = rest
        .strip_prefix(tip)
        .filter(|rest| !name(rest.trim_start()).0.is_empty());
    has_shaft.then(|| Arrow {
        is_reversed: head.is_some(),
        is_hidden,
        rest: beyond_tip.unwrap_or(rest).trim_start(),
    })
}

/// Cuts the stereotypes, tags, link and colours from the start of `text`. Gives the stereotypes.
fn decorations(mut text: &str) -> (Vec<&str>, &str) {
    let mut stereotypes = Vec::new();
    loop {
        let between = |open, close| text.strip_prefix(open)?.split_once(close);
        let rest = if let Some((stereotype, rest)) = between("<<", ">>") {
            stereotypes.push(stereotype.trim());
            rest
        } else if let Some((_, rest)) = between("[[", "]]") {
            rest
        } else if text.starts_with(['#', '$']) {
            &text[first_word(text).0.trim_end_matches([':', '{']).len()..]
        } else {
            return (stereotypes, text);
        };
        text = rest.trim_start();
    }
}

/// A label without the markup that PlantUML alone has.
fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains(['\\', '/', '"']) {
        return text.trim().into();
    }
    let joined = text
        .trim()
        .split(['\n', '\r'])
        .map(|line| line.strip_suffix('\\').unwrap_or(line))
        .join("");
    let mut text = joined
        .replace("\\l", "\\n")
        .replace("\\r", "\\n")
        .replace("\\t", " ");
    for mark in ["\"\"", "//"] {
        if text.matches(mark).count().is_multiple_of(2) && !text.contains("://") {
            text = text.replace(mark, "");
        }
    }
    text.into()
}

/// The state of this name. `A.b` is the state `b` inside `A`, and `==b==` a bar.
fn state<'a>(sketch: &mut Sketch<'a>, id: &'a str) -> usize {
    let name = id.trim_matches('=');
    if let Some(&node) = sketch.known.get(name) {
        return node;
    }
    let holder = name
        .rsplit_once('.')
        .and_then(|(outer, inner)| Some((*sketch.known.get(outer)?, inner)));
    let Some((holder, inner)) = holder else {
        let node = sketch.state(name, sketch.place());
        if name != id {
            sketch.drawing.nodes[node].kind = NodeKind::Fork;
        }
        return node;
    };
    let is_there = |&node: &usize| sketch.drawing.nodes[node].place.holder == Some(holder);
    let node = sketch
        .known
        .get(inner)
        .copied()
        .filter(is_there)
        .unwrap_or_else(|| {
            let place = sketch.inside(holder);
            sketch.state(name, place)
        });
    sketch.known.insert(name, node);
    sketch.known.entry(inner).or_insert(node);
    node
}

impl<'a> Reader<'a, '_> {
    fn statement(&mut self, line: &'a str) -> Result<(), ReadError> {
        let (first, rest) = name(line);
        let is_divider = |mark| line.len() > 1 && line.chars().all(|c| c == mark);
        if let Some(arrow) = arrow(rest).filter(|_| !first.is_empty()) {
            return self.link(first, &arrow, line);
        }
        match first.to_lowercase().as_str() {
            _ if line == "}" => self.sketch.end(line),
            _ if is_divider('-') || is_divider('|') => self.sketch.divide(line),
            word if !word.is_empty() && rest.starts_with(':') => {
                self.description(first, &rest[1..])
            }
            "state" => self.declaration(rest),
            "end" if rest.eq_ignore_ascii_case("state") => self.sketch.end(line),
            "endstate" => self.sketch.end(line),
            // A frame is drawn round states, and is none.
            "frame" if line.ends_with('{') => self.sketch.begin(self.sketch.place(), line),
            "remove" | "restore" | "newpage" => Err(self.sketch.error(
                first,
                format!("`{first}` changes what is drawn, and is not read"),
            )),
            _ => {
                self.source.check_plain(line)?;
                let cause = "expected `state NAME`, `NAME : text`, or an arrow such as \
                             `A --> B : event`; a name holds only letters, digits, `_` and `.`";
                Err(self
                    .sketch
                    .error(if first.is_empty() { line } else { rest }, cause))
            }
        }
    }

    /// What follows `state`: `id`, `"text" as id` or `id as "text"`, with decorations, and then
    /// a description or a `{`.
    fn declaration(&mut self, text: &'a str) -> Result<(), ReadError> {
        let (mut id, mut rest) = name(text);
        if let Some(other) = after("as", rest) {
            let (alias, behind) = name(other);
            (id, rest) = (if other.starts_with('"') { id } else { alias }, behind);
        }
        let (stereotypes, rest) = decorations(rest);
        let opens = rest == "{" || rest.eq_ignore_ascii_case("begin");
        if id.is_empty() || !(opens || rest.is_empty() || rest.starts_with(':')) {
            let cause = "expected `{`, `:` or the end of the line; a state's id is one word, and \
                         `state \"a longer name\" as id` describes it";
            return Err(self.sketch.error(rest, cause));
        }
        self.source.check_plain(id)?;
        let mut kinds = stereotypes.iter().cartesian_product(STEREOTYPES);
        let kind = kinds
            .find_map(|(given, (word, kind))| given.eq_ignore_ascii_case(word).then_some(kind));
        if kind == Some(NodeKind::Start) {
            let start = self.sketch.mark(NodeKind::Start, id, self.sketch.place());
            self.sketch.drawing.nodes[start].id = "[*]".into();
            self.sketch.known.insert(id, start);
        } else if !text.starts_with('"') || after("as", name(text).1).is_some() {
            for (dot, _) in id
                .match_indices('.')
                .filter(|&(at, _)| at > 0)
                .take(MAX_NESTING)
            {
                state(&mut self.sketch, &id[..dot]);
            }
        }
        let node = state(&mut self.sketch, id);
        if let Some(kind) = kind {
            self.sketch.drawing.nodes[node].kind = kind;
        }
        if opens {
            let place = self.sketch.inside(node);
            return self.sketch.begin(place, rest);
        }
        rest.strip_prefix(':')
            .map_or(Ok(()), |text| self.description(id, text))
    }

    fn description(&mut self, id: &'a str, text: &'a str) -> Result<(), ReadError> {
        self.source.check_plain(id)?;
        // Descriptions gathered at the end of a file do not take states out of their composites.
        if self.pass == Pass::Arrows {
            let node = state(&mut self.sketch, id);
            self.sketch.drawing.nodes[node].describe(plain(text));
        } else if self.sketch.place().holder.is_some() {
            state(&mut self.sketch, id);
        }
        Ok(())
    }

    fn link(&mut self, first: &'a str, arrow: &Arrow<'a>, line: &'a str) -> Result<(), ReadError> {
        let (second, rest) = name(arrow.rest);
        let rest = decorations(rest).1;
        let label = rest.strip_prefix(':').or(rest.is_empty().then_some(""));
        let Some(label) = label.filter(|_| !second.is_empty()) else {
            let cause = "expected a state's name, and then `:` and a label or nothing; a name \
                         holds only letters, digits, `_` and `.`";
            return Err(self.sketch.error(rest, cause));
        };
        let from_note = [first, second]
            .iter()
            .any(|id| self.source.notes.contains(id));
        if self.pass == Pass::Declarations || arrow.is_hidden || from_note {
            return Ok(());
        }
        [first, second, label]
            .into_iter()
            .try_for_each(|part| self.source.check_plain(part))?;
        let (from, to) = if arrow.is_reversed {
            (second, first)
        } else {
            (first, second)
        };
        let source = self.sketch.arrow_end(from, NodeKind::Start, state);
        let target = self.sketch.arrow_end(to, NodeKind::End, state);
        self.sketch.link([source, target], plain(label), line);
        Ok(())
    }
}
