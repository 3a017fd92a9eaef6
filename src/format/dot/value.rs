//! A DOT identifier, and the text that it stands for.

use std::borrow::Cow;

use itertools::Itertools;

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

    /// The text with its line breaks, and without tags or backslashes. Entities stay as they are
    /// until a label is cut up, because `&#47;` is a slash that parts nothing.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        match self.style {
            Style::Bare | Style::Quoted => Cow::Borrowed(self.raw),
            Style::Escaped => Cow::Owned(unescaped(self.raw)),
            Style::Html => Cow::Owned(without_tags(self.raw)),
        }
    }
}

fn unescaped(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut characters = raw.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            // The gap in `"one" + "another"`.
            '"' => drop(characters.find(|&c| c == '"')),
            '\\' => match characters.next() {
                Some('n' | 'l' | 'r') => text.push('\n'),
                Some('\r') => drop(characters.next_if_eq(&'\n')),
                Some('\n') | None => {}
                Some(same @ ('"' | '\\')) => text.push(same),
                Some(mark @ ('|' | '{' | '}' | '<' | '>')) => text += &entity(mark),
                Some(other) => text.extend(['\\', other]),
            },
            _ => text.push(character),
        }
    }
    text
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
