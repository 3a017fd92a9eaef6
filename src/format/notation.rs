//! The one notation for a transition:
//! `source -> target : input(parameters) [guard] / output(arguments); action; ...`.
//!
//! These are the pieces that every kind of machine shares. Spans count from the start of the
//! text that the [`Cursor`] was given.

use std::borrow::Cow;

use super::lines::between;
use super::{ReadError, Span};

/// A name as it was written, bare or in quotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name<'a> {
    /// The name itself, without quotes or escapes.
    pub text: Cow<'a, str>,
    /// Where it stands.
    pub span: Span,
    /// Whether it was in quotes, and so is never a keyword.
    pub quoted: bool,
}

/// The ways to write "no input".
pub const EMPTY_MOVE: [&str; 3] = ["ε", "λ", "ϵ"];

impl Name<'_> {
    /// Whether it stands for a move without input.
    pub fn is_empty_move(&self) -> bool {
        !self.quoted && EMPTY_MOVE.contains(&&*self.text)
    }
}

/// A place in a text. Every method skips the spaces before what it reads.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    /// A cursor at the start of the text.
    pub fn new(text: &'a str) -> Self {
        let rest = text.trim_start();
        Self { text, rest }
    }

    /// What is not yet read, without the spaces before it.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Where [`Cursor::rest`] starts.
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Whether nothing is left.
    pub fn at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Reads the next `length` bytes, which must end on a character's boundary.
    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    /// Reads `token` if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest.starts_with(token);
        if found {
            self.take(token.len());
        }
        found
    }

    /// Takes this token, or fails with its place.
    pub fn expect(&mut self, token: &str) -> Result<(), ReadError> {
        if self.eat(token) {
            return Ok(());
        }
        Err(self.error(format!("expected `{token}`")))
    }

    /// A problem at the next character.
    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        let length = self.rest.chars().next().map_or(0, char::len_utf8);
        ReadError::at(self.offset()..self.offset() + length, cause)
    }

    /// Reads a name. `what` says what it names, as in "a state".
    pub fn name(&mut self, what: &str) -> Result<Name<'a>, ReadError> {
        let (start, quoted) = (self.offset(), self.rest.starts_with('"'));
        let (text, length) = if quoted {
            unquote(self.rest).map_err(|error| error.shifted(start))?
        } else {
            let bare = bare_prefix(self.rest);
            (Cow::Borrowed(bare), bare.len())
        };
        if length == 0 {
            return Err(self.error(format!("expected {what}")));
        }
        self.take(length);
        let span = start..start + length;
        Ok(Name { text, span, quoted })
    }

    /// Reads `source -> target` and, unless that is all, the colon after it.
    pub fn ends(&mut self) -> Result<(Name<'a>, Name<'a>), ReadError> {
        const SHAPE: &str = "a transition is `source -> target : input / output`, and a name \
                             with spaces or punctuation goes in double quotes";
        let source = self.name("the source state")?;
        if !(self.eat("->") || self.eat("-->") || self.eat("→")) {
            return Err(self.error(format!("expected `->`: {SHAPE}")));
        }
        let target = self.name("the target state")?;
        if !self.at_end() && !self.eat(":") {
            return Err(self.error(format!("expected `:`: {SHAPE}")));
        }
        Ok((source, target))
    }
}

/// The longest start of `text` that is a name without quotes.
fn bare_prefix(text: &str) -> &str {
    let ends_name = |&(at, character): &(usize, char)| match character {
        '"' | ':' | '/' | '[' | ']' | '(' | ')' | ';' | ',' | '=' | '→' => true,
        '-' => text[at..].starts_with("->") || text[at..].starts_with("-->"),
        _ => character.is_whitespace(),
    };
    let end = text.char_indices().find(ends_name);
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

/// A name as the notation writes it: in quotes if it holds spaces or punctuation.
pub fn spell(name: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
    if !name.is_empty() && name.chars().all(plain) && !EMPTY_MOVE.contains(&name) {
        return Cow::Borrowed(name);
    }
    Cow::Owned(in_quotes(name))
}

/// `text` in double quotes, with backslash escapes.
pub fn in_quotes(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{}\"", crate::draw::printable(&escaped))
}

/// Reads the quoted string that `text` starts with, and gives its value and its length.
pub fn unquote(text: &str) -> Result<(Cow<'_, str>, usize), ReadError> {
    let mut value = Cow::Borrowed("");
    let mut at = 1;
    loop {
        let rest = text.get(at..).unwrap_or_default();
        let Some(stop) = rest.find(['"', '\\']) else {
            return Err(ReadError::at(0..1, "this quote is never closed"));
        };
        value += &rest[..stop];
        at += stop + 1;
        if rest[stop..].starts_with('"') {
            return Ok((value, at));
        }
        let Some((character, length)) = escape(&text[at..]) else {
            let cause = r#"unknown escape: write \\, \", \n, \r, \t or \u{...}"#;
            return Err(ReadError::at(at - 1..at, cause));
        };
        value.to_mut().push(character);
        at += length;
    }
}

/// The character that the text after a backslash stands for, and the length of that text.
fn escape(text: &str) -> Option<(char, usize)> {
    let character = match text.chars().next()? {
        same @ ('"' | '\\' | '\'') => same,
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        _ => {
            let (digits, _) = text.strip_prefix("u{")?.split_once('}')?;
            let code = u32::from_str_radix(digits, 16).ok()?;
            return Some((char::from_u32(code)?, digits.len() + "u{}".len()));
        }
    };
    Some((character, 1))
}

/// The value of `text` if all of it is one quoted string, else `text` itself.
#[inline]
pub fn unquoted(text: &str) -> Cow<'_, str> {
    match text.starts_with('"').then(|| unquote(text)) {
        Some(Ok((value, length))) if length == text.len() => value,
        _ => Cow::Borrowed(text),
    }
}

/// The bytes of `text` that lie outside double quotes, with their offsets. An opening quote does.
pub fn unquoted_bytes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut quoted, mut escaped) = (false, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let outside = !quoted;
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = quoted,
            b'"' => quoted = !quoted,
            _ => {}
        }
        outside
    })
}

/// The bytes of `text` that lie outside all quotes and brackets, with their offsets.
pub fn outer_characters(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut depth = 0usize;
    unquoted_bytes(text).filter(move |&(_, byte)| {
        let outside = depth == 0;
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        outside
    })
}

/// The parts of `text` between those of `marks` that lie outside all quotes and brackets.
pub fn split_outer<'a>(text: &'a str, marks: &[u8]) -> impl Iterator<Item = &'a str> {
    let cuts = outer_characters(text).filter(|(_, byte)| marks.contains(byte));
    between(text, cuts.map(|(at, _)| at))
}
