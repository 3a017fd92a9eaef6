//! A DOT identifier, and the text that it stands for.

use std::borrow::Cow;

use itertools::Itertools;

pub(super) const KEYWORDS: [&str; 6] = ["node", "edge", "graph", "digraph", "subgraph", "strict"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Style {
    Bare,
    Quoted,
    /// In quotes, with a backslash or as `"one" + "another"`.
    Escaped,
    Html,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Value<'a> {
    /// As in the file, without the outer quotes or angle brackets.
    pub raw: &'a str,
    pub style: Style,
}

impl<'a> Value<'a> {
    pub fn is_keyword(self, keyword: &str) -> bool {
        self.style == Style::Bare && self.is(keyword)
    }

    pub fn is(self, word: &str) -> bool {
        self.raw.eq_ignore_ascii_case(word)
    }

    /// Why Graphviz does not take this as the id of one node, if it does not.
    #[inline]
    pub fn why_no_node(self) -> Option<String> {
        let raw = self.raw;
        if self.style != Style::Bare {
            return None;
        }
        let digits = raw.strip_prefix('-').unwrap_or(raw);
        let is_one_token = if digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            let others = || digits.bytes().filter(|byte| !byte.is_ascii_digit());
            others().count() == 0 || digits != "." && others().eq([b'.'])
        } else {
            !raw.contains('.')
        };
        let why = match is_one_token {
            true if KEYWORDS.iter().any(|keyword| self.is(keyword)) => "takes it as a keyword",
            true => return None,
            false => "cuts it in two",
        };
        Some(format!(
            "`{raw}` needs double quotes: without them Graphviz {why}"
        ))
    }

    /// The string by which Graphviz tells one id from another, in which backslashes stay.
    pub fn spelling(self) -> Cow<'a, str> {
        match self.style {
            Style::Bare | Style::Quoted | Style::Html => Cow::Borrowed(self.raw),
            Style::Escaped => Cow::Owned(unescaped(self.raw, |text, other| {
                text.extend(['\\', other])
            })),
        }
    }

    /// Whether it holds one of these letters after a backslash, where Graphviz puts a name.
    pub fn has_placeholder(self, letters: &str) -> bool {
        let mut pieces = self
            .raw
            .split(r"\\")
            .flat_map(|piece| piece.split('\\').skip(1));
        self.style == Style::Escaped
            && pieces.any(|piece| piece.starts_with(|c| letters.contains(c)))
    }

    /// The text with its line breaks, and without tags or backslashes. Entities stay as they are
    /// until a label is cut up, because `&#47;` is a slash that parts nothing.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        match self.style {
            Style::Bare | Style::Quoted => Cow::Borrowed(self.raw),
            Style::Escaped => Cow::Owned(unescaped(self.raw, push_drawn)),
            Style::Html => Cow::Owned(without_tags(self.raw)),
        }
    }
}

/// `push` takes each character after a backslash that the grammar itself gives no meaning.
fn unescaped(raw: &str, push: impl Fn(&mut String, char)) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut characters = raw.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            // The gap in `"one" + "another"`.
            '"' => drop(characters.find(|&c| c == '"')),
            '\\' => match characters.next() {
                Some('\r') => drop(characters.next_if_eq(&'\n')),
                Some('\n') | None => {}
                Some('"') => text.push('"'),
                Some(other) => push(&mut text, other),
            },
            _ => text.push(character),
        }
    }
    text
}

fn push_drawn(text: &mut String, escaped: char) {
    match escaped {
        'n' | 'l' | 'r' => text.push('\n'),
        '\\' => text.push(escaped),
        '|' | '{' | '}' | '<' | '>' => *text += &entity(escaped),
        other => text.extend(['\\', other]),
    }
}

pub(super) fn entity(character: char) -> String {
    format!("&#{};", u32::from(character))
}

/// A break or a table's row ends a line, and a cell ends a word.
fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().replace('\n', " ");
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        let name = tag.split([' ', '\n', '\t']).next().unwrap_or_default();
        match name.trim_end_matches('/').to_ascii_lowercase().as_str() {
            "br" | "/tr" => text.push('\n'),
            "/td" => text.push(' '),
            _ => {}
        }
        text += &after.replace('\n', " ");
    }
    let mut lines = text
        .lines()
        .map(|line| line.split_ascii_whitespace().join(" "));
    lines.join("\n")
}
